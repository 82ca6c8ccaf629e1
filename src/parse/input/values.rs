//! The methods that read numbers, lists and tables.

use num_bigint::BigInt;

use super::reader::{Input, parse};
use crate::matrix::dense::Matrix;
use crate::parse::expr::span::Span;
use crate::parse::tabular::cell::Cell;
use crate::parse::tabular::entries::Entries;
use crate::parse::tabular::terms::FirstTerms;
use crate::parse::tabular::{entries, index, matrix, terms};
use crate::runtime::error::{Error, Result};

/// Numbers, lists and tables.
impl Input<'_> {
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
}
