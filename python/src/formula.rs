//! A formula, as a dictionary of the fields of `grab7.Formula`.

use grab7::{Fraction, Notation, Rational};
use pyo3::prelude::*;

use crate::number::Value;

#[derive(IntoPyObject)]
pub struct Formula {
    signature: Value,
    init: Value,
    offset: Value,
    gf: String,
    closed_form: Option<String>,
    closed_form_from: Option<Value>,
    factors: Option<Vec<(Value, usize)>>,
    growth: Option<String>,
    asymptotic: Option<(String, usize, String)>,
    notes: Vec<String>,
    _plain: Vec<String>,
    _latex: Vec<String>,
}

impl Formula {
    pub fn new(formula: &grab7::Formula<Rational>) -> Self {
        let (form, growth) = (formula.closed_form(), formula.growth());
        let notes = [
            (form.as_ref().err()).map(|why| format!("no closed form: {why}")),
            (growth.as_ref().err()).map(|why| format!("no growth rate: {why}")),
        ];
        let (form, leading) = (form.ok(), formula.asymptotic());
        let lines = |notation| {
            let (sum, dots) = match notation {
                Notation::Latex => (r"\sum_n a(n) x^n", r"\ldots"),
                _ => ("the sum of a(n)*x^n", "..."),
            };
            let mut lines = vec![formula.equation(notation, 'n')];
            lines.extend(initial_terms(formula, dots));
            lines.push(format!("{sum} = {}", formula.generating_function(notation)));
            lines.extend(form.iter().flat_map(|form| form.equations(notation, 'n')));
            lines.extend(leading.map(|term| term.equation(notation, 'n')));
            lines
        };
        let factor = |(factor, exponent): &(Vec<_>, usize)| (Value::list(factor), *exponent);
        Self {
            signature: Value::list(formula.signature()),
            init: Value::list(formula.init()),
            offset: formula.offset().into(),
            gf: formula.generating_function(Notation::SymPy),
            closed_form: form.map(ToString::to_string),
            closed_form_from: form.map(|form| form.start().into()),
            factors: (formula.factors().ok()).map(|all| all.iter().map(factor).collect()),
            growth: growth.ok().map(Into::into),
            asymptotic: leading.map(|it| (it.constant().into(), it.power(), it.base().into())),
            notes: notes.into_iter().flatten().collect(),
            _plain: lines(Notation::Plain),
            _latex: lines(Notation::Latex),
        }
    }
}

/// `a(0), ..., a(2) = 1, 1, 2`, unless the order is 0.
fn initial_terms(formula: &grab7::Formula<Rational>, dots: &str) -> Option<String> {
    let name = |position: usize| format!("a({})", formula.offset() + position);
    let names = match formula.order().checked_sub(1)? {
        0 => name(0),
        1 => format!("{}, {}", name(0), name(1)),
        last => format!("{}, {dots}, {}", name(0), name(last)),
    };
    let values = formula
        .init()
        .iter()
        .map(|term| Fraction::from(term).to_string());
    Some(format!("{names} = {}", Vec::from_iter(values).join(", ")))
}
