//! Passes arguments, `@FILE`, `@-` and stdin to [`grab7::parse`], and adds their names to its errors.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use grab7::num_bigint::BigInt;
use grab7::parse::{Input, RationalList, Span};
use num_traits::{Signed, ToPrimitive};

use crate::failure::{Failure, OVER_BUDGET, Result};
use crate::output::{Output, stderr};

const END_OF_INPUT_KEYS: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

/// A value as it was typed: text in any encoding, `@FILE`, or `@-` for stdin. It is read only
/// once the budget is known, which bounds the reading too.
#[derive(Clone, Debug)]
pub struct Argument(OsString);

enum Origin<'a> {
    Text(&'a OsString),
    File(PathBuf),
    Stdin,
}

impl From<OsString> for Argument {
    fn from(text: OsString) -> Self {
        Self(text)
    }
}

impl Argument {
    /// Reads the text with `parse`, such as [`Input::list`]. Messages call it `name`, which is the
    /// flag or the placeholder.
    pub fn read<'a, T>(
        &'a self,
        name: &str,
        parse: impl FnOnce(&mut Input<'a>) -> grab7::Result<T>,
    ) -> Result<T> {
        let (mut input, place) = self.open(name, io::stdin())?;
        let value = parse(&mut input);
        print_notes(&mut input, &place);
        value.map_err(|error| unreadable(error, &place))
    }

    /// One integer.
    pub fn number(&self, name: &str) -> Result<BigInt> {
        self.read(name, Input::number)
    }

    /// A count of `least` or more. It saturates at `usize::MAX`.
    pub fn count(&self, name: &str, least: usize) -> Result<usize> {
        let number = self.number(name)?;
        match number.to_usize().unwrap_or(usize::MAX) {
            count if count >= least && !number.is_negative() => Ok(count),
            _ => Err(Failure::bad_input(format!(
                "{name} must be {least} or more"
            ))),
        }
    }

    fn origin(&self) -> Origin<'_> {
        match self.0.as_encoded_bytes() {
            b"@-" => Origin::Stdin,
            [b'@', path @ ..] if !path.is_empty() => Origin::File(path_from(path)),
            _ => Origin::Text(&self.0),
        }
    }

    /// The text, and what messages call it.
    fn open<'a>(&'a self, name: &str, stdin: impl Read + 'a) -> Result<(Input<'a>, String)> {
        Ok(match self.origin() {
            Origin::Text(text) => {
                let bytes = || Input::from_reader(text.as_encoded_bytes());
                (text.to_str().map_or_else(bytes, Input::from), name.into())
            }
            Origin::File(path) => (Input::open(&path)?, path.display().to_string()),
            Origin::Stdin => {
                claim_stdin(name)?;
                (Input::from_reader(stdin), "stdin".into())
            }
        })
    }

    fn stdin() -> Self {
        Self("@-".into())
    }

    /// Joins the `words` into which a shell has split one value.
    fn joined(words: &[Self]) -> Self {
        let words: Vec<_> = words.iter().map(|word| word.0.as_os_str()).collect();
        Self(words.join(" ".as_ref()))
    }
}

/// The same methods for a flag that may be left out.
pub trait Optional {
    fn number(&self, name: &str) -> Result<Option<BigInt>>;
    fn count(&self, name: &str, least: usize) -> Result<Option<usize>>;
    fn fractions(&self, name: &str) -> Result<Option<RationalList>>;
}

impl Optional for Option<Argument> {
    fn number(&self, name: &str) -> Result<Option<BigInt>> {
        self.as_ref().map(|value| value.number(name)).transpose()
    }

    fn count(&self, name: &str, least: usize) -> Result<Option<usize>> {
        self.as_ref()
            .map(|value| value.count(name, least))
            .transpose()
    }

    fn fractions(&self, name: &str) -> Result<Option<RationalList>> {
        let read = |list: &Argument| list.read(name, Input::rational_list);
        self.as_ref().map(read).transpose()
    }
}

fn unreadable(error: grab7::Error, place: &str) -> Failure {
    (Failure::from(error).at(place))
        .hint(OVER_BUDGET, "try smaller numbers, or a shorter input")
        .or_hint("no budget raises this limit")
}

/// Reads a list with `parse`: from `arguments`, or from stdin if there are none.
pub fn read_list<T>(
    arguments: &[Argument],
    name: &str,
    parse: impl FnOnce(&mut Input<'_>) -> grab7::Result<T>,
) -> Result<T> {
    let is_text = |argument: &Argument| matches!(argument.origin(), Origin::Text(_));
    match arguments {
        [] => Argument::stdin().read(name, parse),
        [only] => only.read(name, parse),
        _ if arguments.iter().all(is_text) => Argument::joined(arguments).read(name, parse),
        _ => Err(Failure::bad_input(format!(
            "{name}: give the values as arguments or in one @FILE, not both"
        ))),
    }
}

/// Calls `answer` for each number or range in `arguments`, or on stdin if there are none.
pub fn for_each_index(
    arguments: &[Argument],
    out: &mut Output,
    answer: &mut dyn FnMut(&Span, &mut Output) -> Result<()>,
) -> Result<()> {
    if arguments.is_empty() {
        return for_each_line(&Argument::stdin(), out, answer);
    }
    // An unquoted `M = 100` arrives in pieces.
    let arguments = arguments.chunk_by(|left, right| {
        left.0.as_encoded_bytes().ends_with(b"=") || right.0.as_encoded_bytes().starts_with(b"=")
    });
    let arguments: Vec<_> = arguments.map(Argument::joined).collect();
    // Parse all before the work starts, so that a typo in the last is reported at once.
    let typed = arguments.iter().map(|argument| match argument.origin() {
        Origin::Text(_) => argument.read("INDEX", Input::index).map(Some),
        _ => Ok(None),
    });
    let typed = typed.collect::<Result<Vec<_>>>()?;
    for (argument, span) in arguments.iter().zip(typed) {
        match span {
            Some(span) => answer(&span, out)?,
            None => for_each_line(argument, out, answer)?,
        }
    }
    Ok(())
}

fn for_each_line(
    source: &Argument,
    out: &mut Output,
    answer: &mut dyn FnMut(&Span, &mut Output) -> Result<()>,
) -> Result<()> {
    let (out, write_error) = (RefCell::new(out), Cell::new(None));
    let stdin = FlushFirst {
        out: &out,
        write_error: &write_error,
    };
    let (mut input, place) = source.open("INDEX", stdin)?;
    let mut is_empty = true;
    loop {
        let next = input.next_index();
        print_notes(&mut input, &place);
        let span = match next {
            Ok(Some(span)) => span,
            Ok(None) => break,
            Err(error) => {
                let misread = || Failure::from(error).at(&place);
                return Err(write_error.take().map_or_else(misread, Failure::from));
            }
        };
        is_empty = false;
        answer(&span, &mut out.borrow_mut())
            .map_err(|failure| failure.at(format_args!("{place}: line {}", input.line())))?;
    }
    let is_typed = matches!(source.origin(), Origin::Stdin) && io::stdin().is_terminal();
    if is_empty && !is_typed {
        return Err(Failure::bad_input(format!(
            "{place} holds no INDEX; give a number such as 100, or a range such as 7..20"
        )));
    }
    Ok(())
}

/// Stdin, read only after the answers so far have gone out: whoever writes it may be waiting
/// for them. That costs one flush for each block that is read, not for each line.
struct FlushFirst<'a, 'b> {
    out: &'a RefCell<&'b mut Output>,
    write_error: &'a Cell<Option<io::Error>>,
}

impl Read for FlushFirst<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Err(error) = self.out.borrow_mut().flush() {
            self.write_error.set(Some(error));
            return Err(io::ErrorKind::Other.into());
        }
        stderr::restart_bar();
        let length = io::stdin().read(buffer);
        stderr::restart_bar();
        length
    }
}

/// Reserves stdin for the value `name`, since it can be read only once. At a terminal, prompts.
fn claim_stdin(name: &str) -> Result<()> {
    static CLAIMED: AtomicBool = AtomicBool::new(false);
    if CLAIMED.swap(true, Ordering::Relaxed) {
        return Err(Failure::bad_input(format!(
            "{name}: stdin was already read for @-; give this one as an argument or as @FILE"
        )));
    }
    if io::stdin().is_terminal() {
        let what = match name {
            "INDEX" => "a number or a range on each line, such as 100 or 7..20",
            name => name,
        };
        stderr::note(format_args!(
            "waiting for {what}; {END_OF_INPUT_KEYS} ends the input"
        ));
    }
    Ok(())
}

fn print_notes(input: &mut Input<'_>, place: &str) {
    for note in input.take_notes() {
        stderr::note(format_args!("{place}: {note}"));
    }
}

#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
