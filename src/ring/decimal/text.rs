//! Decimal limbs as text, a piece at a time.

use std::{fmt, io};

use super::{Decimal, LIMB_DIGITS};
use crate::runtime::threads;

/// The limbs in one piece of text, which stays in the L2 cache until it is written.
const PIECE_LIMBS: usize = 1 << 11;
/// Text of up to this many limbs is made on the stack.
const SHORT_LIMBS: usize = 8;
/// From this many limbs on, other threads make pieces while the caller writes.
const PARALLEL_LIMBS: usize = 1 << 16;

/// "000" to "999", each padded to four bytes so that it is one store.
/// The ten bits of an index cannot run past it.
static TRIPLES: [[u8; 4]; 1024] = {
    let mut table = [[b'0'; 4]; 1024];
    let mut i = 0;
    while i < 1000 {
        table[i] = [
            b'0' + (i / 100) as u8,
            b'0' + (i / 10 % 10) as u8,
            b'0' + (i % 10) as u8,
            b'0',
        ];
        i += 1;
    }
    table
};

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
        self.pieces(|text| writer.write_all(text))
    }

    /// Hands the digits to `emit`, from the highest down.
    fn pieces<E>(&self, mut emit: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let limbs = if self.limbs.is_empty() {
            &[0]
        } else {
            &self.limbs[..]
        };
        let mut zeros = limbs.len() * LIMB_DIGITS - self.digit_count() as usize;
        let mut emit = |text: &[u8]| emit(&text[std::mem::take(&mut zeros)..]);
        if limbs.len() <= SHORT_LIMBS {
            let text = &mut [0; SHORT_LIMBS * LIMB_DIGITS][..limbs.len() * LIMB_DIGITS];
            spell(limbs, text);
            return emit(text);
        }
        let helpers = if limbs.len() < PARALLEL_LIMBS {
            0
        } else {
            threads::count() - 1
        };
        let pieces: Vec<&[u64]> = limbs.rchunks(PIECE_LIMBS).collect();
        let make = |limbs: &&[u64], text: &mut Vec<u8>| {
            text.resize(limbs.len() * LIMB_DIGITS, 0);
            spell(limbs, text);
        };
        threads::in_order(helpers, &pieces, make, |text| emit(text))
    }
}

/// All digits of `limbs`, leading zeros too.
fn spell(limbs: &[u64], text: &mut [u8]) {
    for (&limb, text) in limbs
        .iter()
        .rev()
        .zip(text.as_chunks_mut::<LIMB_DIGITS>().0)
    {
        let [a, b, c] = triples(limb / 1_000_000_000);
        let [d, e, f] = triples(limb % 1_000_000_000);
        for (i, triple) in [a, b, c, d, e].into_iter().enumerate() {
            text[3 * i..3 * i + 4].copy_from_slice(triple);
        }
        text[15..].copy_from_slice(&f[..3]);
    }
}

/// The nine digits of a number below 10⁹, read off the fraction `value`/10⁶ in fixed point.
///
/// Rounding the reciprocal up adds less than 10⁹·2⁻⁵⁴ < 10⁻⁶, which changes none of six decimals.
#[inline]
fn triples(value: u64) -> [&'static [u8; 4]; 3] {
    const POINT: u32 = 54;
    const FRACTION: u64 = (1 << POINT) - 1;
    let first = value * (FRACTION / 1_000_000 + 1);
    let second = (first & FRACTION) * 1000;
    let third = (second & FRACTION) * 1000;
    [first, second, third].map(|scaled| &TRIPLES[(scaled >> POINT) as usize])
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |to: &mut dyn fmt::Write| {
            self.pieces(|text| to.write_str(str::from_utf8(text).map_err(|_| fmt::Error)?))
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
