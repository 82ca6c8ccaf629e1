//! LaTeX for a page: displays that break into lines, and plain text with its signs escaped.

/// The width of a line, in digits. An article's text holds 69.
const LINE_WIDTH: usize = 60;
/// A longer number is cut into runs of this many digits.
const RUN_DIGITS: usize = 50;
/// A display with more lines may go on on the next page.
const PAGE_LINES: usize = 20;

/// A formula as a display, on several lines if it is too wide for one.
pub fn display(formula: &str) -> String {
    let (mut lines, mut used) = (Vec::<String>::new(), 0);
    for piece in pieces(formula) {
        let own = width(piece);
        match lines.last_mut() {
            Some(line) if used + own <= LINE_WIDTH => {
                *line += piece;
                used += own;
                continue;
            }
            // A backslash continues a number, as in bc.
            Some(line) if piece.starts_with(|c: char| c.is_ascii_digit()) => *line += r"\backslash",
            _ => {}
        }
        let is_factor = [r" \left", r" \bigl"]
            .iter()
            .any(|open| piece.starts_with(open));
        let sign = if is_factor && !lines.last().is_some_and(|line| line.ends_with(',')) {
            r"\cdot "
        } else {
            ""
        };
        lines.push(format!(
            "{sign}{}",
            piece.trim_start().trim_start_matches(r"\quad ")
        ));
        used = own;
    }
    let body = || {
        format!(
            "\\begin{{align*}}\n& {}\n\\end{{align*}}",
            lines.join(" \\\\\n& \\quad ")
        )
    };
    match lines.len() {
        ..=1 => format!(r"\[ {formula} \]"),
        2..=PAGE_LINES => body(),
        _ => format!("{{\\allowdisplaybreaks\n{}}}", body()),
    }
}

/// The formula, cut outside all groups: before a sign or a factor, after a comma, and in a long number.
fn pieces(formula: &str) -> Vec<&str> {
    const SIGNS: [&str; 5] = [" + ", " - ", r" \quad", r" \cdot", r" \big/"];
    let (mut pieces, mut start, mut depth, mut digits) = (Vec::new(), 0, 0usize, 0);
    for (at, c) in formula.char_indices() {
        let (before, rest) = formula.split_at(at);
        let starts = |words: &[&str]| words.iter().any(|word| rest.starts_with(word));
        digits = if c.is_ascii_digit() { digits + 1 } else { 0 };
        let is_factor = starts(&[r" \left", r" \bigl"])
            && before.ends_with([')', '}'])
            && !formula[start..at].contains(r"\sum");
        let is_cut = match c {
            ' ' => starts(&SIGNS) || before.ends_with(',') || is_factor,
            _ => digits > 1 && digits % RUN_DIGITS == 1,
        };
        if is_cut && depth == 0 {
            pieces.push(&formula[start..at]);
            start = at;
        }
        if before.ends_with('\\') {
            continue;
        } else if starts(&["{", r"\left"]) {
            depth += 1;
        } else if starts(&["}", r"\right"]) {
            depth = depth.saturating_sub(1);
        }
    }
    pieces.push(&formula[start..]);
    pieces
}

/// About the room that a piece takes, in digits. The name of a command takes none, and a
/// fraction that of its wider part.
fn width(piece: &str) -> usize {
    piece.split("}{").map(visible).max().unwrap_or(0)
}

fn visible(piece: &str) -> usize {
    let mut is_name = false;
    let each = |c: char| {
        is_name = c == '\\' || is_name && c.is_ascii_alphabetic();
        match c {
            '+' | '-' | '=' => 2,
            ' ' | '{' | '}' | '^' | '_' => 0,
            _ => usize::from(!is_name),
        }
    };
    piece.chars().map(each).sum::<usize>() + 2 * piece.matches(r"\quad").count()
}

/// Text that LaTeX sets as it is.
pub fn escaped(text: &str) -> String {
    let each = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        'ε' => r"$\varepsilon$".into(),
        _ => c.into(),
    };
    text.chars().map(each).collect()
}
