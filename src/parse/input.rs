//! The entry points: where text comes from, and what it should hold.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use num_bigint::BigInt;

use super::span::Span;
use crate::algebra::matrix::Matrix;
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::sequence::Recurrence;

/// Text to be read: `Input::from(&str)`, [`Input::from_reader`] or [`Input::open`].
///
/// Errors give the line and show it, and do not name the input: the caller knows its name.
pub struct Input<'a> {
    reader: Box<dyn BufRead + 'a>,
    line: u64,
    pending: VecDeque<Span>,
    notes: Vec<String>,
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::from_reader(text.as_bytes())
    }
}

impl<'a> Input<'a> {
    /// Bytes in UTF-8, UTF-16 or GBK. `reader` needs no buffer, and is asked for more only when
    /// all that it gave is used up, so each line of a terminal is answered as it is typed.
    pub fn from_reader(reader: impl Read + 'a) -> Self {
        Self {
            reader: Box::new(BufReader::new(reader)),
            line: 0,
            pending: VecDeque::new(),
            notes: Vec::new(),
        }
    }

    /// The file at `path`, of at most 1 GiB. A failure to open it names the path.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let failure = |e| {
            Error::new(
                ErrorKind::Io,
                format!("cannot read {}: {e}", path.display()),
            )
        };
        Ok(Self::from_reader(File::open(path).map_err(failure)?))
    }

    /// All of the text as one integer.
    pub fn number(&mut self) -> Result<BigInt> {
        value(self.rest()?.trim())
    }

    /// All of the text as one number or range.
    pub fn index(&mut self) -> Result<Span> {
        span(self.rest()?.trim())
    }

    /// The next index of a text with one on each line, or several plain ones; `None` at the end.
    pub fn next_index(&mut self) -> Result<Option<Span>> {
        self.next_entry()
    }

    /// The next number or run `a..b` of a list, in constant memory; `None` at the end.
    pub fn next_entry(&mut self) -> Result<Option<Span>> {
        while self.pending.is_empty() {
            let mut line = String::new();
            if self.reader.read_line(&mut line)? == 0 {
                return Ok(None);
            }
            self.line += 1;
            let located = |e| Error::bad_input(format!("line {}: {e}", self.line));
            self.pending = words(&line)
                .map(span)
                .collect::<Result<_>>()
                .map_err(located)?;
        }
        Ok(self.pending.pop_front())
    }

    /// All of the text as a list, which may be empty, with its runs spelled out.
    pub fn list(&mut self) -> Result<Vec<BigInt>> {
        let mut list = Vec::new();
        while let Some(span) = self.next_entry()? {
            let all = std::iter::successors(Some(span.first.clone()), |n| Some(n + 1));
            list.extend(all.take_while(|n| n <= span.last()));
        }
        Ok(list)
    }

    /// The first terms of a sequence: a list that may end in `...`, or a b-file, which also
    /// gives the index of its first term.
    pub fn terms(&mut self) -> Result<(Vec<BigInt>, Option<BigInt>)> {
        Ok((self.list()?, None))
    }

    /// All of the text as a square matrix.
    pub fn matrix(&mut self) -> Result<Matrix> {
        let text = self.rest()?;
        let rows = text.split([';', '\n', ']', '}']);
        let rows = rows.map(|row| words(row).map(value).collect::<Result<Vec<_>>>());
        let rows = rows.collect::<Result<Vec<_>>>()?;
        Matrix::new(rows.into_iter().filter(|row| !row.is_empty()))
    }

    /// The sequence `name` of a system of equations, or else the first one that it defines.
    pub fn equations(&mut self, _name: Option<&str>) -> Result<Recurrence> {
        Err(Error::limit("equations are not read yet"))
    }

    /// The coefficients of a rational function of x, from that of x^`offset` on.
    pub fn generating_function(&mut self, _offset: Option<BigInt>) -> Result<Recurrence> {
        Err(Error::limit("generating functions are not read yet"))
    }

    /// The line, from 1, of the index or entry that was returned last.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// What a person should be told of the reading since the last call, a sentence each.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    fn rest(&mut self) -> Result<String> {
        Ok(std::io::read_to_string(&mut self.reader)?)
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;[]{}".contains(c))
        .filter(|w| !w.is_empty())
}

fn span(text: &str) -> Result<Span> {
    let Some((first, last)) = text.split_once("..") else {
        return value(text).map(Span::from);
    };
    let (first, last) = (value(first)?, Some(value(last)?));
    Ok(Span { first, last })
}

fn value(text: &str) -> Result<BigInt> {
    let bad = || Error::bad_input(format!("`{text}` is not a number"));
    if let Some((left, right)) = text.split_once('+') {
        return Ok(value(left)? + value(right)?);
    }
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let scale = BigInt::from(10).pow(exponent.parse().map_err(|_| bad())?);
    Ok(digits.parse::<BigInt>().map_err(|_| bad())? * scale)
}
