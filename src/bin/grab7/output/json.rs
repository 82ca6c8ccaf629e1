//! One JSON object on one line, written as it is built. Every number is a string, since most
//! readers would round it otherwise.

use std::fmt::Display;
use std::io::{self, Write};

use super::buffer::Output;
use super::number::Number;

impl Output {
    /// Starts a line of JSON.
    pub fn object(&mut self) -> Object<'_> {
        Object {
            out: self,
            is_empty: true,
        }
    }
}

/// An open object: add its members in a chain, then call [`Object::end`].
#[must_use]
pub struct Object<'a> {
    out: &'a mut Output,
    is_empty: bool,
}

impl<'a> Object<'a> {
    /// `"key":"12"`
    pub fn number(mut self, key: &str, number: impl Number) -> io::Result<Self> {
        quoted(self.key(key)?, number)?;
        Ok(self)
    }

    /// `"key":["1","2"]`
    pub fn numbers(
        mut self,
        key: &str,
        numbers: impl IntoIterator<Item = impl Number>,
    ) -> io::Result<Self> {
        array(self.key(key)?, numbers, quoted)?;
        Ok(self)
    }

    /// `"key":[["1","2"],["3","4"]]`
    pub fn rows(
        mut self,
        key: &str,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Number>>,
    ) -> io::Result<Self> {
        array(self.key(key)?, rows, |out, row| array(out, row, quoted))?;
        Ok(self)
    }

    /// `"key":"any text"`
    pub fn text(mut self, key: &str, text: impl Display) -> io::Result<Self> {
        serde_json::to_writer(self.key(key)?, &format_args!("{text}"))?;
        Ok(self)
    }

    /// `"key":null`
    pub fn null(mut self, key: &str) -> io::Result<Self> {
        self.key(key)?.write_all(b"null")?;
        Ok(self)
    }

    /// Closes the object, which must have a member, and ends the line.
    pub fn end(self) -> io::Result<()> {
        debug_assert!(!self.is_empty);
        self.out.write_all(b"}")?;
        self.out.end_line()
    }

    #[inline]
    fn key(&mut self, key: &str) -> io::Result<&mut Output> {
        let is_first = std::mem::take(&mut self.is_empty);
        self.out.write_all(if is_first { b"{\"" } else { b",\"" })?;
        self.out.write_all(key.as_bytes())?;
        self.out.write_all(b"\":")?;
        Ok(self.out)
    }
}

fn quoted(out: &mut Output, number: impl Number) -> io::Result<()> {
    out.write_all(b"\"")?;
    out.number(number)?;
    out.write_all(b"\"")
}

fn array<T>(
    out: &mut Output,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Output, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (i, item) in items.into_iter().enumerate() {
        if i > 0 {
            out.write_all(b",")?;
        }
        write(out, item)?;
    }
    out.write_all(b"]")
}
