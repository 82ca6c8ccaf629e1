//! Hensel lifting of a factorization modulo p to one modulo p², p⁴, and so on (Zassenhaus 1969).
//!
//! If f = g·h + e, then g + (e/h mod g) divides f to twice the precision. A doubling takes three
//! divisions of f by each factor.

use num_bigint::{BigInt, BigUint};

use crate::poly;
use crate::poly::gcd::extended_gcd_mod;
use crate::poly::{derivative, div_rem};
use crate::ring::{Residues, Ring, WideResidues, WordResidues, cost};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;

/// A monic f as a product of monic factors that are coprime modulo p.
pub(super) struct Lifted<'a> {
    f: &'a [BigInt],
    pub ring: WideResidues,
    pub factors: Vec<PadicFactor>,
}

/// A factor g of f modulo the current power of p.
pub(super) struct PadicFactor {
    pub factor: Vec<BigInt>,
    /// The inverse of f/g modulo g, which is right to half the precision.
    inverse: Vec<BigInt>,
}

impl<'a> Lifted<'a> {
    pub fn new(f: &'a [BigInt], field: &WordResidues, factors: &[Vec<u64>]) -> Result<Self> {
        let image = field.embed_all(f);
        let widen = |a: &[u64]| a.iter().map(|&c| c.into()).collect();
        let padic = |g: &Vec<u64>| {
            let cofactor = div_rem(field, &image, g)?.0;
            let [_, inverse, _] = extended_gcd_mod(field, &cofactor, g)?;
            let (factor, inverse) = (widen(g), widen(&inverse));
            Ok(PadicFactor { factor, inverse })
        };
        Ok(Self {
            f,
            ring: WideResidues::new(field.modulus()),
            factors: factors.iter().map(padic).collect::<Result<_>>()?,
        })
    }

    /// Squares the modulus, by one step of Newton's iteration on each factor alone.
    pub fn double(&mut self, fuel: &mut Fuel) -> Result<()> {
        let ring = WideResidues::new(self.ring.modulus().pow(2));
        self.pay(&ring.modulus(), 3, fuel)?;
        let f = ring.embed_all(self.f);
        for PadicFactor { factor, inverse } in &mut self.factors {
            let reduce = |a: &[BigInt]| div_rem(&ring, a, factor).map(|(_, rest)| rest);
            let times = |a: &[BigInt], b: &[BigInt]| reduce(&poly::mul(&ring, a, b)?);
            let (cofactor, error) = div_rem(&ring, &f, factor)?;
            let mut correction = vec![ring.small(2)];
            poly::sub_assign(
                &ring,
                &mut correction,
                &times(inverse, &reduce(&cofactor)?)?,
            );
            *inverse = times(inverse, &correction)?;
            // f = g·h + e = (g + δ)(h + …) modulo e², if δ·h = e modulo g.
            let step = times(inverse, &error)?;
            poly::add_assign(&ring, factor, &step);
        }
        self.ring = ring;
        Ok(())
    }

    /// f·g′/g for each factor g. It turns products of factors into sums.
    pub fn logarithmic_derivatives(&self, fuel: &mut Fuel) -> Result<Vec<Vec<BigInt>>> {
        self.pay(&self.ring.modulus(), 2, fuel)?;
        let (ring, f) = (&self.ring, self.ring.embed_all(self.f));
        let one = |PadicFactor { factor, .. }: &PadicFactor| {
            let cofactor = div_rem(ring, &f, factor)?.0;
            poly::mul_low(ring, &cofactor, &derivative(ring, factor), f.len() - 1)
        };
        self.factors.iter().map(one).collect()
    }

    /// Pays for this many divisions of f by each factor; long ones are quasi-linear.
    fn pay(&self, modulus: &BigUint, divisions: usize, fuel: &mut Fuel) -> Result<()> {
        let width = |padic: &PadicFactor| (padic.factor.len() + 3).min(48);
        let products = self.f.len() * self.factors.iter().map(width).sum::<usize>();
        fuel.spend(cost::products(
            divisions * products,
            modulus.bits(),
            modulus.bits(),
        ))
    }
}
