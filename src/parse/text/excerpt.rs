//! Shows pieces of the input in a message, cut short and safe to print.

use unicode_width::UnicodeWidthStr;

/// The characters shown on each side of the mark.
const CONTEXT: usize = 36;
/// The most characters of a word that a message repeats.
const QUOTED: usize = 32;

/// A piece of the input in backticks, cut short and safe to print.
pub(crate) fn quote(word: &str) -> String {
    format!("`{}`", beginning(word, QUOTED))
}

/// Two lines: the text around a place, and a mark under the first character of `after`.
pub(crate) fn excerpt(before: &str, after: &str) -> String {
    let before = match before.char_indices().rev().nth(CONTEXT) {
        Some((cut, _)) if cut > 0 => format!("...{}", escape(&before[cut..])),
        _ => escape(before),
    };
    let (after, indent) = (beginning(after, CONTEXT), " ".repeat(before.width()));
    format!("  {before}{after}\n  {indent}^")
}

fn beginning(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((cut, _)) => format!("{}...", escape(&text[..cut])),
        None => escape(text),
    }
}

/// Spells out whatever a terminal would obey or hide rather than show.
pub(crate) fn escape(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            '\0'..' ' | '\x7f' => shown.push_str(&format!("\\x{:02x}", u32::from(c))),
            '\u{80}'..='\u{9f}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{feff}' => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    shown
}

/// The `count` with its noun, which is `one` or `many`.
pub(crate) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_allows_for_wide_and_escaped_characters() {
        assert_eq!(excerpt("输入\x1b", "x"), "  输入\\x1bx\n          ^");
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides() {
        let shown = excerpt(&"1".repeat(999), &format!("x{}", "2".repeat(999)));
        let (line, mark) = shown.split_once('\n').unwrap();
        assert!(line.len() <= 82 && line.starts_with("  ...") && line.ends_with("..."));
        assert_eq!(line.find('x'), mark.find('^'));
    }
}
