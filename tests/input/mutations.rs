//! Damaged tables are read or refused, and one of integers is the same where fractions may stand.

use grab7::parse::{Input, NoEdge};
use grab7::{ErrorKind, Result};

const SAMPLES: [&str; 12] = [
    "n;a\n1;0,5\n2;1,250\n3;\"4\"",
    ",A,B\nA,1,-2\nB,3,4",
    "1,2;3,4",
    "[Fraction(1, 2), 70%, 1//3, 0.333333333333333]",
    "%S A123456 1,2,\n%T A123456 3\n%O A123456 1,2",
    "M <- matrix(c(1,2,3,4), nrow=2, byrow=T)",
    "(%o1) Matrix(2, [[1,inf],[3,4]]):",
    r"\begin{pmatrix} - \frac{1}{2} & 1 \\ \frac12 & 4 \end{pmatrix}",
    "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 .5\n2 2 1",
    "3 2 9\n1 2\n2 3 # last",
    "from\tto\tweight\n\"a b\"\té\t0,5\né\tC#\t1,000",
    "(0, 1) b {'weight': 2, 'c': [1]}; b c {}",
];
const PIECES: [&str; 28] = [
    "", "", " ", "\t", "\n", ",", ";", "\"", "'", "#", "%", "(", ")", "[", "]", "{", "}", "0", "1",
    "000", ".", "-", "/", ":", "é", "，", "²", "\u{feff}",
];

fn read<T>(text: &str, reader: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Option<T> {
    let is_refusal = |kind| matches!(kind, ErrorKind::BadInput | ErrorKind::Limit);
    let outcome = reader(&mut Input::from(text));
    outcome
        .inspect_err(|error| assert!(is_refusal(error.kind()), "{text:?}: {error}"))
        .ok()
}

#[test]
fn a_damaged_table_is_read_or_refused() {
    let mut rng = fastrand::Rng::with_seed(3);
    let rounds = if cfg!(debug_assertions) { 600 } else { 3000 };
    for sample in SAMPLES.iter().cycle().take(rounds) {
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.usize(..3));
            text.splice(start..end, PIECES[rng.usize(..PIECES.len())].chars());
        }
        let text = &String::from_iter(text);
        let list = read(text, |input| input.rational_list());
        if let Some(integers) = read(text, |input| input.list()) {
            assert_eq!(list, Some(integers.into()), "{text:?}");
        }
        let terms =
            read(text, |input| input.rational_terms()).map(|terms| (terms.values, terms.offset));
        if let Some(integers) = read(text, |input| input.terms()) {
            assert_eq!(
                terms,
                Some((integers.values.into(), integers.offset)),
                "{text:?}"
            );
        }
        let matrix = read(text, |input| input.rational_matrix());
        if let Some(integers) = read(text, |input| input.matrix()) {
            assert_eq!(
                matrix.map(|matrix| matrix.into_integers()),
                Some(Ok(integers)),
                "{text:?}"
            );
        }
        read(text, |input| input.matrix_graph(NoEdge::Infinity));
        let header = [None, Some(true), Some(false)][rng.usize(..3)];
        read(text, |input| input.graph(header));
    }
}
