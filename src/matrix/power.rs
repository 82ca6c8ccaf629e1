//! The public powers of a matrix, and the choice of algorithm for them.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::dense::Matrix;
use super::growth::{self, Growth};
use super::sparse::SparseMatrix;
use super::squaring::Workload;
use super::{binomial, cayley_hamilton, frobenius, inverse, squaring};
use crate::integer::convert::{IntoInteger, positive_modulus};
use crate::poly::roots::term_size;
use crate::ring::{
    Decimal, Decimals, Exact, Integers, Reducer, Residues, Ring, WITNESS, residue_bits,
    with_residues,
};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, memory, progress};

impl<T: Clone + Into<BigInt>> Matrix<T> {
    /// This matrix to the power `exponent`, ready to print. It has been checked modulo a 62-bit
    /// prime.
    ///
    /// A negative power exists if the determinant is ±1. For r rows and entries of n digits it
    /// takes O(r²·n·(r + log n)) time, and less while the powers are sparse. If they grow
    /// like a polynomial, the exponent may have a million digits.
    ///
    /// ```
    /// let power = grab7::Game::default().matrix()?.power(20)?;
    /// assert_eq!(power.to_string().lines().next(), Some("5473 5473 3383 3382"));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn power<M>(&self, exponent: impl IntoInteger<M>) -> Result<Matrix<Decimal>> {
        decimal_power(&self.sparse(), &exponent.into_integer())
    }

    /// [`Matrix::power`] in binary limbs, for further arithmetic, at the same cost.
    ///
    /// ```
    /// use grab7::Matrix;
    ///
    /// assert_eq!(Matrix::new([[1, 1], [1, 0]])?.power_bigint(-5)?, Matrix::new([[-3, 5], [5, -8]])?);
    /// assert_eq!(Matrix::new([[2]])?.power(10)?.power_bigint(2)?[(0, 0)], (1 << 20).into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn power_bigint<M>(&self, exponent: impl IntoInteger<M>) -> Result<Matrix> {
        binary_power(&self.sparse(), &exponent.into_integer())
    }

    /// This matrix to the power `exponent`, modulo any `modulus` ≥ 1.
    ///
    /// A negative power exists if the determinant is a unit. For r rows it takes O(r³) products
    /// of residues, besides a power of a polynomial; up to √r times as many if the modulus has a
    /// small prime factor.
    ///
    /// ```
    /// let power = grab7::Matrix::new([[1, 1], [1, 0]])?.power_mod(10u64.pow(18), 1000)?;
    /// assert_eq!(power.to_string(), "501 875\n875 626");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn power_mod<M, N>(
        &self,
        exponent: impl IntoInteger<M>,
        modulus: impl IntoInteger<N>,
    ) -> Result<Matrix<BigUint>> {
        let mut entries = self.entries().iter().cloned().map(Into::into);
        let (exponent, modulus) = (exponent.into_integer(), modulus.into_integer());
        lifted_power(self.size(), &mut entries, &exponent, modulus)
    }

    fn sparse(&self) -> SparseMatrix<BigInt> {
        let entries = self.entries().iter().cloned().map(Into::into);
        SparseMatrix::new(&Integers, self.size(), entries)
    }
}

pub(super) fn decimal_power(
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigInt,
) -> Result<Matrix<Decimal>> {
    exact_power(&Decimals, matrix, exponent)
}

fn binary_power(matrix: &SparseMatrix<BigInt>, exponent: &BigInt) -> Result<Matrix> {
    exact_power(&Integers, matrix, exponent)
}

fn lifted_power(
    size: usize,
    entries: &mut dyn Iterator<Item = BigInt>,
    exponent: &BigInt,
    modulus: BigInt,
) -> Result<Matrix<BigUint>> {
    with_residues!(&positive_modulus(modulus)?, |ring| {
        let base = SparseMatrix::new(&ring, size, entries.map(|entry| ring.embed(&entry)));
        Ok(modular_power(&ring, base, exponent)?.map(|entry| ring.lift(entry)))
    })
}

fn exact_power<R: Exact>(
    ring: &R,
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigInt,
) -> Result<Matrix<R::Element>> {
    let (size, n, inverted) = (matrix.size(), exponent.magnitude(), exponent.is_negative());
    let inverse = inverted.then(|| inverse::unimodular_inverse(&matrix.to_dense(&Integers)));
    let inverse = inverse.transpose()?.map(|inverse| inverse.sparse());
    let base = inverse.as_ref().unwrap_or(matrix);
    let admit = |cost: Cost, bits: f64| {
        let digits = term_size::digits(bits);
        cost.admit(|| {
            format!(
                "{}, with entries of {digits} digits,",
                subject(size, exponent)
            )
        })
    };
    let workload = Workload::new(base, n);
    let Growth { bits, cycle } =
        growth::of_power(base, n, &|bits| admit(workload.exact_cost(bits), bits))?;
    // The binomial sum takes a product for each row of a Jordan block, and two short powers.
    let cycle =
        cycle.filter(|(period, rows)| n.bits() > 2 * (period * size).bits() + *rows as u64 / 8);
    let (mut power, mut checked) = (None, exponent.clone());
    if let Some((period, _)) = cycle {
        admit(Cost::memory(workload.held_bytes(bits)), bits)?;
        power = binomial::power(ring, base, n, &period, &|cost| admit(cost, bits))?;
        checked = witness_exponent(matrix, exponent, &period)?;
    }
    let power = power.map(Ok).unwrap_or_else(|| {
        let cost = workload.exact_cost(bits);
        admit(cost, bits)?;
        let work = || squaring::power(ring, &base.embed(ring), n);
        progress::track(cost.seconds, || memory::reusing(Default::default(), work))
    })?;
    check(ring, &power, matrix, &checked)?;
    Ok(power)
}

/// A short exponent that gives the same power modulo the witness's prime ℓ, if `exponent` is long.
///
/// The binomial sum repeats after ℓ times the `period`. That is seen to hold here, so the self-check
/// takes nothing on trust.
pub(super) fn witness_exponent(
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigInt,
    period: &BigUint,
) -> Result<BigInt> {
    let (start, cycle) = (BigUint::from(matrix.size()), period * WITNESS.modulus());
    let signed = |n: BigUint| BigInt::from_biguint(exponent.sign(), n);
    let power = |n: BigUint| modular_power(&WITNESS, matrix.embed(&WITNESS), &signed(n));
    if exponent.bits() < 3 * cycle.bits() || power(&start + &cycle)? != power(start.clone())? {
        return Ok(exponent.clone());
    }
    Ok(signed((exponent.magnitude() - &start) % cycle + start))
}

/// The self-check of an exact `power`.
pub(super) fn check<R: Exact>(
    ring: &R,
    power: &Matrix<R::Element>,
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigInt,
) -> Result<()> {
    let reducer = Reducer::new(ring, WITNESS);
    let expected = modular_power(&WITNESS, matrix.embed(&WITNESS), exponent)?;
    match power.map(|entry| reducer.residue(entry)) == expected {
        true => Ok(()),
        false => Err(Error::mismatch("its residue modulo a prime")),
    }
}

/// The algorithms for a power modulo m whose products of matrices do not grow with the exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shortcut {
    Frobenius,
    CayleyHamilton,
}

/// The shortcuts that fit the memory and beat squaring, the fastest first, and the cost of squaring.
pub(super) fn shortcuts<T>(
    base: &SparseMatrix<T>,
    exponent: &BigUint,
    bits: f64,
) -> (Vec<(Shortcut, Cost)>, Cost) {
    let squaring = Workload::new(base, exponent).modular_cost(bits);
    let mut all = vec![
        (Shortcut::Frobenius, frobenius::cost(base, exponent, bits)),
        (
            Shortcut::CayleyHamilton,
            cayley_hamilton::cost(base.size(), exponent, bits),
        ),
    ];
    all.retain(|(_, cost)| cost.seconds < squaring.seconds && cost.fits());
    all.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    (all, squaring)
}

pub(super) fn modular_power<R: Residues>(
    ring: &R,
    mut base: SparseMatrix<R::Element>,
    exponent: &BigInt,
) -> Result<Matrix<R::Element>> {
    let (size, n) = (base.size(), exponent.magnitude());
    if exponent.is_negative() {
        let unit = format!("a unit modulo {}", format::integer(&ring.modulus().into()));
        let inverse = inverse::inverse_mod(ring, &base.to_dense(ring))?;
        let inverse = inverse.ok_or_else(|| inverse::none_because(&format!("is not {unit}")))?;
        base = SparseMatrix::new(ring, size, inverse.into_entries());
    }
    let (shortcuts, squaring) = shortcuts(&base, n, ring.bits() as f64);
    for (shortcut, cost) in shortcuts {
        cost.admit(|| subject(size, exponent))?;
        // The Frobenius form can fail, and then the next algorithm is taken.
        let power = progress::track(cost.seconds, || match shortcut {
            Shortcut::Frobenius => frobenius::power(ring, &base, n),
            Shortcut::CayleyHamilton => {
                cayley_hamilton::power(ring, &base.to_dense(ring), n).map(Some)
            }
        })?;
        if let Some(power) = power {
            return Ok(power);
        }
    }
    squaring.admit(|| subject(size, exponent))?;
    progress::track(squaring.seconds, || squaring::power(ring, &base, n))
}

/// The subject of a refusal.
pub(crate) fn subject(size: usize, exponent: &BigInt) -> String {
    format!(
        "a matrix of {size} rows to the power {}",
        format::integer(exponent)
    )
}

/// What Tⁿ costs by squaring, exactly or modulo `modulus`.
pub(crate) fn squaring_cost(
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigUint,
    modulus: Option<&BigUint>,
) -> Result<Cost> {
    let workload = Workload::new(matrix, exponent);
    Ok(match modulus {
        Some(modulus) => workload.modular_cost(residue_bits(modulus) as f64),
        None => workload.exact_cost(growth::of_power(matrix, exponent, &|_| Ok(()))?.bits),
    })
}
