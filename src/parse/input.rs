//! The entry points: where text comes from, and what it should hold.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use num_bigint::BigInt;

use super::expr::literal;
use super::expr::span::Span;
use super::sequence::{equations, generating_function};
use super::tabular::cell::Cell;
use super::tabular::entries::Entries;
use super::tabular::index::Indices;
use super::tabular::list::List;
use super::tabular::terms::FirstTerms;
use super::tabular::{entries, index, matrix, terms};
use super::text::clean::Text;
use super::text::lines::{LineReader, MAX_INPUT};
use super::text::{excerpt, lines};
use crate::matrix::dense::Matrix;
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::format;
use crate::sequence::Recurrence;

/// Text to be read: `Input::from(&str)`, [`Input::from_reader`] or [`Input::open`].
///
/// One input holds one thing, so call one reading method on it, and stop at the first error.
/// Errors give the line and show it. They do not name the input, since the caller knows its name.
/// Time and memory are about linear in the text and its values, and count against the
/// [`Budget`](crate::Budget). It is not `Send`, so that any reader will do, a locked stdin too.
///
/// ```
/// use grab7::parse::Input;
///
/// assert_eq!(Input::from("M = １０⁴").number()?, 10_000.into());
/// let error = Input::from("1O").number().unwrap_err();
/// assert!(error.to_string().ends_with("\n  1O\n   ^"));
/// # Ok::<(), grab7::Error>(())
/// ```
pub struct Input<'a> {
    lines: LineReader<'a>,
    indices: Indices,
    list: List,
    notes: Vec<String>,
    sequence_name: Option<String>,
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(LineReader::from_argument(text))
    }
}

impl<'a> Input<'a> {
    /// Bytes in UTF-8, UTF-16 or GBK. `reader` needs no buffer, and is asked for more only when
    /// all that it gave is used up, so each line of a terminal is answered as it is typed.
    ///
    /// ```
    /// let utf16 = b"\xff\xfe4\x002\x00\r\x00\n\x00";
    /// assert_eq!(grab7::parse::Input::from_reader(&utf16[..]).number()?, 42.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn from_reader(reader: impl Read + 'a) -> Self {
        Self::new(LineReader::from_reader(Box::new(reader)))
    }

    /// The file at `path`, of at most 1 GiB. A failure to open it names the path.
    ///
    /// ```
    /// let error = grab7::parse::Input::open("absent.csv").unwrap_err();
    /// assert_eq!(error.kind(), grab7::ErrorKind::Io);
    /// assert!(error.to_string().contains("absent.csv"));
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = || excerpt::escape(&path.to_string_lossy());
        let failure =
            |e: io::Error| Error::new(ErrorKind::Io, format!("cannot read {}: {e}", name()));
        let file = File::open(path).map_err(failure)?;
        let metadata = file.metadata().map_err(failure)?;
        if metadata.is_dir() {
            return Err(failure(io::ErrorKind::IsADirectory.into()));
        }
        if metadata.len() > MAX_INPUT {
            let size = format::bytes(metadata.len() as f64);
            return Err(lines::too_large(&format!("{} has {size}", name())));
        }
        Ok(Self::from_reader(file))
    }

    fn new(lines: LineReader<'a>) -> Self {
        let (indices, list, notes, sequence_name) = Default::default();
        Self {
            lines,
            indices,
            list,
            notes,
            sequence_name,
        }
    }

    /// All of the text as one integer: an exact expression of at most 1,000,000 digits, nested at
    /// most 200 deep.
    ///
    /// ```
    /// use grab7::parse::Input;
    ///
    /// assert_eq!(Input::from("1e9+7").number()?, Input::from("1,000,000,007").number()?);
    /// assert!(Input::from("1.5").number().is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn number(&mut self) -> Result<BigInt> {
        let read = |text: &str, _: &mut _| index::single(text, false);
        Ok(parse(self.lines.rest()?, &mut self.notes, read)?.first)
    }

    /// All of the text as one number, or one inclusive range `a..b` or `a..=b`.
    ///
    /// ```
    /// let span = grab7::parse::Input::from("-2..2**5").index()?;
    /// assert_eq!(span.to_range(), (-2).into()..=32.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn index(&mut self) -> Result<Span> {
        parse(self.lines.rest()?, &mut self.notes, |text, notes| {
            let span = index::single(text, true)?;
            notes.extend(index::comma_note(text, &span));
            Ok(span)
        })
    }

    /// The next index of a text with one on each line, or several plain ones; `None` at the end.
    /// The text may be endless, and a line has at most 64 MiB.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("10 ** 2\n7 8\n");
    /// for expected in ["100", "7", "8"] {
    ///     assert_eq!(input.next_index()?.unwrap().to_string(), expected);
    /// }
    /// assert_eq!(input.next_index()?, None);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn next_index(&mut self) -> Result<Option<Span>> {
        self.indices.next(&mut self.lines, &mut self.notes)
    }

    /// The next number or run `a..b` of a list, in constant memory; `None` at the end. Some errors,
    /// such as an open bracket, show only there, so read to the end before you trust the entries.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("stones = [5, 1..1e18]");
    /// assert!(!input.next_entry()?.unwrap().is_range());
    /// assert!(input.next_entry()?.unwrap().is_range());
    /// assert_eq!(input.next_entry()?, None);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[inline]
    pub fn next_entry(&mut self) -> Result<Option<Span>> {
        Ok(match self.list.next(&mut self.lines, &mut self.notes)? {
            None => None,
            Some(Cell::Ready(span)) => Some(span),
            Some(Cell::Costly { word, .. }) => Some(entries::compute(&word, Some(self.line()))?),
        })
    }

    /// All of the text as a list of at most 10,000,000 entries, with its runs expanded. An
    /// empty list is `[]`, or an empty string; an empty file is refused.
    ///
    /// ```
    /// use grab7::parse::Input;
    ///
    /// assert_eq!(Input::from("(1..3, -2)").list()?, [1, 2, 3, -2].map(Into::into));
    /// assert!(Input::from("0,1,000").list().is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn list(&mut self) -> Result<Vec<BigInt>> {
        let mut values = Entries::default();
        while let Some(cell) = self.list.next(&mut self.lines, &mut self.notes)? {
            values.push_cell(cell, || Some(self.lines.number))?;
        }
        if values.len() == 0 && !self.list.is_bracketed && !self.lines.is_argument {
            return Err(Error::bad_input(
                "the input is empty; give numbers, or [] for none",
            ));
        }
        values.finish()
    }

    /// The first terms of a sequence: a list that may end in `...`, or a b-file or a table of
    /// indices and terms, which also gives the index of its first term.
    ///
    /// ```
    /// use grab7::parse::Input;
    ///
    /// let squares = Input::from("9, 16, 25, ...").terms()?;
    /// assert_eq!(squares.values, [9, 16, 25].map(Into::into));
    /// assert_eq!(squares.offset, None);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn terms(&mut self) -> Result<FirstTerms> {
        terms::read(&mut self.lines, &mut self.notes)
    }

    /// All of the text as a square matrix of at most 2,000 rows.
    ///
    /// ```
    /// use grab7::parse::Input;
    ///
    /// for text in ["1,1;1,0", "{{1,1},{1,0}}", ",A,B\nA,1,1\nB,1,0"] {
    ///     assert_eq!(Input::from(text).matrix()?, grab7::Matrix::new([[1, 1], [1, 0]])?);
    /// }
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn matrix(&mut self) -> Result<Matrix> {
        matrix::read(self.lines.rest()?, &mut self.notes)
    }

    /// The sequence `name` of a system of equations, or else the first one that it defines.
    ///
    /// The equations are linear with constant integer coefficients. They may add polynomials in n
    /// times powers cⁿ, as long as that sum is an integer wherever it is used. The offset is the
    /// sequence's lowest initial index.
    ///
    /// ```
    /// let text = "u(n) = 2u(n-1) + 3n^2; u(0) = 1";
    /// let sequence = grab7::parse::Input::from(text).equations(None)?;
    /// assert_eq!(sequence.term(10)?.to_string(), "19018");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn equations(&mut self, name: Option<&str>) -> Result<Recurrence> {
        let read = |text: &str, notes: &mut _| equations::read(text, name, notes);
        let (sequence, name) = parse(self.lines.rest()?, &mut self.notes, read)?;
        self.sequence_name = Some(name);
        Ok(sequence)
    }

    /// The name of the sequence that [`Input::equations`] has returned.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("u(n) = 2u(n-1); u(0) = 1");
    /// input.equations(None)?;
    /// assert_eq!(input.sequence_name(), Some("u"));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn sequence_name(&self) -> Option<&str> {
        self.sequence_name.as_deref()
    }

    /// The coefficients of a rational function of x, from that of x^`offset` on. They must be
    /// integers. With no offset the sequence starts at x⁰, and a pole at 0 is refused.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("x/((1-x)(1-x))");
    /// let naturals = input.generating_function(Some(1.into()))?;
    /// assert_eq!(naturals.term(5)?.to_string(), "5");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn generating_function(&mut self, offset: Option<BigInt>) -> Result<Recurrence> {
        let text = self.lines.rest()?;
        let read = |text: &str, notes: &mut _| generating_function::read(text, offset, notes);
        let sequence = parse(text, &mut self.notes, read)?;
        self.notes
            .extend(generating_function::comment_note(text.typed));
        Ok(sequence)
    }

    /// The line, from 1, of the index or entry that was returned last.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("# sizes\n\n10\n");
    /// input.next_index()?;
    /// assert_eq!(input.line(), 3);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn line(&self) -> u64 {
        self.lines.number
    }

    /// Notes for the user on how the text was read, since the last call, a sentence each: a header
    /// that was skipped, or how `100,200` was read.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("steps\n1\n2");
    /// assert_eq!(input.list()?.len(), 2);
    /// assert!(input.take_notes()[0].starts_with("line 1"));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }
}

/// Runs `parser` on the cleaned text, and notes a number in it that may have been rounded.
fn parse<T>(
    text: Text<'_>,
    notes: &mut Vec<String>,
    parser: impl FnOnce(&str, &mut Vec<String>) -> Result<T>,
) -> Result<T> {
    text.parse(|clean| parser(clean, notes).inspect(|_| notes.extend(literal::float_note(clean))))
}

/// Reads [equations](Input::equations), and gives the first sequence that they define.
///
/// ```
/// let fibonacci: grab7::Recurrence = "F(n) = F(n-1) + F(n-2); F(0) = 0; F(1) = 1".parse()?;
/// assert_eq!(fibonacci.term(10)?.to_string(), "55");
/// # Ok::<(), grab7::Error>(())
/// ```
impl FromStr for Recurrence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Input::from(text).equations(None)
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input")
            .field("line", &self.line())
            .finish_non_exhaustive()
    }
}
