//! Where answers go: a buffer in front of stdout or `-o FILE`.

mod destination;
mod draft;
mod json;
mod number;

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use destination::Destination;
pub use json::Object;
pub use number::{Counter, Number};

use crate::stderr;

/// The most that is gathered for one write: it stays in the second-level cache on its way.
const FULL_BATCH: usize = 128 << 10;
/// A batch that took longer to gather was too large for someone who waits for it.
const SLOW_BATCH: Duration = Duration::from_millis(50);

/// The answers' way out. Write text with `write!`, and numbers that may be long or many with
/// [`Output::number`].
///
/// Quick answers leave in batches that double, and slow ones one by one, so the clock is read
/// once a batch and no answer waits long for those behind it.
pub struct Output {
    buffer: Vec<u8>,
    batch: usize,
    batch_began: Instant,
    destination: Destination,
    json: bool,
}

impl Output {
    /// Stdout, or the file at `path`, which is found to be writable now and not after the work.
    pub fn open(path: Option<&Path>, json: bool) -> io::Result<Self> {
        Ok(Self {
            buffer: Vec::new(),
            batch: 0,
            batch_began: Instant::now(),
            destination: Destination::open(path)?,
            json,
        })
    }

    /// Whether `--json` was given.
    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Starts a line of JSON.
    pub fn object(&mut self) -> Object<'_> {
        Object::new(self)
    }

    /// Writes a number of any size without holding its text.
    pub fn number(&mut self, number: impl Number) -> io::Result<()> {
        number.print(self)
    }

    /// Writes numbers with `separator` between them.
    pub fn numbers(
        &mut self,
        numbers: impl IntoIterator<Item = impl Number>,
        separator: &str,
    ) -> io::Result<()> {
        for (i, number) in numbers.into_iter().enumerate() {
            if i > 0 {
                self.write_all(separator.as_bytes())?;
            }
            number.print(self)?;
        }
        Ok(())
    }

    /// Ends a line of a stream of answers, and sends it on if it should not wait.
    #[inline]
    pub fn end_line(&mut self) -> io::Result<()> {
        self.buffer.push(b'\n');
        if self.buffer.len() < self.batch {
            return Ok(());
        }
        self.flush()
    }

    /// Sends the rest, and puts `-o FILE` in its place. Without this call the old file stands.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.destination.finish()
    }

    /// Makes room for `bytes`, or sends them straight on if they are a batch by themselves.
    #[cold]
    fn overflow(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        if bytes.len() >= FULL_BATCH / 2 {
            return self.destination.write_all(bytes);
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.buffer.len() + bytes.len() > FULL_BATCH {
            return self.overflow(bytes);
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        let is_slow = self.batch_began.elapsed() > SLOW_BATCH;
        self.batch = match is_slow || self.destination.is_terminal() {
            true => 0,
            false => (2 * self.buffer.len()).max(self.batch).min(FULL_BATCH),
        };
        let written = self.destination.write_all(&self.buffer);
        self.buffer.clear();
        self.batch_began = Instant::now();
        written
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        stderr::erase_bar();
    }
}
