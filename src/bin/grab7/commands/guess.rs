//! `grab7 guess`: the shortest recurrence that fits some terms.

use std::io::{self, Write};

use clap::Args;
use grab7::ErrorKind;
use grab7::num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::traits::Run;
use crate::args::input::{self, Argument};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::render::format::shorten;

/// Fewer spare terms than this may be chance: the primes to 17 fit order 3, with one to spare.
const CONVINCING_SPARE: i64 = 3;
/// If this many terms confirm nothing, more are unlikely to.
const AMPLE_TERMS: usize = 40;
/// How many of the next terms are printed, and how many the command on the last line asks for.
const SHOWN_TERMS: usize = 5;
const NEXT_TERMS: u8 = 10;
/// An equation with more terms than this is left out: its signature is easier to read.
const EQUATION_TERMS: usize = 24;
/// The longest argument that Linux passes to a program.
const ARGUMENT_BYTES: f64 = (128 << 10) as f64;

/// Find the shortest linear recurrence that fits some terms
///
/// A recurrence of order d fits almost any 2d terms, so only the terms beyond those confirm it.
/// They are called spare. The result is a conjecture about the terms that were not given.
#[derive(Args)]
pub struct Guess {
    /// The first terms, or @FILE with a list or an OEIS b-file [default: read from stdin]
    #[arg(value_name = "TERM")]
    terms: Vec<Argument>,

    /// Guess modulo the prime P
    #[arg(long = "mod", value_name = "P")]
    modulus: Option<Argument>,

    /// The index of the first term [default: 0, or that of a b-file]
    #[arg(long, value_name = "K")]
    offset: Option<Argument>,

    /// Print a shortest recurrence even if no term is spare
    #[arg(long)]
    force: bool,
}

impl Run for Guess {
    const EXAMPLES: &str = "
        grab7 guess 0 1 1 2 3 5 8 13
        grab7 guess 1,5,14,30,55,91,140,204,285,385,506 --offset 1
        grab7 8..30 | grab7 guess --json
        grab7 guess 1,3,2,6,4,5,1 --mod 7";

    fn run(self, out: &mut Output) -> Result<()> {
        let number =
            |flag: &Option<Argument>, name| flag.as_ref().map(|flag| flag.number(name)).transpose();
        let (modulus, offset) = (
            number(&self.modulus, "--mod")?,
            number(&self.offset, "--offset")?,
        );
        let given = input::read_list(&self.terms, "TERM", |input| input.terms())?;
        if let (Some(asked), Some(own)) = (&offset, &given.offset)
            && asked != own
        {
            out.note(format_args!(
                "the terms are numbered from {own}, and --offset renumbers them from {asked}"
            ))?;
        }
        let terms = given.values;
        let (count, offset) = (terms.len(), offset.or(given.offset).unwrap_or_default());
        let guess = match (modulus.clone(), self.force) {
            (None, false) => grab7::guess(terms),
            (None, true) => grab7::Guess::forced(terms),
            (Some(prime), false) => grab7::guess_mod(terms, prime),
            (Some(prime), true) => grab7::Guess::forced_mod(terms, prime),
        };
        let guess = guess.map_err(|error| {
            // --force lifts the refusal for too few terms, but not that for fractions.
            let hint = if error.reason() == Some(grab7::Reason::Fractions) {
                "--mod P accepts a recurrence with fractions"
            } else if count >= AMPLE_TERMS {
                "there may be no recurrence with constant coefficients, as for Catalan numbers, \
                 and then no number of terms is enough; check for a typo, and give --mod P if the \
                 terms are residues; --force accepts a recurrence that no term confirms"
            } else {
                "give more terms, if the sequence has a recurrence with constant coefficients; \
                 --force accepts one that no term confirms"
            };
            Failure::from(error)
                .hint(&[ErrorKind::NoAnswer], hint)
                .or_hint("try fewer terms")
        })?;
        if guess.spare() < CONVINCING_SPARE {
            out.note(format_args!(
                "the fit may be chance, since {}; give {} or more terms to test it",
                confirmation(guess.spare()),
                2 * guess.order() as i64 + CONVINCING_SPARE
            ))?;
        }
        let report = Report {
            guess,
            count,
            offset,
            modulus,
        };
        if out.is_json() {
            Ok(report.json(out)?)
        } else {
            Ok(report.plain(out)?)
        }
    }
}

fn shortened(
    terms: impl Iterator<Item = grab7::Result<impl ToString>>,
) -> grab7::Result<Vec<String>> {
    terms.map(|term| Ok(shorten(term?.to_string()))).collect()
}

fn confirmation(spare: i64) -> String {
    match spare {
        ..=0 => "no spare term confirms it".into(),
        1 => "1 spare term confirms it".into(),
        _ => format!("{spare} spare terms confirm it"),
    }
}

/// The guess, and the `count` terms from `offset` on that it was made from.
struct Report {
    guess: grab7::Guess,
    count: usize,
    offset: BigInt,
    modulus: Option<BigInt>,
}

impl Report {
    fn json(&self, out: &mut Output) -> io::Result<()> {
        out.object()
            .number("order", self.guess.order())?
            .numbers("signature", self.guess.signature())?
            .numbers("init", self.guess.init())?
            .number("offset", &self.offset)?
            .text("spare", self.guess.spare())?
            .end()
    }

    fn plain(&self, out: &mut Output) -> io::Result<()> {
        let (order, spare) = (self.guess.order(), confirmation(self.guess.spare()));
        writeln!(
            out,
            "A conjecture: a recurrence of order {order} fits the terms, and {spare}."
        )?;
        self.equation(out)?;
        // The guess stands even if the budget allows no more terms.
        if let Ok(terms) = self.next_terms() {
            writeln!(
                out,
                "The next terms, if it holds:\n  {}, ...",
                terms.join(", ")
            )?;
        }
        writeln!(out, "This command continues the sequence:")?;
        self.command(out)?;
        let bytes = |list: &[BigInt]| -> f64 {
            list.iter()
                .map(|n| n.bits() as f64 * std::f64::consts::LOG10_2 + 2.0)
                .sum()
        };
        if bytes(self.guess.signature()).max(bytes(self.guess.init())) > ARGUMENT_BYTES {
            out.note("if the shell finds the lists too long, put each in a file and pass @FILE")?;
        }
        Ok(())
    }

    fn next_terms(&self) -> grab7::Result<Vec<String>> {
        let (sequence, indices) = (
            self.guess.recurrence(),
            self.count..=self.count + SHOWN_TERMS - 1,
        );
        match self.modulus.clone() {
            Some(prime) => shortened(sequence.modulo(prime)?.terms(indices)?),
            None => shortened(sequence.terms(indices)?),
        }
    }

    /// `a(n) = 2*a(n-1) - a(n-3) for n >= 3`, if it is short.
    fn equation(&self, out: &mut Output) -> io::Result<()> {
        let lags = (1..)
            .zip(self.guess.signature())
            .filter(|(_, c)| !c.is_zero());
        let lags: Vec<(usize, &BigInt)> = lags.take(EQUATION_TERMS + 1).collect();
        if lags.len() > EQUATION_TERMS {
            return Ok(());
        }
        write!(out, "  a(n) = {}", if lags.is_empty() { "0" } else { "" })?;
        for (i, (lag, c)) in lags.into_iter().enumerate() {
            let signs = if i == 0 { ["", "-"] } else { [" + ", " - "] };
            write!(out, "{}", signs[usize::from(c.is_negative())])?;
            if !c.magnitude().is_one() {
                out.number(c.magnitude())?;
                write!(out, "*")?;
            }
            write!(out, "a(n-{lag})")?;
        }
        if let Some(modulus) = &self.modulus {
            write!(out, " mod ")?;
            out.number(modulus)?;
        }
        write!(out, " for n >= ")?;
        out.number(&self.offset + self.guess.order())?;
        writeln!(out)
    }

    fn command(&self, out: &mut Output) -> io::Result<()> {
        let next = &self.offset + self.count;
        write!(out, "grab7 term ")?;
        out.numbers([&next, &(&next + (NEXT_TERMS - 1))], "..")?;
        for (flag, list) in [
            ("signature", self.guess.signature()),
            ("init", self.guess.init()),
        ] {
            // Double quotes keep every shell from reading the brackets.
            write!(
                out,
                " --{flag} {}",
                if list.is_empty() { "\"[]\"" } else { "" }
            )?;
            out.numbers(list, ",")?;
        }
        let offset = Some(&self.offset).filter(|offset| !offset.is_zero());
        for (flag, value) in [("offset", offset), ("mod", self.modulus.as_ref())] {
            if let Some(value) = value {
                write!(out, " --{flag} ")?;
                out.number(value)?;
            }
        }
        writeln!(out)
    }
}
