//! A label before a value, such as `stones =` or `Input:`.

use super::clean::CELL_ERRORS;
use super::markup;

/// A label is at most this many bytes long.
pub(crate) const MAX_LABEL: usize = 200;
/// What programs print for a value that they lack. It is no title: skipping it would drop data.
const MISSING: [&str; 5] = ["nan", "na", "n/a", "null", "none"];
const INFINITY: [&str; 6] = ["inf", "infinity", "∞", "np.inf", "math.inf", "float('inf')"];

/// Whether a cell without its sign is infinity.
pub(crate) fn is_infinity(cell: &str) -> bool {
    INFINITY.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether a cell is meant as data, be it good or bad.
pub(crate) fn is_data(cell: &str) -> bool {
    let cell = cell.trim_matches([' ', '"', '\'']);
    cell.starts_with(|c: char| c.is_numeric() || "+-([{.".contains(c))
        || CELL_ERRORS.iter().any(|error| cell.starts_with(error))
        || markup::uncast(cell, 0..cell.len()).start > 0
        || markup::fraction_arguments(cell).is_some()
        || is_infinity(cell)
        || MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// The length of a leading `name =` or `Input:`, or 0.
pub(crate) fn length(line: &str) -> usize {
    let find = |wanted: u8| line.bytes().take(MAX_LABEL).position(|b| b == wanted);
    if let Some(equals) = find(b'=') {
        // Whatever precedes a colon is a caption: `Example 1: stones = …`.
        let label = line[..equals].trim_end_matches(':').trim_start();
        let name = label.rsplit(':').next().unwrap_or(label);
        let is_name = |word: &str| {
            word.starts_with(|c: char| c.is_alphabetic() || "_%$".contains(c))
                && word
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_%$.[]()".contains(c))
        };
        let mut words = name
            .split([' ', '\t'])
            .filter(|word| !word.is_empty())
            .peekable();
        let is_label = words.peek().is_some() && words.all(is_name) && !name.ends_with("..");
        let is_sound = !is_data(&label[..label.find(' ').unwrap_or(label.len())])
            && !label.contains(|c: char| c.is_control() && c != '\t');
        if is_label && is_sound {
            return equals + 1;
        }
    }
    let is_prompt = |word: &str| word == "输入" || word.eq_ignore_ascii_case("input");
    let colon = find(b':').filter(|&colon| is_prompt(line[..colon].trim()));
    colon.map_or(0, |colon| colon + 1)
}
