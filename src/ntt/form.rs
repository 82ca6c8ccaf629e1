//! Sums of products, the unit of work that the kernel takes.

/// `weight · operands[left] · operands[right]`, times x if `shifted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub weight: i32,
    pub left: usize,
    pub right: usize,
    /// Only products of polynomials may be shifted.
    pub shifted: bool,
}

/// A sum of terms. Forms that are evaluated together share the transforms of their operands.
pub(crate) type Form = Vec<Term>;

impl Term {
    pub const fn new(weight: i32, left: usize, right: usize) -> Self {
        Self {
            weight,
            left,
            right,
            shifted: false,
        }
    }

    pub const fn times_x(self) -> Self {
        Self {
            shifted: true,
            ..self
        }
    }
}
