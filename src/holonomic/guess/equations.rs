//! A fit and its initial values as text that the reader of equations takes back.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::lifting::Fit;
use crate::integer::rational::{Fraction, Rational};
use crate::ring::Decimal;

/// `(n+1)*a(n) = (4*n-2)*a(n-1); a(0) = 1`, with the values from the index `offset` on.
pub(super) fn equations(fit: &Fit, offset: &BigInt, init: &[Rational]) -> String {
    let mut right = String::new();
    for (lag, p) in fit.iter().enumerate().skip(1) {
        if let Some((is_negative, factor)) = factor(p) {
            let signs = if right.is_empty() {
                ["-", ""]
            } else {
                [" - ", " + "]
            };
            right += &format!("{}{factor}a(n-{lag})", signs[usize::from(is_negative)]);
        }
    }
    let (_, leading) = factor(&fit[0]).unwrap_or_default();
    let mut text = format!(
        "{leading}a(n) = {}",
        if right.is_empty() { "0" } else { &right }
    );
    // Only the sequence of zeros has no initial value, and one gives it its offset.
    let zero = init.is_empty().then(Rational::zero);
    for (position, value) in init.iter().chain(&zero).enumerate() {
        text += &format!("; a({}) = {}", offset + position, Fraction::from(value));
    }
    text
}

/// Whether a polynomial other than 0 leads with a minus, and the rest of it with a `*`.
fn factor(polynomial: &[BigInt]) -> Option<(bool, String)> {
    let mut terms = (polynomial.iter().enumerate().rev()).filter(|(_, c)| !c.is_zero());
    let (degree, top) = terms.next()?;
    let mut text = monomial(degree, top);
    let alone = text.len();
    for (power, c) in terms {
        text.push(if c.sign() == top.sign() { '+' } else { '-' });
        text += &monomial(power, c);
    }
    let text = match text.as_str() {
        "1" => String::new(),
        _ if text.len() == alone => format!("{text}*"),
        _ => format!("({text})*"),
    };
    Some((top.is_negative(), text))
}

/// |`coefficient`|·n^`power`.
fn monomial(power: usize, coefficient: &BigInt) -> String {
    let digits = Decimal::from(&coefficient.abs());
    let variable = match power {
        0 => return digits.to_string(),
        1 => "n".into(),
        _ => format!("n^{power}"),
    };
    match coefficient.magnitude().is_one() {
        true => variable,
        false => format!("{digits}*{variable}"),
    }
}
