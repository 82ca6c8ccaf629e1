//! Polyominoes, their names and pictures, and their turns.

use std::str::FromStr;

use crate::model::explorer::MAX_STATES;
use crate::model::fault::{fault, printable};
use crate::runtime::error::{Error, Result};
use crate::runtime::sort;

const NAMES: [(&str, &str); 9] = [
    ("monomino", "#"),
    ("domino", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("I4", "####"),
    ("L4", "#./#./##"),
    ("O4", "##/##"),
    ("S4", ".##/##."),
    ("T4", "###/.#."),
];
/// The names of all shapes of one size.
const FAMILIES: [(&str, usize); 4] = [
    ("monominoes", 1),
    ("dominoes", 2),
    ("trominoes", 3),
    ("tetrominoes", 4),
];

/// The cells of a tile, as runs within columns: each has a column, its first row, and the row after
/// its last. They are sorted, do not touch, and start at row and column 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Tile(pub Vec<[u32; 3]>);

impl Tile {
    fn rectangle(rows: u32, columns: u32) -> Self {
        Self((0..columns).map(|column| [column, 0, rows]).collect())
    }

    /// From the column and row of each cell.
    fn from_cells(mut cells: Vec<[u32; 2]>) -> Self {
        sort::by(&mut cells, Ord::cmp);
        let [left, top] = [0, 1].map(|i| cells.iter().map(|cell| cell[i]).min().unwrap_or(0));
        let runs = cells.chunk_by(|a, b| [a[0], a[1] + 1] == *b).map(|run| {
            let [column, row] = run[0];
            [column - left, row - top, row - top + run.len() as u32]
        });
        Self(runs.collect())
    }

    /// From `#` and `.`, with `/` between the rows.
    fn from_picture(picture: &str) -> Self {
        let cells = (0..).zip(picture.split('/')).flat_map(|(row, cells)| {
            let filled = cells.match_indices('#');
            filled.map(move |(column, _)| [column as u32, row])
        });
        Self::from_cells(cells.collect())
    }

    pub fn rows(&self) -> u32 {
        self.0.iter().map(|run| run[2]).max().unwrap_or(0)
    }

    pub fn columns(&self) -> u32 {
        self.0.last().map_or(0, |run| run[0] + 1)
    }

    /// With rows for columns.
    pub fn transposed(&self) -> Self {
        let (rows, columns) = (self.rows(), self.columns());
        if *self == Self::rectangle(rows, columns) {
            return Self::rectangle(columns, rows);
        }
        let cells = |&[column, top, end]: &[u32; 3]| (top..end).map(move |row| [row, column]);
        Self::from_cells(self.0.iter().flat_map(cells).collect())
    }

    /// Upside down.
    fn flipped(&self) -> Self {
        let rows = self.rows();
        let runs = self.0.iter();
        let mut runs =
            Vec::from_iter(runs.map(|&[column, top, end]| [column, rows - end, rows - top]));
        sort::by(&mut runs, Ord::cmp);
        Self(runs)
    }

    /// Its eight turns and flips, some of which may be the same.
    pub fn images(&self) -> impl Iterator<Item = Self> {
        let turned = |tile: &Self| Some(tile.transposed().flipped());
        let turns = std::iter::successors(Some(self.clone()), turned).take(4);
        turns.flat_map(|tile| [tile.flipped(), tile])
    }
}

/// The shape of a tile.
///
/// It parses from `AxB`, for A rows by B columns; from `monomino`, `domino`, `I3`, `L3`, `I4`, `L4`,
/// `O4`, `S4` or `T4`; or from a picture with `/` between its rows.
///
/// ```
/// use grab7::Shape;
///
/// assert_eq!("###/###".parse::<Shape>()?, Shape::rectangle(2, 3)?);
/// assert!("hexagon".parse::<Shape>().is_err());
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub(super) tile: Tile,
    /// A name does not say which way up the shape is.
    pub(super) name: Option<&'static str>,
}

impl Shape {
    /// Two cells side by side.
    pub fn domino() -> Self {
        Self::named(NAMES[1])
    }

    /// A rectangle, whose sides are from 1 to 1,000,000.
    pub fn rectangle(rows: u64, columns: u64) -> Result<Self> {
        if rows.min(columns) == 0 {
            return Err(Error::bad_input("the sides of a tile are 1 or more"));
        }
        if rows.max(columns) > MAX_STATES as u64 {
            return Err(Error::limit(format!(
                "the limit on the side of a tile is {MAX_STATES}"
            )));
        }
        let tile = Tile::rectangle(rows as u32, columns as u32);
        Ok(Self { tile, name: None })
    }

    fn named((name, picture): (&'static str, &str)) -> Self {
        Self {
            tile: Tile::from_picture(picture),
            name: Some(name),
        }
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match <[Self; 1]>::try_from(Self::parse_list(text)?) {
            Ok([shape]) => Ok(shape),
            Err(_) => Err(fault("the shape", text, 0, "this is a list of several")),
        }
    }
}

impl Shape {
    /// The shapes in `text`, separated by commas or on lines of their own. It also takes `trominoes`
    /// and `tetrominoes`, for all shapes of three and of four cells.
    ///
    /// ```
    /// assert_eq!(grab7::Shape::parse_list("1x1, tetrominoes")?.len(), 6);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        let (mut shapes, mut start, mut follows_a_row) = (Vec::new(), 0, false);
        for item in text.split_inclusive([',', '\n']) {
            let (word, ends_line) = (item.trim_end_matches(',').trim(), item.ends_with('\n'));
            let byte = start + item.find(word).unwrap_or(0);
            let refuse = |offset, message: &str| fault("the shapes", text, byte + offset, message);
            start += item.len();
            let is_row = word.starts_with(['#', '.']) && !word.contains('/');
            if is_row && follows_a_row {
                let message = "this may be a shape, or a row of the one above; put `/` between rows, and `,` between shapes";
                return Err(refuse(0, message));
            }
            follows_a_row = is_row && ends_line;
            if !word.is_empty() || item.ends_with(',') {
                shapes.extend(read(word, &refuse)?);
            }
        }
        if shapes.is_empty() {
            return Err(Error::bad_input("the list of shapes is empty"));
        }
        Ok(shapes)
    }
}

/// The shapes that one `word` stands for. `refuse` makes an error at one of its bytes.
fn read(word: &str, refuse: &dyn Fn(usize, &str) -> Error) -> Result<Vec<Shape>> {
    let is_word = |name: &str| name.eq_ignore_ascii_case(word);
    let size = FAMILIES
        .iter()
        .find(|family| is_word(family.0))
        .map(|family| family.1);
    let is_meant = |&(name, picture): &(&str, &str)| {
        is_word(name) || size == Some(picture.matches('#').count())
    };
    let named = Vec::from_iter(NAMES.into_iter().filter(is_meant).map(Shape::named));
    if !named.is_empty() {
        return Ok(named);
    }
    if word.starts_with(['#', '.', '/']) {
        let stray = word.find(|c| !matches!(c, '#' | '.' | '/'));
        let empty_row = format!("/{word}/").find("//");
        return match (stray, empty_row) {
            (Some(byte), _) => Err(refuse(
                byte,
                "a picture has only `#`, `.`, and `/` between its rows",
            )),
            (_, Some(byte)) => Err(refuse(byte, "a row of the picture is missing")),
            _ if !word.contains('#') => Err(refuse(0, "the picture has no `#`")),
            _ => Ok(vec![Shape {
                tile: Tile::from_picture(word),
                name: None,
            }]),
        };
    }
    let side = |digits: &str| {
        let digits = digits.trim();
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(u64::MAX))
    };
    let sides = word.split_once(['x', 'X', '×']);
    match sides.and_then(|(rows, columns)| side(rows).zip(side(columns))) {
        Some((0, _) | (_, 0)) => Err(refuse(0, "the sides of a tile are 1 or more")),
        Some((rows, columns)) => Ok(vec![Shape::rectangle(rows, columns)?]),
        None if word.is_empty() => Err(refuse(0, "a shape is missing")),
        None => Err(refuse(
            0,
            &format!(
                "`{}` is no shape; give AxB, a picture such as ##/#., or one of {}, trominoes, tetrominoes",
                printable(word.chars().take(30)),
                NAMES.map(|named| named.0).join(", ")
            ),
        )),
    }
}
