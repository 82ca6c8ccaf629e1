//! Whole limbs, dropped and appended: how decimal floating point aligns and rounds.

use super::Decimal;

impl Decimal {
    pub(crate) fn limb_count(&self) -> usize {
        self.limbs.len()
    }

    pub(crate) fn abs(&self) -> Self {
        Self::new(false, self.limbs.clone())
    }

    pub(crate) fn negate(&mut self) {
        self.negative = !self.negative && !self.limbs.is_empty();
    }

    /// The number with `count` zero limbs appended.
    pub(crate) fn shifted_up(&self, count: usize) -> Self {
        let zeros = std::iter::repeat_n(0, count);
        Self::new(
            self.negative,
            zeros.chain(self.limbs.iter().copied()).collect(),
        )
    }

    /// The number without its lowest `count` limbs, so rounded towards zero.
    pub(crate) fn shifted_down(&self, count: usize) -> Self {
        Self::new(
            self.negative,
            self.limbs.get(count..).unwrap_or_default().to_vec(),
        )
    }

    /// The absolute value modulo 10^(18·`count`).
    pub(crate) fn lowest_limbs(&self, count: usize) -> Self {
        Self::new(false, self.limbs.iter().take(count).copied().collect())
    }

    /// Whether [`Decimal::shifted_down`] is exact.
    pub(crate) fn ends_in_zero_limbs(&self, count: usize) -> bool {
        self.limbs.iter().take(count).all(|&limb| limb == 0)
    }
}
