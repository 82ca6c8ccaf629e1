//! The lanes for the min-plus product cᵢⱼ = minₖ (aᵢₖ + bₖⱼ) of matrices of naturals, which runs
//! on [`Panels`]: floats, or twice as many 32-bit integers.

use super::panels::{Arithmetic, Panels};
use super::vector::Vector;

/// A way to hold naturals and ∞, which is `None`, in the lanes of a vector.
pub trait Packing {
    /// The values in a lane: 1 or 2.
    const COUNT: usize;
    /// Every finite sum must be below this.
    const LIMIT: u64;

    /// The lane that holds the first [`Packing::COUNT`] values.
    fn pack(values: [Option<u64>; 2]) -> f64;
    fn unpack(lane: f64, index: usize) -> Option<u64>;
    /// Sets `product` to the min-plus product. It is not generic, so this crate compiles it.
    fn multiply(left: &[f64], right: &Panels, product: &mut [f64]);
}

/// A float for each value. The sums are exact, so the rounding mode does not matter.
pub struct Floats;

impl Arithmetic for Floats {
    const ZERO: f64 = f64::INFINITY;

    #[inline(always)]
    fn add_product<V: Vector>(least: V, a: V, b: V) -> V {
        least.min_plus(a, b)
    }
}

impl Packing for Floats {
    const COUNT: usize = 1;
    const LIMIT: u64 = 1 << f64::MANTISSA_DIGITS;

    #[inline]
    fn pack([value, _]: [Option<u64>; 2]) -> f64 {
        value.map_or(Self::ZERO, |value| value as i64 as f64)
    }

    #[inline]
    fn unpack(lane: f64, _index: usize) -> Option<u64> {
        (lane < Self::ZERO).then_some(lane as i64 as u64)
    }

    fn multiply(left: &[f64], right: &Panels, product: &mut [f64]) {
        right.multiply_in::<Self>(left, product);
    }
}

/// Two values in the bits of a float. The limit stands for ∞.
pub struct Halves;

impl Arithmetic for Halves {
    const ZERO: f64 = f64::from_bits(Self::LIMIT << 32 | Self::LIMIT);

    #[inline(always)]
    fn add_product<V: Vector>(least: V, a: V, b: V) -> V {
        least.min_plus_halves(a, b)
    }
}

impl Packing for Halves {
    const COUNT: usize = 2;
    /// Twice this fits 32 bits. No lane is a NaN, whose bits a copy might change.
    const LIMIT: u64 = f64::MAX.to_bits() >> 32;

    #[inline]
    fn pack([low, high]: [Option<u64>; 2]) -> f64 {
        f64::from_bits(high.unwrap_or(Self::LIMIT) << 32 | low.unwrap_or(Self::LIMIT))
    }

    #[inline]
    fn unpack(lane: f64, index: usize) -> Option<u64> {
        let value = u64::from((lane.to_bits() >> (32 * index)) as u32);
        (value < Self::LIMIT).then_some(value)
    }

    fn multiply(left: &[f64], right: &Panels, product: &mut [f64]) {
        right.multiply_in::<Self>(left, product);
    }
}
