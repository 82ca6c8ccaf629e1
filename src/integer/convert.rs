//! The integers that public functions take.

use num_bigint::{BigInt, BigUint};

use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// An integer argument: whatever is `Into<BigInt>`, or a reference to an integer of any kind.
///
/// The parameter `M` only tells the two cases apart, and is always inferred. Only this crate can
/// implement the trait.
///
/// ```
/// let formula = grab7::Recurrence::new(&[1, 1], &[0, 1])?.formula()?;
/// let again = grab7::Recurrence::new(formula.signature(), formula.init())?;
/// assert_eq!(again.term(formula.offset())?, 0);
/// # Ok::<(), grab7::Error>(())
/// ```
pub trait IntoInteger<M>: Sealed<M> {
    /// The value.
    fn into_integer(self) -> BigInt;
}

/// Marks the arguments that are `Into<BigInt>`.
pub enum Owned {}
/// Marks the references that are not.
pub enum Borrowed {}

/// Holds only for this crate's markers, which callers cannot name.
pub trait Sealed<M> {}
impl<T> Sealed<Owned> for T {}
impl<T> Sealed<Borrowed> for T {}

impl<T: Into<BigInt>> IntoInteger<Owned> for T {
    fn into_integer(self) -> BigInt {
        self.into()
    }
}

macro_rules! borrowed {
    ($($integer:ty),*) => {$(
        impl IntoInteger<Borrowed> for &$integer {
            fn into_integer(self) -> BigInt {
                self.to_owned().into()
            }
        }
    )*};
}

borrowed!(i8, i16, i32, i64, i128, isize, BigInt);
borrowed!(u8, u16, u32, u64, u128, usize, BigUint);

/// A caller's list of integers. See [`collect`].
pub(crate) fn integers<M>(
    values: impl IntoIterator<Item = impl IntoInteger<M>>,
) -> Result<Vec<BigInt>> {
    let mut values = values.into_iter().map(|value| Ok(value.into_integer()));
    collect(&mut values, "numbers")
}

/// Collects a caller's list, which may be endless, as far as the memory allows. A refusal calls
/// its entries `noun`.
pub(super) fn collect<T>(
    values: &mut dyn Iterator<Item = Result<T>>,
    noun: &str,
) -> Result<Vec<T>> {
    let (at_least, mut list) = (values.size_hint().0, Vec::new());
    for value in values {
        if list.len() == list.capacity() {
            let room = at_least.max(2 * list.len() + 1);
            Cost::memory(room as f64 * size_of::<T>() as f64)
                .admit(|| format!("a list of {} {noun}", format::roughly(room as f64)))?;
            list.reserve_exact(room - list.len());
        }
        list.push(value?);
    }
    Ok(list)
}

/// A modulus, which must be 1 or more.
pub(crate) fn positive_modulus(modulus: BigInt) -> Result<BigUint> {
    if modulus <= BigInt::ZERO {
        return Err(Error::bad_input(format!(
            "the modulus is {}, and must be 1 or more",
            format::integer(&modulus)
        )));
    }
    Ok(modulus.into_parts().1)
}
