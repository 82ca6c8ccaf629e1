//! [`HolonomicGuess`], with all of its public methods.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::constant::RationalGuess;
use super::equations::equations;
use super::lifting::{Fit, Given};
use super::search;
use crate::holonomic::api::Holonomic;
use crate::holonomic::linear_factors::roots_from;
use crate::integer::convert::IntoInteger;
use crate::integer::rational::{IntoRational, Rational, rationals};
use crate::poly::trimmed;
use crate::rational::RationalRecurrence;
use crate::ring::Integers;
use crate::runtime::budget::within;
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::{ErrorKind, Result};
use crate::sequence::analysis::guess::{max_order, require_terms};

/// The fixed budget of a search, which reaches about 1,000 unknowns; and that of a quick try.
const SEARCH_SECONDS: f64 = 3e9 * WORD_OP;
const QUICK_SECONDS: f64 = SEARCH_SECONDS / 100.0;

/// A recurrence p₀(n)·a(n) + p₁(n)·a(n−1) + … = 0 with polynomials pᵢ that fits some terms. For the
/// terms after them it is a conjecture.
///
/// ```
/// let catalan = grab7::HolonomicGuess::new([1, 1, 2, 5, 14, 42, 132, 429], 0, None)?;
/// assert_eq!(catalan.equations(), "(n+1)*a(n) = (4*n-2)*a(n-1); a(0) = 1");
/// assert_eq!(catalan.recurrence()?.term(8)?.to_string(), "1430");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct HolonomicGuess {
    fit: Fit,
    offset: BigInt,
    init: Vec<Rational>,
    spare: i64,
    trivial: usize,
    undetermined: Option<BigInt>,
    constant: Option<RationalRecurrence>,
}

impl HolonomicGuess {
    /// The recurrence with the fewest unknowns, (order + 1)·(degree + 1), and of those the lowest
    /// order, for `terms` from the index `offset` on. It is confirmed in exact arithmetic.
    ///
    /// There is no answer unless at least one term is [spare](Self::spare). Nor does a fit count
    /// that any terms with the same zeros would have, or whose polynomials all vanish at an index
    /// in the later half of the terms. A search that passes about 1,000 unknowns ends with
    /// [`ErrorKind::Limit`].
    pub fn new<M, N>(
        terms: impl IntoIterator<Item = impl IntoRational<M>>,
        offset: impl IntoInteger<N>,
        max_degree: Option<usize>,
    ) -> Result<Self> {
        let (terms, offset) = (&rationals(terms)?, &offset.into_integer());
        require_terms(terms.len())?;
        let given = Given { terms, offset };
        let constant = search::constant(given, max_order(terms.len(), false))?;
        let max_degree = max_degree.unwrap_or(usize::MAX);
        Self::find(given, constant, max_degree, SEARCH_SECONDS)
    }

    /// What [`new`](Self::new) finds for any degree, if it takes only a moment. It is for `terms`
    /// that are known to confirm no constant coefficients.
    #[doc(hidden)]
    pub fn quick(terms: &[Rational], offset: &BigInt) -> Result<Option<Self>> {
        let find = || Self::find(Given { terms, offset }, None, usize::MAX, QUICK_SECONDS);
        match within(10.0 * QUICK_SECONDS, find) {
            Err(error) if matches!(error.kind(), ErrorKind::NoAnswer | ErrorKind::Limit) => {
                Ok(None)
            }
            found => found,
        }
    }

    /// The largest lag.
    pub fn order(&self) -> usize {
        self.fit.len() - 1
    }

    /// The highest power of n.
    pub fn degree(&self) -> usize {
        self.fit[0].len() - 1
    }

    /// p₀, p₁, …, each of degree + 1 integers from the constant up. They have no common factor, and
    /// p₀'s highest nonzero one is positive.
    pub fn coefficients(&self) -> &[Vec<BigInt>] {
        &self.fit
    }

    /// The first terms: as many as the order, and up to the last one at which p₀ is 0.
    pub fn init(&self) -> &[Rational] {
        &self.init
    }

    /// The equations less the unknowns, plus one. Fewer than 3 may be chance.
    pub fn spare(&self) -> i64 {
        self.spare
    }

    /// How many of the equations hold only terms that are 0. They count as spare, but say nothing
    /// of coefficients that depend on n.
    pub fn trivial(&self) -> usize {
        self.trivial
    }

    /// The first index after the terms at which p₀ is 0, so that the recurrence leaves it open.
    pub fn undetermined(&self) -> Option<&BigInt> {
        self.undetermined.as_ref()
    }

    /// The recurrence and its initial values, as [`Input`](crate::parse::Input) reads them.
    pub fn equations(&self) -> String {
        equations(&self.fit, &self.offset, &self.init)
    }

    /// The conjectured sequence.
    pub fn recurrence(&self) -> Result<Holonomic> {
        Holonomic::from_coefficients(self.offset.clone(), self.fit.clone(), self.init.clone())
    }

    /// The same sequence, if the terms also confirm constant coefficients for it. That answers far
    /// indices, whatever its order.
    pub fn constant_recurrence(&self) -> Option<RationalRecurrence> {
        self.constant.clone()
    }

    /// `constant` is the best fit of degree 0.
    fn find(
        given: Given<'_>,
        constant: Option<Fit>,
        max_degree: usize,
        seconds: f64,
    ) -> Result<Self> {
        let (terms, offset) = (given.terms, given.offset.clone());
        let fit = search::best(given, constant.as_ref(), max_degree, seconds)?;
        let (order, degree) = (fit.len() - 1, fit[0].len() - 1);
        let roots = roots_from(&trimmed(&Integers, fit[0].clone()), &(&offset + order))?;
        let (among, later): (Vec<_>, Vec<_>) =
            (roots.into_iter()).partition(|n| *n < &offset + terms.len());
        let stated = among.iter().flat_map(|n| (n - &offset + 1u8).to_usize());
        let is_trivial = |window: &&[Rational]| degree > 0 && window.iter().all(Rational::is_zero);
        Ok(Self {
            init: terms[..stated.fold(order, usize::max)].to_vec(),
            spare: (terms.len() - order + 1 - (order + 1) * (degree + 1)) as i64,
            trivial: terms.windows(order + 1).filter(is_trivial).count(),
            undetermined: later.into_iter().min(),
            constant: constant.map_or(Ok(None), |constant| agreeing(given, &constant, &fit))?,
            fit,
            offset,
        })
    }
}

/// The sequence of the `constant` fit, if it obeys the other `fit` for ever. The left side of that
/// has constant coefficients of (degree + 1) times the order, so that many zeros prove it.
fn agreeing(given: Given<'_>, constant: &Fit, fit: &Fit) -> Result<Option<RationalRecurrence>> {
    let sequence = RationalGuess::of(constant, given.terms)?.recurrence();
    let count = constant.len() * fit[0].len() + fit.len();
    let obeys = || {
        let terms = sequence
            .terms(..count)?
            .map(|term| Ok(Rational::from(&term?)));
        let terms = &terms.collect::<Result<Vec<_>>>()?;
        Given { terms, ..given }.obeys(fit)
    };
    let agrees = count <= given.terms.len() || fit == constant || obeys()?;
    Ok(agrees.then(|| sequence.with_offset(given.offset)))
}
