//! Terms as the OEIS lists them: on its pages, and in the `%S`, `%T` and `%U` lines of an entry.

use std::ops::Range;

use num_bigint::BigInt;

use crate::runtime::error::{Error, Result};

/// The tags of the lines with terms, in their order.
const TERMS: &[u8] = b"STU";

/// What follows the A-number that `text` starts with, if it has one.
fn after_name(text: &str) -> Option<&str> {
    let (digits, rest) = text.strip_prefix('A')?.split_at_checked(6)?;
    digits
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        .then_some(rest)
}

/// The place of the terms in `A000045 ,0,1,1,` or in `0, 1, 1 (list; graph; refs; …)`.
pub(crate) fn listed_terms(line: &str) -> Range<usize> {
    let rest =
        after_name(line).and_then(|rest| rest.strip_prefix(" ,").or(rest.strip_prefix(": ")));
    let terms = rest.filter(|rest| rest.starts_with(|c: char| c == '-' || c.is_ascii_digit()));
    let start = line.len() - terms.unwrap_or(line).len();
    start..line.find("(list; graph;").unwrap_or(line.len())
}

/// What the lines of an entry have held so far.
#[derive(Default)]
pub(crate) struct OeisEntry {
    /// How many of the lines with terms have come.
    seen: usize,
    name: Option<String>,
    /// The index of the first term, from the `%O` line.
    pub offset: Option<BigInt>,
    pub has_skipped: bool,
}

impl OeisEntry {
    /// Where the terms of `line` start, if it is one of an entry. One without terms gives its end.
    pub fn terms_start(&mut self, line: &str) -> Result<Option<usize>> {
        let [b'%', tag, b' ', ..] = *line.as_bytes() else {
            let message = "this line has no tag such as %S, as those above it have; remove it";
            return match self.seen > 0 && !line.trim().is_empty() {
                true => Err(Error::bad_input_at(0, message)),
                false => Ok(None),
            };
        };
        if !tag.is_ascii_alphabetic() {
            return Ok(None);
        }
        let named = line[3..].trim_start();
        let rest = after_name(named).unwrap_or(named);
        let name = &named[..named.len() - rest.len()];
        let refuse = |message| Err(Error::bad_input_at(0, message));
        match tag {
            _ if !name.is_empty() && self.name.get_or_insert_with(|| name.into()) != name => {
                return refuse("this line is of another sequence; give one");
            }
            _ if TERMS.get(self.seen) == Some(&tag) => {
                self.seen += 1;
                return Ok(Some(line.len() - rest.len()));
            }
            _ if TERMS.contains(&tag) => {
                return refuse("the lines of terms are %S, %T and %U, once each and in this order");
            }
            b'V' | b'W' | b'X' => {
                return refuse("these are the terms with their signs; give them alone, as a list");
            }
            b'O' => match rest.split(',').next().unwrap_or(rest).trim().parse::<i64>() {
                Ok(offset) => self.offset = Some(offset.into()),
                Err(_) => return refuse("this line must start with the offset, as in `%O 0,4`"),
            },
            _ => self.has_skipped = true,
        }
        Ok(Some(line.len()))
    }
}
