//! A contest's header, `n m`, and whether the edges below fit it.

use std::ops::RangeInclusive;

use crate::parse::text::excerpt::counted;

/// A first row that starts with two whole numbers, and what the rows below it have shown.
pub(super) struct Contest {
    pub vertices: u64,
    pub edges: u64,
    found: u64,
    has_zero: bool,
    /// The greatest label and its line. One that is no whole number counts as `u64::MAX`.
    greatest: (u64, u64),
}

/// The number that prints as `label`.
pub(super) fn whole(label: &str) -> Option<u64> {
    let is_plain = matches!(label.as_bytes(), [b'0'] | [b'1'..=b'9', ..]);
    label.parse().ok().filter(|_| is_plain)
}

impl Contest {
    pub fn new(vertices: &str, edges: &str) -> Option<Self> {
        Some(Self {
            vertices: whole(vertices).filter(|&count| count > 0)?,
            edges: whole(edges)?,
            found: 0,
            has_zero: false,
            greatest: (0, 0),
        })
    }

    pub fn add_edge(&mut self, ends: [&str; 2], line: u64) {
        self.found += 1;
        for end in ends.map(|end| whole(end).unwrap_or(u64::MAX)) {
            self.has_zero |= end == 0;
            if end > self.greatest.0 {
                self.greatest = (end, line);
            }
        }
    }

    /// The labels of the vertices.
    pub fn labels(&self) -> RangeInclusive<u64> {
        match self.has_zero {
            true => 0..=self.vertices - 1,
            false => 1..=self.vertices,
        }
    }

    pub fn labels_fit(&self) -> bool {
        self.greatest.0 <= *self.labels().end()
    }

    /// Why the row is no header, if it is none.
    pub fn misfit(&self) -> Option<String> {
        let (first, last) = self.labels().into_inner();
        if self.found != self.edges {
            return Some(format!(
                "it counts {}, and {}",
                counted(self.edges, "edge", "edges"),
                counted(self.found, "follows", "follow")
            ));
        }
        (!self.labels_fit()).then(|| {
            format!(
                "its vertices are {first} to {last}, and line {} names another",
                self.greatest.1
            )
        })
    }
}
