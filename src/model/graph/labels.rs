//! The labels of a graph's vertices, which are numbered from 0 in the order of their arrival.

use std::collections::HashMap;

use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};

const MAX_VERTICES: usize = 1_000_000;
/// A message names this many labels.
const NAMED: usize = 5;
/// The memory of a label in a hash table, beside its text.
const HASHED_BYTES: usize = 80;

#[derive(Clone, Default)]
pub(super) struct Labels {
    count: u32,
    /// The vertex of each label that is a small number. Most labels are, and need no hashing.
    numbers: Vec<Option<u32>>,
    words: HashMap<Box<str>, u32>,
}

impl Labels {
    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn find(&self, label: &str) -> Option<u32> {
        match small_number(label) {
            Some(number) => *self.numbers.get(number)?,
            None => self.words.get(label).copied(),
        }
    }

    /// [`Labels::find`], with an error that shows what the labels look like.
    pub fn require(&self, label: &str) -> Result<u32> {
        self.find(label).ok_or_else(|| {
            let quoted = |label: &str| format!("{:?}", String::from_iter(label.chars().take(40)));
            let first = Vec::from_iter(self.to_vec().iter().take(NAMED).map(|label| quoted(label)));
            let others = match self.count() {
                0 => "it has none at all".into(),
                1..=NAMED => format!("its vertices are {}", first.join(", ")),
                count => format!("its {count} vertices start with {}", first.join(", ")),
            };
            Error::bad_input(format!(
                "the graph has no vertex {}; {others}",
                quoted(label)
            ))
        })
    }

    /// Adds a vertex with a label that is new.
    pub fn push(&mut self, label: &str) -> Result<u32> {
        let vertex = self.count;
        if vertex as usize == MAX_VERTICES {
            return Err(Error::limit(format!(
                "the graph has more than {MAX_VERTICES} vertices, which is the limit"
            )));
        }
        if let Some(number) = small_number(label) {
            let len = self.numbers.len().max(number + 1);
            self.numbers.resize(len, None);
            self.numbers[number] = Some(vertex);
        } else {
            if self.words.len() == self.words.capacity() {
                Cost::memory((2 * self.words.len() * HASHED_BYTES) as f64)
                    .admit(|| format!("a graph of more than {vertex} vertices"))?;
            }
            self.words.insert(label.into(), vertex);
        }
        self.count += 1;
        Ok(vertex)
    }

    /// The label of each vertex.
    pub fn to_vec(&self) -> Vec<String> {
        let mut labels = vec![String::new(); self.count()];
        for (number, vertex) in self.numbers.iter().enumerate() {
            vertex.inspect(|&vertex| labels[vertex as usize] = number.to_string());
        }
        for (word, &vertex) in &self.words {
            labels[vertex as usize] = word.to_string();
        }
        labels
    }
}

/// The number that prints as `label`, so not for `07` or `+7`.
fn small_number(label: &str) -> Option<usize> {
    let is_plain = matches!(label.as_bytes(), [b'0'] | [b'1'..=b'9', ..]);
    let number = label.parse().ok()?;
    (is_plain && number <= MAX_VERTICES).then_some(number)
}
