//! `grab7 guess`: the shortest recurrence that fits some terms.

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;
use grab7::num_bigint::BigInt;
use grab7::{HolonomicGuess, Rational, RationalGuess};
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::traits::Run;
use crate::args::input::{self, Argument, Optional};
use crate::args::terms::{GivenTerms, caveats, chance, confirmation};
use crate::failure::Result;
use crate::output::Output;
use crate::render::format::shorten;

const COEFFICIENTS: &str = "Coefficient kinds, in place of integers";

/// How many of the next terms are printed, and how many the command on the last line asks for.
const SHOWN_TERMS: usize = 5;
const NEXT_TERMS: usize = 10;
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

    /// The index of the first term [default: 0, or that of a b-file]
    #[arg(long, value_name = "K")]
    offset: Option<Argument>,

    /// Print a shortest recurrence even if no term is spare
    #[arg(long)]
    force: bool,

    /// Residues modulo the prime P
    #[arg(long = "mod", value_name = "P", help_heading = COEFFICIENTS)]
    modulus: Option<Argument>,

    /// Fractions, also if the terms are integers
    #[arg(long, help_heading = COEFFICIENTS)]
    fractions: bool,

    /// Polynomials in n, up to degree D or of `any` degree
    #[arg(help_heading = COEFFICIENTS)]
    #[arg(long, value_name = "D", conflicts_with_all = ["modulus", "force"])]
    degree: Option<String>,
}

impl Run for Guess {
    const EXAMPLES: &str = "
        grab7 guess 0 1 1 2 3 5 8 13
        grab7 guess 1,5,14,30,55,91,140,204,285,385,506 --offset 1
        grab7 8..30 | grab7 guess --json
        grab7 guess 1,3,2,6,4,5,1 --mod 7
        grab7 guess 16,8,4,2,1 --fractions
        grab7 guess 1,1,2,5,14,42,132,429 --degree any";

    fn run(self, out: &mut Output) -> Result<()> {
        let modulus = self.modulus.number("--mod")?;
        let offset = self.offset.number("--offset")?;
        let read = input::read_list(&self.terms, "TERM", |input| input.rational_terms())?;
        let given = GivenTerms::new(read, offset);
        let report = Report {
            next: &given.offset + given.terms.len(),
            offset: &given.offset,
            modulus: modulus.as_ref(),
        };
        if let Some(degree) = &self.degree {
            let guess = given.holonomic(degree)?;
            (caveats(&guess, given.terms.len()).iter()).try_for_each(|note| out.note(note))?;
            return Ok(report.holonomic(&guess, out)?);
        }
        let guess = given.constant(modulus.as_ref(), self.fractions, self.force);
        let guess = guess.map_err(|error| given.explain(error, modulus.is_none(), true))?;
        if let Some(note) = chance(guess.spare(), given.terms.len()) {
            out.note(note)?;
        }
        Ok(report.constant(&guess, out)?)
    }
}

/// Where the terms start, the index after them, and the prime that they are residues of.
struct Report<'a> {
    offset: &'a BigInt,
    next: BigInt,
    modulus: Option<&'a BigInt>,
}

impl Report<'_> {
    fn constant(&self, guess: &RationalGuess, out: &mut Output) -> io::Result<()> {
        let order = guess.order();
        if out.is_json() {
            return out
                .object()
                .number("order", order)?
                .numbers("signature", guess.signature())?
                .numbers("init", guess.init())?
                .number("offset", self.offset)?
                .text("spare", guess.spare())?
                .end();
        }
        conjecture(format_args!("order {order}"), guess.spare(), out)?;
        self.equation(guess.signature(), out)?;
        let sequence = guess.recurrence().with_offset(self.offset);
        let indices = &self.next..&(&self.next + SHOWN_TERMS);
        let next_terms = || match self.modulus {
            Some(prime) => shortened(sequence.modulo(prime)?.terms(indices.clone())?),
            None => shortened(sequence.terms(indices.clone())?),
        };
        self.continuation(next_terms(), NEXT_TERMS, out)?;
        let lists = [("signature", guess.signature()), ("init", guess.init())];
        for (flag, list) in lists {
            // Double quotes keep every shell from reading the brackets.
            let empty = if list.is_empty() { "\"[]\"" } else { "" };
            write!(out, " --{flag} {empty}")?;
            out.numbers(list, ",")?;
        }
        let offset = Some(self.offset).filter(|offset| !offset.is_zero());
        for (flag, value) in [("offset", offset), ("mod", self.modulus)] {
            if let Some(value) = value {
                write!(out, " --{flag} ")?;
                out.number(value)?;
            }
        }
        writeln!(out)?;
        let bits = |x: &Rational| (x.numer().bits() + x.denom().bits()) as f64;
        let bytes = |x| bits(x) * std::f64::consts::LOG10_2 + 2.0;
        if (lists.iter()).any(|list| list.1.iter().map(bytes).sum::<f64>() > ARGUMENT_BYTES) {
            out.note("if the shell finds the lists too long, put each in a file and pass @FILE")?;
        }
        Ok(())
    }

    fn holonomic(&self, guess: &HolonomicGuess, out: &mut Output) -> io::Result<()> {
        let (order, degree, equations) = (guess.order(), guess.degree(), guess.equations());
        if out.is_json() {
            return out
                .object()
                .number("order", order)?
                .number("degree", degree)?
                .rows("coefficients", guess.coefficients())?
                .numbers("init", guess.init())?
                .number("offset", self.offset)?
                .text("spare", guess.spare())?
                .text("equations", equations)?
                .end();
        }
        conjecture(
            format_args!("order {order} and degree {degree}"),
            guess.spare(),
            out,
        )?;
        writeln!(out, "  {equations}")?;
        let determined = guess.undetermined().map(|index| index - &self.next);
        let count = |most: usize| {
            determined
                .iter()
                .flat_map(ToPrimitive::to_usize)
                .fold(most, usize::min)
        };
        if count(1) == 0 {
            return Ok(());
        }
        let end = &self.next + count(SHOWN_TERMS);
        let next_terms = || shortened(guess.recurrence()?.terms(&self.next..&end)?);
        self.continuation(next_terms(), count(NEXT_TERMS), out)?;
        writeln!(out, " --rec \"{equations}\"")?;
        if equations.len() as f64 > ARGUMENT_BYTES {
            out.note(
                "if the shell finds the equations too long, put them in a file and pass @FILE",
            )?;
        }
        Ok(())
    }

    /// The `next_terms`, and the start of the command that gives `count` of them.
    fn continuation(
        &self,
        next_terms: grab7::Result<Vec<String>>,
        count: usize,
        out: &mut Output,
    ) -> io::Result<()> {
        // The guess stands even if the budget allows no more terms.
        if let Ok(terms) = next_terms {
            writeln!(
                out,
                "The next terms, if it holds:\n  {}, ...",
                terms.join(", ")
            )?;
        }
        write!(out, "This command continues the sequence:\ngrab7 term ")?;
        out.numbers([&self.next, &(&self.next + (count - 1))], "..")
    }

    /// `a(n) = 2*a(n-1) - a(n-3) for n >= 3`, if it is short.
    fn equation(&self, signature: &[Rational], out: &mut Output) -> io::Result<()> {
        let lags = (1..).zip(signature).filter(|(_, c)| !c.is_zero());
        let lags: Vec<(usize, &Rational)> = lags.take(EQUATION_TERMS + 1).collect();
        if lags.len() > EQUATION_TERMS {
            return Ok(());
        }
        write!(out, "  a(n) = {}", if lags.is_empty() { "0" } else { "" })?;
        for (i, (lag, c)) in lags.into_iter().enumerate() {
            let signs = if i == 0 { ["", "-"] } else { [" + ", " - "] };
            write!(out, "{}", signs[usize::from(c.numer().is_negative())])?;
            if !(c.is_integer() && c.numer().magnitude().is_one()) {
                out.number(Rational::new_raw(c.numer().abs(), c.denom().clone()))?;
                write!(out, "*")?;
            }
            write!(out, "a(n-{lag})")?;
        }
        if let Some(modulus) = self.modulus {
            write!(out, " mod ")?;
            out.number(modulus)?;
        }
        write!(out, " for n >= ")?;
        out.number(self.offset + signature.len())?;
        writeln!(out)
    }
}

fn conjecture(size: impl Display, spare: i64, out: &mut Output) -> io::Result<()> {
    let spare = confirmation(spare);
    writeln!(
        out,
        "A conjecture: a recurrence of {size} fits the terms, and {spare}."
    )
}

fn shortened(
    terms: impl Iterator<Item = grab7::Result<impl ToString>>,
) -> grab7::Result<Vec<String>> {
    terms.map(|term| Ok(shorten(term?.to_string()))).collect()
}
