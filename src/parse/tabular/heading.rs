//! What stands before the data: title lines, and a label such as `stones =`.

use crate::parse::text::excerpt::quote;
use crate::parse::text::label::{MAX_LABEL, is_data};
use crate::parse::text::lines::LineReader;
use crate::parse::text::slices::cells;
use crate::parse::text::{label, markup};
use crate::runtime::error::{Error, Result};

/// Text with more titles than this is not data.
pub(crate) const MAX_TITLES: usize = 50;

/// What separates the cells of a spreadsheet, whose titles and labels may hold spaces.
pub(crate) const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// What separates the cells of any line.
pub(crate) const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

/// What programs print around a list or a matrix, before its bracket.
const CONSTRUCTORS: [&str; 9] = [
    "array",
    "matrix",
    "matrixform",
    "mat",
    "tensor",
    "c",
    "vec!",
    "rbind",
    "cbind",
];

/// Whether the line holds nothing but separators, as the empty row of a spreadsheet does.
pub(crate) fn is_blank(line: &str) -> bool {
    let mut cells = line.split(SEPARATORS);
    cells.all(|cell| cell.is_empty() || cell == "\"\"")
}

/// Whether the line is a title or a header, when its cells are separated by `separators`.
pub(crate) fn is_title(line: &str, separators: &[char]) -> bool {
    let line = line.trim_matches([' ', '\t']);
    if names_separator(line) {
        return true;
    }
    let damaged = line.contains(|c: char| c.is_control() && c != '\t')
        || (line.contains('\u{fffd}') && line.contains(|c: char| c.is_ascii_digit()));
    // Julia's caption starts with the size, as in `2×2 Matrix{Int64}:`.
    let size = line
        .split_once(' ')
        .filter(|_| line.starts_with(char::is_numeric));
    let words = size.map_or(line, |(_, words)| words);
    let is_caption = words.starts_with(char::is_alphabetic) && line.ends_with(':');
    let has_data = || line.contains('=') || cells(line, separators).any(is_data);
    let is_labelled = || data_start(line) > 0 || label::length(line.trim_matches('"')) > 0;
    !damaged && (is_caption || !has_data()) && !is_labelled()
}

/// Whether this is Excel's first line, such as `sep=;`.
pub(crate) fn names_separator(line: &str) -> bool {
    let separator = line.trim_matches('"').strip_prefix("sep=");
    separator.is_some_and(|separator| separator.len() <= 1)
}

/// Whether the line starts a file in the Matrix Market format.
pub(crate) fn is_banner(line: &str) -> bool {
    let banner = line.trim_start_matches([' ', '"']).strip_prefix('%');
    let word = banner.and_then(|rest| rest.trim_start_matches(['%', ' ']).get(..12));
    word.is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket"))
}

/// Refuses a misplaced Matrix Market file, whose sizes and coordinates would pass for entries.
pub(crate) fn refuse_matrix_market(at: usize, line: &str) -> Result<()> {
    if is_banner(line) {
        let message =
            "Matrix Market is read only as a matrix or a graph, with nothing above this line";
        return Err(Error::bad_input_at(at, message));
    }
    Ok(())
}

/// The length of what introduces the data of a line: `name =`, `Input:`, `array`, or nothing.
pub(crate) fn data_start(line: &str) -> usize {
    let assigned = assignment_length(line).unwrap_or_else(|| label::length(line));
    let rest = line[assigned..].trim_start_matches([' ', '\t']);
    line.len() - rest.len() + constructor_length(rest).unwrap_or(0)
}

/// The length of R's `x <-`, or of Maxima's `(%o1)` and `x:`, if a list or a matrix follows.
fn assignment_length(line: &str) -> Option<usize> {
    let prompt = line
        .strip_prefix("(%i")
        .or_else(|| line.strip_prefix("(%o"));
    let prompted =
        prompt.and_then(|rest| rest.trim_start_matches(char::is_numeric).strip_prefix(')'));
    let name = prompted.unwrap_or(line).trim_start_matches([' ', '>']);
    let sign = name.trim_start_matches(|c: char| c.is_alphanumeric() || "_.".contains(c));
    let sign = Some(sign.trim_start()).filter(|_| name.starts_with(char::is_alphabetic));
    let value = sign.and_then(|sign| sign.strip_prefix("<-").or_else(|| sign.strip_prefix(':')));
    let value = value.or(prompted)?.trim_start();
    let entries = value[constructor_length(value).unwrap_or(0)..].strip_prefix(['[', '('])?;
    let is_data =
        constructor_length(value).is_some() || (value.starts_with('[') && is_data(entries));
    is_data.then_some(line.len() - value.len())
}

/// The length of the name before the bracket that opens a list or a matrix.
fn constructor_length(text: &str) -> Option<usize> {
    let end = text
        .bytes()
        .take(MAX_LABEL)
        .position(|b| b"([".contains(&b))?;
    let (path, bracket) = text.split_at(end);
    let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
    let is_known = CONSTRUCTORS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
        || (name.eq_ignore_ascii_case("vector") && bracket.starts_with("(["));
    let is_type = (markup::is_number_type(path) || path.starts_with("Rational{"))
        && bracket.starts_with('[')
        && !bracket[1..].starts_with(char::is_alphabetic);
    // `C(5,2)` is a binomial coefficient, and only `c(5,2)` is R's list.
    let is_call = is_known && name != "C" && module.chars().all(char::is_alphabetic);
    (is_call || is_type).then_some(end)
}

/// The note for a title that was skipped.
pub(crate) fn note(number: u64, line: &str) -> String {
    format!(
        "line {number} is skipped as a title or header: {}",
        quote(line.trim())
    )
}

/// The error for a text that has titles only, at the first of them.
pub(crate) fn no_data(at: usize, line: &str) -> Error {
    let message = format!(
        "{} is not a number, and no numbers follow it; write integers such as 100 or 1e18",
        quote(line.trim())
    );
    Error::bad_input_at(at, message)
}

/// The titles above a stream's data.
#[derive(Default)]
pub(crate) struct Titles {
    /// They are held back until data follows, since without data they are an error.
    notes: Vec<String>,
    if_no_data: Option<Error>,
    pub passed: bool,
}

impl Titles {
    /// Whether the current line, which is not blank, is a title.
    pub fn skip(&mut self, lines: &LineReader<'_>, notes: &mut Vec<String>) -> Result<bool> {
        let line = lines.clean();
        refuse_matrix_market(0, line).map_err(|error| lines.locate(error))?;
        let may_be = !self.passed && lines.ends_line && self.notes.len() < MAX_TITLES;
        if may_be && is_title(line, &SEPARATORS) {
            self.notes.push(note(lines.number, line));
            self.if_no_data
                .get_or_insert_with(|| lines.locate(no_data(0, line)));
            return Ok(true);
        }
        self.pass(notes);
        Ok(false)
    }

    /// Ends the titles, since data has come.
    pub fn pass(&mut self, notes: &mut Vec<String>) {
        notes.append(&mut self.notes);
        (self.passed, self.if_no_data) = (true, None);
    }

    /// Fails if the input has ended with titles only.
    pub fn finish(&mut self) -> Result<()> {
        self.if_no_data.take().map_or(Ok(()), Err)
    }
}
