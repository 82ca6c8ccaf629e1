//! Lines that are taken as they stand, with no comments, titles or cleaning.

use super::clean::Comments;
use super::excerpt::quote;
use super::lines::{LineReader, Unit};
use super::tally::MemoryTally;
use crate::runtime::error::{Error, Result};

/// The lines that are not blank.
pub(crate) fn read(lines: &mut LineReader<'_>, notes: &mut Vec<String>) -> Result<Vec<String>> {
    lines.comments = Comments::Nowhere;
    let (mut all, mut tally, mut has_noted) = (Vec::new(), MemoryTally::default(), false);
    while lines.advance(Unit::Row)? {
        let line = lines.text().typed.trim_start_matches('\u{feff}');
        if line.trim().is_empty() {
            continue;
        }
        let is_damage = |c: char| c == '\u{fffd}' || (c.is_control() && c != '\t');
        if let Some(at) = lines.clean().find(is_damage) {
            let message = "this is a control character, or bytes that are not UTF-8, UTF-16 or GBK";
            return Err(lines.locate(Error::bad_input_at(at, message)));
        }
        let note = (line.trim() != line)
            .then(|| format!("the white space around {} is kept", quote(line.trim())));
        notes.extend(lines.once(&mut has_noted, note));
        tally.add(line.len() + 3 * size_of::<String>())?;
        all.push(line.to_string());
    }
    if all.is_empty() {
        return Err(Error::bad_input(
            "the input is empty; give a pattern on each line",
        ));
    }
    Ok(all)
}
