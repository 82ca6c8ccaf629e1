use std::collections::BTreeSet;

use num_bigint::BigInt;

use super::{Shape, Tiling};
use crate::ring::tests::test_size;
use crate::{Budget, ErrorKind, Method};

/// The row and column of each cell, sorted, from its first cell on.
type Cells = Vec<(i32, i32)>;

fn tiling(width: u64, shapes: &str) -> Tiling {
    Tiling::new(width, Shape::parse_list(shapes).unwrap()).unwrap()
}

fn images(pictures: &[String], turns: bool) -> BTreeSet<Cells> {
    let mut images = BTreeSet::new();
    for (picture, way) in pictures
        .iter()
        .flat_map(|p| (0..8).map(move |way| (p, way)))
    {
        let mut cells = Cells::new();
        for (row, line) in (0..).zip(picture.split('/')) {
            for (column, _) in (0..).zip(line.chars()).filter(|cell| cell.1 == '#') {
                let sign = |bit| if turns && way & bit > 0 { -1 } else { 1 };
                let (a, b) = (row * sign(1), column * sign(2));
                cells.push(if sign(4) < 0 { (b, a) } else { (a, b) });
            }
        }
        cells.sort_unstable();
        let (top, left) = cells[0];
        images.insert(cells.iter().map(|(a, b)| (a - top, b - left)).collect());
    }
    images
}

/// Tries each tile on the first free cell of the whole board, row by row.
fn brute_force(tiles: &BTreeSet<Cells>, (rows, columns): (i32, i32), covered: u64) -> u64 {
    let first = covered.trailing_ones() as i32;
    if first == rows * columns {
        return 1;
    }
    let add = |covered: u64, (down, right): &(i32, i32)| {
        let (row, column) = (first / columns + down, first % columns + right);
        let bit = (row < rows && (0..columns).contains(&column))
            .then(|| 1 << (row * columns + column))?;
        (covered & bit == 0).then_some(covered | bit)
    };
    let placed = tiles
        .iter()
        .filter_map(|tile| tile.iter().try_fold(covered, add));
    placed
        .map(|covered| brute_force(tiles, (rows, columns), covered))
        .sum()
}

#[test]
fn counts_agree_with_brute_force() {
    let (mut rng, mut tileable) = (fastrand::Rng::with_seed(14), 0);
    for _ in 0..test_size(120) {
        let mut pictures = vec![["#", "##", "#/#", "#./##"][rng.usize(..4)].to_string()];
        for _ in 0..rng.usize(..3) {
            let (rows, columns) = (rng.usize(1..4), rng.usize(1..4));
            let mut row =
                |_| String::from_iter((0..columns).map(|_| ['#', '#', '.'][rng.usize(..3)]));
            pictures.push(Vec::from_iter((0..rows).map(&mut row)).join("/"));
        }
        pictures.retain(|picture| picture.contains('#'));
        let (width, turns) = (rng.i32(1..6), rng.bool());
        let mut model = tiling(width as u64, &pictures.join(","));
        if !turns {
            model = model.without_turning().unwrap();
        }
        let (tiles, last) = (images(&pictures, turns), 14 / width);
        let method = [Method::Auto, Method::Auto, Method::Dp][rng.usize(..3)];
        let counts = model.counts().unwrap().with_method(method);
        for columns in 0..=last {
            let expected = brute_force(&tiles, (width, columns), 0);
            let found = counts.term_bigint(columns).unwrap();
            assert_eq!(
                found,
                expected.into(),
                "{pictures:?} {width} {columns} {turns}"
            );
            tileable += usize::from(expected > 1);
        }
    }
    assert!(tileable > test_size(200));
}

#[test]
fn far_counts_agree_with_steps() {
    for (width, shapes) in [
        (6, "domino"),
        (4, "trominoes"),
        (5, "1x1,2x2"),
        (4, "T4"),
        (3, "L4,1x1"),
    ] {
        let counts = tiling(width, shapes).counts().unwrap();
        let stepped = counts.clone().with_method(Method::Dp);
        assert_eq!(counts.term(300).unwrap(), stepped.term(300).unwrap());
        let by_matrix = counts.clone().with_method(Method::Matrix);
        let far = |counts: &crate::Recurrence| counts.term_mod(1 << 30, 1_000_000).unwrap();
        assert_eq!(far(&counts), far(&by_matrix));
    }
}

#[test]
fn a_wide_board_takes_thin_tiles_or_few_columns() {
    let fibonacci = crate::Recurrence::new([1, 1], [1, 1]).unwrap();
    let column = fibonacci.term_bigint(300).unwrap();
    let upright = tiling(300, "1x1,2x1").without_turning().unwrap();
    assert_eq!(
        upright.counts().unwrap().term_bigint(3).unwrap(),
        column.pow(3)
    );
    let flat = tiling(500, "1x2")
        .without_turning()
        .unwrap()
        .counts()
        .unwrap();
    assert_eq!(
        (flat.term(400).unwrap(), flat.term(401).unwrap()),
        (1.into(), 0.into())
    );
    let far = 10u64.pow(18);
    let dominoes = tiling(far, "domino").counts().unwrap();
    assert_eq!(
        dominoes.term_mod(2, 1009).unwrap(),
        fibonacci.term_mod(far, 1009).unwrap()
    );
}

#[test]
fn a_model_past_the_budget_says_how_far_it_got() {
    let counts = tiling(100, "domino").counts().unwrap();
    let hasty = Budget::new().with_max_time(Some(std::time::Duration::from_millis(5)));
    let refusal = hasty.run(|| counts.term(100)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::TimeLimit);
    assert!(refusal.to_string().contains(" states"), "{refusal}");
}

#[test]
fn the_matrix_merges_mirror_images() {
    let matrix = tiling(3, "domino").transfer_matrix().unwrap();
    assert_eq!(matrix.names, ["././.", "#/./.", "#/#/#", "./#/#"]);
    let rows = matrix.rows.iter().flatten().map(|entry| entry.to_integer());
    let expected = [0, 2, 1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0];
    assert!(rows.eq(expected.map(BigInt::from)), "{matrix:?}");
}

#[test]
fn bad_shapes_are_refused_at_their_place() {
    for (text, line, column) in [
        ("domino, hexagon", 1, 9),
        ("1x1,,2x2", 1, 5),
        ("2x0", 1, 1),
        ("##/#o", 1, 5),
        ("##//#", 1, 4),
        ("../..", 1, 1),
        ("domino\r\n##\r\n#.\r\n", 3, 1),
    ] {
        let position = Shape::parse_list(text).unwrap_err().position().unwrap();
        assert_eq!((position.line, position.column), (line, column), "{text}");
    }
    let lines = Shape::parse_list("##,\r\n\r\n#/#\r\n 2 X 2\n").unwrap();
    assert_eq!(lines, Shape::parse_list("1x2,2x1,2x2").unwrap());
    assert!("trominoes".parse::<Shape>().is_err() && Shape::parse_list(" \n").is_err());
    assert!(tiling(2, "1x1,L3").without_turning().is_err());
    assert!(Tiling::new(0, [Shape::domino()]).is_err());
}
