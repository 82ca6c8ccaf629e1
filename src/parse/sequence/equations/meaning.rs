//! Which names in a text are sequences, which are functions, and which are neither.

use std::collections::HashSet;

use super::expander::Expander;
use super::statement::{Equalities, Statements};
use crate::parse::expr::syntax::{Function, Kind};
use crate::parse::text::excerpt::quote;
use crate::runtime::error::Error;

/// An expander that knows what the names mean, and the refusal of the first call such as
/// `sqrt(n)`: a word with an index that has neither a value nor an equation.
pub(super) fn expander<'t>(statements: &Statements<'t>) -> (Expander<'t>, Option<Error>) {
    let places = statements.values.iter().flat_map(|values| &values.places);
    let valued: HashSet<&str> = places.map(|place| place.name).collect();
    let (mut own, mut left, mut all, mut count) = (valued.clone(), Vec::new(), Vec::new(), 0);
    for Equalities { sides, .. } in &statements.equations {
        count += sides.len() - 1;
        // The term that is defined may also stand alone on the right.
        let is_reversed = !matches!(sides[0].kind, Kind::Term(..));
        for (i, side) in sides.iter().enumerate() {
            let alone = if let Kind::Term(name, _) = side.kind {
                Some(name)
            } else {
                None
            };
            own.extend(alone.filter(|_| i == 0));
            if i + 1 < sides.len() || (is_reversed && alone.is_some()) {
                side.gather_terms(&mut left);
            }
            side.gather_terms(&mut all);
        }
    }
    // At an index that varies, S is a sequence, and not SymPy's function.
    let has_s = all.iter().any(|term| term.0 == "S" && term.1.has_name());
    own.extend(has_s.then_some("S"));
    let used: HashSet<&str> = all.iter().map(|term| term.0).collect();
    let is_glued = |name: &&str| {
        let is_known = |rest| used.contains(rest) || valued.contains(rest);
        used.len() > count
            && !valued.contains(name)
            && name.strip_prefix(['n', 'k']).is_some_and(is_known)
    };
    let glued: HashSet<&str> = used.iter().copied().filter(is_glued).collect();
    let values = statements.values.iter().flat_map(|values| &values.values);
    values.for_each(|value| value.gather_terms(&mut all));
    let mut known: HashSet<&str> = left.into_iter().map(|term| term.0).chain(valued).collect();
    known.extend(&glued);
    let is_unknown = |name: &str| {
        name.chars().nth(1).is_some_and(char::is_alphabetic)
            && !known.contains(name)
            && Function::named(name, 1).is_none()
    };
    let unknown = all
        .into_iter()
        .filter(|term| is_unknown(term.0))
        .min_by_key(|term| term.2);
    let refusal = unknown.map(|(name, _, at)| {
        let message = format!(
            "{} is an unknown function, and has no equation as a sequence; the functions are \
             binomial, floor, ceiling, round, mod, n!, Fibonacci and Lucas",
            quote(name)
        );
        Error::bad_input_at(at, message)
    });
    (Expander::new(own, glued), refusal)
}
