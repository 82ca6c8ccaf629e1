//! How fast the entries of Tⁿ grow, for the estimates that admit work.
//!
//! The spectral radius ρ lies between (|tr Tᵏ|/r)^(1/k), for r rows, and the largest sum of a row.
//! Only if those cheap bounds leave a doubt is the minimal polynomial found.

use num_bigint::{BigInt, BigUint};

use super::representation::LinearRepresentation;
use super::sparse::{SparseMatrix, SparseVector};
use super::{squaring, wiedemann};
use crate::integer::norms::float;
use crate::poly;
use crate::poly::roots::term_size::{self, CRUDE_BITS, TermSize};
use crate::ring::Integers;
use crate::runtime::error::Result;

/// The traces of T², T⁴, … are tried up to this exponent.
const LAST_TRACE: u32 = 16;
/// A longer exponent repays a look at the eigenvalues, however small the entries stay.
const SQUARED_BITS: u64 = 128;

pub(super) struct Growth {
    /// About the bits of the entries of Tⁿ.
    pub bits: f64,
    /// A common order of the eigenvalues besides 0, if all seem to be roots of unity, and their
    /// highest multiplicity in the minimal polynomial.
    pub cycle: Option<(BigUint, usize)>,
}

/// `admit` is asked about a lower bound on the bits, before any long work.
pub(super) fn of_power(
    matrix: &SparseMatrix<BigInt>,
    exponent: &BigUint,
    admit: &dyn Fn(f64) -> Result<()>,
) -> Result<Growth> {
    let row_sum = |row: &SparseVector<BigInt>| row.values().iter().map(BigInt::magnitude).sum();
    let norm: BigUint = matrix.rows.iter().map(row_sum).max().unwrap_or_default();
    let (bits, cycle) = (term_size::power_bits(&norm, exponent), None);
    if bits <= CRUDE_BITS.max(4.0 * norm.bits() as f64) && exponent.bits() <= SQUARED_BITS {
        return Ok(Growth { bits, cycle });
    }
    if let Some(least) = least_growth(matrix)?.map(|growth| growth * float(exponent)) {
        admit(least)?;
        if 1.25 * least >= bits {
            return Ok(Growth { bits, cycle });
        }
    }
    // Random vectors see every eigenvalue. If they missed one, only an estimate would be low.
    let mut rng = fastrand::Rng::with_seed(1);
    let mut vector = || Vec::from_iter((0..matrix.size()).map(|_| rng.u32(1..1 << 20).into()));
    let typical = LinearRepresentation {
        matrix: matrix.clone(),
        left: SparseVector::new(&Integers, vector()),
        right: vector(),
    };
    let [numerator, denominator] = wiedemann::generating_function(&typical, None, None)?;
    let [numerator, denominator] = poly::gcd::lowest_terms(numerator, denominator)?;
    let size = TermSize::new(&numerator, &denominator)?;
    let roots = &size.roots_of_unity;
    Ok(Growth {
        bits: size.bits(exponent).min(bits),
        cycle: (roots.rest.len() == 1).then(|| roots.cycle()),
    })
}

/// A positive lower bound on log₂ ρ, if a trace shows one. The traces of a sparse matrix show
/// little, and its minimal polynomial is cheap.
fn least_growth(matrix: &SparseMatrix<BigInt>) -> Result<Option<f64>> {
    let (size, mut half) = (matrix.size(), 1u32);
    while half <= LAST_TRACE / 2 && !squaring::is_sparse(size, matrix.weight()) {
        let power = squaring::power(&Integers, matrix, &half.into())?;
        let pairs = (0..size).flat_map(|i| (0..size).map(move |j| (i, j)));
        let trace: BigInt = pairs.map(|(i, j)| &power[(i, j)] * &power[(j, i)]).sum();
        if let ratio @ 2.. = (trace / size).bits() {
            return Ok(Some((ratio - 1) as f64 / f64::from(2 * half)));
        }
        half *= 2;
    }
    Ok(None)
}
