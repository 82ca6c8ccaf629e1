//! Decimal limbs as text, on the given back end.

use super::backend::{Backend, rounding};
use super::limb::LimbText;
use super::vector::{Job, Vector};

/// Fills `text` with the digits of `limbs`, from the highest limb down. Both have one length.
pub fn to_ascii(backend: Backend, limbs: &[u64], text: &mut [LimbText]) {
    debug_assert_eq!(limbs.len(), text.len());
    backend.run(ToAscii { limbs, text });
}

struct ToAscii<'a> {
    limbs: &'a [u64],
    text: &'a mut [LimbText],
}

impl Job for ToAscii<'_> {
    type Output = ();

    fn run<V: Vector>(self) {
        rounding::to_nearest(|| V::to_ascii(self.limbs, self.text));
    }
}
