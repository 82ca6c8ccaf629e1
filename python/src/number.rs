//! `int` and `Fraction`, in and out as bytes. PyO3's own conversions are for an older num-bigint.

use grab7::num_bigint::{BigInt, BigUint, Sign};
use grab7::{Fraction, Rational};
use num_traits::ToPrimitive;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyInt};
use pyo3::{IntoPyObjectExt, intern};

use crate::work::{Result, count_copy};

/// An `int` that comes in.
pub struct Int(pub BigInt);

/// An `int` or a `Fraction` that comes in.
pub struct Exact(pub Rational);

/// What goes out.
pub enum Value {
    Integer(BigInt),
    /// In lowest terms, and no integer.
    Fraction(BigInt, BigInt),
    /// `inf` or `-inf`.
    NoWalk(f64),
    Text(String),
    List(Vec<Value>),
}

impl From<Int> for BigInt {
    fn from(int: Int) -> Self {
        int.0
    }
}

pub fn rationals(list: Vec<Exact>) -> impl Iterator<Item = Rational> {
    list.into_iter().map(|exact| exact.0)
}

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (py, int) = (object.py(), object.cast::<PyInt>()?);
        if let Ok(word) = int.extract::<i64>() {
            return Ok(Self(word.into()));
        }
        let sign = if int.lt(0)? { Sign::Minus } else { Sign::Plus };
        let bits: u64 = int.call_method0(intern!(py, "bit_length"))?.extract()?;
        count_copy(bits / 8)?;
        let layout = (bits.div_ceil(8), intern!(py, "little"));
        let bytes = int.abs()?.call_method1(intern!(py, "to_bytes"), layout)?;
        Ok(Self(BigInt::from_bytes_le(sign, bytes.extract()?)))
    }
}

impl FromPyObject<'_, '_> for Exact {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyInt>() {
            return Ok(Self(object.extract::<Int>()?.0.into()));
        }
        let py = object.py();
        let Int(numerator) = object.getattr(intern!(py, "_numerator"))?.extract()?;
        let Int(denominator) = object.getattr(intern!(py, "_denominator"))?.extract()?;
        Ok(Self(Rational::new_raw(numerator, denominator)))
    }
}

impl Value {
    pub fn list(values: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }

    pub fn rows<R: IntoIterator<Item: Into<Self>>>(rows: impl IntoIterator<Item = R>) -> Self {
        Self::list(rows.into_iter().map(Self::list))
    }

    /// The same number in binary limbs.
    pub fn from_decimal(fraction: &Fraction) -> Result<Self> {
        let numerator = fraction.numerator().try_to_bigint()?;
        Ok(Rational::new_raw(numerator, fraction.denominator().try_to_bigint()?).into())
    }

    /// About the memory that it will take as an entry of a Python list.
    pub fn bytes(&self) -> u64 {
        const OBJECT: u64 = 40;
        // CPython keeps 30 bits in 4 bytes.
        let int = |int: &BigInt| OBJECT + int.bits() / 30 * 4;
        match self {
            Self::Integer(value) => int(value),
            Self::Fraction(numerator, denominator) => OBJECT + int(numerator) + int(denominator),
            Self::NoWalk(_) => OBJECT,
            Self::Text(text) => OBJECT + text.len() as u64,
            Self::List(values) => OBJECT + values.iter().map(Self::bytes).sum::<u64>(),
        }
    }
}

impl From<BigInt> for Value {
    fn from(value: BigInt) -> Self {
        Self::Integer(value)
    }
}

impl From<BigUint> for Value {
    fn from(value: BigUint) -> Self {
        Self::Integer(value.into())
    }
}

impl From<Rational> for Value {
    fn from(value: Rational) -> Self {
        match (value.is_integer(), value.into_raw()) {
            (true, (numerator, _)) => Self::Integer(numerator),
            (false, (numerator, denominator)) => Self::Fraction(numerator, denominator),
        }
    }
}

impl<T: Clone + Into<Value>> From<&T> for Value {
    fn from(value: &T) -> Self {
        value.clone().into()
    }
}

impl<'py> IntoPyObject<'py> for Value {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Integer(value) => int(py, value),
            Self::Fraction(numerator, denominator) => fraction(py, numerator, denominator),
            Self::NoWalk(infinity) => infinity.into_bound_py_any(py),
            Self::Text(text) => text.into_bound_py_any(py),
            Self::List(values) => values.into_bound_py_any(py),
        }
    }
}

/// Fills the slots, as `Fraction`'s own arithmetic does. Its constructor takes a quadratic gcd.
fn fraction(py: Python<'_>, numerator: BigInt, denominator: BigInt) -> PyResult<Bound<'_, PyAny>> {
    static FRACTION: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let class = FRACTION.import(py, "fractions", "Fraction")?;
    let fraction = (py.get_type::<PyAny>()).call_method1(intern!(py, "__new__"), (class,))?;
    fraction.setattr(intern!(py, "_numerator"), int(py, numerator)?)?;
    fraction.setattr(intern!(py, "_denominator"), int(py, denominator)?)?;
    Ok(fraction)
}

fn int(py: Python<'_>, value: BigInt) -> PyResult<Bound<'_, PyAny>> {
    if let Some(word) = value.to_i64() {
        return word.into_bound_py_any(py);
    }
    let (sign, limbs) = (value.sign(), value.iter_u64_digits());
    let bytes = PyBytes::new_with(py, 8 * limbs.len(), |bytes| {
        let pairs = bytes.chunks_exact_mut(8).zip(limbs);
        pairs.for_each(|(bytes, limb)| bytes.copy_from_slice(&limb.to_le_bytes()));
        Ok(())
    })?;
    drop(value);
    let layout = (bytes, intern!(py, "little"));
    let magnitude = (py.get_type::<PyInt>()).call_method1(intern!(py, "from_bytes"), layout)?;
    match sign {
        Sign::Minus => magnitude.neg(),
        _ => Ok(magnitude),
    }
}
