//! Powers of matrices against repeated products.

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::dense::Matrix;
use super::sparse::SparseMatrix;
use super::{cayley_hamilton, power, squaring};
use crate::ErrorKind;
use crate::ring::{Integers, Ring, WordResidues, plain};

fn moduli() -> Vec<BigInt> {
    let words = [1, 2, 12, 998_244_353, 1_000_000_007, u64::MAX].map(BigInt::from);
    words
        .into_iter()
        .chain([BigInt::from(1) << 64, BigInt::from(10).pow(40) + 1])
        .collect()
}

fn values(rng: &mut Rng, len: usize, largest: i64) -> Vec<BigInt> {
    (0..len)
        .map(|_| rng.i64(-largest..=largest).into())
        .collect()
}

#[test]
fn matrix_powers_match_repeated_products() {
    let (mut rng, moduli) = (Rng::with_seed(7), moduli());
    for (size, density, exponent) in [
        (1, 1, 90),
        (2, 1, 9000),
        (4, 2, 3000),
        (9, 1, 200),
        (40, 1, 5),
        (70, 50, 45),
    ] {
        let mut entries = values(&mut rng, size * size, 2);
        entries
            .iter_mut()
            .filter(|_| rng.usize(..density) > 0)
            .for_each(|entry| *entry = BigInt::ZERO);
        let matrix = Matrix::from_entries(size, entries);
        let mut expected = matrix.map(|_| BigInt::ZERO).entries().to_vec();
        expected
            .iter_mut()
            .step_by(size + 1)
            .for_each(|entry| *entry = 1.into());
        for n in 0..=exponent {
            if n < 3 || n == exponent {
                assert!(matrix.power_bigint(n).unwrap().entries() == expected);
                assert!(
                    matrix
                        .power(n)
                        .unwrap()
                        .map(|entry| entry.to_bigint())
                        .entries()
                        == expected
                );
                let modulus = rng.choice(&moduli).unwrap();
                let residues: Vec<BigUint> = expected
                    .iter()
                    .map(|entry| entry.mod_floor(modulus).into_parts().1)
                    .collect();
                assert!(matrix.power_mod(n, modulus.clone()).unwrap().entries() == residues);
            }
            expected = plain::matrix_product(&Integers, matrix.entries(), &expected, size).unwrap();
        }
    }
}

#[test]
fn cayley_hamilton_matches_squaring() {
    let mut rng = Rng::with_seed(8);
    for (size, modulus) in [(1, 7), (3, 12), (17, 1 << 40), (30, 998_244_353), (30, 1)] {
        let (matrix, ring) = (
            Matrix::from_entries(size, values(&mut rng, size * size, 1 << 50)),
            WordResidues::new(modulus),
        );
        let exponent = BigUint::from(rng.u128(..)).pow(3);
        let base = matrix.map(|entry| ring.embed(entry));
        let sparse = SparseMatrix::new(&ring, size, base.entries().to_vec());
        assert_eq!(
            cayley_hamilton::power(&ring, &base, &exponent).unwrap(),
            squaring::power(&ring, &sparse, &exponent).unwrap()
        );
    }
}

#[test]
fn a_wrong_entry_fails_the_self_check() {
    let base = SparseMatrix::new(&Integers, 2, [1, 1, 1, 0].map(BigInt::from));
    for (corner, outcome) in [(34, None), (35, Some(ErrorKind::CheckFailed))] {
        let claimed = Matrix::new([[89, 55], [55, corner]]).unwrap();
        let checked = power::check(&Integers, &claimed, &base, &10.into());
        assert_eq!(checked.err().map(|error| error.kind()), outcome);
    }
}
