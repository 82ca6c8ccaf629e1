//! The minimal recurrence of a list of integers.
//!
//! It is found modulo primes by [`pade`], lifted by Chinese remaindering, and confirmed exactly:
//! one modular gcd for each word of its coefficients (von zur Gathen and Gerhard 1999, chapters 5
//! and 12).

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::pade;
use crate::integer::crt::{IncrementalCrt, admit_primes, fields, out_of_primes};
use crate::integer::diophantine;
use crate::integer::diophantine::Solution;
use crate::integer::norms::height;
use crate::poly;
use crate::poly::gcd::gcd_mod_cost;
use crate::poly::primitive;
use crate::ring::{Integers, Ring, cost};
use crate::runtime::error::Result;

/// With far more unknowns than equations, only 2·equations + this many are tried first.
const EXTRA_UNKNOWNS: usize = 8;

/// What is known of the minimal recurrence with rational coefficients.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// Its signature.
    Integers(Vec<BigInt>),
    /// It has this order, and none of that order has integer coefficients.
    Fractions(usize),
    /// It was not looked for: one with integer coefficients has at least this order.
    TooLong(usize),
}

/// The minimal recurrence that gives all `terms` after its initial ones, unless its order is
/// seen to be past `max_order`. The cost is admitted.
///
/// A recurrence over the integers holds modulo every prime, so no prime shows a higher order than
/// it has. A confirmed recurrence of an order that some prime showed is therefore minimal.
pub(crate) fn minimal_recurrence(terms: &[BigInt], max_order: usize) -> Result<Fit> {
    let (mut crt, mut order, mut next_try) = (IncrementalCrt::new(1), 0, 0);
    for (used, field) in (1usize..).zip(fields()) {
        admit_primes(used, gcd_mod_cost(terms.len()), &[terms], order, &|| {
            subject(terms)
        })?;
        let image = pade::minimal_denominator(&field, &field.embed_all(terms))?;
        if image.len() > order + 1 {
            (crt, order) = (IncrementalCrt::new(image.len()), image.len() - 1);
        } else if image.len() <= order {
            continue;
        }
        if order > max_order {
            return Ok(Fit::TooLong(order));
        }
        if 2 * order > terms.len() {
            match any_of_order(terms, order)? {
                Solution::Integers(signature) => return Ok(Fit::Integers(signature)),
                Solution::Fractions => return Ok(Fit::Fractions(order)),
                Solution::None => continue,
            }
        }
        // With twice as many terms as its order, the recurrence is unique.
        crt.push(&field, &image);
        let candidate = if crt.is_settled() {
            crt.values().to_vec()
        } else if used >= next_try {
            next_try = 2 * used;
            crt.fractions().unwrap_or_default().0
        } else {
            continue;
        };
        let candidate = poly::reversed(&primitive(&poly::reversed(&candidate)));
        if !candidate.is_empty() && fits(&candidate, terms)? {
            return Ok(match candidate[0].is_one() {
                true => Fit::Integers(candidate[1..].iter().map(|c| -c).collect()),
                false => Fit::Fractions(order),
            });
        }
    }
    Err(out_of_primes())
}

fn subject(terms: &[BigInt]) -> String {
    format!("fitting a recurrence to {} terms", terms.len())
}

/// Whether the `denominator` cancels all terms from its order on. Runs are taken one at a time,
/// since a product of polynomials would pad every term to the longest.
fn fits(denominator: &[BigInt], terms: &[BigInt]) -> Result<bool> {
    let order = denominator.len() - 1;
    let len = (2 * order).max(1 << 8);
    let (bits, factor_bits) = (height(terms) as f64, height(denominator) as f64);
    let held = 16.0 * (len + order).min(terms.len()) as f64;
    let cost = cost::on_integers(bits + factor_bits, 0.0, 200.0 * held, held);
    cost.admit(|| subject(terms))?;
    for start in (order..terms.len()).step_by(len) {
        let run = &terms[start - order..terms.len().min(start + len)];
        let product = poly::mul(&Integers, denominator, run)?;
        if !product[order..run.len()].iter().all(BigInt::is_zero) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A signature of this `order`, where the terms are too few to fix one.
fn any_of_order(terms: &[BigInt], order: usize) -> Result<Solution> {
    let using_lags = |lags: usize| {
        let equations = (order..terms.len()).map(|n| (&terms[n - lags..n], &terms[n]));
        Ok(match diophantine::solve(lags, equations)? {
            Solution::Integers(mut signature) => {
                signature.reverse();
                signature.resize(order, BigInt::ZERO);
                Solution::Integers(signature)
            }
            failure => failure,
        })
    };
    let few = 2 * (terms.len() - order) + EXTRA_UNKNOWNS;
    if few < order
        && let found @ (Ok(Solution::Integers(_)) | Err(_)) = using_lags(few)
    {
        return found;
    }
    using_lags(order)
}
