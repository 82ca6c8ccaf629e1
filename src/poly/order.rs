//! The multiplicative order of x modulo a polynomial over F_p.
//!
//! Modulo an irreducible factor of degree d the order divides pᵈ − 1. It is found from the k
//! factors of that multiple by divide and conquer, in O(d·log p·log k) products (Celler and
//! Leedham-Green 1997). Factoring pᵈ − 1 is usually the larger cost.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::One;

use super::factor::finite_field::distinct_degree;
use super::gcd::{gcd_mod, gcd_mod_seconds};
use super::quotient::Quotient;
use super::{Polynomial, div_rem};
use crate::integer::factor::{Powers, SplitOutcome, out_of_reach, split, trial_division};
use crate::poly;
use crate::ring::{Residues, cost};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::runtime::{format, sort};

/// A positive integer, as the exponent of each of its primes.
pub(crate) type Factorization = BTreeMap<BigUint, u64>;

/// The product of some powers.
pub(crate) fn product<'a>(powers: impl IntoIterator<Item = (&'a BigUint, &'a u64)>) -> BigUint {
    let power = |(base, &exponent): (&BigUint, &u64)| base.pow(exponent as u32);
    powers.into_iter().map(power).product()
}

/// The rough time of a product modulo a polynomial of this `degree` and an integer of these `bits`.
pub(crate) fn product_seconds(degree: usize, bits: u64) -> f64 {
    100.0 * WORD_OP + 3.0 * cost::polynomial_product(degree as f64, bits as f64)
}

/// The order of x modulo the monic and square-free `f`, which x does not divide.
///
/// Roots whose orders divide `likely`, which comes from [`trial_division`], are found first and at
/// any degree.
pub(crate) fn order_of_x<R: Residues>(
    field: &R,
    f: &[R::Element],
    likely: &Powers,
    fuel: &mut Fuel,
) -> Result<Factorization> {
    let (p, mut order) = (field.modulus(), Factorization::new());
    let exponent = value(likely);
    let powering = exponent.bits() as f64 * product_seconds(f.len(), p.bits());
    Cost::time(powering + gcd_mod_seconds(f.len(), p.bits()))
        .admit(|| format!("the period of a polynomial of degree {}", f.len() - 1))?;
    let mut gap = Quotient::new(field, f)?.x_power(&exponent)?;
    poly::sub_assign(field, &mut gap, &[field.one()]);
    let easy = gcd_mod(field, f, &poly::trimmed(field, gap))?;
    let rest = div_rem(field, f, &easy)?.0;
    OrderSearch::new(field, &easy, &mut order, fuel)?.run(likely.clone())?;

    let degree = rest.len() - 1;
    let prime = format::integer(&p.clone().into());
    let products = 4 * degree + 2 * p.bits() as usize;
    let gcds = 10.0
        * WORD_OP
        * libm::pow(degree as f64, 2.5)
        * p.bits().div_ceil(64).pow(3).min(30) as f64;
    if !fuel.affords(products as f64 * product_seconds(degree, p.bits()) + gcds)? {
        return Err(Error::limit(format!(
            "the period needs the factors of a polynomial of degree {degree} modulo {prime}, \
             which are out of reach"
        )));
    }
    for (block, degree) in distinct_degree(field, &rest)? {
        let mut search = OrderSearch::new(field, &block, &mut order, fuel)?;
        search.multiple = match degree {
            1 => format!("{prime} - 1"),
            _ => format!("{prime}^{degree} - 1"),
        };
        search.run(group_order(&p, degree))?;
    }
    Ok(order)
}

/// pᵈ − 1, split into its cyclotomic values and their small primes, with the smallest bases first.
fn group_order(p: &BigUint, degree: usize) -> Powers {
    let mut values: Vec<(usize, BigUint)> = Vec::new();
    for k in (1..=degree).filter(|&k| degree.is_multiple_of(k)) {
        let lower = values.iter().filter(|(j, _)| k.is_multiple_of(*j));
        let lower: BigUint = lower.map(|(_, value)| value).product();
        values.push((k, (p.pow(k as u32) - 1u8) / lower));
    }
    let values = values.into_iter().map(|(_, value)| value);
    let mut powers: Powers = values.flat_map(trial_division).collect();
    sort::by(&mut powers, Ord::cmp);
    powers
}

fn value(powers: &[(BigUint, u64)]) -> BigUint {
    product(powers.iter().map(|(base, exponent)| (base, exponent)))
}

/// Replaces `order` by its lcm with the order of x in one more quotient ring.
struct OrderSearch<'a, R: Residues> {
    quotient: Quotient<R>,
    one: Polynomial<R>,
    seconds_per_bit: f64,
    /// A name for the known multiple of the order.
    multiple: String,
    order: &'a mut Factorization,
    fuel: &'a mut Fuel,
}

impl<'a, R: Residues> OrderSearch<'a, R> {
    fn new(
        field: &R,
        f: &[R::Element],
        order: &'a mut Factorization,
        fuel: &'a mut Fuel,
    ) -> Result<Self> {
        let quotient = Quotient::new(field, f)?;
        Ok(Self {
            one: quotient.one()?,
            quotient,
            seconds_per_bit: 1.5 * product_seconds(f.len() - 1, field.modulus().bits()),
            multiple: "the order of its roots of unity".into(),
            order,
            fuel,
        })
    }

    /// The order of x divides `multiple`.
    fn run(mut self, multiple: Powers) -> Result<()> {
        let known = product(&*self.order);
        self.pay(&known)?;
        let rest = self.quotient.x_power(&known)?;
        self.order_of(rest, &multiple).map(drop)
    }

    /// The order of `y`, which divides `multiple`; its primes are also recorded.
    ///
    /// For a multiple a·b, coprime or not, the order of yᵃ is some k that divides both b and the
    /// order of y, and that of yᵏ then divides a. A base is factored only if it is still needed
    /// when all smaller ones have done their part.
    fn order_of(&mut self, y: Polynomial<R>, multiple: &[(BigUint, u64)]) -> Result<BigUint> {
        match multiple {
            _ if y == self.one => Ok(BigUint::one()),
            [] => Err(Error::check_failed("a probable prime proved composite")),
            [(base, exponent)] => self.order_in_powers(y, base, *exponent),
            _ => {
                let (small, large) = multiple.split_at(multiple.len() / 2);
                let high = self.power(&y, &value(small))?;
                let high = self.order_of(high, large)?;
                let low = self.power(&y, &high)?;
                Ok(high * self.order_of(low, small)?)
            }
        }
    }

    /// The same for a multiple that is a power of one base.
    fn order_in_powers(
        &mut self,
        mut y: Polynomial<R>,
        base: &BigUint,
        most: u64,
    ) -> Result<BigUint> {
        match split(base, self.fuel)? {
            SplitOutcome::Prime => {
                let mut exponent = 1;
                while exponent < most {
                    y = self.power(&y, base)?;
                    if y == self.one {
                        break;
                    }
                    exponent += 1;
                }
                *self.order.entry(base.clone()).or_default() += exponent;
                Ok(base.pow(exponent as u32))
            }
            SplitOutcome::Product(mut parts) => {
                parts.iter_mut().for_each(|part| part.1 *= most);
                self.order_of(y, &parts)
            }
            SplitOutcome::OutOfReach => Err(out_of_reach("the period", base, &self.multiple)),
        }
    }

    fn power(&mut self, y: &[R::Element], exponent: &BigUint) -> Result<Polynomial<R>> {
        self.pay(exponent)?;
        self.quotient.power(y, exponent)
    }

    fn pay(&mut self, exponent: &BigUint) -> Result<()> {
        let seconds = exponent.bits() as f64 * self.seconds_per_bit;
        if self.fuel.affords(seconds)? {
            return Ok(());
        }
        Err(Error::limit(format!(
            "the period needs the factors of {}, which are out of reach",
            self.multiple
        )))
    }
}
