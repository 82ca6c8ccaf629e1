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
use crate::runtime::error::{At, Error, Result};

/// A title or a remark is at most this many bytes long.
const MAX_PROSE: usize = 300;
/// So many skipped pieces are named in a note.
const MAX_NOTED: usize = 4;

/// What an operand must follow.
const OPERATORS: &str = "+-*/^=(";
/// The prompts of other systems and the tags of the OEIS, with `#` for a number.
const PROMPTS: [&str; 7] = ["In[#]:=", "In [#]:", "(%i#)", ">>>", "> ", "%F A#", "%N A#"];
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
/// The words that say how well a formula is known.
const HEDGES: &str = "apparently appears conjectural conjecture conjectured conjectures empirical empirically \
    seems";
/// The other words with which a remark starts.
const REMARKS: &str = "added cf communicated confirmed corrected due edited end proof proved proven \
    see simplified verified";
/// The words that may stand before equations, and before a generating function, with no colon.
const BEFORE_EQUATIONS: &str = "d-finite formula it linear p-recursive";
const BEFORE_SERIES: &str = "also coefficients expansion function generating gf in is it of ogf \
    ordinary series taylor that the";
/// The words by which a title or a remark could restrict a formula, or change its values.
const HAZARDS: &str = "absolute after apart approximate approximately asymptotic asymptotically beyond \
    divisible doubled eventually except false halved if ignoring incorrect large minus mod modulo \
    multiple negated negative not offset omitting only parity plus round rounded shifted sign signed \
    signs times twice unless unsigned until when without wrong";
/// Those by which a title could make another series of a generating function.
const OPERATIONS: &str = "bisection denominator derivative differences integral inverse numerator \
    reciprocal reversion root square sums transform";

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
    let restricts = has("even odd")
        || ((words.contains(" n ") || has("indices prime primes")) && has("for from"));
    let transforms = has(OPERATIONS)
        || words.ends_with(" of ")
        || words.contains(" characteristic polynomial ")
        || other_kind(prose).is_some();
    !(has(HAZARDS)
        || restricts
        || prose.contains(['=', '<', '>'])
        || (subject == Subject::Series && transforms))
}

/// A stretch of text that is no part of the formula, by its length.
#[derive(Clone, Copy)]
enum Piece {
    /// It says nothing, or what is assumed anyway: a prompt, or `G.f.:`.
    Silent(usize),
    Noted(usize),
}

/// `text` with only its mathematics left. What is skipped is noted.
pub(super) fn stripped(text: &str, subject: Subject, notes: &mut Vec<String>) -> Result<String> {
    admit_bytes(3 * text.len())?;
    let (mut plain, has_sentences) = (text.as_bytes().to_vec(), subject == Subject::Equations);
    latex::replace(text, &mut plain, if has_sentences { "," } else { "" });
    let text = String::from_utf8_lossy(&plain).into_owned();
    let (mut skipped, mut end, mut starts_sentence, mut previous) = (Vec::new(), 0, true, '\n');
    for (at, c) in text.char_indices() {
        if at < end || c == ' ' || c == '\t' {
            continue;
        }
        let (rest, is_apart) = (&text[at..], text[..at].ends_with([' ', '\t', '\n', '.']));
        let mut piece = None;
        if starts_sentence {
            piece = opening(rest, subject).at(at)?;
        }
        if is_apart && !OPERATORS.contains(previous) {
            piece = piece.or_else(|| closing(rest, previous == '.', subject).map(Piece::Noted));
        }
        // Mathematica's pattern `a[n_]`, and the module of a function in Python.
        let module = ["sympy.", "sp."]
            .into_iter()
            .find(|module| rest.starts_with(module) && !previous.is_alphanumeric());
        let mark = module.or(rest.starts_with("_]").then_some("_"));
        if let Some(piece @ (Piece::Silent(length) | Piece::Noted(length))) =
            piece.or(mark.map(|mark| Piece::Silent(mark.len())))
        {
            end = at + length;
            overwrite(&mut plain, at..end, "");
            skipped.extend(matches!(piece, Piece::Noted(_)).then_some(at..end));
            continue;
        }
        starts_sentence = match c {
            '\n' => starts_sentence || (has_sentences && !OPERATORS.contains(previous)),
            '.' | ';' => has_sentences && rest[1..].starts_with([' ', '\n']),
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

/// The words and the `marks` that `text` starts with, and what follows them.
fn prose<'t>(text: &'t str, marks: &str) -> (&'t str, &'t str) {
    let is_prose = |c: char| c.is_alphanumeric() || marks.contains(c);
    let end = text
        .char_indices()
        .find(|&(at, c)| !is_prose(c) || at > MAX_PROSE);
    text.split_at(end.map_or(text.len(), |(at, _)| at))
}

/// The prompt, title or word that a sentence starts with.
fn opening(text: &str, subject: Subject) -> Result<Option<Piece>> {
    let prompt = PROMPTS
        .iter()
        .find_map(|prompt| match prompt.split_once('#') {
            Some((before, after)) => {
                let number = text.strip_prefix(before)?.strip_prefix(char::is_numeric)?;
                number
                    .trim_start_matches(char::is_numeric)
                    .strip_prefix(after)
            }
            None => text.strip_prefix(prompt),
        });
    if let Some(after) = prompt {
        return Ok(Some(Piece::Silent(text.len() - after.len())));
    }
    if let Some(after) =
        (text.strip_prefix("From ").or(text.strip_prefix("from "))).and_then(signature)
    {
        return Ok(Some(Piece::Noted(
            text.len() - after.strip_prefix(':').unwrap_or(after).len(),
        )));
    }
    let word = &text[..text
        .find(|c: char| !c.is_alphabetic() && !".-".contains(c))
        .unwrap_or(text.len())];
    let (bare, after) = (word.replace('.', ""), &text[word.len()..]);
    let is_word = word.len() > 1
        && word.starts_with(char::is_alphabetic)
        && !after.starts_with(names::INDEX_MARKS)
        && !after.trim_start().trim_start_matches(':').starts_with('=');
    if (is_word || text.starts_with('A'))
        && let Some(title) = title(text, subject)?
    {
        return Ok(Some(title));
    }
    let length = word.len() + usize::from(after.starts_with(','));
    Ok(match subject {
        _ if !is_word => None,
        _ if is_among(&bare, HEDGES) => Some(Piece::Noted(length)),
        Subject::Equations => is_among(&bare, BEFORE_EQUATIONS).then_some(Piece::Silent(length)),
        Subject::Series => is_among(&bare, BEFORE_SERIES).then_some(Piece::Silent(length)),
    })
}

/// The words before a colon that `text` starts with.
fn title(text: &str, subject: Subject) -> Result<Option<Piece>> {
    let (title, rest) = prose(text, " .,'-()");
    let has_call = title
        .match_indices('(')
        .any(|(at, _)| !title[..at].ends_with(' '));
    if !rest.starts_with(':') || rest.starts_with(":=") || has_call {
        return Ok(None);
    }
    let (words, length) = (words(title), title.len() + 1);
    let only = |test: fn(&str) -> bool| {
        words.split_whitespace().all(test) && !title.contains(char::is_numeric)
    };
    Ok(match subject {
        Subject::Equations if words.contains(" gf") || words.contains("gf ") => {
            let message = "a generating function stands among the equations; give one or the other";
            return Err(Error::bad_input(message));
        }
        // Words such as `initial values:` are read with the equations.
        Subject::Equations if only(|word| names::connective(word).is_some() || word == "init") => {
            None
        }
        Subject::Series
            if only(|word| {
                is_among(word, BEFORE_SERIES) || word == "o" || word.starts_with("gf")
            }) =>
        {
            Some(Piece::Silent(length))
        }
        _ => is_harmless(title, subject).then_some(Piece::Noted(length)),
    })
}

/// The length of the signature or the remark that `text` starts with. After a full stop, any words
/// in brackets are a remark.
fn closing(text: &str, follows_stop: bool, subject: Subject) -> Option<usize> {
    let is_remark = |text: &str| is_among(names::name(text), REMARKS);
    // A comment in Mathematica or Maxima.
    for (start, end) in [("(*", "*)"), ("/*", "*/")] {
        if let Some(inner) = text.strip_prefix(start) {
            let (comment, rest) = prose(inner, " .,'-_&");
            return (rest.starts_with(end) && is_harmless(comment, subject))
                .then_some(start.len() + comment.len() + end.len());
        }
    }
    if let Some(inner) = text.strip_prefix(['(', '[']) {
        let word = names::name(inner);
        let after = &inner[word.len()..];
        let names_person = inner.starts_with('_')
            || signature(inner).is_some()
            || (is_among(word, "by from")
                && after
                    .trim_start()
                    .starts_with(|c: char| c.is_uppercase() || c == '_'));
        let is_call = !word.is_empty() && after.starts_with(names::INDEX_MARKS);
        let is_prose = word.len() > 2 && names::connective(inner).is_none();
        let is_known = is_among(word, HEDGES) || is_remark(inner) || inner.starts_with("Start)");
        (!is_call && (is_known || names_person || (follows_stop && is_prose))).then_some(())?;
        let remark = text
            .get(..=bracket_length(text))
            .filter(|remark| remark.len() < MAX_PROSE)?;
        return (is_harmless(remark, subject) && !remark.contains(['+', '*', '^']))
            .then_some(remark.len());
    }
    let signed = match text.strip_prefix('-') {
        Some(name) => signature(name.trim_start_matches(' ')),
        None if follows_stop && is_remark(text) => Some(text),
        None => (follows_stop && text.starts_with('_')).then(|| signature(text))?,
    }?;
    // Words may go on to the end of the line: `in his 1992 dissertation`.
    let (more, rest) = prose(signed, " .,'-_&");
    let goes_on = (rest.is_empty() || rest.starts_with('\n'))
        && is_harmless(more, subject)
        && more.contains(char::is_alphabetic);
    Some(text.len() - if goes_on { rest.len() } else { signed.len() }).filter(|&length| length > 0)
}

/// What follows the signature that `text` starts with: `_A. Contributor_, Mar 05 2012`. It has the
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
    let day = rest.bytes().take_while(u8::is_ascii_digit).count();
    let year = rest[if day <= 2 { day } else { 0 }..].trim_start_matches([',', ' ']);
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
