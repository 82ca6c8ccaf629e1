//! The tokens of lists and matrices, and the value of one cell.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::One;

use super::fraction;
use crate::integer::rational::Rational;
use crate::parse::expr::literal::WORD_DIGITS;
use crate::parse::expr::number::SpanExpr;
use crate::parse::expr::span::Span;
use crate::parse::expr::syntax::{Expr, Kind};
use crate::parse::expr::{depth, literal, number, syntax};
use crate::parse::text::excerpt::quote;
use crate::parse::text::slices::trim;
use crate::parse::text::{label, markup};
use crate::runtime::error::{At, Error, Result};

/// An expression for a number of more bits than this, such as `9^99999`, is evaluated last.
const COSTLY_BITS: f64 = 4096.0;

const THOUSANDS: &str = "some entries end in .000 and others have no point, so the point may mark \
                         thousands; write them all without one";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token {
    /// A cell of a few digits and at most a minus, with its value.
    Digits(i64),
    /// Any other cell, without its quotes or its cast.
    Word,
    /// A comma or a semicolon.
    Separator(u8),
    Open(u8),
    Close(u8),
}

/// Whether a byte ends a cell.
const fn is_boundary(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'\n' | b',' | b';' | b'[' | b']' | b'{' | b'}'
    )
}

/// The next token at or after byte `at`, and its place. It moves `at` past the token.
#[inline(always)]
pub(crate) fn next_token(text: &str, at: &mut usize) -> Option<(Token, Range<usize>)> {
    let bytes = text.as_bytes();
    while matches!(bytes.get(*at)?, b' ' | b'\t' | b'\n') {
        *at += 1;
    }
    let start = *at;
    let first = start + usize::from(bytes[start] == b'-');
    let (mut end, mut size) = (first, 0i64);
    while let Some(digit @ 0..=9) = bytes.get(end).map(|byte| byte.wrapping_sub(b'0')) {
        size = size.wrapping_mul(10).wrapping_add(digit.into());
        end += 1;
    }
    if (1..WORD_DIGITS).contains(&(end - first)) && bytes.get(end).is_none_or(|&b| is_boundary(b)) {
        *at = end;
        return Some((
            Token::Digits(if first > start { -size } else { size }),
            start..end,
        ));
    }
    let token = match bytes[start] {
        byte @ (b',' | b';') => Token::Separator(byte),
        byte @ (b'[' | b'{') => Token::Open(byte),
        byte @ (b']' | b'}' | b')') => Token::Close(byte),
        _ => return Some(word(text, at)),
    };
    *at += 1;
    Some((token, start..start + 1))
}

/// A quoted or bare cell, or else the round bracket that opens a list.
fn word(text: &str, at: &mut usize) -> (Token, Range<usize>) {
    let (bytes, start) = (text.as_bytes(), *at);
    if let mark @ (b'"' | b'\'') = bytes[start] {
        let length = memchr::memchr2(mark, b'\n', &bytes[start + 1..]);
        let close = length
            .map(|length| start + 1 + length)
            .filter(|&i| bytes[i] == mark);
        let ends_cell = |i: &usize| {
            bytes
                .get(i + 1)
                .is_none_or(|&b| is_boundary(b) || b == b')')
        };
        if let Some(close) = close.filter(ends_cell) {
            *at = close + 1;
            return (Token::Word, trim(text, start + 1..close));
        }
    }
    if let Some((length, _)) = markup::quotient_call(&text[start..]) {
        let ends_cell = |&byte: &u8| is_boundary(byte) || byte == b')';
        if bytes.get(start + length).is_none_or(ends_cell) {
            *at += length;
            return (Token::Word, start..*at);
        }
    }
    // A round bracket belongs to the cell if the cell also closes it: `(3+4)*2`, but not `(1,`.
    let (mut end, mut depth, mut first_closed) = (start, 0, false);
    while let Some(&byte) = bytes.get(end).filter(|&&byte| !is_boundary(byte)) {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 0 => break,
            b')' => depth -= 1,
            _ => {}
        }
        first_closed |= depth == 0;
        end += 1;
    }
    if bytes[start] == b'(' && (!first_closed || bytes[start + 1] == b')') {
        *at += 1;
        return (Token::Open(b'('), start..start + 1);
    }
    *at = end;
    (Token::Word, markup::uncast(text, start..end))
}

/// Whether the word gives the type of the entries, as NumPy's `dtype=` and Sage's `ZZ` do.
pub(crate) fn is_annotation(word: &str) -> bool {
    word.starts_with("dtype=") || word == "ZZ" || word == "QQ"
}

/// Whether the word may follow the last bracket: it ends a sentence or a statement of Maple or
/// Maxima, or asks Mathematica for a layout.
pub(crate) fn is_terminator(word: &str) -> bool {
    matches!(word, "." | ":" | "$" | "//" | "MatrixForm" | "//MatrixForm")
}

/// Refuses a cell such as the `000` of `10 000`, given that another precedes it on its line.
#[inline]
pub(crate) fn refuse_group(text: &str, place: Range<usize>) -> Result<()> {
    match text.as_bytes()[place.clone()] {
        [b'0', b'0'..=b'9', b'0'..=b'9'] | [b'0', b'0'..=b'9', b'0'..=b'9', b'.', ..] => {
            let message = format!(
                "{} looks like a thousands group; write each number with no comma or space \
                 in it, and no leading zero",
                quote(&text[place.clone()])
            );
            Err(Error::bad_input_at(place.start, message))
        }
        _ => Ok(()),
    }
}

/// The error for a cell with nothing in it.
pub(crate) fn empty(at: usize) -> Error {
    Error::bad_input_at(at, "this entry is empty; write 0 for zero")
}

/// The brackets that are open.
#[derive(Default)]
pub(crate) struct Brackets(Vec<u8>);

impl Brackets {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn open(&mut self, bracket: u8, at: usize) -> Result<()> {
        self.0.push(syntax::partner(bracket));
        depth::admit_depth(self.depth()).at(at)
    }

    pub fn close(&mut self, bracket: u8, at: usize) -> Result<()> {
        let found = char::from(bracket);
        match self.0.pop().map(char::from) {
            Some(due) if due == found => Ok(()),
            Some(due) => Err(Error::bad_input_at(
                at,
                format!("found `{found}`, and expected `{due}`"),
            )),
            None => Err(Error::bad_input_at(
                at,
                format!("this `{found}` closes no bracket; remove it"),
            )),
        }
    }

    /// Fails if the text ends, at byte `at`, with a bracket open.
    pub fn finish(&self, at: usize) -> Result<()> {
        self.0.last().map_or(Ok(()), |&due| {
            let message = format!("the input ends before its closing `{}`", char::from(due));
            Err(Error::bad_input_at(at, message))
        })
    }
}

/// What the cells may hold.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Domain {
    #[default]
    Integers,
    Fractions,
    /// Fractions and `inf`, which is held as 0/0.
    WithInfinity,
    WithNegativeInfinity,
}

/// What a cell holds.
pub(crate) enum Cell {
    Ready(Span),
    /// A value that is no integer, in lowest terms.
    Fraction(Box<Rational>),
    /// A short expression for a large number. Many of them can be refused before any is computed.
    Costly {
        word: Box<str>,
        bits: f64,
    },
}

impl From<Rational> for Cell {
    fn from(value: Rational) -> Self {
        match value.denom().is_one() {
            true => Self::Ready(value.into_raw().0.into()),
            false => Self::Fraction(value.into()),
        }
    }
}

/// Reads the cells of one list or matrix, and refuses those that the others make ambiguous.
#[derive(Default)]
pub(crate) struct CellReader {
    pub domain: Domain,
    has_any: bool,
    /// Whether a cell had no point, and whether one was like `10.000`. Together they suggest
    /// that the point marks thousands.
    has_pointless: bool,
    has_thousands: bool,
    /// Whether a cell such as `0.5` has shown that points mark decimals.
    has_decimals: bool,
    thousands_doubt: Option<Error>,
    /// Whether a cell was like `(2)`, which to an accountant is −2.
    has_bracketed: bool,
}

impl CellReader {
    pub fn new(domain: Domain) -> Self {
        Self {
            domain,
            ..Self::default()
        }
    }

    /// Takes note of a [`Token::Digits`].
    #[inline(always)]
    pub fn digits(&mut self, at: usize) -> Result<()> {
        (self.has_any, self.has_pointless) = (true, true);
        if (self.has_thousands | self.has_bracketed) && self.is_in_doubt() {
            return Err(self.doubt(at));
        }
        Ok(())
    }

    /// The value of a [`Token::Word`].
    pub fn word(&mut self, text: &str, place: Range<usize>, may_be_run: bool) -> Result<Cell> {
        let (word, at) = (&text[place.clone()], place.start);
        let inner = word
            .strip_prefix('(')
            .and_then(|word| word.strip_suffix(')'));
        self.has_bracketed |=
            inner.is_some_and(|inner| literal::length(inner, true, true) == inner.len());
        self.has_thousands |= literal::may_be_thousands(word);
        self.has_pointless |= !word.contains('.');
        if self.is_in_doubt() {
            return Err(self.doubt(at));
        }
        self.has_any = true;
        let unsigned = word.strip_prefix('-').unwrap_or(word);
        if self.domain != Domain::Integers {
            let may_group =
                |(lead, rest): (&str, &str)| rest.len() == 3 && literal::may_lead_groups(lead);
            self.has_decimals = self.has_decimals
                || unsigned
                    .split_once('.')
                    .is_some_and(|parts| !may_group(parts));
            if let Some(value) = fraction::plain(word) {
                return value.map(Cell::from).at(at);
            }
            if label::is_infinity(unsigned.trim_start_matches('+')) {
                return self.infinity(word, at);
            }
        } else if literal::has_small_exponent(unsigned) {
            let size = number::whole(
                literal::exact(unsigned).at(at)?,
                &Expr {
                    at,
                    kind: Kind::Literal(word),
                },
            )?;
            let value = if unsigned.len() < word.len() {
                -size
            } else {
                size
            };
            return Ok(Cell::Ready(value.into()));
        }
        if word.is_empty() {
            return Err(empty(at));
        }
        if word.chars().all(|c| "+-*/^.=".contains(c)) {
            let message = format!(
                "{} stands alone; write an entry with no space in it",
                quote(word)
            );
            return Err(Error::bad_input_at(at, message));
        }
        depth::with_stack_for(word, || self.expression(text, place.clone(), may_be_run))
    }

    /// The value of a word that needs the grammar.
    fn expression(&self, text: &str, place: Range<usize>, may_be_run: bool) -> Result<Cell> {
        let word = &text[place.clone()];
        let written = SpanExpr::read(&text[..place.end], place.start, may_be_run)?;
        let is_costly = |&bits: &f64| bits > COSTLY_BITS.max(4.0 * word.len() as f64);
        Ok(match written.bits().filter(is_costly) {
            Some(bits) => Cell::Costly {
                word: word.into(),
                bits,
            },
            None => match written.span() {
                Err(error) if self.domain != Domain::Integers => {
                    fraction::expression(text, place, error)?.into()
                }
                span => Cell::Ready(span?),
            },
        })
    }

    fn infinity(&self, word: &str, at: usize) -> Result<Cell> {
        let message = match (self.domain, word.starts_with('-')) {
            (Domain::WithInfinity, false) | (Domain::WithNegativeInfinity, true) => {
                return Ok(Rational::new_raw(BigInt::ZERO, BigInt::ZERO).into());
            }
            (Domain::WithInfinity, _) => "for shortest walks, write inf where there is no edge",
            (Domain::WithNegativeInfinity, _) => {
                "for longest walks, write -inf where there is no edge"
            }
            _ => "it stands only in a matrix for shortest or longest walks",
        };
        Err(Error::bad_input_at(
            at,
            format!("{} is no number; {message}", quote(word)),
        ))
    }

    /// Whether the cells so far are ambiguous. Among fractions, a later cell may settle a point.
    fn is_in_doubt(&self) -> bool {
        (self.has_bracketed && self.has_any)
            || (self.has_thousands && self.has_pointless && self.domain == Domain::Integers)
    }

    /// Keeps the refusal of the word that was just read at byte `at`, if it is the first like
    /// `10.000`, for the case that no other settles it.
    pub fn keep_doubt(&mut self, at: usize, locate: impl FnOnce(Error) -> Error) {
        if self.has_thousands && self.thousands_doubt.is_none() {
            self.thousands_doubt = Some(locate(Error::bad_input_at(at, THOUSANDS)));
        }
    }

    /// Fails if no cell has settled what the points mean.
    pub fn finish(&mut self) -> Result<()> {
        let doubt = self.thousands_doubt.take();
        doubt
            .filter(|_| self.has_pointless && !self.has_decimals)
            .map_or(Ok(()), Err)
    }

    #[cold]
    fn doubt(&self, at: usize) -> Error {
        let message = if self.has_bracketed {
            "an entry like (2), here or just before, may mean 2 or -2; write it without brackets"
        } else {
            THOUSANDS
        };
        Error::bad_input_at(at, message)
    }
}
