//! Sums and products over a variable. One of a constant length is written out, and one up to n
//! becomes a sequence with an equation of its own.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::expander::{Expander, Variable};
use super::form::Form;
use super::system::{Equation, NamedSequence};
use super::weight::{Affine, Weight};
use crate::parse::expr::bounded;
use crate::parse::expr::syntax::Operator;
use crate::runtime::error::{Error, Result};

/// The body of a sum or product, at a value of its variable.
type Body<'a, 't> = &'a dyn Fn(&mut Expander<'t>, Affine) -> Result<Form>;

impl<'t> Expander<'t> {
    /// The sum or product of the `body`, from the first value of its variable to the last.
    pub fn fold(
        &mut self,
        operator: Operator,
        [first, last]: [Affine; 2],
        body: Body<'_, 't>,
        at: usize,
    ) -> Result<Form> {
        if first.slope != last.slope {
            return self.fold_up_to(operator, [first, last], body, at);
        }
        let count = bounded::order(&(last.shift - &first.shift + 1u8).max(BigInt::ZERO))?;
        let mut total =
            Form::of_weight(Weight::integer(u8::from(operator == Operator::Product)), at);
        for i in 0..count {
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
        self.sequences.push(NamedSequence {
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
        let given = self.take_equation(form, Some(sequence), at);
        self.folds.push(given);
        (self.variable, self.mentions, self.wholes) = outside;
        last.shift += delay;
        self.mention(sequence, last, at)
    }
}
