//! Sums of products, the unit of work that the kernel takes.

/// `weight · operands[left] · operands[right]`, times x if `shifted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub weight: i32,
    pub left: usize,
    pub right: usize,
    /// Only products of polynomials may be shifted.
    pub shifted: bool,
}

/// A sum of terms. Forms that are evaluated together share the transforms of their operands.
pub type Form = Vec<Term>;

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

/// The number of coefficients of a form whose operands have the given lengths.
pub fn len(form: &[Term], len: impl Fn(usize) -> usize) -> usize {
    let term_len = |term: &Term| match (len(term.left), len(term.right)) {
        (0, _) | (_, 0) => 0,
        (a, b) => a + b - 1 + usize::from(term.shifted),
    };
    form.iter().map(term_len).max().unwrap_or(0)
}

/// The length of a transform that holds every operand and every result.
pub(super) fn transform_len(operands: &[impl AsRef<[u64]>], forms: &[Form]) -> usize {
    let results = forms
        .iter()
        .map(|form| len(form, |i| operands[i].as_ref().len()));
    results
        .chain(operands.iter().map(|words| words.as_ref().len()))
        .max()
        .unwrap_or(0)
}
