//! How much of a long output is written, for the progress bar.

/// Lines shorter than this vary by a digit now and then, which is no trend.
const LONG_LINE: f64 = 100.0;

/// A place in the output.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub lines: u64,
    pub bytes: u64,
}

/// A stretch of output whose end is known.
pub enum Extent {
    Bytes {
        start: Position,
        count: u64,
    },
    Lines {
        start: Position,
        count: u64,
        seen: Position,
    },
}

impl Extent {
    /// Whether the stretch goes on past `now`.
    pub fn is_open(&self, now: Position) -> bool {
        match self {
            Self::Bytes { start, count } => now.bytes - start.bytes < *count,
            Self::Lines { start, count, .. } => now.lines - start.lines < *count,
        }
    }

    /// The share of the stretch's bytes that lie before `now`, if there is news of it.
    pub fn share(&mut self, now: Position) -> Option<f64> {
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
                // Exact terms lengthen at a steady rate, and the mean so far was reached halfway.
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The estimate after half of 10,000 lines.
    fn halfway(length: impl Fn(u64) -> u64) -> f64 {
        let after = |lines| Position {
            lines,
            bytes: (0..lines).map(&length).sum(),
        };
        let mut extent = Extent::Lines {
            start: after(0),
            count: 10_000,
            seen: after(4_990),
        };
        extent.share(after(5_000)).unwrap()
    }

    #[test]
    fn growing_lines_leave_more_for_the_second_half() {
        assert!((halfway(|_| 20) - 0.5).abs() < 0.01);
        assert!((halfway(|line| line) - 0.25).abs() < 0.01);
    }
}
