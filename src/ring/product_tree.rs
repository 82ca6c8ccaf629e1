//! The balanced product tree, or binary splitting.
//!
//! Multiplying n factors in a row takes quadratic time, because the product grows. Halving the list
//! keeps both factors of one size: O(M(s)·log n) for a result of size s (Bernstein 2008).

/// `leaf(parts[0])` ∘ `leaf(parts[1])` ∘ …, for at least one part and an associative `combine`.
/// That also receives the first part of its right side, so that an error can point to it.
pub(crate) fn product_tree<P, T, E>(
    parts: &[P],
    leaf: &impl Fn(&P) -> Result<T, E>,
    combine: &impl Fn(T, T, &P) -> Result<T, E>,
) -> Result<T, E> {
    if let [only] = parts {
        return leaf(only);
    }
    let (left, right) = parts.split_at(parts.len() / 2);
    let product = |parts| product_tree(parts, leaf, combine);
    combine(product(left)?, product(right)?, &right[0])
}
