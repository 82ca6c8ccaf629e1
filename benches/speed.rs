//! The four methods, the kernel and the models, through the public API: `cargo bench`, or `cargo bench kernel`.
//!
//! Set `GRAB7_BACKEND` to time another back end.

use grab7::{Budget, Game, Matrix, Method, Player, Recurrence, Shape, Tiling, Words};

fn main() {
    divan::main();
}

/// B's count at M = 10^`exponent`, from the rules on and with nothing remembered.
#[divan::bench_group(sample_count = 5, sample_size = 1)]
mod methods {
    use super::*;

    fn wins() -> Recurrence {
        Game::default().wins(Player::B).unwrap()
    }

    fn count(method: Method, exponent: u32) -> grab7::Decimal {
        wins()
            .with_method(method)
            .term(10u64.pow(exponent))
            .unwrap()
    }

    #[divan::bench(args = [4, 5, 6, 7, 8])]
    fn auto(exponent: u32) -> grab7::Decimal {
        count(Method::Auto, exponent)
    }

    #[divan::bench(args = [4, 5, 6, 7, 8])]
    fn closed_form(exponent: u32) -> grab7::Decimal {
        count(Method::ClosedForm, exponent)
    }

    #[divan::bench(args = [4, 5, 6, 7, 8])]
    fn matrix(exponent: u32) -> grab7::Decimal {
        count(Method::Matrix, exponent)
    }

    #[divan::bench(args = [4, 5])]
    fn dp(exponent: u32) -> grab7::Decimal {
        count(Method::Dp, exponent)
    }

    #[divan::bench(args = [4, 5, 6, 7, 8])]
    fn auto_in_binary(exponent: u32) -> grab7::num_bigint::BigInt {
        wins().term_bigint(10u64.pow(exponent)).unwrap()
    }

    #[divan::bench(args = [1, 2])]
    fn auto_at_1e8_on_threads(threads: usize) -> grab7::Decimal {
        Budget::new()
            .with_threads(threads)
            .run(|| count(Method::Auto, 8))
    }
}

/// Questions whose time is all the kernel's.
#[divan::bench_group(sample_count = 5, sample_size = 1)]
mod kernel {
    use super::*;

    const DIGITS: [u64; 5] = [10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

    /// A power of 3 is a chain of squarings, of which the last has about `digits` digits.
    fn power_of_three(digits: u64) -> (Recurrence, u64) {
        (
            Recurrence::new([3], [1]).unwrap(),
            (digits as f64 / libm::log10(3.0)) as u64,
        )
    }

    fn residues(count: usize) -> Vec<u32> {
        let mut rng = fastrand::Rng::with_seed(count as u64);
        (0..count).map(|_| rng.u32(..998_244_353)).collect()
    }

    #[divan::bench(args = DIGITS)]
    fn decimal_squarings(digits: u64) -> grab7::Decimal {
        let (powers, exponent) = power_of_three(digits);
        powers.term(exponent).unwrap()
    }

    #[divan::bench(args = DIGITS)]
    fn binary_squarings(digits: u64) -> grab7::num_bigint::BigInt {
        let (powers, exponent) = power_of_three(digits);
        powers.term_bigint(exponent).unwrap()
    }

    /// One, two and four primes.
    #[divan::bench(args = [998_244_353, 1_000_000_007, u64::MAX])]
    fn polynomials_of_order_1e5(bencher: divan::Bencher, modulus: u64) {
        let sequence = Recurrence::new(residues(100_000), residues(100_001)).unwrap();
        bencher.bench(|| sequence.term_mod(10u64.pow(18), modulus).unwrap());
    }

    #[divan::bench(args = [50, 200, 500])]
    fn matrix_modulo_998244353(bencher: divan::Bencher, size: usize) {
        let matrix = Matrix::new(residues(size * size).chunks(size).map(<[u32]>::to_vec)).unwrap();
        bencher.bench(|| matrix.power_mod(10u64.pow(18), 998_244_353).unwrap());
    }
}

/// Problems that become an automaton, from their statement on.
#[divan::bench_group(sample_count = 3, sample_size = 1)]
mod models {
    use super::*;

    /// Each must fit 1 GiB.
    #[divan::bench(args = [12, 14, 16])]
    fn dominoes_at_1e18_modulo_a_prime(width: u32) -> grab7::num_bigint::BigUint {
        let counts = Tiling::new(width, [Shape::domino()])
            .unwrap()
            .counts()
            .unwrap();
        let far = || counts.term_mod(10u64.pow(18), 998_244_353);
        Budget::new().with_max_memory(1 << 30).run(far).unwrap()
    }

    #[divan::bench]
    fn trominoes_on_9_by_12() -> grab7::Decimal {
        let tiling = Tiling::new(9, Shape::parse_list("trominoes").unwrap());
        tiling.unwrap().counts().unwrap().term(12).unwrap()
    }

    #[divan::bench(args = [1_000, 10_000])]
    fn strings_of_100_letters_that_avoid_words(count: usize) -> grab7::Decimal {
        let (mut rng, mut words) = (fastrand::Rng::with_seed(1), Words::over("a-z").unwrap());
        for _ in 0..count {
            let word = String::from_iter((0..8).map(|_| rng.lowercase()));
            words = words.avoiding(&word).unwrap();
        }
        words.counts().unwrap().term(100).unwrap()
    }
}
