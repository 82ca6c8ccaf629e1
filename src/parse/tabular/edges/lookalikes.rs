//! Labels that differ so little that they may be meant as one vertex.

use std::collections::HashMap;

use crate::parse::text::clean::to_ascii;
use crate::parse::text::excerpt::quote;

fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}

/// The label without case, width, spaces or a closing point.
fn folded(label: &str) -> String {
    let chars = label.trim_end_matches('.').chars().map(to_ascii);
    chars
        .filter(|&c| c != ' ')
        .flat_map(char::to_lowercase)
        .collect()
}

/// The label with `?` for each letter with an accent, composed or not.
fn unaccented(label: &str) -> String {
    let mut plain = String::new();
    for c in label.chars() {
        if is_accent(c) {
            plain.pop();
        }
        plain.push(if is_accent(c) || ('À'..='ɏ').contains(&c) {
            '?'
        } else {
            c
        });
    }
    plain
}

/// The note for the first two `labels` that look alike.
pub(super) fn note(labels: &[String]) -> Option<String> {
    let has_accents = labels.iter().any(|label| label.contains(is_accent));
    let mut seen = HashMap::new();
    // In labels as short as `a` and `A`, case is meant.
    let mut words = labels.iter().filter(|label| label.len() > 2);
    words.find_map(|label| {
        let key = if has_accents {
            unaccented(&folded(label))
        } else {
            folded(label)
        };
        let (first, second) = (quote(seen.insert(key, label)?), quote(label));
        Some(format!(
            "{first} and {second} are read as two vertices; if they are one, spell them alike"
        ))
    })
}
