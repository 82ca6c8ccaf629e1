//! Numbers as decimal text: short ones with no allocation, long ones in quasi-linear time.

use std::io::{self, Write};

use grab7::num_bigint::{BigInt, BigUint};
use grab7::parse::Span;
use grab7::{Decimal, Fraction, Rational};
use num_traits::ToPrimitive;

use super::buffer::Output;

impl Output {
    /// Writes a number of any size without holding its text.
    pub fn number(&mut self, number: impl Number) -> io::Result<()> {
        number.print(self)
    }

    /// Writes numbers with `separator` between them.
    pub fn numbers(
        &mut self,
        numbers: impl IntoIterator<Item = impl Number>,
        separator: &str,
    ) -> io::Result<()> {
        for (i, number) in numbers.into_iter().enumerate() {
            if i > 0 {
                self.write_all(separator.as_bytes())?;
            }
            number.print(self)?;
        }
        Ok(())
    }
}

/// A value that prints as digits, and so needs no escaping in JSON.
pub trait Number {
    fn print(&self, out: &mut Output) -> io::Result<()>;
}

macro_rules! machine_numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            #[inline]
            fn print(&self, out: &mut Output) -> io::Result<()> {
                out.write_all(itoa::Buffer::new().format(*self).as_bytes())
            }
        }
    )*};
}
machine_numbers!(u8, u32, u64, u128, usize, i64);

impl<T: Number + ?Sized> Number for &T {
    #[inline]
    fn print(&self, out: &mut Output) -> io::Result<()> {
        (**self).print(out)
    }
}

impl Number for Box<dyn Number> {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        (**self).print(out)
    }
}

/// Digits that are text already, such as the last ones of a value, with their leading zeros.
impl Number for String {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        out.write_all(self.as_bytes())
    }
}

impl Number for Decimal {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        out.expect_bytes(self.digit_count());
        self.write_to(out)
    }
}

impl Number for Fraction {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        self.numerator().print(out)?;
        if !self.is_integer() {
            out.write_all(b"/")?;
            self.denominator().print(out)?;
        }
        Ok(())
    }
}

impl Number for Rational {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        Fraction::from(self).print(out)
    }
}

impl Number for BigInt {
    #[inline]
    fn print(&self, out: &mut Output) -> io::Result<()> {
        match self.to_i64() {
            Some(small) => small.print(out),
            None => Decimal::from(self).print(out),
        }
    }
}

impl Number for BigUint {
    #[inline]
    fn print(&self, out: &mut Output) -> io::Result<()> {
        if let Some(small) = self.to_u64() {
            small.print(out)
        } else if let Some(wide) = self.to_u128() {
            wide.print(out)
        } else {
            BigInt::from(self.clone()).print(out)
        }
    }
}

impl Number for Span {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        self.first().print(out)?;
        if self.is_range() {
            out.write_all(b"..")?;
            self.last().print(out)?;
        }
        Ok(())
    }
}

/// An integer kept as its text, for the indices of a range: a step takes amortised constant time,
/// however many digits there are.
pub struct Counter {
    is_negative: bool,
    digits: Vec<u8>,
}

impl Counter {
    pub fn new(start: &BigInt) -> Self {
        let text = Decimal::from(start).to_string();
        Self {
            is_negative: text.starts_with('-'),
            digits: text.trim_start_matches('-').into(),
        }
    }

    /// Adds one.
    #[inline]
    pub fn step(&mut self) {
        if self.is_negative {
            return self.decrement_magnitude();
        }
        for digit in self.digits.iter_mut().rev() {
            if *digit != b'9' {
                *digit += 1;
                return;
            }
            *digit = b'0';
        }
        self.digits.insert(0, b'1');
    }

    /// The magnitude must not be zero.
    fn decrement_magnitude(&mut self) {
        for digit in self.digits.iter_mut().rev() {
            if *digit != b'0' {
                *digit -= 1;
                break;
            }
            *digit = b'9';
        }
        match self.digits[..] {
            [b'0'] => self.is_negative = false,
            [b'0', ..] => drop(self.digits.remove(0)),
            _ => {}
        }
    }
}

impl Number for Counter {
    #[inline]
    fn print(&self, out: &mut Output) -> io::Result<()> {
        if self.is_negative {
            out.write_all(b"-")?;
        }
        out.write_all(&self.digits)
    }
}
