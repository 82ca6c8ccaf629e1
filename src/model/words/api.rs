//! [`Words`], with all of its public methods.

use regex_syntax::hir::ClassUnicode;

use super::alphabet;
use super::pattern::Pattern;
use super::product::Language;
use crate::model::lazy::{self, Built, Model};
use crate::model::transfer_matrix::TransferMatrix;
use crate::runtime::error::{Error, Reason, Result};
use crate::sequence::Recurrence;

/// The strings that match some regular expressions and avoid others.
///
/// The syntax is that of the `regex` crate, with `\d`, `\w` and `\b` in ASCII. A character is a
/// Unicode scalar value. An error's [position](Error::position) is its place in the pattern.
///
/// ```
/// // Never three days absent in a row, and late at most once.
/// let records = grab7::Words::over("OLA")?.avoiding("AAA|L.*L")?;
/// assert_eq!(records.counts()?.term(30)?, 1_918_080_160);
///
/// // Strings are counted, not ways to match them.
/// assert_eq!(grab7::Words::new().matching("(a|aa)*")?.counts()?.term(50)?, 1);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Words {
    alphabet: Option<ClassUnicode>,
    wanted: Vec<Pattern>,
    avoided: Vec<Pattern>,
}

impl Words {
    /// The strings over the characters that the patterns of [`Words::matching`] name. Those can
    /// then hold no `.` and no negated class.
    pub fn new() -> Self {
        Self::default()
    }

    /// The strings over an `alphabet` of characters and ranges, such as `ACGT` or `0-9a-f`. A comma,
    /// a space or a plain `-` goes first or last.
    pub fn over(alphabet: &str) -> Result<Self> {
        Ok(Self {
            alphabet: Some(alphabet::parse(alphabet)?),
            ..Self::default()
        })
    }

    /// Only those strings that `pattern` matches whole.
    pub fn matching(mut self, pattern: &str) -> Result<Self> {
        let pattern = self.parse(pattern)?;
        if self.alphabet.is_none() {
            pattern.named()?;
        }
        self.wanted.push(pattern);
        Ok(self)
    }

    /// Only those strings in which `pattern` matches nowhere.
    pub fn avoiding(mut self, pattern: &str) -> Result<Self> {
        self.avoided.push(self.parse(pattern)?);
        Ok(self)
    }

    /// a(n) is the number of strings of n characters.
    ///
    /// The automaton is built when a term is asked for, and only as far as that term needs. It may
    /// have 1,000,000 states.
    pub fn counts(&self) -> Result<Recurrence> {
        self.language().map(lazy::counts)
    }

    /// The matrix of the smallest automaton. A state is named by a shortest string that leads to it.
    ///
    /// ```
    /// let matrix = grab7::Words::over("01")?.avoiding("111")?.transfer_matrix()?;
    /// assert_eq!(matrix.names, ["ε", "1", "11"]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn transfer_matrix(&self) -> Result<TransferMatrix> {
        let product = self.language()?.product(None)?;
        TransferMatrix::of_automaton(&product.explored.automaton, &|state| product.name(state))
    }

    fn parse(&self, text: &str) -> Result<Pattern> {
        let pattern = Pattern::parse(text)?;
        (self.alphabet.iter()).try_for_each(|alphabet| pattern.admit(alphabet))?;
        Ok(pattern)
    }

    pub(super) fn language(&self) -> Result<Language> {
        let language = |alphabet| Language::new(alphabet, &self.wanted, &self.avoided);
        if let Some(alphabet) = &self.alphabet {
            return Ok(language(alphabet));
        }
        if self.wanted.is_empty() {
            let message = "the words need an alphabet, or a pattern to match that names one";
            return Err(Error::bad_input(message).because(Reason::NoAlphabet));
        }
        let mut alphabet = ClassUnicode::empty();
        for pattern in &self.wanted {
            alphabet.union(&pattern.named()?);
        }
        (self.avoided.iter()).try_for_each(|pattern| pattern.admit(&alphabet))?;
        Ok(language(&alphabet))
    }
}

impl Model for Language {
    fn describe(&self) -> String {
        "the words that patterns allow".into()
    }

    fn build(&self, horizon: Option<u64>) -> Result<Built> {
        Ok(self.product(horizon)?.explored.built(horizon))
    }
}
