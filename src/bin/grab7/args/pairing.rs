//! Which flags go together. Clap waives `requires` if the required flag conflicts with one that is
//! given, so it would need each flag to list all that it does not go with.

use crate::failure::{Failure, Result};

/// A flag of a sequence, and the flags that say which kind of sequence it belongs to.
pub struct Flag {
    name: &'static str,
    is_given: bool,
    kinds: &'static [&'static str],
}

impl Flag {
    pub fn new(name: &'static str, is_given: bool, kinds: &'static [&'static str]) -> Self {
        Self {
            name,
            is_given,
            kinds,
        }
    }
}

/// The first of the given `flags` that names a kind of sequence. All others must go with it.
pub fn kind(flags: impl IntoIterator<Item = Flag>) -> Result<Option<&'static str>> {
    let given = Vec::from_iter(flags.into_iter().filter(|flag| flag.is_given));
    let names_kind = |flag: &&Flag| flag.kinds.contains(&flag.name);
    let kind = given.iter().find(names_kind).map(|flag| flag.name);
    let is_stray = |flag: &&Flag| kind.is_none_or(|kind| !flag.kinds.contains(&kind));
    let Some(stray) = given.iter().find(is_stray) else {
        return Ok(kind);
    };
    let (name, kinds) = (stray.name, stray.kinds.join(" or "));
    Err(Failure::bad_input(match kind {
        Some(kind) if names_kind(&stray) => {
            format!("{name} cannot be used with {kind}; give one sequence")
        }
        Some(kind) => format!("{name} cannot be used with {kind}; it goes with {kinds}"),
        None => format!("{name} needs {kinds}"),
    }))
}

/// The name of the first of the `flags` that is given.
pub fn first_given(flags: &[(&'static str, bool)]) -> Option<&'static str> {
    flags.iter().find(|flag| flag.1).map(|flag| flag.0)
}
