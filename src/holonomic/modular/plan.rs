//! The price of each route to a product of steps, and the choice among them: single
//! [steps](super::steps), [sampling](super::sampling), or joined steps ([product](super::product)).

use num_bigint::BigUint;

use crate::holonomic::chain::Step;
use crate::integer::norms::float;
use crate::ring::{cost, residue_bits};
use crate::runtime::cost::{Cost, HEAP_OP, WORD_OP};
use crate::runtime::sort;

/// Fewer steps than this are taken one by one, without a comparison.
pub(super) const FEW_STEPS: f64 = 256.0;
/// Samples are extended by up to this many times their number at once.
pub(super) const EXTENSION: usize = 4;

/// The modulus `base`^`exponent`. The base is a prime, or has no factor that was easy to find.
#[derive(Clone, Debug)]
pub(super) struct PrimePower {
    pub base: BigUint,
    pub exponent: u64,
    pub value: BigUint,
}

impl PrimePower {
    pub fn new(base: BigUint, exponent: u64) -> Self {
        Self {
            value: num_traits::Pow::pow(&base, exponent),
            base,
            exponent,
        }
    }

    pub fn bits(&self) -> f64 {
        residue_bits(&self.value) as f64
    }
}

/// What the cost of a step depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepShape {
    pub size: usize,
    pub entries: usize,
    pub degree: usize,
    /// Whether the denominator varies.
    pub divides: bool,
}

impl StepShape {
    pub fn of(step: &Step) -> Self {
        let lens = step.entries.iter().map(|entry| entry.polynomial.len());
        Self {
            size: step.size,
            entries: step.entries.len(),
            degree: lens.fold(step.denominator.len(), usize::max) - 1,
            divides: step.denominator.len() > 1,
        }
    }

    /// One step on a state of so many `columns`.
    pub fn step(self, columns: usize, modulus: &PrimePower) -> Cost {
        let (bits, values) = (modulus.bits(), (self.entries + 1) * (self.degree + 1));
        let products = 1 + columns * (self.entries + self.size) + values / 4;
        Cost {
            bytes: (3 * values + 2 * columns * self.size) as f64 * cost::residue_bytes(bits),
            seconds: 4.0 * WORD_OP + products as f64 * cost::residue_product(bits),
        }
    }

    /// One product of two dense matrices.
    pub fn product(self, modulus: &PrimePower) -> Cost {
        let (size, bits) = (self.size as f64, modulus.bits());
        cost::matrix_product(size, bits)
            + Cost::memory(3.0 * size * size * cost::residue_bytes(bits))
    }

    /// The cheapest way to take `count` steps without the period: the length of the blocks to
    /// sample, or none for single steps.
    pub fn direct(self, count: f64, columns: usize, modulus: &PrimePower) -> (Option<u64>, Cost) {
        let one = self.step(columns, modulus);
        let mut options = vec![(None, one.repeated(count))];
        // Sampling divides by all numbers up to the last sample's.
        let units = float(&modulus.base).min(u64::MAX as f64);
        for block in (2..48).map(|log| 1u64 << log) {
            let (samples, blocks) = (block as f64 * self.degree as f64, count / block as f64);
            if count < FEW_STEPS || blocks < samples || 2.0 * samples + 1.0 >= units {
                break;
            }
            if blocks < units && self.degree > 0 {
                let rest = one.repeated(block as f64 / 2.0);
                options.push((
                    Some(block),
                    self.sampling(samples, blocks, columns, modulus) + rest,
                ));
            }
        }
        cheapest(options)
    }

    /// The doubling up to so many `samples`, and their extension to all `blocks`.
    fn sampling(self, samples: f64, blocks: f64, columns: usize, modulus: &PrimePower) -> Cost {
        let (bits, size) = (modulus.bits(), self.size as f64);
        let series = size * size + f64::from(u8::from(self.divides));
        let extension = |new: f64| {
            let len = new + 2.0 * samples;
            (2.0 * series + 1.0) / 3.0 * cost::polynomial_product(len / 2.0, bits)
                + (2.0 * series + 8.0) * new * cost::residue_product(bits)
        };
        let chunk = (EXTENSION as f64 * samples).min(blocks - samples).max(1.0);
        let products = size * size * (2.0 * size * samples + columns as f64 * blocks);
        let levels = libm::log2(samples) * 10.0 * (series + 4.0) * HEAP_OP;
        let inverses = cost::on_residues(bits as u64, 0.0, blocks / (samples + chunk), 0.0);
        let held =
            (chunk + 2.0 * samples) * (7.0 * series + 8.0) * if bits > 64.0 { 3.0 } else { 1.0 };
        Cost {
            bytes: held * cost::residue_bytes(bits),
            seconds: extension(3.0 * samples)
                + (blocks - samples) / chunk * extension(chunk)
                + products * cost::residue_product(bits)
                + levels
                + inverses.seconds,
        }
    }

    /// The step over pʲ steps for j = `level`, given that this one is over pʲ⁻¹.
    pub fn coarser(self, level: u64, modulus: &PrimePower) -> Self {
        let grown = (self.degree as f64 * float(&modulus.base)) as usize;
        Self {
            entries: self.size * self.size,
            degree: grown.min((modulus.exponent.div_ceil(level) - 1) as usize),
            ..self
        }
    }

    /// How often to join p steps into one, for the least cost of `count` steps; and whether those
    /// that are left are then a power of one matrix.
    pub fn plan(
        self,
        count: &BigUint,
        columns: usize,
        modulus: &PrimePower,
    ) -> ((u64, bool), Cost) {
        let (base, mut left) = (float(&modulus.base), float(count));
        let (mut shape, mut spent, mut options) = (self, Cost::default(), Vec::new());
        let mut least = f64::INFINITY;
        for level in 0.. {
            let direct = spent.then(shape.direct(left, columns, modulus).1);
            least = least.min(direct.seconds);
            options.push(((level, false), direct));
            if shape.degree == 0 {
                let powering = shape.product(modulus).repeated(2.0 * count.bits() as f64);
                options.push(((level, true), spent.then(powering)));
            }
            if shape.degree == 0 || left < FEW_STEPS.max(base) || spent.seconds >= least {
                break;
            }
            let coarser = shape.coarser(level + 1, modulus);
            let each = shape.direct(base, shape.size, modulus).1;
            spent = spent.then(each.repeated(coarser.degree as f64 + 2.0));
            (shape, left) = (coarser, left / base);
        }
        cheapest(options)
    }
}

/// The fastest option that fits the memory, or else the fastest.
fn cheapest<T: Copy>(mut options: Vec<(T, Cost)>) -> (T, Cost) {
    sort::by(&mut options, |a, b| a.1.seconds.total_cmp(&b.1.seconds));
    *(options.iter().find(|option| option.1.fits())).unwrap_or(&options[0])
}
