//! How much of a long output is written, for the progress bar.

/// The growth of lines shorter than this is noise, and is not extrapolated.
const LONG_LINE: f64 = 100.0;

/// The lines and bytes written so far.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub lines: u64,
    pub bytes: u64,
}

/// A part of the output whose length is known, in bytes or in lines.
pub enum Extent {
    Bytes {
        start: Position,
        count: u64,
    },
    Lines {
        start: Position,
        count: u64,
        /// The position at the last estimate.
        seen: Position,
    },
}

impl Extent {
    /// Whether the extent ends after `now`.
    pub fn is_open(&self, now: Position) -> bool {
        match self {
            Self::Bytes { start, count } => now.bytes - start.bytes < *count,
            Self::Lines { start, count, .. } => now.lines - start.lines < *count,
        }
    }

    /// The fraction of the extent's bytes before `now`; `None` if no line has ended since the last call.
    pub fn fraction(&mut self, now: Position) -> Option<f64> {
        match self {
            Self::Bytes { start, count } => Some((now.bytes - start.bytes) as f64 / *count as f64),
            Self::Lines { seen, .. } if seen.lines == now.lines => None,
            Self::Lines { start, count, seen } => {
                let (lines, bytes) = (
                    (now.lines - start.lines) as f64,
                    (now.bytes - start.bytes) as f64,
                );
                let length = (now.bytes - seen.bytes) as f64 / (now.lines - seen.lines) as f64;
                *seen = now;
                // Exact terms lengthen linearly, so the mean length so far is that of the middle line.
                let growth = match length > LONG_LINE {
                    true => (length - bytes / lines).max(0.0) / (lines / 2.0),
                    false => 0.0,
                };
                let left = *count as f64 - lines;
                Some(bytes / (bytes + left * (length + growth * left / 2.0)))
            }
        }
    }
}
