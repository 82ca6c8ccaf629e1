//! Labels that may be meant as whole edges: `A-B 3`, or `(1,2) (2,3)` on one line.

use super::row::is_number;
use crate::parse::text::excerpt::quote;

/// Whether the label is two words with a dash, an arrow, a colon or a comma between them.
pub(super) fn is_pair(label: &str) -> bool {
    let words = label.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).count() == 2
        && label.contains(['-', '–', '—', '→', '↔', '>', ':', ','])
        && !is_number(label)
}

/// The note, if the `labels` are just two pairs, or pairs and what may be their weights.
pub(super) fn note(labels: &[String], has_weights: bool) -> Option<String> {
    let (pairs, others): (Vec<_>, Vec<_>) = labels.iter().partition(|label| is_pair(label));
    let is_doubtful = match others.len() {
        0 => pairs.len() == 2,
        _ => !has_weights && others.iter().all(|label| is_number(label)),
    };
    let pair = quote(pairs.first().filter(|_| is_doubtful)?);
    Some(format!(
        "{pair} is read as one vertex; if it is an edge, write each as `u v` on a line of its own"
    ))
}
