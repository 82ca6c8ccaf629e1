//! What stands before the data: title lines, and a label such as `stones =`.

use super::fault::{Fault, quote};
use super::lines::Lines;
use crate::runtime::error::Error;

/// Text with more titles than this is not data.
pub(super) const MAX_TITLES: usize = 50;
/// A label is at most this many bytes long.
const MAX_LABEL: usize = 200;

/// What parts the cells of a spreadsheet, whose titles and labels may hold spaces.
pub(super) const HARD: [char; 3] = [',', ';', '\t'];
/// What parts the cells of any line.
pub(super) const ANY: [char; 4] = [',', ';', '\t', ' '];

/// What programs print around a list or a matrix, before its bracket.
const CONSTRUCTORS: [&str; 9] = [
    "array",
    "np.array",
    "numpy.array",
    "matrix",
    "np.matrix",
    "mat",
    "tensor",
    "c",
    "vec!",
];
/// What programs print for a value that they lack. It is no title: skipping it would drop data.
const MISSING: [&str; 7] = ["nan", "na", "n/a", "inf", "infinity", "null", "none"];

/// Whether the line holds nothing but separators, as the empty row of a spreadsheet does.
pub(super) fn is_blank(line: &str) -> bool {
    let mut cells = line.split(ANY);
    cells.all(|cell| cell.is_empty() || cell == "\"\"")
}

/// Whether a cell is meant as data, be it good or bad.
pub(super) fn is_data(cell: &str) -> bool {
    let cell = cell.trim_matches([' ', '"', '\'']);
    cell.starts_with(|c: char| c.is_numeric() || "+-([{.#".contains(c))
        || MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Whether the line is a title or a header, when `separators` part its cells.
pub(super) fn is_title(line: &str, separators: &[char]) -> bool {
    let line = line.trim_matches([' ', '\t']);
    // Excel's first line, which names the separator.
    if line
        .trim_matches('"')
        .strip_prefix("sep=")
        .is_some_and(|rest| rest.len() <= 1)
    {
        return true;
    }
    let damaged = line.contains(|c: char| c.is_control() && c != '\t')
        || (line.contains('\u{fffd}') && line.contains(|c: char| c.is_ascii_digit()));
    let is_caption = line.starts_with(char::is_alphabetic) && line.ends_with(':');
    let has_data = || line.contains('=') || line.split(separators).any(is_data);
    !damaged && data_start(line) == 0 && (is_caption || !has_data())
}

/// The length of what introduces the data of a line: `name =`, `Input:`, `array`, or nothing.
pub(super) fn data_start(line: &str) -> usize {
    let rest = line[label_length(line)..].trim_start_matches([' ', '\t']);
    let name = rest
        .bytes()
        .take(MAX_LABEL)
        .position(|b| b"([".contains(&b));
    let name = name.filter(|&end| {
        CONSTRUCTORS
            .iter()
            .any(|c| c.eq_ignore_ascii_case(&rest[..end]))
    });
    // `C(5,2)` is a binomial coefficient, and only `c(5,2)` is R's list.
    let name = name.filter(|_| !rest.starts_with("C("));
    line.len() - rest.len() + name.unwrap_or(0)
}

/// The length of a leading `name =` or `Input:`, or 0.
pub(super) fn label_length(line: &str) -> usize {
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

/// The note for a title that was skipped.
pub(super) fn note(number: u64, line: &str) -> String {
    format!(
        "line {number} is skipped as a title or header: {}",
        quote(line.trim())
    )
}

/// The fault of a text that has titles only, at the first of them.
pub(super) fn no_data(at: usize, line: &str) -> Fault {
    let message = format!(
        "{} is not a number, and no numbers follow it; write integers such as 100 or 1e18",
        quote(line.trim())
    );
    Fault::new(at, message)
}

/// The titles above a stream's data.
#[derive(Default)]
pub(super) struct Titles {
    /// They are held back until data follows, since without data they are no titles.
    notes: Vec<String>,
    if_no_data: Option<Error>,
    pub passed: bool,
}

impl Titles {
    /// Whether the current line, which is not blank, is a title.
    pub fn skip(&mut self, lines: &Lines<'_>, notes: &mut Vec<String>) -> bool {
        let line = lines.clean();
        let may_be = !self.passed && lines.ends_line && self.notes.len() < MAX_TITLES;
        if may_be && is_title(line, &ANY) {
            self.notes.push(note(lines.number, line));
            self.if_no_data
                .get_or_insert_with(|| lines.locate(no_data(0, line)));
            return true;
        }
        notes.append(&mut self.notes);
        (self.passed, self.if_no_data) = (true, None);
        false
    }

    /// Fails if the input has ended with titles only.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.if_no_data.take().map_or(Ok(()), Err)
    }
}
