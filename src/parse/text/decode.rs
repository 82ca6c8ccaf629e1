//! Bytes to text: UTF-8, UTF-16 or GBK, with every line end made a line feed.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, GBK, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The first read is small, because most input is one short line.
const FIRST_READ: usize = 1 << 10;
/// Later reads double up to the size of a pipe.
const LARGEST_READ: usize = 1 << 16;

/// A reader, decoded as it arrives. It is taken for UTF-8 unless its first line shows UTF-16, or
/// until an invalid byte shows GBK. From there on a transcoder stands before it.
#[derive(Default)]
pub(crate) struct Decoder<'a> {
    /// `None` once it has ended.
    reader: Option<Box<dyn Read + 'a>>,
    /// Holds `pending` bytes that are not yet decoded, and room to read into.
    bytes: Vec<u8>,
    pending: usize,
    past_first_line: bool,
    after_return: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(reader: Option<Box<dyn Read + 'a>>) -> Self {
        Self {
            reader,
            ..Self::default()
        }
    }

    pub fn has_ended(&self) -> bool {
        self.reader.is_none()
    }

    /// Reads once, and appends the characters that this completes to `text`.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<()> {
        self.read()?;
        let start = text.len();
        let other = self.decode(text);
        if let Some(encoding) = other {
            let head = Cursor::new(self.bytes[..std::mem::take(&mut self.pending)].to_vec());
            let rest = self.reader.take().unwrap_or_else(|| Box::new(io::empty()));
            let transcoder = DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding))
                .build(head.chain(rest));
            self.reader = Some(Box::new(transcoder));
        }
        if text.len() > start {
            let splits_crlf = self.after_return && text[start..].starts_with('\n');
            self.after_return = text.ends_with('\r');
            if splits_crlf {
                text.remove(start);
            }
            unify_line_ends(text, start);
        }
        Ok(())
    }

    fn read(&mut self) -> io::Result<()> {
        let Some(reader) = &mut self.reader else {
            return Ok(());
        };
        let size = (2 * self.bytes.len()).clamp(FIRST_READ, LARGEST_READ);
        self.bytes.resize(size, 0);
        match reader.read(&mut self.bytes[self.pending..]) {
            Ok(0) => self.reader = None,
            Ok(count) => self.pending += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Moves the pending UTF-8 to `text`. Returns the encoding of the rest, if that is another.
    fn decode(&mut self, text: &mut String) -> Option<&'static Encoding> {
        let bytes = &self.bytes[..self.pending];
        if !self.past_first_line {
            let has_line = bytes.len() >= 2 && bytes.iter().any(|b| b"\r\n".contains(b));
            self.past_first_line = has_line || self.reader.is_none() || bytes.len() >= FIRST_READ;
            let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
            let found = marked.or_else(|| unmarked_utf16(bytes));
            if !self.past_first_line || found.is_some() {
                return found.filter(|_| self.past_first_line);
            }
        }
        let (valid, other) = match str::from_utf8(bytes) {
            Ok(all) => (all, None),
            Err(error) => {
                let valid = str::from_utf8(&bytes[..error.valid_up_to()]).unwrap_or_default();
                if error.error_len().is_none() && self.reader.is_some() {
                    (valid, None)
                } else {
                    // Some pairs of GBK are valid UTF-8 by chance, so go back to the last ASCII.
                    (valid.trim_end_matches(|c: char| !c.is_ascii()), Some(GBK))
                }
            }
        };
        text.push_str(valid);
        let used = valid.len();
        self.bytes.copy_within(used..self.pending, 0);
        self.pending -= used;
        other
    }
}

/// The byte order of UTF-16 without a mark, if `bytes` look like it.
///
/// ASCII has the high byte 0x00 and full-width forms have 0xFF, and neither byte occurs in UTF-8
/// or GBK text. A stray NUL among ASCII is not enough: it must be reported as a control byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(FIRST_READ)];
    let high_bytes = |parity: usize| {
        let bytes = sample.iter().skip(parity).step_by(2);
        bytes.filter(|&&b| b == 0 || b == 0xFF).count()
    };
    let (even, odd) = (high_bytes(0), high_bytes(1));
    let enough = if sample.is_ascii() {
        sample.len() / 3
    } else {
        1
    };
    let order = if odd > even { UTF_16LE } else { UTF_16BE };
    (even != odd && even.max(odd) >= enough.max(sample.len().min(4) / 2)).then_some(order)
}

/// Turns CRLF and CR into LF, from byte `start` on.
pub(crate) fn unify_line_ends(text: &mut String, start: usize) {
    if memchr::memchr(b'\r', &text.as_bytes()[start..]).is_none() {
        return;
    }
    let tail = text.split_off(start);
    let mut copied = 0;
    for at in memchr::memchr_iter(b'\r', tail.as_bytes()) {
        text.push_str(&tail[copied..at]);
        copied = at + 1;
        if !tail[copied..].starts_with('\n') {
            text.push('\n');
        }
    }
    text.push_str(&tail[copied..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives a few bytes at a time, as a slow pipe does.
    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.1.min(buffer.len());
            self.0.read(&mut buffer[..count])
        }
    }

    fn decoded(bytes: &[u8], step: usize) -> String {
        let mut decoder = Decoder::new(Some(Box::new(Trickle(bytes, step))));
        let mut text = String::new();
        while !decoder.has_ended() {
            decoder.read_into(&mut text).unwrap();
        }
        text
    }

    #[test]
    fn every_encoding_gives_the_same_text_however_it_is_split() {
        let long = "12，34\r\n".repeat(500);
        for text in [
            "7",
            "7\n",
            "１００",
            "输入：stones = [2,1]\r\n3\r4\r\r\n",
            &long,
        ] {
            let expected = text.replace("\r\n", "\n").replace('\r', "\n");
            let mut forms = vec![GBK.encode(text).0.into_owned()];
            for text in [text.to_string(), format!("\u{feff}{text}")] {
                forms.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
                forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
                forms.push(text.into_bytes());
            }
            for bytes in forms {
                for step in [1, 2, 3, 7, usize::MAX] {
                    assert_eq!(decoded(&bytes, step), expected, "{bytes:x?} by {step}");
                }
            }
        }
    }

    #[test]
    fn damage_stays_visible() {
        assert_eq!(decoded(b"10\n11\0\n", 99), "10\n11\0\n");
        assert_eq!(decoded(b"10\xff\n", 99), "10\u{fffd}\n");
        assert_eq!(decoded(b"\xff\xfe1\x000", 99), "1\u{fffd}");
    }
}
