//! The JSON in which the command prints terms: records such as `{"index":"8","value":"1"}`.

use std::ops::Range;

use num_bigint::BigInt;

use super::cell::{self, Token};
use crate::parse::expr::number;
use crate::parse::text::excerpt::quote;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// The key that `word` starts with, if it starts a member of a JSON object.
pub(crate) fn key(word: &str) -> Option<&str> {
    Some(word.strip_prefix('"')?.split_once("\":")?.0)
}

/// The indices of the records so far, which must be consecutive.
#[derive(Default)]
pub(crate) struct Records {
    pub offset: Option<BigInt>,
    indices: usize,
    terms: usize,
}

impl Records {
    /// Reads the member with this `key` at byte `at`, and moves `at` past it. Returns the place of
    /// the term, if it holds one.
    pub fn member(
        &mut self,
        key: &str,
        text: &str,
        at: &mut usize,
    ) -> Result<Option<Range<usize>>> {
        let start = *at;
        *at += key.len() + "\"\":".len();
        let place = match (key, cell::next_token(text, at)) {
            ("value", Some((Token::Digits(_) | Token::Word, place))) => {
                self.terms += 1;
                return Ok(Some(place));
            }
            ("index", Some((Token::Digits(_) | Token::Word, place))) => place,
            _ => {
                let message = format!(
                    "the key {} holds no term; give a list, or records with \"index\" and \"value\"",
                    quote(key)
                );
                return Err(Error::bad_input_at(start, message));
            }
        };
        let index = number::span(&text[..place.end], place.start, false)?.first;
        let due = &*self.offset.get_or_insert_with(|| index.clone()) + self.indices;
        self.indices += 1;
        if index != due {
            let due = format::integer(&due);
            let message = format!("the index {due} is due here; give consecutive terms");
            return Err(Error::bad_input_at(place.start, message));
        }
        Ok(None)
    }

    /// Fails if the indices do not match the terms one to one.
    pub fn finish(&self) -> Result<()> {
        if self.indices == 0 || self.indices == self.terms {
            return Ok(());
        }
        Err(Error::bad_input(
            "a record lacks its \"index\" or its \"value\"; give both in each",
        ))
    }
}
