//! Decimal limbs as text.

use super::backend::Backend;
use super::limb::LimbText;
use super::vector::{Job, Vector};

/// Fills `text` with the digits of as many `limbs`, from the highest down.
pub(crate) fn to_ascii(backend: Backend, limbs: &[u64], text: &mut [LimbText]) {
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
        V::to_ascii(self.limbs, self.text);
    }
}
