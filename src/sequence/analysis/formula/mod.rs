//! A sequence's minimal recurrence, generating function, growth rate and closed form.

mod closed_form;
mod notation;
mod root_sum;
mod simplify;
mod summand;
#[cfg(test)]
mod tests;
mod writer;

pub use closed_form::ClosedForm;
use closed_form::Tail;
pub use notation::Notation;
use notation::Text;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use crate::integer::norms::height;
use crate::integer::rational::{Rational, Scale};
use crate::poly;
use crate::poly::cyclotomic;
use crate::poly::cyclotomic::CyclotomicSplit;
use crate::poly::factor::{Factor, factor};
use crate::poly::gcd::square_free;
use crate::poly::roots::radius::Radius;
use crate::ring::{Integers, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, ErrorKind, Result};
use crate::runtime::progress;
use crate::sequence::eval::sequence::Sequence;
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::Scope;

/// The highest degree that is factored. The preperiod does not count.
const MAX_FACTORED_DEGREE: usize = 2_000;

/// A sequence's minimal recurrence, generating function, growth rate and closed form. See
/// [`Recurrence::formula`](crate::Recurrence::formula).
///
/// ```
/// use grab7::{Game, Notation, Player};
///
/// let formula = Game::default().wins(Player::B)?.formula()?;
/// assert_eq!(formula.characteristic(Notation::Plain), "(x^2 - x - 1)(x^2 + x + 1)");
/// assert_eq!(formula.growth()?, "1.6180339887498948482");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula<T = BigInt> {
    name: String,
    offset: BigInt,
    series: GeneratingFunction,
    signature: Vec<BigInt>,
    init: Vec<T>,
    factors: Result<Vec<(Vec<BigInt>, usize)>>,
    growth: Result<String>,
    closed_form: Result<ClosedForm>,
}

impl Formula {
    pub(crate) fn new(sequence: &Sequence) -> Result<Self> {
        let series = sequence.minimal()?.clone();
        let (order, denominator) = (series.order(), &series.denominator);
        let preperiod = series.preperiod();
        let init = first_terms(sequence, order)?;
        let (factors, radius) = roots(denominator)?;
        let tail = Tail {
            start: &sequence.offset + preperiod,
            denominator,
            init: &init[preperiod..],
            bits_per_term: radius
                .as_ref()
                .map_or(height(denominator) as f64 + 1.0, Radius::log2),
        };
        let oracle = |count| Ok(first_terms(sequence, preperiod + count)?.split_off(preperiod));
        let closed_form = match &factors {
            Ok(factors) => keep_refusal(ClosedForm::new(&tail, factors, oracle))?,
            Err(refusal) => Err(refusal.clone()),
        };
        let x = (preperiod > 0).then(|| (vec![BigInt::ZERO, BigInt::one()], preperiod));
        let pairs = |all: Vec<Factor>| all.into_iter().map(|f| (f.polynomial, f.exponent));
        Ok(Formula {
            name: "a".into(),
            offset: sequence.offset.clone(),
            signature: series.signature(),
            init,
            factors: factors.map(|all| x.into_iter().chain(pairs(all)).collect()),
            growth: radius.map(|radius| radius.to_decimal()).ok_or_else(|| {
                Error::limit("proving 15 digits of the largest root is past its fixed budget")
            }),
            closed_form,
            series,
        })
    }
}

/// The oracle's first `count` terms. Their size shows only as they come, so the cost is admitted
/// again each time that their total has grown by a quarter.
pub(crate) fn first_terms(sequence: &Sequence, count: usize) -> Result<Vec<BigInt>> {
    let (source, given) = (&sequence.source, sequence.iteration(false)?.head.len());
    let step = source.workload(Scope::default())?;
    let products = count.saturating_sub(given) as f64 * step.products;
    let (mut terms, mut held, mut admitted) = (Vec::new(), 0, 0);
    for term in source.naive(Scope::default())?.take(count) {
        progress::checkpoint()?;
        held += term.bits();
        if held >= admitted {
            // Terms seldom shrink, so those to come are taken to be as long as this one.
            let (bits, left) = (term.bits() as f64, (count - terms.len()) as f64);
            let printing = Cost::time(left * cost::radix_conversion(bits));
            let listing = cost::on_integers(bits, step.coefficient_bits, products, left);
            (listing + printing).admit(|| format!("listing {count} initial terms"))?;
            admitted = held + held / 4 + 1;
        }
        terms.push(term);
    }
    Ok(terms)
}

/// The factors of the polynomial with this `denominator`, and the largest modulus of its roots.
fn roots(denominator: &[BigInt]) -> Result<(Result<Vec<Factor>>, Option<Radius>)> {
    let degree = denominator.len() - 1;
    let split = || cyclotomic::split(&poly::reversed(denominator));
    if degree > MAX_FACTORED_DEGREE {
        let refusal = Error::limit(format!(
            "the characteristic polynomial has degree {degree}, and the factoring budget is degree \
             {MAX_FACTORED_DEGREE}"
        ));
        let radius = match Radius::of_sparse(denominator)? {
            None => largest(&split()?, None)?,
            found => found,
        };
        return Ok((Err(refusal), radius));
    }
    let split = split()?;
    let factors = keep_refusal(factor(&split))?;
    let radius = largest(&split, factors.as_deref().ok())?;
    Ok((factors, radius))
}

/// The largest modulus of a root, taken factor by factor if the `factors` are known.
fn largest(split: &CyclotomicSplit, factors: Option<&[Factor]>) -> Result<Option<Radius>> {
    let pieces: Vec<Vec<BigInt>> = match factors {
        Some(all) => {
            let aperiodic = all.iter().filter(|f| f.period.is_none());
            aperiodic.map(|f| f.polynomial.clone()).collect()
        }
        None => Vec::from_iter(square_free(&split.rest)?.into_iter().map(|(g, _)| g)),
    };
    let mut largest = Radius::exactly(BigUint::from(!split.factors.is_empty()));
    for piece in pieces {
        let Some(radius) = Radius::of(&poly::reversed(&piece))? else {
            return Ok(None);
        };
        largest = largest.max(radius);
    }
    Ok(Some(largest))
}

/// Moves the refusal of a fixed budget inside: the rest of the formula still stands.
fn keep_refusal<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Limit => Err(error),
        kept => Ok(kept),
    }
}

impl Formula<Rational> {
    /// The formula of the fractions that `scale` makes of `sequence`.
    #[allow(dead_code)]
    pub(crate) fn scaled(_sequence: &Sequence, _scale: &Scale) -> Result<Self> {
        Err(Error::limit("formulas of fractions are not written yet"))
    }
}

impl<T> Formula<T> {
    /// The order of the minimal recurrence that gives every term from the offset on.
    pub fn order(&self) -> usize {
        self.signature.len()
    }

    /// Its coefficients, as in [`Recurrence::new`](crate::Recurrence::new), with a trailing zero for
    /// each first term that the recurrence does not govern.
    pub fn signature(&self) -> &[BigInt] {
        &self.signature
    }

    /// Its initial terms, as many as the order.
    pub fn init(&self) -> &[T] {
        &self.init
    }

    /// The index of the first term.
    pub fn offset(&self) -> &BigInt {
        &self.offset
    }

    /// The monic irreducible factors of the characteristic polynomial, from the constant term up,
    /// each with its exponent; or why they are past the budget.
    pub fn factors(&self) -> Result<&[(Vec<BigInt>, usize)]> {
        self.factors.as_deref().map_err(Error::clone)
    }

    /// The largest modulus of a root, in decimal; 0 if the sequence ends in zeros.
    ///
    /// It is an exact integer, or has 15 to 20 digits that are proven to less than one in the last
    /// place, with an exponent if it is large. The proof has a fixed budget too, which takes an
    /// order of many thousands or huge coefficients to exhaust.
    pub fn growth(&self) -> Result<&str> {
        self.growth.as_deref().map_err(Error::clone)
    }

    /// The closed form, or why it is past the budget.
    pub fn closed_form(&self) -> Result<&ClosedForm> {
        self.closed_form.as_ref().map_err(Error::clone)
    }

    /// The same formula, whose equations call the sequence `name` and not `a`.
    ///
    /// ```
    /// let formula = grab7::Recurrence::new([2], [1])?.formula()?.with_name("u");
    /// assert_eq!(formula.equation(grab7::Notation::Plain, 'n'), "u(n) = 2u(n-1) for n >= 1");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn with_name(mut self, name: &str) -> Self {
        self.name = name.into();
        if let Ok(form) = &mut self.closed_form {
            form.name = name.into();
        }
        self
    }

    /// What the equations call the sequence.
    pub fn name(&self, notation: Notation) -> String {
        notation.name(&self.name)
    }

    /// The minimal recurrence as an equation for a(`index`), with its range.
    ///
    /// ```
    /// let formula = grab7::Recurrence::new([2, -1], [0, 1])?.formula()?;
    /// let equation = formula.equation(grab7::Notation::Plain, 'n');
    /// assert_eq!(equation, "a(n) = 2a(n-1) - a(n-2) for n >= 2");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn equation(&self, notation: Notation, index: char) -> String {
        let lags = self.signature.iter().zip(1..).filter(|(c, _)| !c.is_zero());
        let name = self.name(notation);
        let earlier = |lag| Text::atom(format!("{name}({index}-{lag})"));
        let sum =
            Text::sum(lags.map(|(c, lag)| notation.product([Text::integer(c), earlier(lag)])));
        let range = notation.range(index, &(&self.offset + self.order()));
        format!("{name}({index}) = {}{range}", sum.string)
    }

    /// The characteristic polynomial in x, factored if [`Formula::factors`] are known.
    pub fn characteristic(&self, notation: Notation) -> String {
        let write = |f: &[BigInt]| notation.polynomial(f, &Text::atom('x'));
        let Ok(factors) = &self.factors else {
            return write(&self.series.characteristic(&Integers)).string;
        };
        let powers = factors
            .iter()
            .map(|(f, e)| notation.power(write(f), Text::atom(e)));
        notation.product(powers).string
    }

    /// The sum of a(n)·xⁿ from the offset on, in lowest terms.
    ///
    /// ```
    /// let formula = grab7::Recurrence::new([1, 1], [1, 3])?.with_offset(1).formula()?;
    /// assert_eq!(formula.generating_function(grab7::Notation::SymPy), "x*(1 + 2*x)/(1 - x - x^2)");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn generating_function(&self, notation: Notation) -> String {
        let (numerator, x) = (&self.series.numerator, Text::atom('x'));
        let Some(zeros) = numerator.iter().position(|c| !c.is_zero()) else {
            return "0".into();
        };
        let series = |a: &[BigInt]| Text::sum(notation.terms(a, &x));
        let shift = notation.power(x.clone(), Text::integer(&(&self.offset + zeros)));
        let top = match &numerator[zeros..] {
            [single] => [Text::integer(single), shift],
            several => [shift, series(several)],
        };
        notation
            .quotient(notation.product(top), series(&self.series.denominator))
            .string
    }
}
