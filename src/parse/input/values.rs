//! The methods that read numbers, lists and tables.

use num_bigint::BigInt;

use super::reader::{Input, parse};
use crate::integer::rational::Rational;
use crate::matrix::dense::Matrix;
use crate::parse::expr::span::Span;
use crate::parse::tabular::cell::{Cell, Domain};
use crate::parse::tabular::list::List;
use crate::parse::tabular::rationals::{RationalList, RationalMatrix};
use crate::parse::tabular::terms::{FirstTerms, RationalTerms};
use crate::parse::tabular::{entries, index, market, matrix, terms, whole_list};
use crate::runtime::error::Result;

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
            // This list is one of integers.
            None | Some(Cell::Fraction(_)) => None,
            Some(Cell::Ready(span)) => Some(span),
            Some(Cell::Costly { word, .. }) => {
                let value = entries::compute(&word, Some(self.line()), Domain::Integers)?;
                Some(value.into_raw().0.into())
            }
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
        Ok(whole_list::read(&mut self.list, &mut self.lines, &mut self.notes)?.numerators)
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
        let RationalTerms { values, offset } =
            terms::read(&mut self.lines, Domain::Integers, &mut self.notes)?;
        let values = values.numerators;
        Ok(FirstTerms { values, offset })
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
        let matrix = self.matrix_of(Domain::Integers)?;
        Ok(Matrix::from_entries(matrix.size, matrix.entries.numerators))
    }
}

/// The same with fractions and decimals, which are exact: `0.1` is 1/10. A decimal of 15 to 19
/// figures that is the printed float of a simple fraction is read as that, with a note.
impl Input<'_> {
    /// A [number](Input::number) that may be a fraction, in lowest terms.
    ///
    /// ```
    /// use grab7::parse::Input;
    ///
    /// assert_eq!(Input::from("1.5 - 1/3").rational()?.to_string(), "7/6");
    /// assert_eq!(Input::from("6.999999999999999556e-01").rational()?.to_string(), "7/10");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn rational(&mut self) -> Result<Rational> {
        parse(self.lines.rest()?, &mut self.notes, |text, _| {
            index::rational(text)
        })
    }

    /// A [list](Input::list) that may hold fractions.
    pub fn rational_list(&mut self) -> Result<RationalList> {
        let read = |lines: &mut _, notes: &mut _| {
            let values = whole_list::read(&mut List::new(Domain::Fractions, false), lines, notes)?;
            Ok(RationalTerms {
                values,
                offset: None,
            })
        };
        Ok(whole_list::with_any_commas(&mut self.lines, &mut self.notes, read)?.values)
    }

    /// [Terms](Input::terms) that may be fractions.
    ///
    /// ```
    /// let table = grab7::parse::Input::from("n;a\n1;0,5\n2;0,25").rational_terms()?;
    /// assert_eq!(table.offset, Some(1.into()));
    /// assert_eq!(table.values.into_iter().last().unwrap().to_string(), "1/4");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn rational_terms(&mut self) -> Result<RationalTerms> {
        let read = |lines: &mut _, notes: &mut _| terms::read(lines, Domain::Fractions, notes);
        whole_list::with_any_commas(&mut self.lines, &mut self.notes, read)
    }

    /// A [matrix](Input::matrix) that may hold fractions.
    pub fn rational_matrix(&mut self) -> Result<RationalMatrix> {
        self.matrix_of(Domain::Fractions)
    }

    /// Whether the text is in the Matrix Market format, whose matrix may be too large for anything
    /// but [`Input::matrix_graph`]. It takes nothing, so a reading method may follow.
    pub fn is_matrix_market(&mut self) -> Result<bool> {
        Ok(market::is_market(self.lines.head()?))
    }

    fn matrix_of(&mut self, domain: Domain) -> Result<RationalMatrix> {
        match self.is_matrix_market()? {
            true => market::matrix(&mut self.lines, domain, &mut self.notes),
            false => matrix::read(self.lines.rest()?, domain, &mut self.notes),
        }
    }
}
