//! [`RationalGuess`], with all of its public methods.

use num_bigint::BigInt;

use super::lifting::{Fit, Given};
use super::search;
use crate::integer::gcd::scalar_gcd;
use crate::integer::rational::{IntoRational, Rational, rationals};
use crate::rational::RationalRecurrence;
use crate::runtime::error::Result;
use crate::sequence::Guess;
use crate::sequence::analysis::guess::{max_order, require_terms, unconfirmed};

/// A [`Guess`] whose terms and coefficients may be fractions.
///
/// ```
/// let halves = grab7::RationalGuess::new([16, 8, 4, 2, 1])?;
/// assert_eq!((halves.signature()[0].to_string().as_str(), halves.spare()), ("1/2", 3));
/// assert_eq!(halves.recurrence().term(10)?.to_string(), "1/64");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RationalGuess {
    signature: Vec<Rational>,
    init: Vec<Rational>,
    spare: i64,
    recurrence: RationalRecurrence,
}

impl From<Guess> for RationalGuess {
    fn from(guess: Guess) -> Self {
        let rationals = |list: &[BigInt]| list.iter().cloned().map(Rational::from).collect();
        Self {
            signature: rationals(guess.signature()),
            init: rationals(guess.init()),
            spare: guess.spare(),
            recurrence: guess.recurrence().into(),
        }
    }
}

impl RationalGuess {
    /// The shortest recurrence with constant coefficients that gives `terms`, confirmed in exact
    /// arithmetic. There is no answer unless at least one term is [spare](Self::spare).
    pub fn new<M>(terms: impl IntoIterator<Item = impl IntoRational<M>>) -> Result<Self> {
        Self::find(&rationals(terms)?, false)
    }

    /// As [`new`](Self::new), but with an answer also if no term is spare.
    pub fn forced<M>(terms: impl IntoIterator<Item = impl IntoRational<M>>) -> Result<Self> {
        Self::find(&rationals(terms)?, true)
    }

    /// The length of the signature. A late start counts.
    pub fn order(&self) -> usize {
        self.signature.len()
    }

    /// The c of a(n) = c₁·a(n−1) + c₂·a(n−2) + …; a late start shows as trailing zeros.
    pub fn signature(&self) -> &[Rational] {
        &self.signature
    }

    /// The first terms, as many as the order.
    pub fn init(&self) -> &[Rational] {
        &self.init
    }

    /// The number of terms less twice the order. Fewer than 3 may be chance.
    pub fn spare(&self) -> i64 {
        self.spare
    }

    /// The conjectured sequence, with offset 0.
    pub fn recurrence(&self) -> RationalRecurrence {
        self.recurrence.clone()
    }

    fn find(terms: &[Rational], forced: bool) -> Result<Self> {
        if !forced {
            require_terms(terms.len())?;
        }
        let (offset, max_order) = (&BigInt::ZERO, max_order(terms.len(), forced));
        let fit = search::constant(Given { terms, offset }, max_order)?;
        Self::of(
            &fit.ok_or_else(|| unconfirmed(terms.len(), max_order + 1))?,
            terms,
        )
    }

    /// From a `fit` of degree 0.
    pub(super) fn of(fit: &Fit, terms: &[Rational]) -> Result<Self> {
        let ratio = |p: &Vec<BigInt>| {
            let common = scalar_gcd(&p[0], &fit[0][0]);
            Rational::new_raw(-&p[0] / &common, &fit[0][0] / common)
        };
        let signature = Vec::from_iter(fit[1..].iter().map(ratio));
        let init = terms[..signature.len()].to_vec();
        Ok(Self {
            spare: terms.len() as i64 - 2 * init.len() as i64,
            recurrence: RationalRecurrence::new(&signature, &init)?,
            signature,
            init,
        })
    }
}
