//! The public powers of a matrix, and the choice of algorithm for them.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::dense::Matrix;
use super::representation::LinearRepresentation;
use super::sparse::{SparseMatrix, SparseVector};
use super::{cayley_hamilton, inverse, squaring, wiedemann};
use crate::integer::convert::{IntoInteger, positive_modulus};
use crate::poly;
use crate::poly::roots::term_size::{self, CRUDE_BITS, TermSize};
use crate::ring::{Decimal, Decimals, Exact, Integers, Reducer, Residues, WITNESS, with_residues};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, memory, progress};

impl<T: Clone + Into<BigInt>> Matrix<T> {
    /// This matrix to the power `exponent`, ready to print. It has been checked modulo a 62-bit
    /// prime.
    ///
    /// A negative power exists if the determinant is ±1. For r rows and entries of n digits it
    /// takes O(r²·n·(r + log n)) time, and less while the powers are sparse.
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
    /// A negative power exists if the determinant is a unit. For r rows it takes
    /// O(r³·min(log `exponent`, √r)) products of residues, besides a power of a polynomial.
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
        lifted_power(
            &self.sparse(),
            &exponent.into_integer(),
            modulus.into_integer(),
        )
    }

    fn sparse(&self) -> SparseMatrix<BigInt> {
        let entries = self.entries().iter().cloned().map(Into::into);
        SparseMatrix::new(&Integers, self.size(), entries)
    }
}

fn decimal_power(matrix: &SparseMatrix<BigInt>, exponent: &BigInt) -> Result<Matrix<Decimal>> {
    exact_power(&Decimals, matrix, exponent)
}

fn binary_power(matrix: &SparseMatrix<BigInt>, exponent: &BigInt) -> Result<Matrix> {
    exact_power(&Integers, matrix, exponent)
}

fn lifted_power(
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigInt,
    modulus: BigInt,
) -> Result<Matrix<BigUint>> {
    with_residues!(&positive_modulus(modulus)?, |ring| {
        Ok(modular_power(&ring, matrix, exponent)?.map(|entry| ring.lift(entry)))
    })
}

fn exact_power<R: Exact>(
    ring: &R,
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigInt,
) -> Result<Matrix<R::Element>> {
    let (size, n, inverted) = (matrix.size(), exponent.magnitude(), exponent.is_negative());
    let inverse = inverted
        .then(|| inverse::inverse(&matrix.to_dense(&Integers))?.ok_or_else(|| singular("1 or -1")));
    let inverse = inverse.transpose()?.map(|inverse| inverse.sparse());
    let base = inverse.as_ref().unwrap_or(matrix);
    let bits = entry_bits(base, n)?;
    let cost = squaring::exact_cost(base, n, bits);
    let digits = term_size::digits(bits);
    cost.admit(|| {
        format!(
            "{}, with entries of {digits} digits,",
            subject(size, exponent)
        )
    })?;
    let work = || squaring::power(ring, &base.embed(ring), n);
    let power = progress::track(cost.seconds, || memory::reusing(Default::default(), work))?;
    check(ring, &power, matrix, exponent)?;
    Ok(power)
}

/// The self-check of an exact `power`.
pub(super) fn check<R: Exact>(
    ring: &R,
    power: &Matrix<R::Element>,
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigInt,
) -> Result<()> {
    let reducer = Reducer::new(ring, WITNESS);
    match power.map(|entry| reducer.residue(entry)) == modular_power(&WITNESS, matrix, exponent)? {
        true => Ok(()),
        false => Err(Error::mismatch("its residue modulo a prime")),
    }
}

fn modular_power<R: Residues>(
    ring: &R,
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigInt,
) -> Result<Matrix<R::Element>> {
    let (size, n, bits) = (
        matrix.size(),
        exponent.magnitude(),
        ring.modulus().bits() as f64,
    );
    let mut base = matrix.embed(ring);
    if exponent.is_negative() {
        let modulus = format::integer(&ring.modulus().into());
        let inverse = inverse::inverse_mod(ring, &base.to_dense(ring))?;
        let inverse = inverse.ok_or_else(|| singular(&format!("a unit modulo {modulus}")))?;
        base = SparseMatrix::new(ring, size, inverse.into_entries());
    }
    let by_squaring = squaring::modular_cost(&base, n, bits);
    let by_polynomial = cayley_hamilton::cost(size, n, bits);
    let squares = by_squaring.seconds <= by_polynomial.seconds || !by_polynomial.fits();
    let cost = if squares { by_squaring } else { by_polynomial };
    cost.admit(|| subject(size, exponent))?;
    progress::track(cost.seconds, || match squares {
        true => squaring::power(ring, &base, n),
        false => cayley_hamilton::power(ring, &base.to_dense(ring), n),
    })
}

/// The subject of a refusal.
pub(crate) fn subject(size: usize, exponent: &BigInt) -> String {
    format!(
        "a matrix of {size} rows to the power {}",
        format::integer(exponent)
    )
}

fn singular(unit: &str) -> Error {
    Error::no_answer(format!(
        "the matrix has no negative power: its determinant is not {unit}"
    ))
}

/// What Tⁿ costs by squaring, exactly or modulo `modulus`.
pub(crate) fn squaring_cost(
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigUint,
    modulus: Option<&BigUint>,
) -> Result<Cost> {
    Ok(match modulus {
        Some(modulus) => squaring::modular_cost(matrix, exponent, modulus.bits() as f64),
        None => squaring::exact_cost(matrix, exponent, entry_bits(matrix, exponent)?),
    })
}

/// About the size of the entries of Tⁿ.
fn entry_bits(matrix: &SparseMatrix<BigInt>, exponent: &BigUint) -> Result<f64> {
    let row_sum = |row: &SparseVector<BigInt>| row.values().iter().map(BigInt::magnitude).sum();
    let norm: BigUint = matrix.rows.iter().map(row_sum).max().unwrap_or_default();
    let crude = term_size::power_bits(&norm, exponent);
    if crude <= CRUDE_BITS.max(4.0 * norm.bits() as f64) {
        return Ok(crude);
    }
    // Random vectors see every eigenvalue. If they missed one, only an estimate would be low.
    let mut rng = fastrand::Rng::with_seed(1);
    let mut vector = || {
        (0..matrix.size())
            .map(|_| rng.u32(1..1 << 20).into())
            .collect::<Vec<_>>()
    };
    let typical = LinearRepresentation {
        matrix: matrix.clone(),
        left: SparseVector::new(&Integers, vector()),
        right: vector(),
    };
    let [numerator, denominator] = wiedemann::generating_function(&typical, None, None)?;
    let [numerator, denominator] = poly::gcd::lowest_terms(numerator, denominator)?;
    Ok(TermSize::new(&numerator, &denominator)?
        .bits(exponent)
        .min(crude))
}
