use grab7::num_bigint::BigInt;
use grab7::parse::Input;
use grab7::{Rational, Result};

use super::{assert_bad, joined};

fn list(text: &str) -> Result<String> {
    Input::from(text).rational_list().map(joined)
}

fn matrix(text: &str) -> Result<String> {
    let matrix = Input::from(text).rational_matrix()?;
    Ok(matrix.into_rationals().to_string())
}

#[test]
fn a_fraction_has_many_spellings() {
    for text in [
        "-1/4",
        "-0.25",
        "-.250",
        "-25e-2",
        "-25%",
        "2/-8",
        "-1//4",
        "Fraction(-1, 4)",
        "np.float64(-0.25)",
        "-2^-2",
        "1/4-0.5",
        "-1e2000/4e2000",
    ] {
        assert_eq!(Input::from(text).rational().unwrap().to_string(), "-1/4");
        assert_eq!(list(&format!("[3, {text}, 2]")).unwrap(), "3 -1/4 2");
        assert_eq!(matrix(&format!("1,{text}\n2,3")).unwrap(), "1 -1/4\n2 3");
    }
    let latex = r"\begin{pmatrix} \frac{1}{2} & - \frac{1}{3} \\ \tfrac14 & 1 \end{pmatrix}";
    assert_eq!(matrix(latex).unwrap(), "1/2 -1/3\n1/4 1");
    assert_eq!(list("1.005;1..2").unwrap(), "201/200 1 2");
    assert_eq!(list("1.000, 0, 0.500").unwrap(), "1 0 1/2");
    let large = Input::from("1, 9^9999/2, 3").rational_list().unwrap();
    let half = Rational::new(BigInt::from(9).pow(9999), 2.into());
    assert_eq!(large.into_iter().nth(1), Some(half));
}

#[test]
fn a_printed_float_is_its_simple_fraction() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let below = rng.i64(1..=100_000) >> rng.u32(..17) | 1;
        let above = rng.i64(1..=10i64.pow(10) / below) >> rng.u32(..30) | 1;
        let (value, float) = (
            Rational::new(above.into(), below.into()),
            above as f64 / below as f64,
        );
        for text in [
            format!("{float:.18e}"),
            format!("{float:.16e}"),
            format!("{float:.14e}"),
        ] {
            let mut input = Input::from(&*text);
            assert_eq!(input.rational().unwrap(), value, "{text}");
            assert!(value.is_integer() || input.take_notes()[0].contains(&value.to_string()));
        }
    }
    for (text, read) in [
        ("0.333333333333334", "1/3"),
        ("2.9999999999999996", "3"),
        ("0.33333333333333", "33333333333333/100000000000000"),
        ("0.333333333333335", "66666666666667/200000000000000"),
        (
            "0.33333333333333333333",
            "33333333333333333333/100000000000000000000",
        ),
        // 1/100,001, whose denominator is too large.
        (
            "9.99990000099999e-6",
            "999990000099999/100000000000000000000",
        ),
    ] {
        assert_eq!(list(text).unwrap(), read);
    }
    let text = "2.9999999999999996";
    assert_bad(text, Input::from(text).list(), "not an integer");
    assert_bad(text, Input::from(text).number(), "not an integer");
    assert_eq!(list("0.333333333333333*3e15").unwrap(), "999999999999999");
}

#[test]
fn a_comma_in_a_cell_takes_its_meaning_from_the_table() {
    for (text, read) in [
        ("0,7;0,3\r\n1;0", "7/10 3/10\n1 0"),
        (
            "\tA\tB\nA\t1,250\t-0,5\nB\t1,000\t2,5E-1",
            "5/4 -1/2\n1 1/4",
        ),
        ("\"0,7\",\"0,3\"\n1,0", "7/10 3/10\n1 0"),
        ("\"1,250\";2\n3;4", "1250 2\n3 4"),
        ("\"1,250\";\"0,5\"\n3;4", "5/4 1/2\n3 4"),
        ("1,250;1,000,000\n3;4", "1250 1000000\n3 4"),
        ("0,5;0,5", "0 5\n0 5"),
    ] {
        assert_eq!(matrix(text).unwrap(), read, "{text:?}");
    }
    assert_eq!(list("0,5;1,250").unwrap(), "1/2 5/4");
    let terms = Input::from("n;a\n3;0,125\n2;0,25\n1;0,5")
        .rational_terms()
        .unwrap();
    assert_eq!(terms.offset, Some(1.into()));
    assert_eq!(joined(terms.values), "1/2 1/4 1/8");

    let mut mixed = Input::from("2,1;3");
    assert_eq!(joined(mixed.rational_list().unwrap()), "2 1 3");
    assert!(mixed.take_notes()[0].contains("if they mark decimals"));
}

#[test]
fn a_fraction_that_could_be_misread_is_refused() {
    for (text, cause) in [
        ("1/0", "zero"),
        ("1/2..3", "not an integer"),
        ("1 1/2; 2 1/4", "mixed number"),
        ("1.000;13", "thousands"),
        ("1,250;2,500", "decimals or thousands"),
        ("inf", "no number"),
        (r"2\frac{1}{2}", "`\\`"),
    ] {
        assert_bad(text, list(text), cause);
    }
    for (text, cause) in [
        ("1,250;2\n3;4", "decimals or thousands"),
        ("1.250;0,5\n3;4", "in one way"),
        ("0,5;0,5\n1", "row 2 has 1 entry"),
        ("1,1;", "square"),
    ] {
        assert_bad(text, matrix(text), cause);
    }
    let text = "1 1\n2 4\n3 9\n4 16\n5/2 25";
    assert_bad(text, Input::from(text).rational_terms(), "line 5");
}

#[test]
fn a_long_line_of_fractions_reads_the_same_in_pieces() {
    let values: Vec<String> = (1..9000).map(|k| format!("{k}/{}", k + 1)).collect();
    let text = format!(
        "[Fraction({})]",
        values.join("), Fraction(").replace('/', ", ")
    );
    let read = Input::from_reader(text.as_bytes()).rational_list().unwrap();
    assert!(joined(read) == values.join(" "));
}
