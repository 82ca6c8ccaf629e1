//! From an expression to its [`Form`], by recursion over its tree.

use num_bigint::BigInt;

use super::expander::{Expander, Unsolved, Variable, not_constant};
use super::form::Form;
use super::functions;
use super::weight::{Affine, Weight};
use crate::integer::rational::Rational;
use crate::parse::expr::syntax::{Expr, Function, Kind, Operator};
use crate::parse::expr::{literal, number};
use crate::runtime::error::{At, Error, Result};

impl<'t> Expander<'t> {
    /// The value of an expression in which nothing varies.
    pub fn constant(&mut self, node: &Expr<'t>) -> Result<Rational> {
        self.variable = Variable::None;
        let value = self.form(node)?.constant();
        number::admitted(value.ok_or_else(|| not_constant(node.at))?).at(node.at)
    }

    /// The `index` of a term and its value `node`, where the `variable` is `n`.
    pub fn instance(
        &mut self,
        [index, node]: [&Expr<'t>; 2],
        variable: &'t str,
        n: BigInt,
    ) -> Result<(BigInt, Rational)> {
        self.copies.add()?;
        self.bindings = vec![(variable, Affine::new(0, n))];
        let instance = (
            number::whole(self.constant(index)?, index)?,
            self.constant(node)?,
        );
        self.bindings.clear();
        Ok(instance)
    }

    /// The equation of two `sides`, with the variable and the place of its range.
    pub fn equation(
        &mut self,
        [left, right]: [&Expr<'t>; 2],
        range: Option<(&'t str, usize)>,
    ) -> Result<Unsolved> {
        self.variable = Variable::Free(None);
        let form = self.form(left)?;
        let alone = self
            .mentions
            .first()
            .filter(|_| matches!(left.kind, Kind::Term(..)));
        let subject = alone
            .filter(|first| first.at == left.at)
            .map(|first| first.sequence);
        let form = form.plus(self.form(right)?.negative())?;
        if let Some((variable, at)) = range {
            self.name(variable, at)?;
        }
        Ok(self.take_equation(form, subject, left.at))
    }

    fn form(&mut self, node: &Expr<'t>) -> Result<Form> {
        let at = node.at;
        match &node.kind {
            Kind::Literal(literal) => {
                literal::value(literal).map(|value| Form::of_weight(value.into(), at))
            }
            Kind::Name(name) => self.name(name, at),
            Kind::Term(name, index) => self.term(name, index, at),
            Kind::Call(function, arguments) => self.call(*function, arguments, at),
            Kind::Negative(inner) => self.form(inner).map(Form::negative),
            Kind::Reciprocal(inner) => self.form(inner).and_then(|inner| inner.reciprocal()),
            Kind::Whole(inner) => self.whole(inner, at),
            Kind::Sum(parts) => self.sum(parts),
            Kind::Product(parts) => self.product(&mut parts.iter(), at),
            Kind::Power(parts) => self.power(parts, at),
            Kind::Fold(operator, variable, parts) => {
                self.big_operator(*operator, variable, parts, at)
            }
            Kind::Ellipsis => Err(unclear_ellipsis()),
        }
        .at(at)
    }

    fn affine(&mut self, node: &Expr<'t>) -> Result<Affine> {
        // A long equation has very many indices n − k, which need no multiplying out.
        if let Kind::Sum(parts) = &node.kind
            && let [
                variable @ Expr {
                    kind: Kind::Name(_),
                    ..
                },
                Expr {
                    kind: Kind::Negative(lag),
                    ..
                },
            ] = &parts[..]
            && let Kind::Literal(digits) = lag.kind
            && let Ok(lag) = digits.parse::<u64>()
        {
            let mut index = self.affine(variable)?;
            index.shift -= lag;
            return Ok(index);
        }
        functions::affine(&self.form(node)?).at(node.at)
    }

    fn call(&mut self, function: Function, arguments: &[Expr<'t>], at: usize) -> Result<Form> {
        let arguments: Result<Vec<Form>> = arguments.iter().map(|x| self.form(x)).collect();
        functions::call(function, &arguments?, at)
    }

    fn term(&mut self, name: &'t str, index: &Expr<'t>, at: usize) -> Result<Form> {
        if let Some(function) = self.function(name) {
            return self.call(function, std::slice::from_ref(index), at);
        }
        // SymPy's `S(1)/2` is an exact half.
        if name == "S" && !self.own_names.contains(name) {
            return self.form(index);
        }
        let (own, index) = (self.unglued(name), self.affine(index)?);
        let term = self.term_at(own, index, at)?;
        match own == name {
            true => Ok(term),
            false => self.name(&name[..1], at)?.times(&term),
        }
    }

    fn whole(&mut self, inner: &Expr<'t>, at: usize) -> Result<Form> {
        let form = self.form(inner)?;
        match form.constant() {
            Some(value) if !value.is_integer() => return Err(may_be_floor(at)),
            Some(_) => {}
            None => self.wholes.push((form.clone(), at)),
        }
        Ok(form)
    }

    fn product(&mut self, parts: &mut dyn Iterator<Item = &Expr<'t>>, at: usize) -> Result<Form> {
        let mut product: Option<Form> = None;
        for part in parts {
            let factor = self.form(part)?;
            product = Some(match product {
                Some(so_far) => so_far.times(&factor).at(part.at)?,
                None => factor,
            });
        }
        Ok(product.unwrap_or_else(|| Form::of_weight(Weight::integer(1), at)))
    }

    fn power(&mut self, [base, exponent]: &[Expr<'t>; 2], at: usize) -> Result<Form> {
        let (base, form) = (self.form(base)?, self.form(exponent)?);
        match form.constant() {
            Some(constant) => base.power(&number::whole(constant, exponent)?, at),
            None => functions::exponential(&base, form, at).at(exponent.at),
        }
    }

    fn sum(&mut self, parts: &[Expr<'t>]) -> Result<Form> {
        let (run, Form(mut summands)) = match parts
            .iter()
            .position(|part| matches!(part.kind, Kind::Ellipsis))
        {
            Some(dots) => self.run(parts, dots).at(parts[dots].at)?,
            None => (0..0, Form::default()),
        };
        for part in parts[..run.start].iter().chain(&parts[run.end..]) {
            let form = self.form(part)?;
            self.tally
                .add(form.0.iter().map(|summand| summand.weight.bytes()).sum())?;
            summands.extend(form.0);
        }
        Form::sum(summands)
    }

    /// The `parts` around the `dots` of `a(n-1) + a(n-2) + ... + a(n-6)`, and their sum.
    fn run(&mut self, parts: &[Expr<'t>], dots: usize) -> Result<(std::ops::Range<usize>, Form)> {
        let Kind::Term(name, _) = parts[dots - 1].kind else {
            return Err(unclear_ellipsis());
        };
        let mut ends = Vec::new();
        for side in [
            Vec::from_iter(parts[..dots].iter().rev()),
            Vec::from_iter(&parts[dots + 1..]),
        ] {
            let mut indices = Vec::new();
            for part in side {
                match &part.kind {
                    Kind::Term(own, index) if *own == name => indices.push(self.affine(index)?),
                    // A sign or a coefficient on a neighbour may be part of the pattern.
                    _ if part.holds(&|x| matches!(x.kind, Kind::Term(own, _) if own == name)) => {
                        return Err(unclear_ellipsis());
                    }
                    _ => break,
                }
            }
            ends.push(indices);
        }
        let outwards = |indices: &[Affine], step: i8| {
            indices
                .windows(2)
                .all(|pair| pair[1] == Affine::new(pair[0].slope.clone(), &pair[0].shift + step))
        };
        let (Some(left), Some(right)) = (ends[0].last(), ends[1].last()) else {
            return Err(unclear_ellipsis());
        };
        let step = if ends[0][0] < ends[1][0] { 1 } else { -1 };
        if !outwards(&ends[0], -step)
            || !outwards(&ends[1], step)
            || ends[0][0] == ends[1][0]
            || left.slope.clone().max(right.slope.clone()) > 1.into()
            || self.function(name).is_some()
        {
            return Err(unclear_ellipsis());
        }
        let at = parts[dots].at;
        let body = |expander: &mut Self, index| expander.term_at(name, index, at);
        let sum = self.fold(
            Operator::Sum,
            [left.min(right).clone(), left.max(right).clone()],
            &body,
            at,
        )?;
        Ok((dots - ends[0].len()..dots + 1 + ends[1].len(), sum))
    }

    fn big_operator(
        &mut self,
        operator: Operator,
        variable: &'t str,
        [first, last, body]: &[Expr<'t>; 3],
        at: usize,
    ) -> Result<Form> {
        let ends = [self.affine(first)?, self.affine(last)?];
        // A factor that does not vary is taken out of a sum, where it may hold n.
        let (inner, outer): (Vec<_>, Vec<_>) = match (&body.kind, operator) {
            (Kind::Product(parts), Operator::Sum) => {
                parts.iter().partition(|part| part.mentions(variable))
            }
            (_, Operator::Sum) if !body.mentions(variable) => (Vec::new(), vec![body]),
            _ => (vec![body], Vec::new()),
        };
        let body = |expander: &mut Self, value| {
            expander.bindings.push((variable, value));
            let form = expander.product(&mut inner.iter().copied(), at);
            expander.bindings.pop();
            form
        };
        let folded = self.fold(operator, ends, &body, at)?;
        self.product(&mut outer.into_iter(), at)?.times(&folded)
    }
}

fn unclear_ellipsis() -> Error {
    Error::bad_input(
        "this `...` is unclear; it may only stand for plain terms, as in a(n-1) + ... + a(n-6), so \
         write a sum such as Sum_{k=1..6} k*a(n-k)",
    )
}

pub(super) fn may_be_floor(at: usize) -> Error {
    let message = "square brackets around a fraction may mean its floor, and braces its fractional \
                   part; write floor(n/2) or (n mod 2)/2, or group with round brackets";
    Error::bad_input_at(at, message)
}
