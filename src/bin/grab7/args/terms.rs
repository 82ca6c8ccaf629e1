//! First terms, for `guess` and `--terms`: the guess, and what to say of it or of its failure.

use std::ffi::OsString;

use grab7::num_bigint::BigInt;
use grab7::parse::RationalTerms;
use grab7::{
    AnySequence, ErrorKind, Fraction, Guess, HolonomicGuess, Rational, RationalGuess, Reason,
};
use num_traits::Signed;

use super::input::Argument;
use crate::failure::{Failure, Result};
use crate::output::stderr;
use crate::render::format::short;

/// Fewer spare terms than this may be chance: the primes to 17 fit order 3, with one to spare.
const CONVINCING_SPARE: i64 = 3;
/// If this many terms confirm nothing, more are unlikely to.
const AMPLE_TERMS: usize = 40;
/// `--terms` takes a guess modulo a prime only if the odds against a chance fit are this high.
const ODDS: u32 = 1_000_000;
/// A hint quotes equations of up to this length.
const QUOTED_BYTES: usize = 160;

/// The sequence of `--terms`, with a note that it is a conjecture. If it was guessed modulo the
/// `modulus`, only its residues mean anything.
pub fn sequence(
    list: &Argument,
    offset: Option<BigInt>,
    degree: Option<&str>,
    modulus: Option<&BigInt>,
) -> Result<AnySequence> {
    let given = GivenTerms::new(
        list.read("--terms", |input| input.rational_terms())?,
        offset,
    );
    let guessed = match degree {
        Some(degree) => given
            .holonomic(degree)
            .and_then(|guess| given.varying(&guess)),
        None => match given.constant(None, true, false) {
            Ok(guess) => Ok(given.steady(guess, "")),
            Err(error) => Err(given.explain(error, true, false)),
        },
    };
    let is_unconfirmed = |failure: &Failure| {
        matches!(
            failure,
            Failure::Error {
                kind: ErrorKind::NoAnswer | ErrorKind::Limit,
                ..
            }
        )
    };
    match (guessed, modulus) {
        (Err(failure), Some(prime)) if is_unconfirmed(&failure) => given.residues(prime, failure),
        (guessed, _) => guessed,
    }
}

/// Terms, and the index of the first.
pub struct GivenTerms {
    pub terms: Vec<Rational>,
    pub offset: BigInt,
}

impl GivenTerms {
    /// The `offset` of the flag comes before that of a b-file.
    pub fn new(read: RationalTerms, offset: Option<BigInt>) -> Self {
        if let (Some(asked), Some(own)) = (&offset, &read.offset)
            && asked != own
        {
            stderr::note(format_args!(
                "the terms are numbered from {own}, and --offset renumbers them from {asked}"
            ));
        }
        Self {
            terms: read.values.into_iter().collect(),
            offset: offset.or(read.offset).unwrap_or_default(),
        }
    }

    /// The guess modulo a `prime`, or else over the integers, or with `fractions`.
    pub fn constant(
        &self,
        prime: Option<&BigInt>,
        fractions: bool,
        forced: bool,
    ) -> grab7::Result<RationalGuess> {
        let is_rational = fractions || !self.terms.iter().all(Rational::is_integer);
        let numerators = self.terms.iter().map(Rational::numer);
        match (prime, forced) {
            (Some(prime), true) => Guess::forced_mod(self.modulo(prime)?, prime),
            (Some(prime), false) => grab7::guess_mod(self.modulo(prime)?, prime),
            (None, true) if is_rational => return RationalGuess::forced(&self.terms),
            (None, false) if is_rational => return RationalGuess::new(&self.terms),
            (None, true) => Guess::forced(numerators),
            (None, false) => grab7::guess(numerators),
        }
        .map(RationalGuess::from)
    }

    /// The terms as integers that are congruent to them.
    fn modulo(&self, prime: &BigInt) -> grab7::Result<Vec<BigInt>> {
        let residue = |term: &Rational| match term.is_integer() {
            true => Ok(term.numer().clone()),
            false => Fraction::from(term).modulo(prime).map(BigInt::from),
        };
        self.terms.iter().map(residue).collect()
    }

    /// The guess for the flag `--degree`.
    pub fn holonomic(&self, degree: &str) -> Result<HolonomicGuess> {
        let hint = |failure: Failure| failure.hint(&[ErrorKind::BadInput], "give a number, or any");
        let max_degree = (!degree.eq_ignore_ascii_case("any")).then(|| {
            Argument::from(OsString::from(degree))
                .count("--degree", 0)
                .map_err(hint)
        });
        let max_degree = max_degree.transpose()?;
        HolonomicGuess::new(&self.terms, &self.offset, max_degree).map_err(|error| {
            let hint = match max_degree {
                Some(_) => "try --degree any, or give more terms",
                None if self.terms.len() < AMPLE_TERMS => "give more terms",
                None => "there may be no linear recurrence, as for the primes; check for a typo",
            };
            Failure::from(error)
                .hint(&[ErrorKind::NoAnswer], hint)
                .hint(
                    &[ErrorKind::Limit],
                    "there may be none, as for the primes; check for a typo",
                )
                .or_hint("try fewer terms, or a lower degree")
        })
    }

    /// The failure of [`GivenTerms::constant`], with what to try. It may have been `exact`, and
    /// the command may have `--force`.
    pub fn explain(&self, error: grab7::Error, exact: bool, has_force: bool) -> Failure {
        let (reason, mut failure) = (error.reason(), Failure::from(error));
        let found = (exact && reason == Some(Reason::TooFewTerms)).then(|| {
            HolonomicGuess::quick(&self.terms, &self.offset)
                .ok()
                .flatten()
        });
        let hint = match (reason, found.flatten()) {
            // --force lifts the refusal for too few terms, but not that for fractions.
            (Some(Reason::Fractions), _) => {
                let hint = "--fractions accepts a recurrence with fractions, and so does --mod P";
                return failure.hint(&[ErrorKind::NoAnswer], hint);
            }
            (_, Some(guess)) => {
                let (equations, spare) = (guess.equations(), confirmation(guess.spare()));
                let found = match equations.len() {
                    ..=QUOTED_BYTES => format!("\"{equations}\""),
                    _ => format!("a recurrence of order {} and degree {}", guess.order(), guess.degree()),
                };
                format!("--degree any finds {found}, and {spare}")
            }
            (Some(Reason::TooFewTerms), _) if self.terms.len() < AMPLE_TERMS => {
                "give more terms, if the sequence has a recurrence with constant coefficients".into()
            }
            (Some(Reason::TooFewTerms), _) => {
                "there may be no recurrence with constant coefficients, and then no number of terms \
                 is enough; check for a typo, try --degree any, or give --mod P if the terms are residues"
                    .into()
            }
            _ => return failure.or_hint("try fewer terms"),
        };
        failure = failure.hint(&[ErrorKind::NoAnswer], hint);
        match has_force {
            true => failure.hint(
                &[ErrorKind::NoAnswer],
                "--force accepts a recurrence that no term confirms",
            ),
            false => failure,
        }
    }

    /// The sequence of a `guess` in some `ring`, with its notes.
    fn steady(&self, guess: RationalGuess, ring: &str) -> AnySequence {
        conjecture(&format!("order {}{ring}", guess.order()), guess.spare());
        if ring.is_empty() {
            chance(guess.spare(), self.terms.len()).inspect(|note| stderr::note(note));
        }
        AnySequence::simplest(guess.recurrence().with_offset(&self.offset))
    }

    fn varying(&self, guess: &HolonomicGuess) -> Result<AnySequence> {
        let size = format!("order {} and degree {}", guess.order(), guess.degree());
        conjecture(&size, guess.spare());
        caveats(guess, self.terms.len())
            .iter()
            .for_each(stderr::note);
        Ok(match guess.constant_recurrence() {
            Some(sequence) => AnySequence::simplest(sequence),
            None => AnySequence::Holonomic(guess.recurrence()?),
        })
    }

    /// The sequence modulo `prime`, if the terms may be its residues; else the `failure`.
    fn residues(&self, prime: &BigInt, failure: Failure) -> Result<AnySequence> {
        let is_residue =
            |x: &Rational| x.is_integer() && !x.numer().is_negative() && x.numer() < prime;
        if !self.terms.iter().all(is_residue) {
            return Err(failure);
        }
        let guess = match self.constant(Some(prime), false, false) {
            Err(error) if matches!(error.kind(), ErrorKind::NoAnswer | ErrorKind::BadInput) => {
                return Err(failure);
            }
            guess => guess?,
        };
        let ring = format!(" modulo {}", short(prime));
        let needed = (1..)
            .find(|&spare| prime.pow(spare) >= ODDS.into())
            .unwrap_or(1);
        if guess.spare() < needed.into() {
            let (order, spare) = (guess.order(), confirmation(guess.spare()));
            let message = format!(
                "a recurrence of order {order} fits{ring}, but that may be chance, since only {spare}"
            );
            let hint = format!("give {} or more terms", 2 * order + needed as usize);
            return Err(
                Failure::new(ErrorKind::NoAnswer, message).hint(&[ErrorKind::NoAnswer], hint)
            );
        }
        Ok(self.steady(guess, &ring))
    }
}

fn conjecture(size: &str, spare: i64) {
    stderr::note(format_args!(
        "--terms: the sequence is a conjecture: a recurrence of {size} fits the terms, and {}",
        confirmation(spare)
    ));
}

pub fn confirmation(spare: i64) -> String {
    match spare {
        ..=0 => "no spare term confirms it".into(),
        1 => "1 spare term confirms it".into(),
        _ => format!("{spare} spare terms confirm it"),
    }
}

/// The warning, if few of the `count` terms are spare.
pub fn chance(spare: i64, count: usize) -> Option<String> {
    let (confirmation, enough) = (confirmation(spare), count as i64 - spare + CONVINCING_SPARE);
    (spare < CONVINCING_SPARE).then(|| {
        format!(
            "the fit may be chance, since {confirmation}; give {enough} or more terms to test it"
        )
    })
}

/// What weakens a `guess` from `count` terms.
pub fn caveats(guess: &HolonomicGuess, count: usize) -> Vec<String> {
    let mut notes = Vec::from_iter(chance(guess.spare(), count));
    if notes.is_empty() && guess.spare() - (guess.trivial() as i64) < CONVINCING_SPARE {
        notes.push(format!(
            "the fit may be chance, since {} of its equations hold only zeros",
            guess.trivial()
        ));
    }
    if guess.init().len() > guess.order() {
        notes.push(format!(
            "the coefficient of a(n) is 0 at the last of the first {} terms, so those are stated, and the recurrence does not test that one",
            guess.init().len()
        ));
    }
    if let Some(index) = guess
        .undetermined()
        .filter(|_| guess.constant_recurrence().is_none())
    {
        notes.push(format!(
            "the coefficient of a(n) is 0 at n = {0}, so the recurrence does not determine a({0}); give the terms up to it to go further",
            short(index)
        ));
    }
    notes
}
