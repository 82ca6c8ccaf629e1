use grab7::parse::Input;
use grab7::{Method, Recurrence, Result};

use super::{assert_bad, joined, opening};

fn series(text: &str, offset: Option<i64>) -> Result<Recurrence> {
    Input::from(text).generating_function(offset.map(Into::into))
}

#[test]
fn a_generating_function_has_many_spellings() {
    for text in [
        "x/(1-x-x^2)",
        "-x/(x**2 + x - 1)",
        "G.f.: x / (1 − x − x²).",
        "A(x) = x(1-x-x^{2})^-1",
        "2x/(2-2x-2x^2)",
        "1/(1/x - 1 - x)",
        "x(1-x)/((1-x)(1-x-x^2))",
        "(x/2 + x/2)/(1 - x(1+x))",
        "(1-x^2)/(1-x-x^2) - 1",
        "x^(10^18+1)/(x^(10^18)*(1-x-x^2))",
        "Empirical g.f.: z/(1-z-z^2) (conjectured). - _Lambert Contributor_, Oct 10 2005",
        "Expansion of t/(1 - Sum_{k=1..2} t^k) in powers of t.",
        "G.f. x/(1-x-x^2) = -x/(x^2+x-1) = x + x^2 + 2x^3 + ...",
        r"$\frac{x}{1 - x - x^{2}} \cdot \prod_{k=1}^{3} (1-x^k) / \prod_{k=1}^{3} (1-x^k)$",
    ] {
        assert_eq!(
            opening(&series(text, None).unwrap()),
            "0: 0 1 1 2 3 5",
            "{text:?}"
        );
    }
}

#[test]
fn the_offset_only_says_where_the_sequence_starts() {
    for (text, offset, expected) in [
        ("x/(1-x)^2", 1, "1: 1 2 3 4 5 6"),
        ("x/(1-x)^2", -2, "-2: 0 0 0 1 2 3"),
        ("1/(1-x-x^2)", 2, "2: 2 3 5 8 13 21"),
        ("1/(1-x-x^2)", 3, "3: 3 5 8 13 21 34"),
        ("1/(1-x)^2", 5000, "5000: 5001 5002 5003 5004 5005 5006"),
        ("1/(x^2(1-2x))", -2, "-2: 1 2 4 8 16 32"),
        ("(1+x)^3", 2, "2: 3 1 0 0 0 0"),
        ("(1+x)^3", 9, "9: 0 0 0 0 0 0"),
        ("x-x", -9_000_000, "-9000000: 0 0 0 0 0 0"),
        (
            "x^1000000000000/(1-3x)",
            1_000_000_000_000,
            "1000000000000: 1 3 9 27 81 243",
        ),
    ] {
        let sequence = series(text, Some(offset)).unwrap();
        assert_eq!(opening(&sequence), expected, "{text:?}");
        assert_eq!(
            opening(&sequence.with_method(Method::Dp)),
            expected,
            "{text:?}"
        );
    }
    let far = 10i64.pow(18);
    let late = series("x/(1-x-x^2)", Some(far - 7)).unwrap();
    assert_eq!(
        late.term_mod(far, 1_000_000_007).unwrap(),
        209_783_453u32.into()
    );
}

#[test]
fn what_is_no_integer_series_is_refused() {
    for (text, cause) in [
        ("1/(2-x)", "integer"),
        ("x/2", "integer"),
        ("1/x", "x^-1"),
        ("1/(x-x)", "zero"),
        ("1/(1-x)(1-x^2)", "above or below"),
        ("sqrt(1-4x)", "`sqrt`"),
        ("(1-4x)^(1/2)", "not an integer"),
        ("2^x", "constant"),
        ("x/(1-y)", "`y`"),
        ("A(x) = 1/(1-y)", "`x`"),
        ("1/Product_{k>=1}(1-x^k)", "rational"),
        (
            "Product_{k=1..3}(1+x^k)/(1-x)",
            "inside the product or outside",
        ),
        ("1/(1-2x) = 1/(1-3x)", "disagrees"),
        ("1/(1-2x) = 1 + 2x + 5x^2 + O(x^3)", "disagrees"),
        ("Series reversion of x/(1+x)", "`reversion`"),
        ("Expansion of 1/(1-x) in powers of x^2", "`^`"),
        ("Expansion of e.g.f. 1/(1-x)", "exponential"),
        ("1/(1-x 2)", "`2`"),
        ("Sum_{k=0..5} x^k/k!", "no factorial"),
        ("Denominator: 1-x-x^2", "`Denominator`"),
        ("A(2x) = 1/(1-x)", "solve for"),
        ("x A(x) = x/(1-x)", "solve for"),
        ("A(x)A(x) = 1/(1-x)^2", "solve for"),
        ("sqrt(A(x)) = 1/(1-x)", "solve for"),
        ("E.g.f. = 1/(1-x)", "exponential"),
        ("E. g. f.: 1/(1-x)", "exponential"),
        (
            "Exponential generating function: A(x) = 1/(1-x)",
            "exponential",
        ),
        ("egf(x) = 1/(1-x)", "exponential"),
        ("Sum a(n) x^n/n!: A(x) = 1/(1-x)", "exponential"),
        ("L.g.f.: L(x) = x/(1-x)", "logarithmic"),
        ("log(A(x)) = x/(1-x)", "logarithmic"),
        ("Dirichlet g.f.: D(x) = 1/(1-x)", "Dirichlet"),
        ("DGF = 1/(1-x)", "Dirichlet"),
    ] {
        assert_bad(text, series(text, None), cause);
    }
}

#[test]
fn a_series_may_have_fractions() {
    for (text, offset, expected) in [
        ("x/(3-x)", 2, "1/9 1/27 1/81"),
        ("(1+x)/(2-2x)/(x^2/4-1)", 0, "-1/2 -1 -9/8"),
        ("1/(1-x/2)^100000", 0, "1 50000 1250012500"),
        ("2^20/(2-x)", 19, "1 1/2 1/4"),
    ] {
        let series = Input::from(text).any_generating_function(Some(offset.into()));
        let terms = series.unwrap().terms(offset..offset + 3).unwrap();
        assert_eq!(joined(terms.map(Result::unwrap)), expected, "{text:?}");
    }
}

#[test]
fn the_limit_on_the_order_applies_to_what_the_answer_needs() {
    let partitions = series("1/Product_{k=1..5000} (1-x^k)", None).unwrap();
    assert_eq!(partitions.term(100).unwrap(), 190_569_292);
    let stretched = series("x^1e12/(1 - x^1e12 - x^2e12)", None).unwrap();
    let around = stretched
        .terms(10u64.pow(13) - 1..=10u64.pow(13) + 1)
        .unwrap();
    assert_eq!(joined(around.map(Result::unwrap)), "0 55 0");
}
