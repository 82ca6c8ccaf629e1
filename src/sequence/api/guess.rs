//! The public calls that guess a recurrence from terms.

use num_bigint::BigInt;

use super::recurrence::Recurrence;
use crate::integer::convert::{IntoInteger, integers};
use crate::runtime::error::Result;
use crate::runtime::limits;
use crate::sequence::analysis::guess::{Fitted, modulo, over_integers, require_terms};

/// A shortest recurrence that fits some terms. For the terms after them it is a conjecture.
///
/// ```
/// let guess = grab7::guess([0, 1, 1, 2, 3, 5, 8])?;
/// assert_eq!((guess.order(), guess.spare()), (2, 3));
/// assert_eq!(guess.recurrence().term(50)?.to_string(), "12586269025");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Guess {
    signature: Vec<BigInt>,
    init: Vec<BigInt>,
    spare: i64,
    recurrence: Recurrence,
}

/// The shortest recurrence that gives `terms`, confirmed in exact arithmetic.
///
/// There is no answer unless its coefficients are integers and at least one term is
/// [spare](Guess::spare). For n terms, O(n log² n) for each word of the largest coefficient.
///
/// ```
/// let squares = grab7::guess([0, 1, 4, 9, 16, 25, 36])?;
/// assert_eq!(squares.signature(), [3.into(), (-3).into(), 1.into()]);
///
/// let catalan = grab7::guess([1, 1, 2, 5, 14, 42, 132, 429]).unwrap_err();
/// assert_eq!(catalan.kind(), grab7::ErrorKind::NoAnswer);
/// # Ok::<(), grab7::Error>(())
/// ```
pub fn guess<M>(terms: impl IntoIterator<Item = impl IntoInteger<M>>) -> Result<Guess> {
    Guess::new(over_integers(collect(terms)?, false)?)
}

/// The shortest recurrence that gives `terms` modulo a `prime` of any size, in residues.
///
/// There is no answer unless at least one term is [spare](Guess::spare). For n terms,
/// O(n log² n) products modulo the prime.
///
/// ```
/// let halves = grab7::guess_mod([8, 4, 2, 1], 7)?;
/// assert_eq!(halves.signature(), [4.into()]);
/// assert!(grab7::guess_mod([8, 4, 2, 1], 9).is_err());
/// # Ok::<(), grab7::Error>(())
/// ```
pub fn guess_mod<M, N>(
    terms: impl IntoIterator<Item = impl IntoInteger<M>>,
    prime: impl IntoInteger<N>,
) -> Result<Guess> {
    Guess::new(modulo(&collect(terms)?, &prime.into_integer(), false)?)
}

impl Guess {
    /// As [`guess`], but with an answer also if no term is spare: any of the shortest recurrences
    /// that has integer coefficients. If several are shortest, finding one takes time that grows
    /// like the fifth power of the order.
    ///
    /// ```
    /// let catalan = grab7::Guess::forced([1, 1, 2, 5, 14, 42, 132, 429])?;
    /// assert_eq!((catalan.order(), catalan.spare()), (4, 0));
    /// assert_eq!(catalan.recurrence().term(8)?.to_string(), "1429"); // and not 1430
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn forced<M>(terms: impl IntoIterator<Item = impl IntoInteger<M>>) -> Result<Self> {
        Self::new(over_integers(integers(terms)?, true)?)
    }

    /// As [`guess_mod`], and at its cost, but with an answer also if no term is spare.
    ///
    /// ```
    /// assert_eq!(grab7::Guess::forced_mod([0, 0, 1], 7)?.spare(), -3);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn forced_mod<M, N>(
        terms: impl IntoIterator<Item = impl IntoInteger<M>>,
        prime: impl IntoInteger<N>,
    ) -> Result<Self> {
        Self::new(modulo(&integers(terms)?, &prime.into_integer(), true)?)
    }

    /// The length of the signature. A late start counts.
    ///
    /// ```
    /// assert_eq!(grab7::guess([5, 1, 2, 4, 8])?.order(), 2);
    /// assert_eq!(grab7::guess([0, 0, 0])?.order(), 0);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn order(&self) -> usize {
        self.signature.len()
    }

    /// The c of a(n) = c₁·a(n−1) + c₂·a(n−2) + …; a late start shows as trailing zeros.
    ///
    /// ```
    /// assert_eq!(grab7::guess([5, 1, 2, 4, 8])?.signature(), [2.into(), 0.into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn signature(&self) -> &[BigInt] {
        &self.signature
    }

    /// The first terms, as many as the order.
    ///
    /// ```
    /// assert_eq!(grab7::guess([5, 1, 2, 4, 8])?.init(), [5.into(), 1.into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn init(&self) -> &[BigInt] {
        &self.init
    }

    /// The number of terms less twice the order: those that confirm the recurrence, and were not
    /// needed to find it. Fewer than 3 may be chance.
    ///
    /// ```
    /// assert_eq!(grab7::guess([2, 3, 5, 7, 11, 13, 17])?.spare(), 1);
    /// assert!(grab7::guess([2, 3, 5, 7, 11, 13, 17, 19]).is_err());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn spare(&self) -> i64 {
        self.spare
    }

    /// The conjectured sequence, with offset 0. If it was guessed modulo a prime, only its
    /// residues mean anything.
    ///
    /// ```
    /// let powers = grab7::guess([3, 9, 27, 81])?.recurrence().with_offset(1);
    /// assert_eq!(powers.term(5)?.to_string(), "243");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn recurrence(&self) -> Recurrence {
        self.recurrence.clone()
    }

    fn new([signature, mut terms]: Fitted) -> Result<Self> {
        limits::admit_order(signature.len())?;
        let spare = terms.len() as i64 - 2 * signature.len() as i64;
        terms.truncate(signature.len());
        let recurrence = Recurrence::new(signature.clone(), terms.clone())?;
        Ok(Self {
            signature,
            init: terms,
            spare,
            recurrence,
        })
    }
}

fn collect<M>(terms: impl IntoIterator<Item = impl IntoInteger<M>>) -> Result<Vec<BigInt>> {
    let terms = integers(terms)?;
    require_terms(terms.len())?;
    Ok(terms)
}
