//! Where answers go: a buffer in front of stdout or `-o FILE`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::destination::Destination;
use super::extent::{Extent, Position};
use super::stderr;

/// The largest buffered write, which fits in the L2 cache.
const FULL_BATCH: usize = 128 << 10;
/// A write of this size bypasses the buffer: a copy would cost more than the system call.
const LARGE_WRITE: usize = 32 << 10;
/// If a batch takes longer than this to fill, the next line is written at once.
const SLOW_BATCH: Duration = Duration::from_millis(50);

/// Buffered output. Write text with `write!`, and numbers that may be long or many with
/// [`Output::number`].
///
/// Fast answers are written in batches of doubling size, and slow ones line by line. So no answer
/// stays long in the buffer, and the clock is read only once a batch.
pub struct Output {
    buffer: Vec<u8>,
    batch: usize,
    batch_began: Instant,
    destination: Destination,
    json: bool,
    /// The lines that were ended, and the bytes that have left the buffer.
    sent: Position,
    extent: Option<Extent>,
}

impl Output {
    /// Stdout, or the file at `path`, which is checked for writing before the work starts.
    pub fn open(path: Option<&Path>, json: bool) -> io::Result<Self> {
        Ok(Self {
            buffer: Vec::new(),
            batch: 0,
            batch_began: Instant::now(),
            destination: Destination::open(path)?,
            json,
            sent: Position::default(),
            extent: None,
        })
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Ends a line, and flushes if the batch is full.
    #[inline]
    pub fn end_line(&mut self) -> io::Result<()> {
        self.buffer.push(b'\n');
        self.sent.lines += 1;
        if self.buffer.len() < self.batch {
            return Ok(());
        }
        self.flush()
    }

    /// Prints a note on stderr, after the answers so far.
    pub fn note(&mut self, text: impl Display) -> io::Result<()> {
        self.flush()?;
        stderr::note(text);
        Ok(())
    }

    /// Lets the progress bar follow the next `count` calls of [`Output::end_line`].
    pub fn expect_lines(&mut self, count: u64) {
        let (start, seen) = (self.sent, self.sent);
        self.extent = Some(Extent::Lines { start, count, seen });
    }

    /// Lets the progress bar follow one long number, unless it already follows a range.
    pub(super) fn expect_bytes(&mut self, count: u64) {
        let start = self.sent;
        if count > FULL_BATCH as u64 && !self.extent.as_ref().is_some_and(|e| e.is_open(start)) {
            self.extent = Some(Extent::Bytes { start, count });
        }
    }

    /// Flushes and closes. `-o FILE` is replaced only by this call.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        stderr::restart_bar();
        self.destination.finish()
    }

    /// Flushes, and then buffers `bytes`, or writes them directly if they are many.
    #[cold]
    fn overflow(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        if bytes.len() >= LARGE_WRITE {
            return self.send(bytes);
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.sent.bytes += bytes.len() as u64;
        self.extent.take_if(|extent| !extent.is_open(self.sent));
        if self.destination.may_reach_screen() {
            // Output shows its own progress, and a bar would be drawn across it.
            stderr::restart_bar();
        } else if let Some(extent) = &mut self.extent {
            if let Some(fraction) = extent.fraction(self.sent) {
                stderr::report_written(Some(fraction));
            }
        } else {
            stderr::report_written(None);
        }
        self.destination.write_all(bytes)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.buffer.len() + bytes.len() > FULL_BATCH || bytes.len() >= LARGE_WRITE {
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
        let mut buffer = std::mem::take(&mut self.buffer);
        let written = self.send(&buffer);
        buffer.clear();
        self.buffer = buffer;
        self.batch_began = Instant::now();
        written
    }
}
