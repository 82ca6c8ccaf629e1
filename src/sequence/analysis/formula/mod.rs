//! A sequence's minimal recurrence, generating function, growth rate and closed form.

mod asymptotic;
mod closed_form;
mod notation;
mod powers;
mod product_form;
mod root_sum;
mod roots;
mod scaling;
mod series;
mod simplify;
mod summand;
mod term;
#[cfg(test)]
mod tests;
mod writer;

pub use asymptotic::Asymptotic;
pub use closed_form::ClosedForm;
use closed_form::Tail;
pub use notation::Notation;
use notation::Text;
use num_bigint::BigInt;
use num_traits::One;
use roots::{Roots, keep_refusal};
use scaling::{fractions, monic, nonzero_fractions};

use crate::integer::gcd::scalar_gcd_seconds;
use crate::integer::norms::height;
use crate::integer::rational::{Rational, Scale};
use crate::poly::reversed;
use crate::poly::roots::radius::Radius;
use crate::ring::cost;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;
use crate::sequence::eval::sequence::Sequence;
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::Scope;

/// A sequence's minimal recurrence, generating function, growth rate and closed form. See
/// [`Recurrence::formula`](crate::Recurrence::formula). A sequence of fractions has a
/// `Formula<Rational>`.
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
    signature: Vec<T>,
    init: Vec<T>,
    factors: Result<Vec<(Vec<T>, usize)>>,
    analysis: Analysis,
}

/// All of a [`Formula`] that is the same for integers and for fractions.
#[derive(Clone, Debug)]
struct Analysis {
    name: String,
    offset: BigInt,
    /// The next three belong to the integers, of which this makes the sequence.
    scale: Scale,
    series: GeneratingFunction,
    denominator: series::FactorList,
    factors: Option<Vec<(Vec<BigInt>, usize)>>,
    growth: Result<String>,
    asymptotic: Option<Asymptotic>,
    closed_form: Result<ClosedForm>,
}

impl Formula {
    pub(crate) fn new(sequence: &Sequence) -> Result<Self> {
        Self::with_scale(sequence, &Scale::default())
    }

    /// Its signature, initial terms and factors are still those of the integers.
    fn with_scale(sequence: &Sequence, scale: &Scale) -> Result<Self> {
        let (series, offset) = (sequence.minimal()?, &sequence.offset);
        let (denominator, preperiod) = (&series.denominator, series.preperiod());
        let init = first_terms(sequence, series.order())?;
        let roots = Roots::new(denominator, &scale.ratio)?;
        let radius = roots.radius();
        let tail = Tail {
            start: offset + preperiod,
            denominator,
            init: &init[preperiod..],
            scale: Scale {
                divisor: &scale.divisor * scale.ratio.pow(preperiod as u32),
                ratio: scale.ratio.clone(),
            },
            bits_per_term: radius
                .as_ref()
                .map_or(height(denominator) as f64 + 1.0, Radius::log2),
        };
        let oracle = |count| Ok(first_terms(sequence, preperiod + count)?.split_off(preperiod));
        let x = (preperiod > 0).then(|| (vec![BigInt::ZERO, BigInt::one()], preperiod));
        let pairs = roots
            .parts
            .iter()
            .map(|p| (p.factor.polynomial.clone(), p.factor.exponent));
        let (factors, closed_form) = match &roots.refusal {
            None => (
                Ok(Vec::from_iter(x.into_iter().chain(pairs))),
                keep_refusal(ClosedForm::new(&tail, &roots.parts, oracle))?,
            ),
            Some(refusal) => (Err(refusal.clone()), Err(refusal.clone())),
        };
        let given = sequence.source.factors(Scope::default());
        let asymptotic = keep_refusal(Asymptotic::new(series, &roots, scale, offset))?;
        let denominator = series::factors(denominator, given, &roots, &scale.ratio)?;
        drop(roots);
        let analysis = Analysis {
            name: "a".into(),
            offset: offset.clone(),
            scale: scale.clone(),
            denominator,
            factors: factors.clone().ok(),
            growth: radius
                .map(|radius| radius.to_text(&scale.ratio))
                .ok_or_else(|| {
                    Error::limit("proving 15 digits of the largest root is past its fixed budget")
                }),
            asymptotic: asymptotic.unwrap_or_default(),
            closed_form,
            series: series.clone(),
        };
        Ok(Formula {
            signature: analysis.series.signature(),
            init,
            factors,
            analysis,
        })
    }
}

impl Formula<Rational> {
    /// The formula of the fractions that `scale` makes of `sequence`.
    pub(crate) fn scaled(sequence: &Sequence, scale: &Scale) -> Result<Self> {
        // Each of these coefficients is brought to lowest terms, here and when it is written.
        let order = sequence.minimal()?.order();
        let bits = scale.divisor.bits() + order as u64 * (scale.ratio.bits() - 1);
        Cost::time(4.0 * order as f64 * scalar_gcd_seconds(bits / 2))
            .admit(|| format!("reducing the fractions of a formula of order {order}"))?;
        let formula = Formula::with_scale(sequence, scale)?;
        // The signature and the initial terms, as numerators and denominators.
        Cost::memory(4.0 * order as f64 * cost::bytes(bits as f64 / 2.0))
            .admit(|| format!("a formula of order {order}"))?;
        Ok(formula.into())
    }
}

impl From<Formula> for Formula<Rational> {
    fn from(formula: Formula) -> Self {
        let Scale { divisor, ratio } = &formula.analysis.scale;
        let each = |(f, exponent): (Vec<BigInt>, usize)| (monic(&f, ratio), exponent);
        Self {
            signature: fractions(&formula.signature, ratio, ratio),
            init: fractions(&formula.init, divisor, ratio),
            factors: formula
                .factors
                .map(|all| all.into_iter().map(each).collect()),
            analysis: formula.analysis,
        }
    }
}

impl Analysis {
    fn rename(&mut self, name: &str) {
        let form = self.closed_form.iter_mut().map(|form| &mut form.name);
        let leading = self.asymptotic.iter_mut().map(|term| &mut term.name);
        for own in form.chain(leading).chain([&mut self.name]) {
            *own = name.into();
        }
    }

    fn equation(&self, notation: Notation, index: char) -> String {
        let (name, ratio) = (notation.name(&self.name), &self.scale.ratio);
        let lags = nonzero_fractions(&self.series.denominator, ratio)
            .into_iter()
            .skip(1);
        let earlier = |lag| vec![Text::atom(format!("{name}({index}-{lag})"))];
        let sum = Text::sum(lags.map(|(lag, c)| notation.term(&-c, earlier(lag), vec![])));
        let range = notation.range("for", index, &(&self.offset + self.series.order()));
        format!("{name}({index}) = {}{range}", sum.string)
    }

    fn characteristic(&self, notation: Notation) -> String {
        let write = |from_top: &[BigInt], degree: usize| {
            let terms = nonzero_fractions(from_top, &self.scale.ratio);
            let power = |k| vec![notation.power(Text::atom('x'), Text::atom(k))];
            Text::sum(
                terms
                    .iter()
                    .map(|(k, c)| notation.term(c, power(degree - k), vec![])),
            )
        };
        let Some(factors) = &self.factors else {
            return write(&self.series.denominator, self.series.order()).string;
        };
        let powers = factors
            .iter()
            .map(|(f, e)| notation.power(write(&reversed(f), f.len() - 1), Text::atom(e)));
        notation.product(powers).string
    }

    fn generating_function(&self, notation: Notation) -> String {
        let (top, bottom) = (&self.series.numerator, &self.denominator);
        series::write(notation, top, bottom, &self.scale, &self.offset).string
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

impl<T> Formula<T> {
    /// The order of the minimal recurrence that gives every term from the offset on.
    pub fn order(&self) -> usize {
        self.signature.len()
    }

    /// Its coefficients, as in [`Recurrence::new`](crate::Recurrence::new), with a trailing zero for
    /// each first term that the recurrence does not govern.
    pub fn signature(&self) -> &[T] {
        &self.signature
    }

    /// Its initial terms, as many as the order.
    pub fn init(&self) -> &[T] {
        &self.init
    }

    /// The index of the first term.
    pub fn offset(&self) -> &BigInt {
        &self.analysis.offset
    }

    /// The monic irreducible factors of the characteristic polynomial, from the constant term up,
    /// each with its exponent; or why they are past the budget.
    pub fn factors(&self) -> Result<&[(Vec<T>, usize)]> {
        self.factors.as_deref().map_err(Error::clone)
    }

    /// The largest modulus of a root; 0 if the sequence ends in zeros.
    ///
    /// It is an exact integer or fraction, or has 15 to 20 digits that are proven to less than one
    /// in the last place, with an exponent if it is large or small. The proof has a fixed budget
    /// too, which takes an order of many thousands or huge coefficients to exhaust.
    pub fn growth(&self) -> Result<&str> {
        self.analysis.growth.as_deref().map_err(Error::clone)
    }

    /// The leading term c·nᵏ·rⁿ, if one root r is proven to dominate: each other root is smaller,
    /// or as large and of a lower multiplicity.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?.formula()?;
    /// assert_eq!(fibonacci.asymptotic().unwrap().constant(), "0.447213595499958");
    /// let alternating = grab7::Recurrence::new([0, 4], [0, 1])?.formula()?;
    /// assert!(alternating.asymptotic().is_none());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn asymptotic(&self) -> Option<&Asymptotic> {
        self.analysis.asymptotic.as_ref()
    }

    /// The closed form, or why it is past the budget.
    pub fn closed_form(&self) -> Result<&ClosedForm> {
        self.analysis.closed_form.as_ref().map_err(Error::clone)
    }

    /// The same formula, whose equations call the sequence `name` and not `a`.
    ///
    /// ```
    /// let formula = grab7::Recurrence::new([2], [1])?.formula()?.with_name("u");
    /// assert_eq!(formula.equation(grab7::Notation::Plain, 'n'), "u(n) = 2u(n-1) for n >= 1");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        self.analysis.rename(name);
        self
    }

    /// What the equations call the sequence.
    pub fn name(&self, notation: Notation) -> String {
        notation.name(&self.analysis.name)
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
        self.analysis.equation(notation, index)
    }

    /// The characteristic polynomial in x, factored if [`Formula::factors`] are known.
    pub fn characteristic(&self, notation: Notation) -> String {
        self.analysis.characteristic(notation)
    }

    /// The sum of a(n)·xⁿ from the offset on, in lowest terms. A denominator that was given as a
    /// product keeps its factors, unless one cancels.
    ///
    /// ```
    /// let formula = grab7::Recurrence::new([1, 1], [1, 3])?.with_offset(1).formula()?;
    /// assert_eq!(formula.generating_function(grab7::Notation::SymPy), "x*(1 + 2*x)/(1 - x - x^2)");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn generating_function(&self, notation: Notation) -> String {
        self.analysis.generating_function(notation)
    }
}
