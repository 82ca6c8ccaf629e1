//! What programs and documents put around numbers: Markdown, LaTeX, R's positions, and casts.

use std::ops::Range;

use super::slices::{split, trim, unquote};

/// The LaTeX that may surround a matrix, and what stands for it. The first match counts.
const LATEX: [(&str, &str); 19] = [
    (r"\\", ";"),
    (r"\cr", ";"),
    ("&", ","),
    (r"\left", ""),
    (r"\right", ""),
    (r"\infty", "inf"),
    (r"\dots", "..."),
    (r"\ldots", "..."),
    (r"\cdots", "..."),
    (r"\{", "{"),
    (r"\}", "}"),
    (r"\hline", ""),
    (r"\displaystyle", ""),
    (r"\pmatrix", ""),
    (r"\[", ""),
    (r"\]", ""),
    (r"\(", ""),
    (r"\)", ""),
    ("$", ""),
];

/// What stands for its argument, as in `\mathbf{A}`.
const FONTS: [&str; 3] = [r"\mathbf{", r"\mathrm{", r"\boldsymbol{"];

/// The types of numbers in NumPy, Julia, SymPy, Sage and their like, without their sizes in bits.
const NUMBER_TYPES: [&str; 12] = [
    "int", "uint", "long", "longlong", "float", "double", "integer", "bigint", "big", "mpz",
    "fmpz", "any",
];

/// The types of fractions in Python, SymPy, gmpy2 and FLINT.
const FRACTION_TYPES: [&str; 4] = ["Fraction", "Rational", "mpq", "fmpq"];

/// The text with plain separators and brackets in place of its markup, if it has any.
/// Every byte keeps its place, so an error in the result points into `text` too.
pub(crate) fn strip(text: &str) -> Option<String> {
    // Without its borders, a cell of several numbers would pass for several cells.
    let is_number = |word: &str| {
        word.trim_start_matches('-')
            .bytes()
            .all(|byte| byte.is_ascii_digit())
    };
    let is_crowded = |cell: &str| {
        cell.split_whitespace().nth(1).is_some()
            && cell
                .split_whitespace()
                .all(|word| word != "-" && is_number(word))
    };
    let bordered = text
        .lines()
        .filter(|line| line.contains(['|', '&']) && !is_rule(line));
    if bordered
        .flat_map(|line| line.split(['|', '&', '\\', '}']))
        .any(is_crowded)
    {
        return None;
    }
    let mut plain = text.to_string();
    let mut put = |place: Range<usize>, new: &str| {
        let width = place.len();
        plain.replace_range(place, &format!("{new}{}", " ".repeat(width - new.len())));
    };
    let (is_latex, mut done) = (text.contains('\\'), 0);
    for (at, _) in text.match_indices(['\\', '&', '$', '[', '"']) {
        let rest = &text[at..];
        if let Some((place, new)) = fraction(text, at).filter(|(place, _)| place.start >= done) {
            done = place.end;
            put(place, &new);
        }
        let found = latex(rest).filter(|_| is_latex);
        let found = found.map(|(length, new)| (length, new.to_string()));
        if let Some((length, new)) = found.or_else(|| margin(rest)).filter(|_| at >= done) {
            done = at + length;
            put(at..done, &new);
        }
    }
    for line in split(text, 0..text.len(), [b'\n']) {
        let line = trim(text, line);
        if !text[line.clone()].contains('|') || is_rule(&text[line.clone()]) {
            continue;
        }
        for cell in split(text, line.clone(), [b'|']) {
            // Markdown's bars separate cells as tabs do, except those at the ends of a line.
            if cell.end < line.end && !text[..cell.end].ends_with('\\') {
                let is_outer = cell.end == line.start || cell.end + 1 == line.end;
                put(cell.end..cell.end + 1, if is_outer { " " } else { "\t" });
            }
            let mut inner = trim(text, cell);
            while let [open @ (b'*' | b'_' | b'`' | b'$'), .., close] =
                text.as_bytes()[inner.clone()]
                && open == close
            {
                put(inner.start..inner.start + 1, "");
                put(inner.end - 1..inner.end, "");
                inner = inner.start + 1..inner.end - 1;
            }
        }
    }
    (plain != text).then_some(plain)
}

/// The length of the LaTeX command that `text` starts with, and what stands for it.
fn latex(text: &str) -> Option<(usize, &str)> {
    let past = |close: char, from: usize| {
        let end = from + text[from..].find([close, '\n'])?;
        text[end..].starts_with(close).then_some(end + 1)
    };
    if let Some(font) = FONTS.iter().find(|font| text.starts_with(*font)) {
        let end = past('}', 0)?;
        let inner = &text[font.len()..end - 1];
        return Some((end, inner)).filter(|_| inner.is_ascii());
    }
    let opens = text.starts_with(r"\begin{");
    if !opens && !text.starts_with(r"\end{") {
        let (command, new) = LATEX
            .iter()
            .find(|(command, _)| text.starts_with(command))?;
        return Some((command.len(), new));
    }
    let end = past('}', 0)?;
    let has_columns = text[..end].ends_with("{array}") || text[..end].ends_with("{tabular}");
    Some(match (opens, has_columns) {
        (true, true) => (past('}', end)?, "["),
        (true, false) if text[..end].ends_with("matrix}") => (end, "["),
        (false, _) if has_columns || text[..end].ends_with("matrix}") => (end, "]"),
        _ => (end, ""),
    })
}

/// The place of the `\frac` at byte `at` with its sign, and its plain form, if it fills its cell.
fn fraction(text: &str, at: usize) -> Option<(Range<usize>, String)> {
    let mut names = [r"\frac", r"\dfrac", r"\tfrac"].into_iter();
    let mut rest = names.find_map(|name| text[at..].strip_prefix(name))?;
    let mut argument = || {
        let is_plain = |c: char| c.is_ascii_digit() || "-.".contains(c);
        let part;
        (part, rest) = match rest.strip_prefix('{') {
            Some(group) => group
                .split_once(|c| !is_plain(c))
                .filter(|(part, _)| group[part.len()..].starts_with('}'))?,
            None => rest.split_at_checked(1)?,
        };
        Some(part)
    };
    let (above, below) = (argument()?, argument()?);
    let before = text[..at].trim_end_matches(' ');
    let signless = before.strip_suffix('-');
    let outside = signless.unwrap_or(before).trim_end_matches(' ');
    // A brace after a digit closes another fraction.
    let starts_cell = outside.is_empty()
        || outside.ends_with(|c| "&\\,;|$[({=\n".contains(c))
        || outside
            .strip_suffix('}')
            .is_some_and(|rest| rest.ends_with(char::is_alphabetic));
    let next = rest.trim_start_matches(' ');
    let ends_cell = next.is_empty() || next.starts_with(|c| "&\\,;|$])}\n".contains(c));
    let is_next_fraction = next.get(1..6).is_some_and(|name| name.contains("frac"));
    let (start, sign) = signless.map_or((at, ""), |signless| (signless.len(), "-"));
    (starts_cell && ends_cell && !is_next_fraction).then(|| {
        (
            start..text.len() - rest.len(),
            format!("{sign}{above}/{below}"),
        )
    })
}

/// As [`latex`], for R's labels `[1,]` and `[,1]`, which become names, and a JSON matrix's key.
fn margin(text: &str) -> Option<(usize, String)> {
    const KEY: &str = "\"rows\":";
    if text.starts_with(KEY) {
        return Some((KEY.len(), String::new()));
    }
    let rest = text.strip_prefix('[')?;
    let (inner, after) = rest.split_at(rest.find(|c: char| c != ',' && !c.is_ascii_digit())?);
    let after = after.strip_prefix(']')?;
    let name = match inner.split_once(',')? {
        ("", column) if column.parse::<u32>().is_ok() => format!("V{column}"),
        (row, "") if row.parse::<u32>().is_ok() && after.starts_with(' ') => format!("R{row}"),
        _ => return None,
    };
    Some((inner.len() + 2, name))
}

/// Whether the line is a horizontal rule, such as `|---|:-:|` below a header.
pub(crate) fn is_rule(line: &str) -> bool {
    line.bytes().all(|byte| b"|-+: \t".contains(&byte))
        && (line.contains("---") || (line.contains('|') && line.contains('-')))
}

/// The k of the `[k]` with which R starts each line of a vector, and where the entries start.
pub(crate) fn position(line: &str) -> Option<(usize, usize)> {
    let (position, rest) = line.trim_start().strip_prefix('[')?.split_once("] ")?;
    let has_entries = rest
        .trim_start()
        .starts_with(|c: char| c.is_ascii_digit() || "-\"".contains(c));
    Some((position.parse().ok()?, line.len() - rest.len())).filter(|_| has_entries)
}

/// Whether `name` is a type such as `np.int64` or `BigInt`.
pub(crate) fn is_number_type(name: &str) -> bool {
    let (module, name) = name.rsplit_once('.').unwrap_or(("", name));
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    module.chars().all(char::is_alphanumeric)
        && NUMBER_TYPES
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
}

/// What follows `Fraction(` or its like at the start of `text`.
pub(crate) fn fraction_arguments(text: &str) -> Option<&str> {
    text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let mut names = FRACTION_TYPES.iter();
    names.find_map(|name| text.strip_prefix(name)?.strip_prefix('('))
}

/// The length of the call such as `Fraction(1, 2)` that `text` starts with, and its two arguments.
pub(crate) fn quotient_call(text: &str) -> Option<(usize, [&str; 2])> {
    let rest = fraction_arguments(text)?;
    let length = rest.find(|c: char| !c.is_ascii_digit() && !"-, ".contains(c))?;
    let after = rest[length..].strip_prefix(')')?;
    let (above, below) = rest[..length].split_once(',')?;
    Some((text.len() - after.len(), [above.trim(), below.trim()]))
}

/// `place` without a cast around all of it, as in `np.int64(5)` or R's `5L`.
pub(crate) fn uncast(text: &str, place: Range<usize>) -> Range<usize> {
    let long = text[place.clone()].strip_suffix('L');
    if long.is_some_and(|digits| digits.parse::<i64>().is_ok()) {
        return place.start..place.end - 1;
    }
    let call = text[place.clone()].strip_suffix(')');
    let cast = call.and_then(|call| call.split_once('('));
    cast.filter(|(name, _)| is_number_type(name))
        .map(|(name, _)| unquote(text, place.start + name.len() + 1..place.end - 1))
        .filter(|inner| text[inner.clone()].starts_with(|c: char| c == '-' || c.is_ascii_digit()))
        .unwrap_or(place)
}
