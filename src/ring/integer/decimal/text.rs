//! Decimal limbs to and from text, in linear time.

use std::str::FromStr;
use std::{fmt, io};

use super::{Decimal, LIMB_DIGITS};
use crate::runtime::error::{Error, Result};
use crate::runtime::threads;
use crate::simd;
use crate::simd::{Backend, LimbText};

/// The limbs in one piece of text, which stays in the L2 cache until it is written.
const PIECE_LIMBS: usize = 1 << 11;
/// Text of up to this many limbs is made on the stack.
const SHORT_LIMBS: usize = 8;
/// From this many limbs on, other threads make pieces while the caller writes.
const PARALLEL_LIMBS: usize = 1 << 16;

impl Decimal {
    /// Writes the sign and the digits, with no newline. Linear time, on all threads, and the whole
    /// text is never held. The writes are large, so `writer` needs no buffer.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// grab7::count(20)?.write_to(&mut text)?;
    /// assert_eq!(text, b"189");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `writer`.
    pub fn write_to(&self, mut writer: impl io::Write) -> io::Result<()> {
        if self.negative {
            writer.write_all(b"-")?;
        }
        self.pieces(&mut |text| writer.write_all(text))
    }

    /// Hands the digits to `emit`, from the highest down.
    fn pieces(&self, emit: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let limbs = if self.limbs.is_empty() {
            &[0]
        } else {
            &self.limbs[..]
        };
        let mut zeros = limbs.len() * LIMB_DIGITS - self.digit_count() as usize;
        let mut emit = |text: &[LimbText]| emit(&text.as_flattened()[std::mem::take(&mut zeros)..]);
        let backend = Backend::chosen();
        if limbs.len() <= SHORT_LIMBS {
            let text = &mut [LimbText::default(); SHORT_LIMBS][..limbs.len()];
            simd::to_ascii(backend, limbs, text);
            return emit(text);
        }
        let helpers = if limbs.len() < PARALLEL_LIMBS {
            0
        } else {
            threads::count() - 1
        };
        let pieces: Vec<&[u64]> = limbs.rchunks(PIECE_LIMBS).collect();
        let make = |limbs: &&[u64], text: &mut Vec<LimbText>| {
            text.resize(limbs.len(), LimbText::default());
            simd::to_ascii(backend, limbs, text);
        };
        threads::in_order(helpers, &pieces, make, |text| emit(text))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |to: &mut dyn fmt::Write| {
            let mut write = |text: &[u8]| to.write_str(str::from_utf8(text).ok()?).ok();
            let written = self.pieces(&mut |text| write(text).ok_or(io::ErrorKind::Other.into()));
            written.map_err(|_| fmt::Error)
        };
        if f.width().is_some() || f.sign_plus() {
            let mut text = String::new();
            digits(&mut text)?;
            return f.pad_integral(!self.negative, "", &text);
        }
        if self.negative {
            f.write_str("-")?;
        }
        digits(f)
    }
}

/// Reads an optional sign and ASCII digits, as the machine integers do.
impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text).as_bytes();
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(Error::bad_input(
                "an integer is an optional sign and the digits 0 to 9",
            ));
        }
        Ok(Self::new(
            text.starts_with('-'),
            Self::from_digits(digits).limbs,
        ))
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::budget::Budget;

    #[test]
    fn text_comes_back_as_it_went_in() {
        let mut rng = fastrand::Rng::with_seed(1);
        for limbs in [1, SHORT_LIMBS, PIECE_LIMBS, PARALLEL_LIMBS] {
            for extra in [0, 1, LIMB_DIGITS, LIMB_DIGITS + 1] {
                let len = ((limbs - 1) * LIMB_DIGITS + extra).max(1);
                let mut digit = || [b'0', b'9', rng.u8(b'0'..=b'9')][rng.usize(..3)];
                let digits: Vec<u8> = (0..len)
                    .map(|i| if i == 0 { b'1' } else { digit() })
                    .collect();
                let (value, mut text) = (Decimal::from_digits(&digits), Vec::new());
                Budget::new()
                    .with_threads(3)
                    .run(|| value.write_to(&mut text))
                    .unwrap();
                assert!(
                    text == digits && value.to_string().as_bytes() == digits,
                    "{len} digits"
                );
                assert_eq!(value.digit_count(), len as u64);
            }
        }
    }

    #[test]
    fn only_a_sign_and_digits_are_parsed() {
        for text in [
            "0",
            "-0",
            "+007",
            "-1000000000000000000",
            "",
            "-",
            "+-1",
            " 1",
            "1e3",
            "1_0",
            "٣",
        ] {
            let expected = text.parse::<i128>().ok().map(Decimal::from);
            assert_eq!(text.parse::<Decimal>().ok(), expected, "{text:?}");
        }
    }

    #[test]
    fn a_failed_write_ends_the_text() {
        let value = Decimal::from_digits(&vec![b'7'; 2 * PARALLEL_LIMBS * LIMB_DIGITS]);
        let mut room = vec![0; 3 * PIECE_LIMBS * LIMB_DIGITS];
        let failed = Budget::new()
            .with_threads(3)
            .run(|| value.write_to(&mut room[..]));
        assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::WriteZero);
    }

    #[test]
    fn formatting_flags_work_as_for_other_integers() {
        let value = Decimal::new(true, vec![42]);
        assert_eq!(
            format!("{value:06} {:+} {value:?}", Decimal::default()),
            "-00042 +0 -42"
        );
    }
}
