//! What a Rust programmer writes by habit compiles, and so do callers that are generic.

use std::ops::RangeInclusive;

use grab7::num_bigint::BigInt;
use grab7::{Decimal, Game, Matrix, Recurrence, Result};

fn fibonacci() -> Recurrence {
    let equations = "F(n) = F(n-1) + F(n-2); F(0) = 0; F(1) = 1";
    equations.parse().unwrap()
}

#[test]
fn the_crates_own_output_can_be_fed_back() -> Result<()> {
    let terms: Vec<Decimal> = fibonacci().terms(..10)?.collect::<Result<_>>()?;
    let guess = grab7::guess(&terms)?;
    let again = Recurrence::new(guess.signature(), guess.init())?;
    assert_eq!(again.term(&terms[7])?, 233);
    let (numerator, denominator) = again.generating_function()?;
    assert_eq!(Recurrence::from_gf(&numerator, &denominator)?.term(10)?, 55);
    let modulus = again.term_mod(10, 100)?;
    assert_eq!(again.term_mod(&modulus, &modulus)?, 5u8.into());

    let game = Game::default();
    assert_eq!(Game::new(game.target(), game.steps())?.steps().len(), 2);
    let matrix = Matrix::new(&[[1, 1], [1, 0]][..])?;
    assert_eq!(Matrix::new(matrix.rows())?, matrix);
    assert_eq!(matrix.power(5)?.power(2)?[(0, 1)], 55);
    assert_eq!(matrix.power_mod(5, 7)?.power_mod(2, 7)?[1][0], 6u8.into());
    Ok(())
}

#[test]
fn a_caller_may_be_generic_in_into_bigint() -> Result<()> {
    fn sum<T: Into<BigInt>>(
        signature: impl IntoIterator<Item = impl Into<BigInt>>,
        init: Vec<T>,
        range: RangeInclusive<T>,
    ) -> Result<Decimal> {
        Recurrence::new(signature, init)?.sum(range)
    }
    assert_eq!(sum([2], vec![1u8], 0..=9)?, 1023);
    let counts: Result<Vec<Decimal>> = (10..13).map(grab7::count).collect();
    assert_eq!(counts?, [1, 3, 4]);
    Ok(())
}

#[test]
fn debug_output_is_short_at_any_order() -> Result<()> {
    let long = Recurrence::new(vec![1; 5000], vec![1; 5000])?;
    assert_eq!(
        format!("{long:?}"),
        "Recurrence(a recurrence of order 5000, from index 0)"
    );
    assert_eq!(
        fibonacci().to_string(),
        "a(n) = a(n-1) + a(n-2); a(0) = 0; a(1) = 1"
    );
    Ok(())
}
