//! The fast route modulo m. It reduces the input first and never divides, so any m will do.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::definition::Fraction;
use super::engine::{Engine, skipped};
use super::fibonacci::FibonacciForm;
use super::orbit::Orbit;
use super::stream::{Blocks, Steps, Stream};
use super::windows::{self, Windows};
use super::{Recurrence, bostan_mori, once};
use crate::ring::{Residues, cost, plain};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::{format, progress};

/// From this order on, a single term comes from Bostan and Mori's halving, which takes a third of
/// the transforms of a power of x. Modulo 10⁹ + 7 it measured 1.4 times as fast at order 64.
pub(super) const HALVING_ORDER: usize = 48;
/// From this many nonzero coefficients on, a range comes in blocks. They measured 1.6 times as
/// fast as steps at 64.
pub(super) const BLOCK_TERMS: usize = 40;
/// After this many terms, as much has been spent as a table of windows costs.
pub(super) const WINDOWS_AFTER: usize = 32;

#[derive(Debug)]
pub(super) struct ModularEngine<R: Residues> {
    ring: R,
    modulus: BigUint,
    sequence: Recurrence,
    /// Take whichever of halving and powering would not be taken, to check the other.
    contrary: bool,
    fraction: OnceLock<Fraction<R>>,
    orbit: OnceLock<Orbit<R>>,
    windows: OnceLock<Windows<R>>,
    jumps: AtomicUsize,
}

impl<R: Residues> ModularEngine<R> {
    pub fn new(ring: R, sequence: Recurrence) -> Self {
        Self {
            modulus: ring.modulus(),
            ring,
            sequence,
            contrary: false,
            fraction: OnceLock::new(),
            orbit: OnceLock::new(),
            windows: OnceLock::new(),
            jumps: AtomicUsize::new(0),
        }
    }

    pub fn contrary(self) -> Self {
        Self {
            contrary: true,
            ..self
        }
    }

    fn fraction(&self) -> Result<&Fraction<R>> {
        once(&self.fraction, || {
            let definition = self.sequence.source().definition(self.scope())?;
            self.admit(definition.order(), 1.0, &BigUint::ZERO)?;
            definition.fraction(&self.ring)
        })
    }

    fn orbit(&self) -> Result<&Orbit<R>> {
        once(&self.orbit, || {
            Orbit::after_lead(&self.ring, self.fraction()?)
        })
    }

    /// Admits `products` of polynomials of `order` residues, and gives their time.
    fn admit(&self, order: usize, products: f64, position: &BigUint) -> Result<f64> {
        /// The polynomials alive at once, and the transforms of a product, in lengths of the order.
        const COPIES: f64 = 20.0;
        let (len, bits) = (order as f64, self.modulus.bits() as f64);
        let copies = if bits <= 64.0 { COPIES } else { 1.5 * COPIES };
        let seconds = products * cost::polynomial_product(len, bits);
        let what = || {
            let digits =
                |bits: u64| format::roughly((bits as f64 * std::f64::consts::LOG10_2).ceil());
            let index = if position.bits() > 64 {
                format!(" at an index of {} digits", digits(position.bits()))
            } else {
                String::new()
            };
            format!(
                "a recurrence of order {order}{index}, with residues of {} digits,",
                digits(self.modulus.bits())
            )
        };
        Cost {
            bytes: copies * len * cost::residue_bytes(bits),
            seconds,
        }
        .admit(what)?;
        Ok(seconds)
    }

    fn halve(&self, fraction: &Fraction<R>, position: &BigUint) -> Result<R::Element> {
        // A late start shortens by half in each step, and so does all of a small position.
        let order = fraction.order();
        let steps = position.bits().saturating_sub(order.max(1).ilog2().into()) + 2;
        let len = position
            .to_usize()
            .map_or(order, |position| order.min(position));
        self.admit(len, 2.0, position)?;
        let seconds = self.admit(len.min(order - fraction.lead()), steps as f64, position)?;
        progress::track(seconds, || {
            bostan_mori::term(&self.ring, fraction, position)
        })
    }

    /// The table of windows, once enough terms have been asked for to pay for it.
    fn windows(&self) -> Result<Option<&Windows<R>>> {
        if self.windows.get().is_none()
            && self.jumps.fetch_add(1, Ordering::Relaxed) == WINDOWS_AFTER
        {
            let entries = windows::JUMPS * self.fraction()?.order().pow(2);
            let bytes = entries as f64 * cost::residue_bytes(self.modulus.bits() as f64);
            if Cost::memory(bytes).fits() {
                once(&self.windows, || Windows::new(self.orbit()?))?;
            }
        }
        Ok(self.windows.get())
    }
}

impl<R: Residues> Engine for ModularEngine<R> {
    type Ring = R;

    fn ring(&self) -> &R {
        &self.ring
    }

    fn sequence(&self) -> &Recurrence {
        &self.sequence
    }

    fn modulus(&self) -> Option<&BigUint> {
        Some(&self.modulus)
    }

    fn on(&self, sequence: Recurrence) -> Self {
        Self {
            contrary: self.contrary,
            ..Self::new(self.ring.clone(), sequence)
        }
    }

    fn integer(&self, value: &R::Element) -> BigInt {
        self.ring.lift(value).into()
    }

    fn bits(&self, _position: &BigUint) -> Result<f64> {
        Ok(self.modulus.bits() as f64)
    }

    fn jump(&self, position: &BigUint) -> Result<R::Element> {
        let fraction = self.fraction()?;
        let (order, lead) = (fraction.order(), fraction.lead());
        let word = position.to_u64();
        if (order >= HALVING_ORDER) != self.contrary || word.is_some_and(|word| word < lead as u64)
        {
            return match fraction.section(&self.ring, position) {
                Some((section, place)) => self.halve(&section, &place),
                None => self.halve(fraction, position),
            };
        }
        if let Some(word) = word.filter(|_| !self.contrary)
            && let Some(windows) = self.windows()?
        {
            return Ok(windows.term(&self.ring, word - lead as u64));
        }
        let seconds = self.admit(order, 3.0 * position.bits() as f64, position)?;
        progress::track(seconds, || self.orbit()?.term(&(position - lead)))
    }

    fn stream(&self, first: &BigUint) -> Result<Stream<R::Element>> {
        let fraction = self.fraction()?;
        let (start, skip) = if *first < fraction.order().into() {
            (fraction.clone(), first.clone())
        } else {
            let seconds = self.admit(
                fraction.order() - fraction.lead(),
                3.0 * first.bits() as f64,
                first,
            )?;
            (
                progress::track(seconds, || self.orbit()?.from(&(first - fraction.lead())))?,
                BigUint::ZERO,
            )
        };
        let stream: Stream<_> =
            if plain::nonzero(&self.ring, &start.denominator).count() <= BLOCK_TERMS {
                Box::new(Steps::new(&self.ring, start).map(Ok))
            } else {
                Box::new(Blocks::new(&self.ring, start)?)
            };
        skipped(stream, &skip, 0.0)
    }

    /// The quotient modulo m needs the dividend modulo m times the divisor.
    fn closed_form(&self, form: FibonacciForm, position: &BigUint) -> Result<R::Element> {
        let wider = BigInt::from(&self.modulus * form.divisor);
        let fibonacci = form
            .fibonacci()?
            .term_mod(position.clone(), wider.clone())?;
        Ok(self.ring.embed(
            &((wider + BigInt::from(fibonacci) + form.periodic_at(position)) / form.divisor),
        ))
    }
}
