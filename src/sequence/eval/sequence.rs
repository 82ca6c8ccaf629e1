//! A source, with the exact forms of it that have been worked out so far.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::poly::factored::Factored;
use crate::poly::roots::term_size::{CRUDE_BITS, TermSize};
use crate::ring::Integers;
use crate::runtime::cache::{kept, once};
use crate::runtime::error::{Error, Reason, Result};
use crate::runtime::format;
use crate::sequence::algorithm::iterate::Iteration;
use crate::sequence::algorithm::partial_fractions::PartialFractions;
use crate::sequence::algorithm::sliding_sum;
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::{
    Decomposition, Definition, Dilation, PrefixSums, Scope, Source, Start, Truncation, reversal,
};

/// The route to a term. All routes give the same answer.
///
/// ```
/// use grab7::{Game, Method, Player};
///
/// let wins = Game::default().wins(Player::B)?;
/// for method in [Method::Auto, Method::Matrix, Method::ClosedForm, Method::Dp] {
///     assert_eq!(wins.clone().with_method(method).term(20)?.to_string(), "189");
/// }
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The fastest route: xⁿ modulo the sequence's polynomial, or steps if n is small.
    #[default]
    Auto,
    /// A power of the transfer matrix, or of the companion matrix if there is none.
    Matrix,
    /// (F(n+1) ∓ e)/2, for the two-player game with steps 1 and 2 only.
    ClosedForm,
    /// The linear oracle: one step for each index, on plain num-bigint arithmetic.
    Dp,
}

#[derive(Clone)]
pub(crate) struct Sequence {
    pub offset: BigInt,
    pub method: Method,
    pub source: Arc<dyn Source>,
    /// [`Source::full_horizon`] and [`Source::dilation`], which every question needs.
    pub(super) full_horizon: u64,
    pub(super) dilation: Option<Arc<Dilation>>,
    pub(super) known: Arc<Known>,
}

/// What clones have in common. Each field is the method of its name.
#[derive(Default)]
pub(super) struct Known {
    definition: OnceLock<Arc<Definition>>,
    iteration: OnceLock<GeneratingFunction>,
    /// The iterations with their runs as sliding sums: as given, and minimal.
    sparser: [OnceLock<Option<GeneratingFunction>>; 2],
    factors: OnceLock<Option<Factored>>,
    as_given: OnceLock<GeneratingFunction>,
    pub minimal: OnceLock<GeneratingFunction>,
    term_size: OnceLock<TermSize>,
    whole: OnceLock<PartialFractions>,
    split: OnceLock<Option<PartialFractions>>,
    prefix_sums: OnceLock<Sequence>,
    /// What the exact evaluators share, for each radix.
    pub shared: [OnceLock<Box<dyn Any + Send + Sync>>; 2],
}

impl Sequence {
    pub fn new(source: Arc<dyn Source>, method: Method) -> Self {
        Self {
            offset: BigInt::ZERO,
            method,
            full_horizon: source.full_horizon(),
            dilation: source.dilation(Scope::default()).map(Arc::new),
            source,
            known: Arc::default(),
        }
    }

    /// Another sequence, to be computed by the same method.
    pub fn derived(&self, source: impl Source + 'static) -> Self {
        Self::new(Arc::new(source), self.method)
    }

    /// This sequence by `method`, with nothing worked out yet.
    pub fn uncached(&self, method: Method) -> Self {
        let known = Arc::default();
        Self {
            method,
            known,
            ..self.clone()
        }
    }

    /// The position of `index`, which is negative below the offset. A game has no such index.
    pub fn position(&self, index: &BigInt) -> Result<BigInt> {
        if *index < self.offset {
            self.source.admit_below_offset(index, &self.offset)?;
        }
        Ok(index - &self.offset)
    }

    fn definition(&self) -> Result<&Arc<Definition>> {
        once(&self.known.definition, || {
            self.source.definition(Scope::default())
        })
    }

    pub fn as_given(&self) -> Result<&GeneratingFunction> {
        once(&self.known.as_given, || {
            self.definition()?.generating_function(&Integers)
        })
    }

    /// The generating function in lowest terms, whose denominator is the minimal polynomial.
    pub fn minimal(&self) -> Result<&GeneratingFunction> {
        once(&self.known.minimal, || {
            self.as_given()?.clone().in_lowest_terms()
        })
    }

    /// The start of steps by the `minimal` recurrence, or else by the one that was given.
    pub fn iteration(&self, minimal: bool) -> Result<Iteration<'_>> {
        let Definition { denominator, start } = &**self.definition()?;
        let (head, rest) = match start {
            _ if minimal => (&[][..], self.minimal()?),
            Start::Numerator(_) => (&[][..], self.as_given()?),
            Start::Terms(terms) => {
                // The numerator is no longer than the terms, so it has no part in the rest.
                let series = || GeneratingFunction::new(&Integers, vec![], denominator.clone());
                let rest = once(&self.known.iteration, || series().after(&Integers, terms))?;
                (&terms[..], rest)
            }
        };
        let sparser = &self.known.sparser[usize::from(minimal)];
        let sparser = kept(sparser, || sliding_sum::sparser(&Integers, rest));
        Ok(Iteration {
            head,
            rest: sparser.as_ref().unwrap_or(rest),
            factors: None,
        })
    }

    /// The start of steps through the factors of the denominator, if it was given as a product.
    pub fn cascade(&self) -> Result<Option<Iteration<'_>>> {
        let factors = || self.source.factors(Scope::default());
        let factors = kept(&self.known.factors, factors).as_ref();
        let cascade = |_| {
            Ok(Iteration {
                head: &[],
                rest: self.as_given()?,
                factors,
            })
        };
        factors.map(cascade).transpose()
    }

    pub fn term_size(&self) -> Result<&TermSize> {
        let minimal = self.minimal()?;
        once(&self.known.term_size, || {
            TermSize::new(&minimal.numerator, &minimal.denominator)
        })
    }

    /// About the bits of the terms up to `position`.
    pub fn bits(&self, position: &BigUint) -> Result<f64> {
        match self.iteration(false)?.crude_bits(position) {
            crude if crude <= CRUDE_BITS => Ok(crude),
            crude => Ok(self.term_size()?.bits(position).min(crude)),
        }
    }

    pub fn whole(&self) -> Result<&PartialFractions> {
        let (minimal, roots) = (self.minimal()?, &self.term_size()?.roots_of_unity);
        once(&self.known.whole, || {
            Ok(PartialFractions::whole(minimal, roots))
        })
    }

    pub fn split(&self) -> Result<Option<&PartialFractions>> {
        let (minimal, roots) = (self.minimal()?, &self.term_size()?.roots_of_unity);
        once(&self.known.split, || {
            PartialFractions::split(minimal, roots)
        })
        .map(Option::as_ref)
    }

    pub fn closed_form(&self) -> Result<Decomposition> {
        self.source.closed_form().ok_or_else(|| {
            Error::bad_input(
                "the closed-form method is for the game of two players with steps 1,2; use auto, \
                 matrix or dp",
            )
        })
    }

    /// The horizon for the terms up to `last`, if it saves work.
    pub fn horizon(&self, last: &BigUint) -> Option<u64> {
        last.to_u64().filter(|&last| last < self.full_horizon)
    }

    /// A sequence that agrees with this one up to `last`.
    pub fn truncated(&self, last: &BigUint) -> Cow<'_, Self> {
        self.horizon(last).map_or(Cow::Borrowed(self), |horizon| {
            let whole = Arc::clone(&self.source);
            Cow::Owned(self.derived(Truncation { whole, horizon }))
        })
    }

    /// The sums of the first n terms, to be asked from the position `first` on.
    pub fn prefix_sums(&self, first: &BigInt, modulus: Option<&BigUint>) -> Result<Self> {
        if *first < BigInt::ZERO {
            // A refusal should speak of this sequence, not of its sums.
            self.reversed(modulus)?;
        }
        let sums = || self.derived(PrefixSums(Arc::clone(&self.source), 1.into()));
        let mut sums = kept(&self.known.prefix_sums, sums).clone();
        sums.method = self.method;
        Ok(sums)
    }

    /// The terms at positions −1, −2, …, exactly or modulo `modulus`, and the generating function
    /// whose recurrence they obey.
    pub fn reversed(&self, modulus: Option<&BigUint>) -> Result<(Self, &GeneratingFunction)> {
        // The minimal recurrence's last coefficient divides that of any other.
        for series in [Self::as_given, Self::minimal] {
            let series = series(self)?;
            if let Some(backwards) = reversal::reversed(series, modulus) {
                return Ok((self.derived(backwards), series));
            }
        }
        let unit = |m: &BigUint| format!("a unit modulo {}", format::integer(&m.clone().into()));
        let last = self.minimal()?.signature().pop().unwrap_or_default();
        let refusal = Error::no_answer(format!(
            "there is no term below index {}: the shortest recurrence ends in the coefficient {}, \
             and only {} lets it run backwards",
            format::integer(&self.offset),
            format::integer(&last),
            modulus.map_or("1 or -1".into(), unit),
        ));
        Err(match modulus.is_none() && last.bits() > 0 {
            true => refusal.because(Reason::Fractions),
            false => refusal,
        })
    }
}
