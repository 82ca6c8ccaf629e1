//! A fit over the integers from its images modulo primes, confirmed in exact arithmetic.
//!
//! The images are scaled so that p₀ is monic, and joined by Chinese remaindering and rational
//! reconstruction (Wang 1981). Each try takes twice as many primes as the last, and all new
//! ones, so that an unlucky prime spoils only one try.

use num_bigint::BigInt;
use num_traits::Zero;

use super::interpolation::{Image, Samples};
use crate::integer::crt::{IncrementalCrt, admit_primes, out_of_primes};
use crate::integer::norms::height;
use crate::integer::rational::{Rational, over_common_denominator};
use crate::poly;
use crate::ring::{Integers, Residues, Ring, Semiring, WordResidues, cost};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;

/// The equations that are confirmed together, at the least.
const RUN_LEN: usize = 64;

/// p₀, p₁, …, of one length, from the constant up. They have no common factor, and p₀'s highest
/// nonzero coefficient is positive.
pub(super) type Fit = Vec<Vec<BigInt>>;

/// Terms, and the index of the first.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub terms: &'a [Rational],
    pub offset: &'a BigInt,
}

impl Given<'_> {
    /// The terms modulo `prime`, unless it divides a denominator.
    pub fn modulo(self, prime: u64) -> Option<Samples> {
        let field = WordResidues::new(prime);
        let residue = |term: &Rational| {
            let inverse = field.inverse(&field.embed(term.denom()))?;
            Some(field.mul(&field.embed(term.numer()), &inverse))
        };
        let terms = self.terms.iter().map(residue).collect::<Option<_>>()?;
        Some(Samples::new(field, terms, self.offset))
    }

    fn subject(self) -> String {
        format!("fitting a recurrence to {} terms", self.terms.len())
    }

    /// The fit whose `image` modulo a prime costs `each`, or none if two primes have no image.
    pub fn lift(
        self,
        primes: &mut dyn Iterator<Item = u64>,
        mut each: Cost,
        image: &dyn Fn(&Samples) -> Result<Option<Image>>,
    ) -> Result<Option<Fit>> {
        let words = |term: &Rational| (term.numer().bits() + term.denom().bits()) / 64 + 5;
        each.seconds += 4.0 * WORD_OP * self.terms.iter().map(words).sum::<u64>() as f64;
        let (mut joined, mut unknowns, mut failures) = (None, 0, 0);
        let mut samples = primes.filter_map(|prime| self.modulo(prime));
        for used in 1usize.. {
            admit_primes(used, each, &[], unknowns, &|| self.subject())?;
            let Some(samples) = samples.next() else { break };
            if let Some(image) = image(&samples)? {
                let (field, leading) = (&samples.field, Vec::from_iter(image.polynomial(0)));
                let top = leading.iter().rposition(|&&c| c != 0).unwrap_or(0);
                let inverse = field.inverse(leading[top]).unwrap_or(0);
                unknowns = image.coefficients.len();
                let shape = (image.width, unknowns, top);
                let (first, crt) = joined.get_or_insert((shape, IncrementalCrt::new(unknowns)));
                if shape == *first {
                    crt.push(field, &poly::scale(field, &image.coefficients, &inverse));
                }
            } else if failures == 1 {
                return Ok(None);
            } else {
                failures += 1;
            }
            if (used + 1).is_power_of_two()
                && let Some(((width, ..), crt)) = joined.take()
                && let Some((numerators, _)) = crt.fractions()
            {
                let content = poly::content(&numerators);
                let column = |i| numerators[i..].iter().step_by(width).map(|c| c / &content);
                let fit: Fit = (0..width).map(|i| column(i).collect()).collect();
                if self.obeys(&fit)? {
                    return Ok(Some(fit));
                }
            }
        }
        Err(out_of_primes())
    }

    /// Whether the `fit` holds at every index from its order on. The terms are taken in runs, each
    /// over its own denominator, and multiplied as a polynomial by each power's coefficients.
    pub fn obeys(self, fit: &Fit) -> Result<bool> {
        let (order, len) = (fit.len() - 1, RUN_LEN.max(2 * fit.len()));
        let factor_bits = fit.iter().map(|p| height(p)).max().unwrap_or(0) as f64;
        for start in (order..self.terms.len()).step_by(len) {
            let run = &self.terms[start - order..self.terms.len().min(start + len)];
            let (run, _) = over_common_denominator(run)?;
            let (bits, held) = (height(&run) as f64 + factor_bits, 16.0 * run.len() as f64);
            cost::on_integers(bits, 0.0, 200.0 * held, held).admit(|| self.subject())?;
            let mut sums = vec![BigInt::ZERO; run.len() - order];
            for j in (0..fit[0].len()).rev() {
                let lags = Vec::from_iter(fit.iter().map(|p| p[j].clone()));
                let product = poly::mul(&Integers, &lags, &run)?;
                for ((sum, value), position) in sums.iter_mut().zip(&product[order..]).zip(start..)
                {
                    *sum = &*sum * (self.offset + position) + value;
                }
            }
            if !sums.iter().all(BigInt::is_zero) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
