//! Strips what surrounds a formula: markup, prompts, titles, remarks and signatures.
//!
//! They are overwritten with spaces, so that an error still points to its place. Words that could
//! change the meaning are left for the grammar to refuse.

use std::ops::Range;

use super::latex::{self, overwrite};
use crate::parse::expr::names::{self, is_among};
use crate::parse::expr::syntax::bracket_length;
use crate::parse::text::excerpt::quote;
use crate::parse::text::tally::admit_bytes;
use crate::runtime::error::{Error, Result};

/// A title or a remark is at most this many bytes long.
const MAX_PROSE: usize = 300;
/// So many skipped pieces are named in a note.
const MAX_NOTED: usize = 4;

const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
/// The words that say how well a formula is known.
const HEDGES: &str =
    "apparently conjectural conjecture conjectured conjectures empirical empirically";
/// The other words with which a remark starts.
const REMARKS: &str = "added cf communicated confirmed corrected due edited end proof proved proven \
    see simplified verified";
/// The words that may stand before equations, and before a generating function, with no colon.
const BEFORE_EQUATIONS: &str = "d-finite formula linear p-recursive";
const BEFORE_SERIES: &str = "also coefficients expansion function generating gf in is of ogf ordinary \
    series taylor the";
/// The words by which a title or a remark could restrict a formula, or change its values.
const HAZARDS: &str = "absolute after apart approximate approximately asymptotic asymptotically beyond \
    divisible doubled eventually except false halved if ignoring incorrect large minus mod modulo \
    multiple negated negative not offset omitting only parity plus round rounded shifted sign signed \
    signs times twice unless unsigned until when without wrong";
/// Those by which a title could make another series of a generating function.
const OPERATIONS: &str = "bisection derivative differences integral inverse reciprocal reversion root \
    square sums transform";

/// The other kinds of generating function, each with the starts of the words that name it.
const OTHER_KINDS: [(&str, &[&str]); 4] = [
    (
        "an exponential",
        &["egf", " e gf", " exponential", " exp ", "!", "指数"],
    ),
    (
        "a logarithmic",
        &[" lgf", " l gf", " logarithmic", " log ", " ln ", "对数"],
    ),
    ("a Dirichlet", &[" dgf", " d gf", " dirichlet", "狄利克雷"]),
    ("a Lambert", &[" lambert"]),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Equations,
    Series,
}

/// The words of `prose` in lower case between single spaces, with `gf` for a generating function.
fn words(prose: &str) -> String {
    let prose = prose.to_lowercase();
    let words = prose.split(|c: char| !c.is_alphabetic() && c != '!');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    format!(" {words} ")
        .replace(" g f ", " gf ")
        .replace(" generating f", " gf")
}

/// The kind of generating function that `prose` names, unless it is the ordinary one.
pub(super) fn other_kind(prose: &str) -> Option<&'static str> {
    let words = words(prose);
    let is_named = |(_, signs): &(_, &[&str])| signs.iter().any(|sign| words.contains(sign));
    OTHER_KINDS.into_iter().find(is_named).map(|(kind, _)| kind)
}

/// Whether `prose` can be skipped, whatever else it says.
fn is_harmless(prose: &str, subject: Subject) -> bool {
    let words = words(prose)
        .replace(" odd numbers ", " ")
        .replace(" even numbers ", " ");
    let has = |any: &str| words.split(' ').any(|word| is_among(word, any));
    let restricts = has("even odd") || (has("n") && has("for from"));
    let transforms = has(OPERATIONS) || words.ends_with(" of ") || other_kind(prose).is_some();
    !(has(HAZARDS)
        || restricts
        || prose.contains(['=', '<', '>'])
        || (subject == Subject::Series && transforms))
}

/// `text` with only its mathematics left. What is skipped is noted.
pub(super) fn stripped(text: &str, subject: Subject, notes: &mut Vec<String>) -> Result<String> {
    admit_bytes(2 * text.len())?;
    let mut plain = text.as_bytes().to_vec();
    latex::replace(
        text,
        &mut plain,
        if subject == Subject::Equations {
            ","
        } else {
            ""
        },
    );
    let text = String::from_utf8_lossy(&plain).into_owned();
    let (mut skipped, mut end, mut starts_sentence) = (Vec::new(), 0, true);
    let mut previous = '\n';
    for (at, c) in text.char_indices() {
        let (rest, is_apart) = (&text[at..], text[..at].ends_with([' ', '\t', '\n', '.']));
        if at < end || c == ' ' || c == '\t' {
            continue;
        }
        let opening = if starts_sentence {
            opening(rest, subject).map_err(|e| e.or_at(at))?
        } else {
            None
        };
        let piece = opening.or_else(|| match c {
            '(' | '[' if is_apart && !"+-*/^=".contains(previous) => {
                remark(rest, previous == '.', subject)
            }
            '-' if is_apart => signature(rest[1..].trim_start_matches(' '))
                .map(|after| (rest.len() - after.len(), true)),
            // Mathematica's pattern `a[n_]`, and the module of a function in Python.
            '_' if rest.starts_with("_]") => Some((1, false)),
            's' if !previous.is_alphanumeric() => ["sympy.", "sp."]
                .iter()
                .find(|module| rest.starts_with(**module))
                .map(|module| (module.len(), false)),
            _ => None,
        });
        if let Some((length, is_noted)) = piece {
            end = at + length;
            overwrite(&mut plain, at..end, "");
            skipped.extend(is_noted.then_some(at..end));
            continue;
        }
        starts_sentence = match c {
            '\n' => {
                subject == Subject::Equations && !"+-*/^=(".contains(previous) || starts_sentence
            }
            '.' | ';' => subject == Subject::Equations && rest[1..].starts_with([' ', '\n']),
            '"' | '\'' => starts_sentence,
            _ => false,
        };
        previous = c;
    }
    notes.extend(note(&text, &skipped));
    Ok(String::from_utf8_lossy(&plain).into_owned())
}

fn note(text: &str, skipped: &[Range<usize>]) -> Option<String> {
    let pieces = Vec::from_iter(
        skipped
            .iter()
            .take(MAX_NOTED)
            .map(|place| quote(&text[place.clone()])),
    );
    let more = if skipped.len() > MAX_NOTED {
        " and more"
    } else {
        ""
    };
    (!skipped.is_empty()).then(|| {
        format!(
            "skipped as no part of the formula: {}{more}",
            pieces.join(", ")
        )
    })
}

/// The length of the prompt, title or word that a sentence starts with, and whether it is noted.
fn opening(text: &str, subject: Subject) -> Result<Option<(usize, bool)>> {
    let digits = |text: &'_ str| text.bytes().take_while(u8::is_ascii_digit).count();
    let prompts = [
        ("In[", "]:="),
        ("In [", "]:"),
        ("(%i", ")"),
        (">>>", ""),
        ("> ", ""),
        ("%F A", ""),
        ("%N A", ""),
    ];
    for (before, after) in prompts {
        if let Some(rest) = text.strip_prefix(before)
            && (before.starts_with('>') || digits(rest) > 0)
            && let number = if before.starts_with('>') {
                0
            } else {
                digits(rest)
            }
            && rest[number..].starts_with(after)
        {
            return Ok(Some((before.len() + number + after.len(), false)));
        }
    }
    if let Some(after) = text.strip_prefix("From ").and_then(signature) {
        return Ok(Some((
            text.len() - after.strip_prefix(':').unwrap_or(after).len(),
            true,
        )));
    }
    let is_prose = |c: char| c.is_alphanumeric() || " .,'-()".contains(c);
    let end = text
        .char_indices()
        .find(|&(at, c)| !is_prose(c) || at > MAX_PROSE);
    let (title, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    let word = &title[..title
        .find(|c: char| !c.is_alphabetic() && !".-".contains(c))
        .unwrap_or(title.len())];
    let bare = word.replace('.', "");
    let is_word = !bare.is_empty()
        && !text[word.len()..].starts_with(|c| names::INDEX_MARKS.contains(&c) || c == '=');
    let speaks_of_series = || words(title).contains("gf");
    if subject == Subject::Equations && is_word && rest.starts_with(':') && speaks_of_series() {
        return Err(Error::bad_input(
            "a generating function stands among the equations; give one or the other",
        ));
    }
    let is_call = title
        .match_indices('(')
        .any(|(at, _)| !title[..at].ends_with(' '));
    let starts_as_prose = (word.len() > 1 && is_word) || title.starts_with('A');
    if rest.starts_with(':')
        && !rest.starts_with(":=")
        && starts_as_prose
        && !is_call
        && is_harmless(title, subject)
    {
        let is_label = |word: &str| match subject {
            Subject::Equations => names::connective(word).is_some() || word == "init",
            Subject::Series => {
                is_among(word, BEFORE_SERIES) || word == "o" || word.starts_with("gf")
            }
        };
        let is_label =
            words(title).split_whitespace().all(is_label) && !title.contains(char::is_numeric);
        // The words of equations, such as `initial values:`, are read with them.
        return Ok(
            (!is_label || subject == Subject::Series).then_some((title.len() + 1, !is_label))
        );
    }
    let known = if subject == Subject::Equations {
        BEFORE_EQUATIONS
    } else {
        BEFORE_SERIES
    };
    let is_known = is_word && (is_among(&bare, known) || is_among(&bare, HEDGES));
    let is_named = text[word.len()..].trim_start().starts_with('=');
    let comma = usize::from(text[word.len()..].starts_with(','));
    Ok((is_known && !is_named).then_some((word.len() + comma, is_among(&bare, HEDGES))))
}

/// The length of the remark in brackets that `text` starts with, such as `(conjectured)`. After a
/// full stop, any words are one.
fn remark(text: &str, follows_stop: bool, subject: Subject) -> Option<(usize, bool)> {
    let inner = text[1..].trim_start_matches('_');
    let word = names::name(inner);
    let names_person = is_among(word, "by from")
        && inner[word.len()..]
            .trim_start()
            .starts_with(|c: char| c.is_uppercase() || c == '_');
    let is_prose = word.len() > 2
        && names::connective(inner).is_none()
        && !inner[word.len()..].starts_with(['(', '[']);
    if !(is_among(word, HEDGES)
        || is_among(word, REMARKS)
        || inner.starts_with("Start)")
        || names_person
        || (follows_stop && is_prose))
    {
        return None;
    }
    let length = bracket_length(text);
    let remark = text.get(..=length).filter(|_| length < MAX_PROSE)?;
    (is_harmless(remark, subject) && !remark.contains(['+', '*', '^']))
        .then_some((length + 1, true))
}

/// What follows the signature that `text` starts with: `_Colin Barker_, Mar 05 2012`. It has the
/// underscores, or the date, or both.
fn signature(text: &str) -> Option<&str> {
    text.trim_start_matches('_')
        .starts_with(char::is_uppercase)
        .then_some(())?;
    let is_in_name = |at: usize, c: char| {
        c.is_alphabetic()
            || " .,'_&".contains(c)
            || (c == '-' && text[..at].ends_with(char::is_alphabetic))
    };
    let end = text
        .char_indices()
        .find(|&(at, c)| !is_in_name(at, c) || at > MAX_PROSE);
    let (name, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    let is_digit = |c: char| c.is_ascii_digit();
    let year = rest
        .trim_start_matches(is_digit)
        .trim_start_matches([',', ' ']);
    let month = name
        .trim_end()
        .rsplit(' ')
        .next()
        .and_then(|month| month.get(..3));
    if month.is_some_and(|month| is_among(month, MONTHS))
        && year.len() - year.trim_start_matches(is_digit).len() == 4
    {
        return Some(&year[4..]);
    }
    let closing = name
        .rfind('_')
        .filter(|&closing| closing > 0 && name.starts_with('_'))?;
    Some(&text[closing + 1..])
}
