//! Whole powers of a matrix. They live in this layer because a matrix's growth is a sequence's.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive, Zero};

use super::modular::positive_modulus;
use super::{Recurrence, size};
use crate::integer::norms::float;
use crate::matrix::dense::Matrix;
use crate::matrix::power::SPARSE;
use crate::matrix::{charpoly, inverse, power};
use crate::poly::quotient::Quotient;
use crate::ring::{
    Decimal, Decimals, Exact, Integers, Reducer, Residues, WITNESS, WideResidues, WordResidues,
    cost,
};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::{format, memory, progress};

/// A pattern of nonzero entries that is still sparse after this many squarings stays so.
const FILLING_SQUARINGS: u64 = 12;

impl Matrix {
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
    pub fn power(&self, exponent: impl Into<BigInt>) -> Result<Matrix<Decimal>> {
        self.exact_power(&Decimals, &exponent.into())
    }

    /// [`Matrix::power`] in binary limbs, for further arithmetic, at the same cost.
    ///
    /// ```
    /// use grab7::Matrix;
    ///
    /// assert_eq!(Matrix::new([[1, 1], [1, 0]])?.power_bigint(-5)?, Matrix::new([[-3, 5], [5, -8]])?);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn power_bigint(&self, exponent: impl Into<BigInt>) -> Result<Matrix> {
        self.exact_power(&Integers, &exponent.into())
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
    pub fn power_mod(
        &self,
        exponent: impl Into<BigInt>,
        modulus: impl Into<BigInt>,
    ) -> Result<Matrix<BigUint>> {
        fn lifted<R: Residues>(
            ring: &R,
            matrix: &Matrix,
            exponent: &BigInt,
        ) -> Result<Matrix<BigUint>> {
            Ok(modular_power(ring, matrix, exponent)?.map(|entry| ring.lift(entry)))
        }
        let (exponent, modulus) = (exponent.into(), positive_modulus(modulus.into())?);
        match modulus.to_u64() {
            Some(word) => lifted(&WordResidues::new(word), self, &exponent),
            None => lifted(&WideResidues::new(modulus), self, &exponent),
        }
    }

    fn exact_power<R: Exact>(&self, ring: &R, exponent: &BigInt) -> Result<Matrix<R::Element>> {
        let inverted;
        let base = if exponent.is_negative() {
            inverted = inverse::inverse(self)?.ok_or_else(|| singular("1 or -1"))?;
            &inverted
        } else {
            self
        };
        let bits = entry_bits(base, exponent.magnitude())?;
        let cost = exact_cost(base, exponent.magnitude(), bits);
        cost.admit(|| {
            format!(
                "{}, with entries of {} digits,",
                subject(self, exponent),
                size::digits(bits)
            )
        })?;
        let work = || {
            power::by_squaring(
                ring,
                &base.map(|entry| ring.embed(entry)),
                exponent.magnitude(),
            )
        };
        let power = progress::track(cost.seconds, || memory::reusing(Default::default(), work))?;
        let reducer = Reducer::new(ring, WITNESS);
        if power.map(|entry| reducer.residue(entry)) != modular_power(&WITNESS, self, exponent)? {
            return Err(Error::mismatch("its residue modulo a prime"));
        }
        Ok(power)
    }
}

fn modular_power<R: Residues>(
    ring: &R,
    matrix: &Matrix,
    exponent: &BigInt,
) -> Result<Matrix<R::Element>> {
    let (size, bits) = (matrix.size(), ring.modulus().bits() as f64);
    let squaring = modular_cost(matrix, exponent.magnitude(), bits, exponent.is_negative());
    let cayley = cayley_hamilton_cost(size, exponent.magnitude(), bits);
    let by_polynomial = cayley.seconds < squaring.seconds && cayley.fits();
    let cost = if by_polynomial { cayley } else { squaring };
    cost.admit(|| subject(matrix, exponent))?;
    let mut base = matrix.map(|entry| ring.embed(entry));
    if exponent.is_negative() {
        let unit = || {
            singular(&format!(
                "a unit modulo {}",
                format::integer(&ring.modulus().into())
            ))
        };
        base = inverse::inverse_mod(ring, &base)?.ok_or_else(unit)?;
    }
    progress::track(cost.seconds, || {
        if !by_polynomial {
            return power::by_squaring(ring, &base, exponent.magnitude());
        }
        let quotient = Quotient::new(ring, &charpoly::characteristic_mod(ring, &base)?)?;
        power::evaluate(ring, &quotient.x_power(exponent.magnitude())?, &base)
    })
}

fn subject(matrix: &Matrix, exponent: &BigInt) -> String {
    format!(
        "a matrix of {} rows to the power {}",
        matrix.size(),
        format::integer(exponent)
    )
}

fn singular(unit: &str) -> Error {
    Error::no_answer(format!(
        "the matrix has no negative power: its determinant is not {unit}"
    ))
}

/// What Tⁿ costs by squaring, exactly or modulo `modulus`.
pub(super) fn power_cost(
    matrix: &Matrix,
    exponent: &BigUint,
    modulus: Option<&BigUint>,
) -> Result<Cost> {
    Ok(match modulus {
        Some(modulus) => modular_cost(matrix, exponent, modulus.bits() as f64, false),
        None => exact_cost(matrix, exponent, entry_bits(matrix, exponent)?),
    })
}

fn modular_cost(matrix: &Matrix, exponent: &BigUint, bits: f64, inverted: bool) -> Cost {
    let size = matrix.size() as f64;
    let fill = if inverted {
        size
    } else {
        fill(matrix, exponent)
    };
    let product = if fill < size {
        size * (fill * fill + 10.0) * 2.0 * cost::residue_product(bits)
    } else {
        cost::matrix_product(size, bits)
    };
    let products = (exponent.bits() + exponent.count_ones()).saturating_sub(2) as f64;
    // Three matrices, the slices of one, and the answer.
    let bytes = size * (size * 80.0 + 5.0 * fill * cost::residue_bytes(bits));
    Cost {
        bytes,
        seconds: products * product,
    }
}

fn cayley_hamilton_cost(size: usize, exponent: &BigUint, bits: f64) -> Cost {
    let (babies, size) = (power::baby_steps(size) as f64, size as f64);
    let polynomial = 3.0 * exponent.bits() as f64 * cost::polynomial_product(size, bits);
    let hessenberg = 1e-5 + size.powi(3) * cost::residue_product(bits);
    Cost {
        bytes: size * size * (48.0 + babies * (48.0 + 2.0 * cost::residue_bytes(bits))),
        seconds: polynomial + hessenberg + (2.0 * babies + 2.0) * cost::matrix_product(size, bits),
    }
}

/// The last squaring is half of the work on entries that grow, and a small part on those that don't.
fn exact_cost(matrix: &Matrix, exponent: &BigUint, bits: f64) -> Cost {
    let (size, fill) = (matrix.size() as f64, fill(matrix, exponent));
    let (entries, products) = (size * fill, size * fill * fill);
    let steps = (exponent.bits() + exponent.count_ones()).saturating_sub(2) as f64;
    let shared = cost::transforms(2.0 * entries + products / 8.0, bits);
    let (last, copies) = if cost::shares_transforms(products, bits / 2.0) {
        (shared, 5.5)
    } else if bits < 60.0 && fill == size {
        (cost::matrix_product(size, 64.0), 3.0)
    } else {
        (products * cost::product(bits / 2.0, bits / 2.0), 2.5)
    };
    let growing = bits >= float(exponent) / 1e6;
    Cost {
        bytes: size * size * 80.0 + copies * entries * cost::bytes(bits),
        seconds: if growing {
            steps.min(2.0) * last + steps * entries * 1e-8
        } else {
            steps * last / 2.0
        },
    }
}

/// About the size of the entries of Tⁿ.
fn entry_bits(matrix: &Matrix, exponent: &BigUint) -> Result<f64> {
    let norm = matrix
        .rows()
        .map(|row| row.iter().map(BigInt::magnitude).sum::<BigUint>())
        .max()
        .unwrap_or_default();
    let crude = size::crude_bits(&norm, exponent);
    if crude <= size::CRUDE_BITS.max(4.0 * norm.bits() as f64) {
        return Ok(crude);
    }
    // Vectors with no pattern see every root. If they missed one, only an estimate would be low.
    let vector = |seed: u64| {
        (0..matrix.size()).scan(seed, |x, _| {
            *x = x.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
            Some(*x >> 44)
        })
    };
    let typical = Recurrence::from_matrix(matrix.clone(), vector(1), vector(2))?;
    Ok(typical.plan()?.bits(exponent).min(crude))
}

/// The nonzero entries in a row of the powers that squaring reaches: all, unless they stay sparse.
fn fill(matrix: &Matrix, exponent: &BigUint) -> f64 {
    let size = matrix.size();
    let columns = |row: &[BigInt]| (0..size).filter(|&j| !row[j].is_zero()).collect();
    let mut rows: Vec<Vec<usize>> = matrix.rows().map(columns).collect();
    let (mut most, mut seen) = (1.0, vec![usize::MAX; size]);
    for squarings in 0..=exponent.bits().min(FILLING_SQUARINGS) {
        let entries: usize = rows.iter().map(Vec::len).sum();
        if entries > size * size / SPARSE + size {
            return size as f64;
        }
        most = f64::max(most, entries as f64 / size as f64);
        let squared = |(i, row): (usize, &Vec<usize>)| {
            let mark = squarings as usize * size + i;
            let reached = row.iter().flat_map(|&k| &rows[k]).copied();
            reached
                .filter(|&j| std::mem::replace(&mut seen[j], mark) != mark)
                .collect()
        };
        rows = rows.iter().enumerate().map(squared).collect();
    }
    most
}
