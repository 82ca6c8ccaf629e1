//! What a Rust programmer writes by habit compiles, and so do callers that are generic.

use std::ops::RangeInclusive;

use grab7::num_bigint::BigInt;
use grab7::*;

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

#[test]
fn the_crate_does_not_disturb_inference_on_machine_integers() {
    let (list, byte) = (Vec::<i32>::new(), 5u8);
    assert_eq!(list, []);
    assert!(5i32 == byte.into() && 5u64 == byte.into());
}

#[test]
fn every_kind_of_sequence_takes_the_same_calls() -> Result<()> {
    macro_rules! squares_in {
        ($sequence:expr) => {
            let squares = $sequence.with_offset(0).with_method(Method::Auto);
            let terms: Vec<_> = squares.terms(1..)?.take(3).collect::<Result<_>>()?;
            assert_eq!(terms, [1, 4, 9]);
            assert!(squares.term(&12)? > 143u64 && squares.sum(1..4)? == 14);
            assert_eq!(squares.term_mod(12, 100)?, 44u8.into());
            assert_eq!(squares.reach(145)?, 13.into());
            let firsts = squares.digits_of_terms(9..=10)?.map(|all| all?.first(1));
            assert_eq!(firsts.collect::<Result<Vec<_>>>()?, ["8", "1"]);
            assert!(format!("{:?}", squares.clone()).len() < 100);
        };
    }
    let text = "a(n) = a(n-1) + 2n - 1; a(0) = 0";
    squares_in!(text.parse::<Recurrence>()?);
    squares_in!(text.parse::<RationalRecurrence>()?);
    squares_in!(text.parse::<AnySequence>()?);
    squares_in!(Holonomic::new([[1, -2, 1], [0, 0, -1]], [0, 1])?);

    let text = "a(n) = n*a(n-1); a(0) = 1";
    assert_eq!(text.parse::<Holonomic>()?.term(5)?, 120);
    assert!(text.parse::<RationalRecurrence>().is_err());
    let binary = fibonacci().terms_bigint(..=10)?.sum::<Result<BigInt>>()?;
    assert_eq!(binary, fibonacci().sum_bigint(..=10)?);
    Ok(())
}

#[test]
fn fractions_compare_print_and_are_fed_back() -> Result<()> {
    let signature = vec![(1, 2), (1, 2)];
    let means = RationalRecurrence::new(&signature, [0, 1])?;
    let terms: Vec<Fraction> = means.terms(..8)?.collect::<Result<_>>()?;
    assert_eq!(terms[3], Fraction::new(6, 8)?);
    assert!(terms[3] > 0 && terms[3] < 1 && terms[3] != 3 && terms[1] == 1);
    assert_eq!(terms.iter().max(), Some(&terms[1]));
    assert_eq!(
        format!("{0} {0:.3} {0:>+6.1}", terms[3]),
        "3/4 0.750   +0.8"
    );
    assert_eq!(format!("{:.0}", Fraction::new(-5, 2)?), "-3");
    let sum: Rational = terms[..4].iter().map(Rational::from).sum();
    assert_eq!(means.sum(..4)?, Fraction::from(sum));

    let guess = RationalGuess::new(&terms)?;
    let again = RationalRecurrence::new(guess.signature(), guess.init())?;
    assert_eq!(again.term(20)?, means.term(20)?);
    let guess = HolonomicGuess::new([1, 1, 2, 6, 24, 120, 720], 0, None)?;
    let again = Holonomic::new(guess.coefficients(), guess.init())?;
    assert_eq!(again.term(8)?, guess.recurrence()?.term(8)?);
    Ok(())
}

#[test]
fn models_and_powers_take_what_is_at_hand() -> Result<()> {
    let matrix = Matrix::new([[1, 1], [1, 0]])?;
    let walks = Graph::from_matrix(&matrix)?.walks(Some("1"), Some("2"))?;
    assert_eq!(walks.counts()?.term(10)?, 55);
    let row = Power::new(matrix.clone(), 10).with_left([1, 0])?;
    assert_eq!(row.exact()?, [[89, 55]]);
    assert_eq!(Power::sum(matrix.clone(), ..3)?.exact()?, [[4, 2], [2, 2]]);
    assert!(Power::sum(matrix.clone(), 3..3).is_err() && Power::sum(matrix, 3..).is_err());

    let ring = Graph::from_edges((0..4).map(|v| (v, (v + 1) % 4)))?.undirected();
    assert_eq!(ring.closed_walks().counts()?.term(4)?, 32);
    let shapes = [Shape::domino()];
    assert_eq!(Tiling::new(8, &shapes)?.counts()?.term(8)?, 12_988_816);
    Ok(())
}
