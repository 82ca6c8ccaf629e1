//! The minimal polynomial of a list of terms.

pub(crate) mod integer;
pub(crate) mod pade;
pub(crate) mod reeds_sloane;
