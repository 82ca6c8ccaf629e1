//! From an expression to its [`Form`]: what its names mean, and its sums and products.

use std::collections::{HashMap, HashSet};

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::form::{Factor, Form, Summand};
use super::functions;
use super::stated::{Stated, term};
use super::system::{Equation, Sequence};
use super::weight::{Affine, Weight};
use crate::integer::rational::Rational;
use crate::parse::expr::syntax::{Expr, Function, Kind, Operator};
use crate::parse::expr::{literal, number};
use crate::parse::sequence::copies::Copies;
use crate::parse::text::excerpt::quote;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::{format, limits};

/// A term at n + `shift`, as it is written.
pub(super) struct Mention {
    pub sequence: usize,
    pub shift: BigInt,
    pub at: usize,
}

/// An equation, before it is known which term it defines.
pub(super) struct Draft {
    pub equation: Equation,
    pub mentions: Vec<Mention>,
    /// The sequence whose term is all of the left side.
    pub subject: Option<usize>,
}

/// What a name that is no bound variable means.
#[derive(Clone, Copy, Default)]
enum Variable<'t> {
    /// It is refused, since a constant is wanted.
    #[default]
    None,
    /// The first that is met is the index, and all others must equal it.
    Free(Option<&'t str>),
    /// It is refused, as is all that varies before this binding: the body of a sum up to n.
    Hidden(usize),
}

pub(super) struct Expander<'t> {
    pub stated: Stated<'t>,
    /// All sequences that were met, whose equations hold only that place so far.
    pub sequences: Vec<Sequence<'t>>,
    pub numbers: HashMap<&'t str, usize>,
    /// The equations of the sums and products up to n.
    pub folds: Vec<Draft>,
    /// The names that are sequences, even if a function has that name.
    own_names: HashSet<&'t str>,
    /// The names such as `na` that mean n times a term.
    glued_names: HashSet<&'t str>,
    variable: Variable<'t>,
    bindings: Vec<(&'t str, Affine)>,
    mentions: Vec<Mention>,
    wholes: Vec<(Form, usize)>,
    tally: MemoryTally,
    copies: Copies,
}

/// The body of a sum or product, at a value of its variable.
type Body<'a, 't> = &'a dyn Fn(&mut Expander<'t>, Affine) -> Result<Form>;

impl<'t> Expander<'t> {
    pub fn new(own_names: HashSet<&'t str>, glued_names: HashSet<&'t str>) -> Self {
        Self {
            stated: Stated::default(),
            sequences: Vec::new(),
            numbers: HashMap::new(),
            folds: Vec::new(),
            own_names,
            glued_names,
            variable: Variable::None,
            bindings: Vec::new(),
            mentions: Vec::new(),
            wholes: Vec::new(),
            tally: MemoryTally::default(),
            copies: Copies::default(),
        }
    }

    /// The function that a term with this `name` is a call of.
    pub fn function(&self, name: &str) -> Option<Function> {
        Function::named(name, 1).filter(|_| !self.own_names.contains(name))
    }

    /// Whether `node` is a term of a sequence, at an index that varies.
    pub fn is_term(&self, node: &Expr<'t>) -> bool {
        matches!(&node.kind, Kind::Term(name, index) if index.has_name() && self.function(name).is_none())
    }

    pub fn has_term(&self, node: &Expr<'t>) -> bool {
        node.holds(&|part| self.is_term(part))
    }

    /// The sequence that a term with this `name` belongs to.
    pub fn unglued(&self, name: &'t str) -> &'t str {
        &name[usize::from(self.glued_names.contains(name))..]
    }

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
    pub fn draft(
        &mut self,
        [left, right]: [&Expr<'t>; 2],
        range: Option<(&'t str, usize)>,
    ) -> Result<Draft> {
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
        Ok(self.drafted(form, subject, left.at))
    }

    fn drafted(&mut self, form: Form, subject: Option<usize>, at: usize) -> Draft {
        let (from, wholes) = (None, std::mem::take(&mut self.wholes));
        Draft {
            equation: Equation {
                form,
                from,
                wholes,
                at,
            },
            mentions: std::mem::take(&mut self.mentions),
            subject,
        }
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

    fn name(&mut self, name: &'t str, at: usize) -> Result<Form> {
        let bound = self.bindings.iter().rposition(|(own, _)| *own == name);
        let value = match (bound, self.variable) {
            (Some(i), Variable::Hidden(seen))
                if i < seen && !self.bindings[i].1.slope.is_zero() =>
            {
                None
            }
            (Some(i), _) => Some(self.bindings[i].1.clone()),
            (None, Variable::Hidden(_)) => None,
            (None, Variable::None) => return Err(not_constant(at)),
            (None, Variable::Free(Some(variable))) if variable != name => {
                let message = format!(
                    "{} is unknown; use numbers, {variable}, and terms such as a({variable}-1)",
                    quote(name)
                );
                return Err(Error::bad_input_at(at, message));
            }
            (None, Variable::Free(_)) => {
                self.variable = Variable::Free(Some(name));
                Some(Affine::new(1, 0))
            }
        };
        let hidden = || {
            let message = format!(
                "{} stands inside a sum whose length varies; write that with its own variable \
                 alone, as in Sum_{{k=0..n-1}} a(k)",
                quote(name)
            );
            Error::bad_input_at(at, message)
        };
        Ok(Form::of_weight((&value.ok_or_else(hidden)?).into(), at))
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

    fn term_at(&mut self, name: &'t str, index: Affine, at: usize) -> Result<Form> {
        if index.slope.is_zero() {
            let missing = || {
                Error::bad_input(format!(
                    "{} has no value yet; state it first",
                    term(name, &index.shift)
                ))
            };
            let value = self.stated.get(name, &index.shift).ok_or_else(missing)?;
            return Ok(Form::of_weight(value.clone().into(), at));
        }
        if index.slope.is_negative() {
            return Err(Error::bad_input(
                "this index falls as n rises; write it as n plus or minus a constant",
            ));
        }
        let sequence = *self.numbers.entry(name).or_insert(self.sequences.len());
        if sequence == self.sequences.len() {
            let equation = Equation {
                at,
                ..Equation::default()
            };
            self.sequences.push(Sequence {
                name,
                equation,
                ..Sequence::default()
            });
        }
        self.mention(sequence, index, at)
    }

    fn mention(&mut self, sequence: usize, index: Affine, at: usize) -> Result<Form> {
        self.tally
            .add(6 * size_of::<Summand>() + index.shift.bits() as usize / 4)?;
        if index.slope.is_one() {
            let shift = index.shift.clone();
            self.mentions.push(Mention {
                sequence,
                shift,
                at,
            });
        }
        Ok(Form::of_factor(Factor::Term(sequence, index), at))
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

    /// The sum or product of the `body`, from the first value of its variable to the last.
    fn fold(
        &mut self,
        operator: Operator,
        [first, last]: [Affine; 2],
        body: Body<'_, 't>,
        at: usize,
    ) -> Result<Form> {
        if first.slope != last.slope {
            return self.fold_up_to(operator, [first, last], body, at);
        }
        let count = (last.shift - &first.shift + 1u8).max(BigInt::ZERO);
        let short = count.to_usize().filter(|&count| count <= limits::MAX_ORDER);
        let mut total =
            Form::of_weight(Weight::integer(u8::from(operator == Operator::Product)), at);
        for i in 0..short.ok_or_else(|| limits::order_too_high(format::integer(&count)))? {
            self.copies.add()?;
            let form = body(self, Affine::new(first.slope.clone(), &first.shift + i))?;
            self.tally
                .add(form.0.iter().map(|summand| summand.weight.bytes()).sum())?;
            match operator {
                Operator::Sum => total.0.extend(form.0),
                Operator::Product => total = total.times(&form)?,
            }
        }
        Form::sum(total.0)
    }

    /// A sum up to n is a sequence of its own: S(n) = S(n − 1) + body(n). So is a product.
    fn fold_up_to(
        &mut self,
        operator: Operator,
        [first, mut last]: [Affine; 2],
        body: Body<'_, 't>,
        at: usize,
    ) -> Result<Form> {
        if !first.slope.is_zero() || last.slope.is_negative() {
            return Err(Error::bad_input(
                "a sum or product must start at a constant, or have a constant length",
            ));
        }
        let hidden = Variable::Hidden(self.bindings.len());
        let outside = (
            std::mem::replace(&mut self.variable, hidden),
            std::mem::take(&mut self.mentions),
            std::mem::take(&mut self.wholes),
        );
        let body = body(self, Affine::new(1, 0))?;
        // S is delayed so far that no term in its equation is later than its own.
        let shifts = self.mentions.iter().map(|mention| mention.shift.clone());
        let delay = shifts.fold(BigInt::ZERO, BigInt::max);
        let sequence = self.sequences.len();
        self.sequences.push(Sequence {
            name: "",
            first: Some(first.shift - 1 + &delay),
            stated: vec![BigInt::from(operator == Operator::Product).into()],
            is_fold: true,
            equation: Equation {
                at,
                ..Equation::default()
            },
        });
        let previous = self.mention(sequence, Affine::new(1, &delay - 1), at)?;
        let next = match operator {
            Operator::Sum => previous.plus(body)?,
            Operator::Product => body.times(&previous)?,
        };
        let form = self
            .mention(sequence, Affine::new(1, delay.clone()), at)?
            .plus(next.negative())?;
        let draft = self.drafted(form, Some(sequence), at);
        self.folds.push(draft);
        (self.variable, self.mentions, self.wholes) = outside;
        last.shift += delay;
        self.mention(sequence, last, at)
    }
}

fn not_constant(at: usize) -> Error {
    Error::bad_input_at(at, "only a constant belongs here; write a number")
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
