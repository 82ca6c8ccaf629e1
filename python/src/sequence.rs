//! One class for every sequence: exact, modulo m, or of best walks.

use std::sync::Arc;

use grab7::num_bigint::BigInt;
use grab7::{
    AnySequence, BestWalks, Digits, ErrorKind, Method, Modular, Recurrence, TransferMatrix,
};
use num_traits::{One, Zero};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::formula::Formula;
use crate::number::{Exact, Int, Value};
use crate::stream::{Batches, Indices, Values};
use crate::text::Printable;
use crate::work::{Failure, Result, run};

type Model = Arc<dyn Fn() -> grab7::Result<TransferMatrix> + Send + Sync>;

#[pyclass(frozen)]
#[derive(Clone)]
pub struct Sequence {
    kind: Kind,
    model: Option<Model>,
}

#[derive(Clone)]
enum Kind {
    Exact(AnySequence),
    Residues(AnySequence, Modulus, Modular),
    /// With the total that stands for no walk.
    Best(BestWalks, f64),
}

#[derive(Clone)]
struct Modulus {
    value: BigInt,
    /// Whether the equations state it, so that the residues are the terms themselves.
    is_stated: bool,
}

/// A term, or the sum of the terms from one index up to another.
#[derive(FromPyObject)]
enum Question {
    Term(Int),
    Sum(Int, Int),
}

fn boxed<T, U>(
    answers: impl Iterator<Item = grab7::Result<T>> + Send + 'static,
    convert: impl Fn(T) -> U + Send + 'static,
) -> Values<U> {
    Box::new(answers.map(move |answer| Ok(convert(answer?))))
}

/// The answer in binary limbs, unless it is a fraction from below the offset.
fn in_integers<T>(
    sequence: &AnySequence,
    answer: impl FnOnce(&Recurrence) -> grab7::Result<T>,
) -> Result<Option<T>> {
    let AnySequence::Integer(integers) = sequence else {
        return Ok(None);
    };
    match answer(integers) {
        Err(error) if error.kind() == ErrorKind::NoAnswer => Ok(None),
        answer => Ok(Some(answer?)),
    }
}

/// The `sequence` in a type that holds its terms from `start` on.
fn from_index(sequence: &AnySequence, start: &BigInt) -> AnySequence {
    match start < sequence.offset() {
        true => sequence.clone().with_fractions(),
        false => sequence.clone(),
    }
}

impl Kind {
    fn residues(sequence: AnySequence, modulus: Modulus) -> Result<Self> {
        let residues = sequence.modulo(&modulus.value)?;
        Ok(Self::Residues(sequence, modulus, residues))
    }

    fn exact(&self) -> Result<&AnySequence> {
        match self {
            Self::Exact(sequence) => Ok(sequence),
            _ => Err(Failure::bad_input(
                "this needs the whole terms, and the sequence has a modulus",
            )),
        }
    }

    fn value(&self, question: &Question) -> Result<Value> {
        let binary = match (self, question) {
            (Self::Exact(all), Question::Term(n)) => in_integers(all, |all| all.term_bigint(&n.0))?,
            (Self::Exact(all), Question::Sum(start, stop)) => {
                in_integers(all, |all| all.sum_bigint(&start.0..&stop.0))?
            }
            (Self::Residues(.., all), Question::Term(n)) => Some(all.term(&n.0)?.into()),
            _ => None,
        };
        binary.map_or_else(|| self.decimal(question)?.to_value(), |int| Ok(int.into()))
    }

    fn decimal(&self, question: &Question) -> Result<Printable> {
        Ok(Printable::Number(match (self, question) {
            (Self::Exact(all), Question::Term(n)) => from_index(all, &n.0).term(&n.0)?,
            (Self::Exact(all), Question::Sum(start, stop)) => {
                from_index(all, &start.0).sum(&start.0..&stop.0)?
            }
            (Self::Residues(.., all), Question::Term(n)) => all.term(&n.0)?.into(),
            (Self::Residues(_, modulus, all), Question::Sum(start, stop)) if !modulus.is_stated => {
                all.sum(&start.0..&stop.0)?.into()
            }
            (Self::Best(all, no_walk), Question::Term(n)) => {
                return Ok(Printable::of_walk(all.term(&n.0)?, *no_walk));
            }
            (Self::Best(..), Question::Sum(..)) => {
                return Err(Failure::bad_input("the totals of best walks have no sums"));
            }
            (Self::Residues(..), Question::Sum(..)) => {
                return Err(Failure::bad_input(
                    "for the residue of a sum, take the modulus out of the equations and call \
                     mod(m); for the sum of the residues, add up a slice",
                ));
            }
        }))
    }

    fn values(&self, start: &BigInt, stop: &BigInt) -> Result<Values> {
        if let Self::Residues(.., all) = self {
            return Ok(boxed(all.terms(start..stop)?, Value::from));
        }
        if let Self::Exact(all) = self
            && let Some(terms) =
                in_integers(all, |all| all.terms_bigint(start.clone()..stop.clone()))?
        {
            return Ok(boxed(terms, Value::from));
        }
        if let Self::Exact(all) = self {
            let terms = all
                .clone()
                .with_fractions()
                .terms_rational(start.clone()..stop.clone())?;
            return Ok(boxed(terms, Value::from));
        }
        let decimals = self.decimals(start, stop)?;
        Ok(Box::new(decimals.map(|term| term?.to_value())))
    }

    fn decimals(&self, start: &BigInt, stop: &BigInt) -> Result<Values<Printable>> {
        let range = start.clone()..stop.clone();
        Ok(match *self {
            Self::Exact(ref all) => boxed(from_index(all, start).terms(range)?, Printable::Number),
            Self::Residues(.., ref all) => {
                boxed(all.terms(range)?, |x| Printable::Number(x.into()))
            }
            Self::Best(ref all, none) => {
                boxed(all.terms(range)?, move |x| Printable::of_walk(x, none))
            }
        })
    }

    /// The answers at some `indices`: as a run if they are consecutive, and else one by one.
    fn at<T: 'static>(
        &self,
        indices: &Indices,
        consecutive: fn(&Self, &BigInt, &BigInt) -> Result<Values<T>>,
        single: fn(&Self, &Question) -> Result<T>,
    ) -> Result<Values<T>> {
        if indices.step.0.is_one() {
            return consecutive(self, &indices.start.0, &indices.stop.0);
        }
        let kind = self.clone();
        let answer = move |index| single(&kind, &Question::Term(Int(index)));
        Ok(Box::new(indices.iter().map(answer)))
    }

    fn digits(&self, question: &Question) -> Result<Digits> {
        let all = self.exact()?;
        Ok(match question {
            Question::Term(n) => from_index(all, &n.0).digits_of_term(&n.0)?,
            Question::Sum(start, stop) => {
                from_index(all, &start.0).digits_of_sum(&start.0..&stop.0)?
            }
        })
    }
}

impl Sequence {
    pub fn new(sequence: impl Into<AnySequence>) -> Self {
        let kind = match sequence.into() {
            AnySequence::Rational(all) => AnySequence::simplest(all),
            other => other,
        };
        Self::of(Kind::Exact(kind))
    }

    /// The sequence of equations that may state a modulus.
    pub fn defined(sequence: AnySequence, modulus: Option<BigInt>) -> Result<Self> {
        let Some(value) = modulus else {
            return Ok(Self::new(sequence));
        };
        let is_stated = true;
        Kind::residues(sequence, Modulus { value, is_stated }).map(Self::of)
    }

    pub fn best(totals: BestWalks, no_walk: f64) -> Self {
        Self::of(Kind::Best(totals, no_walk))
    }

    pub fn with_model(
        mut self,
        matrix: impl Fn() -> grab7::Result<TransferMatrix> + Send + Sync + 'static,
    ) -> Self {
        self.model = Some(Arc::new(matrix));
        self
    }

    fn of(kind: Kind) -> Self {
        Self { kind, model: None }
    }

    /// The same sequence after a change that either of the library's types can take.
    fn changed(
        &self,
        py: Python<'_>,
        exact: impl FnOnce(AnySequence) -> AnySequence + Send,
        best: impl FnOnce(BestWalks) -> BestWalks + Send,
    ) -> Result<Self> {
        run(py, || {
            let Self { kind, model } = self.clone();
            let kind = match kind {
                Kind::Exact(all) => Kind::Exact(exact(all)),
                Kind::Residues(all, modulus, _) => Kind::residues(exact(all), modulus)?,
                Kind::Best(all, no_walk) => Kind::Best(best(all), no_walk),
            };
            Ok(Self { kind, model })
        })
    }
}

#[pymethods]
impl Sequence {
    fn offset(&self) -> Value {
        match &self.kind {
            Kind::Exact(all) | Kind::Residues(all, ..) => all.offset().into(),
            Kind::Best(..) => BigInt::ZERO.into(),
        }
    }

    fn modulus(&self) -> Option<Value> {
        match &self.kind {
            Kind::Residues(_, modulus, _) => Some((&modulus.value).into()),
            _ => None,
        }
    }

    fn verifications(&self) -> Vec<String> {
        let routes = match &self.kind {
            Kind::Exact(all) | Kind::Residues(all, ..) => all.verifications(),
            Kind::Best(all, _) => all.verifications(),
        };
        routes.iter().map(ToString::to_string).collect()
    }

    fn with_offset(&self, py: Python<'_>, offset: Int) -> Result<Self> {
        self.changed(py, |all| all.with_offset(offset), |best| best)
    }

    fn with_method(&self, py: Python<'_>, name: &str) -> Result<Self> {
        let method = match name {
            "auto" => Method::Auto,
            "matrix" => Method::Matrix,
            "closed-form" => Method::ClosedForm,
            "dp" => Method::Dp,
            _ => {
                let message = "the method is 'auto', 'matrix', 'closed-form' or 'dp'";
                return Err(Failure::bad_input(message));
            }
        };
        self.changed(
            py,
            |all| all.with_method(method),
            |all| all.with_method(method),
        )
    }

    fn with_verification(&self, py: Python<'_>) -> Result<Self> {
        self.changed(
            py,
            AnySequence::with_verification,
            BestWalks::with_verification,
        )
    }

    fn modulo(&self, py: Python<'_>, modulus: Int) -> Result<Self> {
        run(py, || {
            let (Int(value), is_stated) = (modulus, false);
            let all = match &self.kind {
                Kind::Residues(all, old, _)
                    if value.is_zero() || (&old.value % &value).is_zero() =>
                {
                    all
                }
                Kind::Residues(..) => {
                    let message = "the sequence has a modulus already, and m does not divide it";
                    return Err(Failure::bad_input(message));
                }
                kind => kind.exact()?,
            };
            let kind = Kind::residues(all.clone(), Modulus { value, is_stated })?;
            let model = self.model.clone();
            Ok(Self { kind, model })
        })
    }

    fn value(&self, py: Python<'_>, question: Question) -> Result<Value> {
        run(py, || self.kind.value(&question))
    }

    fn values<'py>(&self, py: Python<'py>, indices: Indices) -> Result<Bound<'py, PyList>> {
        let values = run(py, || self.kind.at(&indices, Kind::values, Kind::value))?;
        Batches::new(values).into_list(py, indices.count())
    }

    fn batches(&self, py: Python<'_>, start: Int) -> Result<Batches> {
        let never = &start.0 + u128::MAX;
        run(py, || self.kind.values(&start.0, &never)).map(Batches::new)
    }

    fn text(&self, py: Python<'_>, question: Question) -> Result<String> {
        run(py, || self.kind.decimal(&question)?.to_text())
    }

    /// The lines of an OEIS b-file.
    fn b_file(&self, py: Python<'_>, indices: Indices) -> Result<Batches> {
        let terms = run(py, || self.kind.at(&indices, Kind::decimals, Kind::decimal))?;
        let lines = indices
            .iter()
            .zip(terms)
            .map(|(index, term)| Ok(Value::Text(format!("{index} {}\n", term?.to_text()?))));
        Ok(Batches::new(Box::new(lines)))
    }

    fn places(&self, py: Python<'_>, question: Question, count: usize) -> Result<String> {
        run(py, || {
            if let Kind::Best(..) = self.kind {
                return match self.kind.decimal(&question)? {
                    Printable::Number(total) => Ok(total.places(count)?),
                    no_walk => no_walk.to_text(),
                };
            }
            let all = self.kind.exact()?;
            Ok(match question {
                Question::Term(n) => all.places_of_term(n, count)?,
                Question::Sum(start, stop) => all.places_of_sum(start..stop, count)?,
            })
        })
    }

    fn digits(&self, py: Python<'_>, question: Question) -> Result<Value> {
        run(py, || Ok(self.kind.digits(&question)?.count()?.into()))
    }

    fn first_digits(&self, py: Python<'_>, question: Question, count: Int) -> Result<String> {
        run(py, || Ok(self.kind.digits(&question)?.first(count)?))
    }

    fn last_digits(&self, py: Python<'_>, question: Question, count: Int) -> Result<String> {
        run(py, || Ok(self.kind.digits(&question)?.last(count)?))
    }

    fn reach(&self, py: Python<'_>, bound: Exact) -> Result<Value> {
        run(py, || Ok(self.kind.exact()?.reach(bound.0)?.into()))
    }

    fn formula(&self, py: Python<'_>) -> Result<Formula> {
        run(py, || Ok(Formula::new(&self.kind.exact()?.formula()?)))
    }

    /// The preperiod and the period.
    fn period(&self, py: Python<'_>) -> Result<(u64, Value)> {
        let Kind::Residues(.., residues) = &self.kind else {
            return Err(Failure::bad_input(
                "a period needs a modulus: call period(m)",
            ));
        };
        let period = run(py, || Ok(residues.period()?))?;
        Ok((period.preperiod(), period.length().into()))
    }

    /// The size, the names of the states, the rows, and the left and right vectors.
    fn transfer_matrix(&self, py: Python<'_>) -> Result<(usize, Vec<String>, Value, Value, Value)> {
        let missing = || Failure::bad_input("only words and tilings have this transfer matrix");
        let matrix = run(py, || Ok(self.model.as_ref().ok_or_else(missing)?()?))?;
        let [left, right] = [matrix.left, matrix.right].map(Value::list);
        Ok((
            matrix.size,
            matrix.names,
            Value::rows(matrix.rows),
            left,
            right,
        ))
    }
}
