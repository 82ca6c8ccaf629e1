//! The Matrix Market format (Boisvert, Pozo and Remington 1996): a banner, a line of sizes, and
//! then each entry as `row column value`, or all values column by column.

use std::ops::Range;

use num_traits::{One, Zero};

use super::cell::Domain;
use super::entries::Entries;
use super::heading::{self, SEPARATORS};
use super::rationals::RationalMatrix;
use super::weights::Weights;
use crate::integer::rational::Rational;
use crate::model::Graph;
use crate::parse::text::excerpt::quote;
use crate::parse::text::lines::{LineReader, Unit};
use crate::parse::text::slices::split;
use crate::runtime::error::{Error, Result};
use crate::runtime::limits;

/// The words that may stand at each place of the banner.
const BANNER: [&[&str]; 4] = [
    &["matrix"],
    &["coordinate", "array"],
    &["pattern", "integer", "real"],
    &["general", "symmetric", "skew-symmetric"],
];

/// Whether a text that starts with `head` is in this format.
pub(crate) fn is_market(head: &str) -> bool {
    heading::is_banner(head.trim_start_matches(['\u{feff}', ' ', '\t', '\n']))
}

/// The matrix, with 0 for each entry that is left out. Repeated entries add up.
pub(crate) fn matrix(
    lines: &mut LineReader<'_>,
    domain: Domain,
    notes: &mut Vec<String>,
) -> Result<RationalMatrix> {
    let market = Market::open(lines)?;
    let size = market.size;
    limits::admit_rows(size)?;
    let mut entries = Entries::zeros(size * size)?;
    market.read(lines, domain, notes, &mut |row, column, value| {
        if row != column && market.symmetry != Symmetry::General {
            let is_skew = market.symmetry == Symmetry::Skew;
            entries.add(
                column * size + row,
                if is_skew {
                    -value.clone()
                } else {
                    value.clone()
                },
            )?;
        }
        entries.add(row * size + column, value)
    })?;
    let entries = entries.finish(domain)?;
    Ok(RationalMatrix { size, entries })
}

/// The graph with an edge for each entry that is stated, and that `is_edge` accepts.
pub(crate) fn graph(
    lines: &mut LineReader<'_>,
    domain: Domain,
    is_edge: fn(&Rational) -> bool,
    notes: &mut Vec<String>,
) -> Result<Graph> {
    let market = Market::open(lines)?;
    let mut graph = Graph::numbered(market.size)?;
    market.read(lines, domain, notes, &mut |row, column, value| {
        if !is_edge(&value) {
            return Ok(());
        }
        if row != column && market.symmetry == Symmetry::Skew {
            graph.connect(column as u32, row as u32, -value.clone())?;
        }
        graph.connect(row as u32, column as u32, value)
    })?;
    Ok(match market.symmetry {
        Symmetry::Symmetric => graph.undirected(),
        _ => graph,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Pattern,
    Integer,
    Real,
}

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

/// What the banner and the sizes say.
struct Market {
    is_array: bool,
    field: Field,
    symmetry: Symmetry,
    size: usize,
    count: u64,
    /// The line of the sizes.
    line: u64,
}

/// Moves to the next line that is no comment, and puts the first few of its words into `words`.
fn next_words(
    lines: &mut LineReader<'_>,
    skips_comments: bool,
    words: &mut Vec<Range<usize>>,
) -> Result<bool> {
    words.clear();
    while words.is_empty() && lines.advance(Unit::Row)? {
        let line = lines.clean().trim_end_matches(SEPARATORS);
        if !skips_comments || !line.trim_start().starts_with('%') {
            let all = split(line, 0..line.len(), *b" \t").filter(|word| !word.is_empty());
            words.extend(all.take(BANNER.len() + 3));
        }
    }
    Ok(!words.is_empty())
}

/// Refuses a line whose `words` are not so many as `form` has.
fn admit_words(words: &[Range<usize>], form: &[&str]) -> Result<()> {
    if words.len() == form.len() {
        return Ok(());
    }
    let at = words.get(form.len()).map_or(usize::MAX, |word| word.start);
    Err(Error::bad_input_at(
        at,
        format!("this line must be `{}`", form.join(" ")),
    ))
}

impl Market {
    fn open(lines: &mut LineReader<'_>) -> Result<Self> {
        let mut words = Vec::new();
        next_words(lines, false, &mut words)?;
        let [_, layout, field, symmetry] =
            banner(lines.clean(), &words).map_err(|error| lines.locate(error))?;
        let field = [Field::Pattern, Field::Integer, Field::Real][field];
        let symmetry = [Symmetry::General, Symmetry::Symmetric, Symmetry::Skew][symmetry];
        let is_array = layout == 1;
        if field == Field::Pattern && (is_array || symmetry == Symmetry::Skew) {
            let message = "a pattern has no values, so it is neither an array nor skew-symmetric";
            return Err(lines.locate(Error::bad_input_at(0, message)));
        }
        if !next_words(lines, true, &mut words)? {
            return Err(Error::bad_input(
                "the input ends before the line with the matrix's size",
            ));
        }
        let (size, count) =
            sizes(lines.clean(), &words, is_array).map_err(|error| lines.locate(error))?;
        let side = u64::from(size);
        let count = count.unwrap_or(match symmetry {
            Symmetry::General => side * side,
            Symmetry::Symmetric => side * (side + 1) / 2,
            Symmetry::Skew => side * (side - 1) / 2,
        });
        Ok(Self {
            is_array,
            field,
            symmetry,
            size: size as usize,
            count,
            line: lines.number,
        })
    }

    /// Calls `take` with the row and the column, from 0, and the value of each stated entry.
    fn read(
        &self,
        lines: &mut LineReader<'_>,
        domain: Domain,
        notes: &mut Vec<String>,
        take: &mut dyn FnMut(usize, usize, Rational) -> Result<()>,
    ) -> Result<()> {
        let (mut weights, mut words) = (Weights::new(domain), Vec::new());
        let form = &["row", "column", "value"]
            [2 * usize::from(self.is_array)..3 - usize::from(self.field == Field::Pattern)];
        let top = |column: usize| match self.symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric => column,
            Symmetry::Skew => column + 1,
        };
        let mut in_order = (0..self.size)
            .flat_map(|column| (top(column)..self.size).map(move |row| (row, column)));
        let (mut found, mut is_lower) = (0, None);
        while next_words(lines, true, &mut words)? {
            found += 1;
            let text = lines.clean();
            let mut entry = || {
                let refuse = |message: String| Err(Error::bad_input_at(words[0].start, message));
                if found > self.count {
                    return refuse(format!(
                        "this entry is one too many: line {} calls for {}",
                        self.line, self.count
                    ));
                }
                admit_words(&words, form)?;
                let (row, column) = match self.is_array {
                    true => in_order.next().unwrap_or_default(),
                    false => (
                        self.index(text, words[0].clone())?,
                        self.index(text, words[1].clone())?,
                    ),
                };
                let last = words[words.len() - 1].clone();
                let value = match self.field {
                    Field::Pattern => Rational::one(),
                    _ => weights.number(lines.text(), text, last.clone())?,
                };
                if self.field == Field::Integer && value.denom() > &One::one() {
                    let message = "this is no integer; write `real` in the first line";
                    return Err(Error::bad_input_at(last.start, message));
                }
                if self.symmetry == Symmetry::Skew && row == column && !value.is_zero() {
                    return refuse("a skew-symmetric matrix has 0 on its diagonal".into());
                }
                if self.symmetry != Symmetry::General
                    && row != column
                    && *is_lower.get_or_insert(row > column) != (row > column)
                {
                    let message = "entries stand on both sides of the diagonal; give one side, \
                                   or write `general` in the first line";
                    return refuse(message.into());
                }
                take(row, column, value)
            };
            entry().map_err(|error| lines.locate(error))?;
        }
        if found < self.count {
            return Err(Error::bad_input(format!(
                "line {} calls for {} entries, and the input ends after {found}",
                self.line, self.count
            )));
        }
        weights.finish(notes)
    }

    fn index(&self, text: &str, place: Range<usize>) -> Result<usize> {
        let word = &text[place.clone()];
        let index = word
            .parse::<usize>()
            .ok()
            .filter(|index| (1..=self.size).contains(index));
        index.map(|index| index - 1).ok_or_else(|| {
            let message = format!(
                "{} is no row or column; they run from 1 to {}",
                quote(word),
                self.size
            );
            Error::bad_input_at(place.start, message)
        })
    }
}

/// Which word of [`BANNER`] stands at each place after `%%MatrixMarket`.
fn banner(line: &str, words: &[Range<usize>]) -> Result<[usize; 4]> {
    let name = words
        .iter()
        .position(|word| line[word.clone()].contains(char::is_alphabetic));
    let words = &words[name.unwrap_or(0)..];
    admit_words(
        words,
        &["%%MatrixMarket", "matrix", "layout", "field", "symmetry"],
    )?;
    let mut kinds = [0; 4];
    for ((kind, place), known) in kinds.iter_mut().zip(&words[1..]).zip(BANNER) {
        let word = &line[place.clone()];
        *kind = known
            .iter()
            .position(|known| known.eq_ignore_ascii_case(word))
            .ok_or_else(|| {
                let message = format!(
                    "{} is not supported; write {}",
                    quote(word),
                    known.join(", or ")
                );
                Error::bad_input_at(place.start, message)
            })?;
    }
    Ok(kinds)
}

/// The number of rows, and of entries if they are counted.
fn sizes(line: &str, words: &[Range<usize>], is_array: bool) -> Result<(u32, Option<u64>)> {
    admit_words(
        words,
        &["rows", "columns", "entries"][..3 - usize::from(is_array)],
    )?;
    let number = |word: &Range<usize>| {
        let message = || {
            format!(
                "{} is no size; write a whole number",
                quote(&line[word.clone()])
            )
        };
        line[word.clone()]
            .parse::<u64>()
            .map_err(|_| Error::bad_input_at(word.start, message()))
    };
    let (rows, columns) = (number(&words[0])?, number(&words[1])?);
    if rows != columns || rows == 0 {
        let message =
            format!("the matrix is {rows} by {columns}; it must be square, and not empty");
        return Err(Error::bad_input_at(words[1].start, message));
    }
    let size = u32::try_from(rows).map_err(|_| {
        Error::limit(format!(
            "the matrix has {rows} rows, which is past every limit"
        ))
    })?;
    Ok((size, words.get(2).map(number).transpose()?))
}
