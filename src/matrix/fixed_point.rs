//! Tⁿ·V in fixed point, with a proven bound on the error.
//!
//! A matrix is held as integers in units of 2⁻ᵖ, with one radius ρ that bounds the norm of its
//! error. For a product, ρ = ‖A‖·ρ_B + ρ_A·‖B‖ + ρ_A·ρ_B, beside the rounding. The norm of a
//! stochastic matrix is 1, so its error only doubles with each squaring, and p need exceed the
//! wanted bits by just log n. It takes up to 2·log n products of matrices of integers.
//!
//! The entries are no [`Ball`](crate::ring::Ball)s: with one radius and one exponent for all, a
//! product is that of two integer matrices, which has fast algorithms.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::action::Action;
use super::power::subject;
use crate::integer::norms::{float, height, log2};
use crate::poly::roots::term_size;
use crate::ring::{Integers, Semiring, choose_matrix_product, cost};
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// A radius within so many bits of the norm leaves nothing to gain by going on.
const LOST_BITS: u64 = 8;

/// The entries of a matrix, row by row, in units of 2⁻ᵖ.
#[derive(Clone)]
pub(crate) struct MatrixBall {
    pub midpoints: Vec<BigInt>,
    /// No entry is further than this from its midpoint.
    pub radius: BigUint,
    norm: BigUint,
}

/// An [`Action`] whose entries are true values in units of 2^−`precision`, each off by less than 1.
/// Its columns, if it has any, are in those units too.
pub(crate) struct FixedPoint<'a> {
    pub action: &'a Action,
    pub precision: u64,
    /// Whether the norm is the largest sum of a column, and not of a row.
    pub sums_columns: bool,
}

impl FixedPoint<'_> {
    /// The wanted rows of Tⁿ·V, unless the error outgrows the values.
    pub fn power(&self, exponent: &BigUint) -> Result<Option<MatrixBall>> {
        let (action, precision) = (self.action, self.precision as f64);
        let (size, width) = (action.matrix.size(), action.width());
        let (n, squarings) = (float(exponent), exponent.bits() as f64);
        let products = match width {
            1 => squarings,
            _ => squarings + exponent.count_ones() as f64,
        };
        let squares = self.product_cost(precision, products);
        let steps = n * width as f64 * action.step_products();
        let steps = cost::on_integers(2.0 * precision, precision, steps, (4 * size * width) as f64);
        let by_steps = steps.seconds < squares.seconds || !squares.fits() && steps.fits();
        let cost = if by_steps { steps } else { squares };
        cost.admit(|| subject(action.height, &exponent.clone().into()))?;
        progress::track(cost.seconds, || match exponent.to_u64() {
            Some(count) if by_steps => self.by_steps(count, cost.seconds),
            _ => self.by_squares(exponent),
        })
    }

    /// The cost of `count` squares with entries of `bits` bits.
    fn product_cost(&self, bits: f64, count: f64) -> Cost {
        let size = self.action.matrix.size();
        let area = (size * size) as f64;
        let product = choose_matrix_product([size; 3], area * size as f64, bits, bits).1;
        Cost {
            bytes: product.bytes + 4.0 * area * cost::bytes(2.0 * bits),
            seconds: count * (product.seconds + 4.0 * area * HEAP_OP),
        }
    }

    /// The norm of a matrix of `width` columns, from its nonzero entries with their positions.
    fn norm<'a>(
        &self,
        width: usize,
        entries: impl Iterator<Item = (usize, &'a BigInt)>,
    ) -> BigUint {
        let mut sums = vec![BigUint::ZERO; self.action.matrix.size()];
        for (at, entry) in entries {
            sums[if self.sums_columns {
                at % width
            } else {
                at / width
            }] += entry.magnitude();
        }
        sums.into_iter().max().unwrap_or_default()
    }

    /// `radius` is the error before each entry was rounded.
    fn enclosure(&self, midpoints: Vec<BigInt>, radius: BigUint) -> MatrixBall {
        let size = self.action.matrix.size();
        MatrixBall {
            norm: self.norm(midpoints.len() / size, midpoints.iter().enumerate()),
            radius: radius + size,
            midpoints,
        }
    }

    /// The error of a product before it is rounded, from the norm and the radius of each factor.
    fn radius(&self, [a, b]: [&MatrixBall; 2]) -> BigUint {
        ((&a.norm * &b.radius + &a.radius * (&b.norm + &b.radius)) >> self.precision) + 1u8
    }

    fn rounded(&self, mut product: Vec<BigInt>, factors: [&MatrixBall; 2]) -> MatrixBall {
        product
            .iter_mut()
            .for_each(|entry| *entry >>= self.precision);
        self.enclosure(product, self.radius(factors))
    }

    fn product(&self, a: &MatrixBall, b: &MatrixBall) -> Result<MatrixBall> {
        let size = self.action.matrix.size();
        let product = Integers.matrix_product(&a.midpoints, &b.midpoints, size)?;
        Ok(self.rounded(product, [a, b]))
    }

    fn is_lost(&self, value: &MatrixBall) -> bool {
        value.radius.bits() + LOST_BITS > value.norm.bits().max(self.precision)
    }

    fn columns(&self) -> MatrixBall {
        let (size, width) = (self.action.matrix.size(), self.action.width());
        let shift = self.action.columns.as_ref().map_or(self.precision, |_| 0);
        let mut midpoints = vec![BigInt::ZERO; size * width];
        for j in 0..width {
            for (i, entry) in self.action.column(&Integers, j).into_iter().enumerate() {
                midpoints[i * width + j] = entry << shift;
            }
        }
        self.enclosure(midpoints, BigUint::ZERO)
    }

    fn wanted(&self, mut image: MatrixBall) -> Option<MatrixBall> {
        (image.midpoints).truncate(self.action.height * self.action.width());
        (!self.is_lost(&image)).then_some(image)
    }

    fn by_steps(&self, count: u64, seconds: f64) -> Result<Option<MatrixBall>> {
        let (matrix, width) = (&self.action.matrix, self.action.width());
        let size = matrix.size();
        let rows = matrix.rows.iter().enumerate();
        let entries = rows.flat_map(|(i, row)| row.entries().map(move |(j, x)| (i * size + j, x)));
        let base = MatrixBall {
            midpoints: Vec::new(),
            radius: size.into(),
            norm: self.norm(size, entries),
        };
        let (mut image, mut ticker) = (
            self.columns(),
            progress::Ticker::new(seconds / count as f64),
        );
        for done in 1..=count {
            ticker.tick()?;
            let mut product = vec![BigInt::ZERO; size * width];
            for j in 0..width {
                let column = Vec::from_iter(image.midpoints[j..].iter().step_by(width).cloned());
                let slots = product[j..].iter_mut().step_by(width);
                slots
                    .zip(matrix.apply(&Integers, &column))
                    .for_each(|(slot, sum)| *slot = sum);
            }
            image = self.rounded(product, [&base, &image]);
            if self.is_lost(&image) {
                return Ok(None);
            }
            if done.is_power_of_two() {
                let bits = height(&image.midpoints) as f64;
                let (left, held) = ((count - done) as f64, (4 * size * width) as f64);
                let products = left * width as f64 * self.action.step_products();
                self.admit(
                    cost::on_integers(bits, self.precision as f64, products, held),
                    bits,
                )?;
            }
        }
        Ok(self.wanted(image))
    }

    /// From the lowest bit of the exponent up, so that V is only ever multiplied by a square.
    fn by_squares(&self, exponent: &BigUint) -> Result<Option<MatrixBall>> {
        let size = self.action.matrix.size();
        let base = self.action.matrix.to_dense(&Integers).into_entries();
        let (mut square, mut image) = (self.enclosure(base, BigUint::ZERO), self.columns());
        let growth = |power: &MatrixBall| log2(&power.norm.clone().into()) - self.precision as f64;
        // Growth like a polynomial, or for a while only, doubles no more bits than this.
        let transient = 256.0 + size as f64 * (1.0 + growth(&square).max(0.0));
        for bit in 0..exponent.bits() {
            if exponent.bit(bit) {
                image = self.product(&square, &image)?;
            }
            let left = exponent.bits() - 1 - bit;
            if left == 0 {
                break;
            }
            let next = self.product(&square, &square)?;
            progress::advance(self.product_cost(self.precision as f64, 1.0).seconds)?;
            if self.is_lost(&next) {
                return Ok(None);
            }
            let bits = growth(&next).max(0.0);
            let (bits, products) = match bits > transient && bits > 1.9 * growth(&square) {
                true => (2.0 * bits * float(&(exponent >> (bit + 1))), 2.0),
                false => (bits, 1.0),
            };
            if bits > self.precision as f64 {
                self.admit(self.product_cost(bits, products), bits / products)?;
            }
            if let Some(defect) = self.defect(&square, &next) {
                let Some(rest) = self.settled(square, &(exponent >> (bit + 1) << 1u8), &defect)?
                else {
                    return Ok(None);
                };
                return Ok(self.wanted(self.product(&rest, &image)?));
            }
            square = next;
        }
        Ok(self.wanted(image))
    }

    /// The distance between the midpoint of a `square` and that of the `next`, if it is no more than
    /// their errors: the powers have converged.
    fn defect(&self, square: &MatrixBall, next: &MatrixBall) -> Option<BigUint> {
        let (pairs, limit) = (square.midpoints.iter().zip(&next.midpoints), &next.radius);
        let gaps = pairs.map(|(a, b)| Some(a - b).filter(|gap| gap.magnitude() <= limit));
        let gaps: Vec<BigInt> = gaps.collect::<Option<_>>()?;
        let nonzero = gaps.iter().enumerate().filter(|(_, gap)| !gap.is_zero());
        Some(self.norm(self.action.matrix.size(), nonzero)).filter(|defect| defect <= limit)
    }

    /// A power of `base`, whose midpoint is within `defect` of its own rounded square. So every
    /// power lies around that same midpoint, and only the radius is computed.
    fn settled(
        &self,
        mut base: MatrixBall,
        exponent: &BigUint,
        defect: &BigUint,
    ) -> Result<Option<MatrixBall>> {
        let (midpoints, slack) = (
            std::mem::take(&mut base.midpoints),
            defect + self.action.matrix.size(),
        );
        let mut power = base.clone();
        for bit in (0..exponent.bits() - 1).rev() {
            progress::checkpoint()?;
            power.radius = self.radius([&power, &power]) + &slack;
            if exponent.bit(bit) {
                power.radius = self.radius([&power, &base]) + &slack;
            }
            if self.is_lost(&power) {
                return Ok(None);
            }
        }
        Ok(Some(MatrixBall { midpoints, ..power }))
    }

    fn admit(&self, cost: Cost, bits: f64) -> Result<()> {
        cost.admit(|| format!("a power with entries of {} digits", term_size::digits(bits)))
    }
}
