//! A `mod m` around whole right sides, which asks for the sequence modulo m.

use num_bigint::BigInt;

use super::expander::Expander;
use super::functions;
use super::statement::Statements;
use crate::parse::expr::syntax::{Expr, Function, Kind};
use crate::runtime::error::{At, Error, Result};

/// The value and the modulus, if `node` is one `mod` the other.
fn operands<'a, 't>(node: &'a Expr<'t>) -> Option<&'a [Expr<'t>; 2]> {
    match &node.kind {
        Kind::Call(Function::Mod, operands) => operands[..].try_into().ok(),
        _ => None,
    }
}

impl<'t> Expander<'t> {
    fn modulus(&mut self, node: &Expr<'t>) -> Result<BigInt> {
        functions::modulus(Some(self.constant(node)?)).at(node.at)
    }

    /// Takes the `mod m` off each right side that holds a sequence, and returns m.
    pub fn take_modulus(&mut self, statements: &mut Statements<'t>) -> Result<Option<BigInt>> {
        let mut common = None;
        for (i, chain) in statements.equations.iter_mut().enumerate() {
            let (mut modulus, mut at) = (None, chain.sides[0].at);
            if let [left, right] = &mut chain.sides[..]
                && let Some([value, written]) = operands(right)
                && self.is_term(left)
                && self.has_term(value)
            {
                (modulus, at, *right) = (Some(self.modulus(written)?), right.at, value.clone());
            }
            if i > 0 && modulus != common {
                let message = "either all equations have the same `mod m` around their right \
                               side, or none has";
                return Err(Error::bad_input_at(at, message));
            }
            common = modulus;
        }
        // After the last value, a `(mod m)` may be meant for all that stands before it.
        for value in statements.values.iter().flat_map(|values| &values.values) {
            if let Some([_, written]) = operands(value)
                && Some(self.modulus(written)?) != common
            {
                let message = "this `mod` could bind to one value or to the equations; put it \
                               around each right side";
                return Err(Error::bad_input_at(value.at, message));
            }
        }
        Ok(common)
    }
}
