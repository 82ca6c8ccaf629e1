//! Sequences that are made from others.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed};

use super::recurrence::Recurrence;
use crate::integer::convert::IntoInteger;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::eval::checked::far_terms;
use crate::sequence::source::{Operation, Power, Source, Subsequence, Termwise};

/// Sequences from sequences. Each finds its recurrence on first need, and only modulo what is asked.
impl Recurrence {
    /// a(n) + b(n), from the later of the two offsets on.
    ///
    /// ```
    /// let [twos, threes] = [2, 3].map(|base| grab7::Recurrence::new([base], [1]));
    /// assert_eq!(twos?.plus(&threes?).term(3)?, 35);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        self.termwise(Operation::Sum, other)
    }

    /// a(n)·b(n), from the later of the two offsets on. Its order is at most the product of theirs.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// let squares = fibonacci.times(&fibonacci);
    /// assert_eq!(squares.sum(..=10)?, 55 * 89);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        self.termwise(Operation::Product, other)
    }

    /// a(n)^`exponent`, which costs far less than repeated products.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// assert_eq!(fibonacci.pow(3).minimal_recurrence()?.0.len(), 4);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn pow(&self, exponent: u32) -> Self {
        let base = Arc::clone(&self.sequence().source);
        let power = Power {
            base,
            exponent,
            far_terms,
        };
        Self::from_source(power).with_offset(self.offset())
    }

    /// a(`step`·n + `start`) for n = 0, 1, …, where `step` is 1 or more and `start` is not below
    /// the offset. If either is past 1,024, [`Method::Dp`](crate::Method) steps by the subsequence's own recurrence.
    ///
    /// ```
    /// let odd = grab7::Recurrence::new([1, 1], [0, 1])?.subsequence(2, 1)?;
    /// assert_eq!(odd.minimal_recurrence()?.0, [3.into(), (-1).into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn subsequence<M, N>(
        &self,
        step: impl IntoInteger<M>,
        start: impl IntoInteger<N>,
    ) -> Result<Self> {
        let (step, start) = (step.into_integer(), start.into_integer());
        if !step.is_positive() || start < *self.offset() {
            return Err(Error::bad_input(format!(
                "a subsequence needs a step of 1 or more, and a start of {} or more",
                format::integer(self.offset())
            )));
        }
        Ok(Self::from_source(self.every(step.into_parts().1, &start)))
    }

    fn every(&self, step: BigUint, start: &BigInt) -> Subsequence {
        Subsequence {
            whole: Arc::clone(&self.sequence().source),
            start: (start - self.offset()).into_parts().1,
            step,
            far_terms,
        }
    }

    fn termwise(&self, operation: Operation, other: &Self) -> Self {
        let offset = self.offset().max(other.offset());
        let aligned = |operand: &Self| -> Arc<dyn Source> {
            match operand.offset() == offset {
                true => Arc::clone(&operand.sequence().source),
                false => Arc::new(operand.every(BigUint::one(), offset)),
            }
        };
        let termwise = Termwise {
            operation,
            operands: [self, other].map(aligned),
            far_terms,
        };
        Self::from_source(termwise).with_offset(offset)
    }
}

#[cfg(test)]
mod tests {
    use num_integer::Integer;

    use super::*;
    use crate::Method;
    use crate::matrix::sparse::SparseMatrix;
    use crate::poly::samples::{integers, iterate};
    use crate::ring::Integers;
    use crate::ring::tests::test_size;

    const COUNT: usize = 700;

    /// A sequence with an offset and perhaps a preperiod, and its terms from index 0 on.
    fn random(rng: &mut fastrand::Rng) -> (Recurrence, Vec<BigInt>) {
        let (order, offset) = (rng.usize(..4), rng.usize(..3));
        let signature = Vec::from_iter((0..order).map(|_| rng.i64(-2..3)));
        let init = Vec::from_iter((0..order + rng.usize(..3)).map(|_| rng.i64(-4..5)));
        let stated = [vec![BigInt::ZERO; offset], integers(&init)].concat();
        let terms = iterate(&integers(&signature), stated, COUNT);
        let sequence = Recurrence::new(signature, init).unwrap();
        (sequence.with_offset(offset), terms)
    }

    /// Every method, exactly and modulo m, on both sides of the horizon.
    fn assert_terms(sequence: &Recurrence, indices: &[usize], term: impl Fn(usize) -> BigInt) {
        for method in [Method::Auto, Method::Matrix, Method::Dp] {
            let sequence = sequence.clone().with_method(method);
            for &n in indices {
                assert_eq!(
                    sequence.term_bigint(n).unwrap(),
                    term(n),
                    "{sequence:?} {n}"
                );
                for modulus in [1, 360, 998_244_353, 1i128 << 70].map(BigInt::from) {
                    let residue = sequence.term_mod(n, &modulus).unwrap();
                    assert_eq!(BigInt::from(residue), term(n).mod_floor(&modulus));
                }
            }
        }
    }

    #[test]
    fn each_operation_agrees_with_the_terms() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..test_size(40) {
            let [(a, x), (b, y)] = [(); 2].map(|()| random(&mut rng));
            let (indices, exponent) = ([2, 5, 90], rng.u32(..4));
            assert_terms(&a.plus(&b), &indices, |n| &x[n] + &y[n]);
            assert_terms(&a.times(&b), &indices, |n| &x[n] * &y[n]);
            assert_terms(&a.pow(exponent), &indices, |n| x[n].pow(exponent));
            let (step, start) = ([1, 2, 16, 17][rng.usize(..4)], rng.usize(2..20));
            let every = a.subsequence(step, start).unwrap();
            assert_terms(&every, &[0, 3, 39], |n| x[start + step * n].clone());
        }
    }

    #[test]
    fn a_far_subsequence_has_residues() {
        let (fibonacci, far) = (Recurrence::new([1, 1], [0, 1]).unwrap(), 10u128.pow(18));
        let every = fibonacci.subsequence(far, 1).unwrap().with_verification();
        let expected = fibonacci.term_mod(far * far + 1, 1_000_000_007).unwrap();
        assert_eq!(every.term_mod(far, 1_000_000_007).unwrap(), expected);
        assert_eq!(every.term_mod(0, 1_000_000_007).unwrap(), 1u8.into());
        assert!(every.term(1).is_err() && fibonacci.subsequence(0, 1).is_err());
    }

    #[test]
    fn traces_agree_with_dense_powers() {
        let mut rng = fastrand::Rng::with_seed(2);
        for size in [1, 2, 3, 5, 24] {
            let entry = |_| BigInt::from(rng.i8(-3..4) * i8::from(rng.usize(..size) < 3));
            let entries = Vec::from_iter((0..size * size).map(entry));
            let mut power: Vec<BigInt> =
                Vec::from_iter((0..size * size).map(|i| (i % (size + 1) == 0).into()));
            let mut traces: Vec<BigInt> = Vec::new();
            for _ in 0..=30 {
                traces.push(power.iter().step_by(size + 1).sum());
                let product =
                    |i: usize, k| &power[i / size * size + k] * &entries[k * size + i % size];
                power = Vec::from_iter(
                    (0..size * size).map(|i| (0..size).map(|k| product(i, k)).sum()),
                );
            }
            let trace = Recurrence::from_trace(SparseMatrix::new(&Integers, size, entries));
            assert_terms(&trace, &[0, 1, 2, 3, 23, 24, 30], |n| traces[n].clone());
        }
    }
}
