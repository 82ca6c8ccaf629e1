//! The leading term a(n) ~ c·nᵏ·rⁿ (Flajolet and Sedgewick 2009, theorem IV.9).
//!
//! Term m is the sum of the residues of xᵐ·P/χ. A root α of multiplicity e adds c·mᵉ⁻¹·αᵐ and
//! less, where c = α·P(α)/((e − 1)!·χₑ), and χₑ is the coefficient of tᵉ in χ(α·(1 + t)). It
//! dominates if each other root is smaller, or as large and of a lower multiplicity. c takes O(d)
//! products of balls at the order d.

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use super::notation::{Notation, Text};
use super::roots::{FactorRoots, Roots, keep_refusal};
use super::scaling::{fraction, size};
use super::term::{self, Term};
use crate::integer::gcd::scalar_gcd_seconds;
use crate::integer::norms::height;
use crate::integer::rational::{Fraction, Rational, Scale};
use crate::poly::roots::radius::{Radius, significant};
use crate::poly::{self, derivative, evaluate_in};
use crate::ring::{Ball, Balls, Integers, LIMB_DIGITS, Ring, Semiring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::sort;
use crate::sequence::generating_function::GeneratingFunction;

/// The significant digits of c.
const DIGITS: usize = 15;
/// The digits that c is worked out with, in one attempt after another.
const PRECISIONS: [usize; 5] = [70, 200, 700, 2_500, 10_000];
/// A fraction with more bits is given in decimal.
const MAX_EXACT_BITS: u64 = 100;
/// The most bits that a power of the root may have on the way to an exact c.
const MAX_POWER_BITS: u64 = 1 << 16;
const FUEL_SECONDS: f64 = 4.0;

/// The leading term of a sequence: a(n)/(c·nᵏ·rⁿ) tends to 1. See
/// [`Formula::asymptotic`](crate::Formula::asymptotic).
#[derive(Clone, Debug)]
pub struct Asymptotic {
    pub(super) name: String,
    constant: String,
    power: usize,
    base: String,
    /// c and r, if both are exact.
    exact: Option<[Rational; 2]>,
}

impl Asymptotic {
    /// c: a short integer or fraction, or else 15 digits that are proven to less than one in the
    /// last place, with an exponent if it is large or small.
    pub fn constant(&self) -> &str {
        &self.constant
    }

    /// k, which is one less than the multiplicity of the root.
    pub fn power(&self) -> usize {
        self.power
    }

    /// r, which may be negative. It is written as [`Formula::growth`](crate::Formula::growth) is.
    pub fn base(&self) -> &str {
        &self.base
    }

    /// All of it, as a relation for a(`index`).
    pub fn equation(&self, notation: Notation, index: char) -> String {
        let n = Text::atom(index);
        let polynomial = notation.power(n.clone(), Text::atom(self.power));
        let value = match &self.exact {
            Some([constant, base]) => {
                let mut term = Term::new(constant.clone(), base.clone(), BigInt::ZERO);
                term.before.push(polynomial);
                term::sum(notation, &n, &[term])
            }
            None => {
                let power = notation.power(notation.numeral(&self.base), n);
                notation.product([notation.numeral(&self.constant), polynomial, power])
            }
        };
        let (name, sign) = (notation.name(&self.name), notation.pick(r"\sim", "~"));
        format!("{name}({index}) {sign} {}", value.string)
    }

    /// Nothing unless a root is proven to dominate.
    pub(super) fn new(
        series: &GeneratingFunction,
        roots: &Roots,
        scale: &Scale,
        offset: &BigInt,
    ) -> Result<Option<Self>> {
        let Some((part, radius)) = dominant(&roots.parts) else {
            return Ok(None);
        };
        // The residue holds the series reversed and padded, and Newton's method a derivative.
        let (order, all) = (series.order(), [&series.numerator, &series.denominator]);
        let bits: u64 = all.into_iter().flatten().map(BigInt::bits).sum();
        Cost::memory((3 * order * size_of::<BigInt>()) as f64 + 2.0 * bits as f64 / 8.0)
            .admit(|| format!("the leading term of a recurrence of order {order}"))?;
        let mut fuel = Fuel::new("proving the leading term", FUEL_SECONDS);
        let residue = Residue::new(series, part.factor.exponent, scale, offset, &mut fuel)?;
        let answer = |constant, sign: i64, exact| {
            let minus = if sign < 0 { "-" } else { "" };
            Some(Self {
                name: "a".into(),
                constant,
                power: part.factor.exponent - 1,
                base: format!("{minus}{}", radius.to_text(&scale.ratio)),
                exact,
            })
        };
        let f = &part.factor.polynomial;
        if part.degree() == 1
            && let Some([constant, base]) = residue.exactly(&-&f[0], &mut fuel)?
        {
            let (text, sign) = (
                Fraction::from(&constant),
                if base.is_negative() { -1 } else { 1 },
            );
            return Ok(answer(text.to_string(), sign, Some([constant, base])));
        }
        for digits in PRECISIONS {
            let ring = Balls::new(digits);
            let steps = 2 * (newton_steps(&ring) + 3) * (operations(f) + 50)
                + operations(&residue.top)
                + operations(&residue.bottom);
            let powering = 2.0 * offset.bits() as f64;
            let signs = match part.degree() {
                1 if f[0].is_positive() => &[-1],
                1 => &[1],
                _ => radius.signs,
            };
            for &sign in signs {
                fuel.spend((steps as f64 + powering) * ring.product_seconds())?;
                let guess = ring.mul(&radius.to_ball(&ring), &ring.small(sign));
                let constant = || match root_near(&ring, f, &guess)? {
                    Some(root) => Ok(decimal(residue.around(&ring, &root)?)),
                    None => Ok(None),
                };
                if let Ok(Some(constant)) = keep_refusal(constant())? {
                    return Ok(answer(constant, sign, None));
                }
            }
        }
        Ok(None)
    }
}

/// The part that holds the dominant root, with its radius.
fn dominant(parts: &[FactorRoots]) -> Option<(&FactorRoots, &Radius)> {
    let radii = parts.iter().map(|part| Some((part, part.radius.as_ref()?)));
    let mut largest: Vec<_> = radii.collect::<Option<_>>()?;
    let top = largest
        .iter()
        .map(|pair| pair.1.clone())
        .reduce(Radius::max)?;
    largest.retain(|(_, radius)| !radius.is_below(&top));
    sort::by_key(&mut largest, |(part, _)| part.factor.exponent);
    let (part, radius) = largest.pop()?;
    let is_as_large = |other: &FactorRoots, own: &Radius| {
        let mirrored = || poly::dilated(&Integers, &other.factor.polynomial, &(-1).into());
        // |β|² is β², or the product of a pair of conjugates.
        let conjugates = other.degree() * (other.degree() - 1).max(2) / 2;
        part.modulus().is_some() && part.modulus() == other.modulus()
            || part.factor.polynomial == mirrored()
            || part.factor.polynomial.iter().map(|c| -c).eq(mirrored())
            || radius.is_equal(own, part.degree().saturating_mul(conjugates))
    };
    let yields = |&(other, own): &(&FactorRoots, &Radius)| {
        other.factor.exponent < part.factor.exponent && is_as_large(other, own)
    };
    let is_alone = part.degree() == 1 || !radius.signs.is_empty();
    (is_alone && largest.iter().all(yields)).then_some((part, radius))
}

/// c = α·`top`(α)/(`divisor`·`bottom`(α))·(`ratio`/α)^`offset`.
struct Residue<'a> {
    top: Vec<BigInt>,
    bottom: Vec<BigInt>,
    divisor: BigInt,
    ratio: &'a BigInt,
    offset: &'a BigInt,
}

impl<'a> Residue<'a> {
    fn new(
        series: &GeneratingFunction,
        exponent: usize,
        scale: &'a Scale,
        offset: &'a BigInt,
        fuel: &mut Fuel,
    ) -> Result<Self> {
        let mut bottom = series.characteristic(&Integers);
        let binomial_bits = bottom.len().min(exponent * bottom.len().ilog2() as usize);
        fuel.spend(cost::products(
            3 * bottom.len(),
            height(&bottom),
            binomial_bits as u64,
        ))?;
        // χₑ weights the coefficient of xᵏ by C(k, e).
        bottom[..exponent].fill(BigInt::ZERO);
        let mut binomial = BigInt::one();
        for (k, c) in bottom.iter_mut().enumerate().skip(exponent) {
            *c *= &binomial;
            binomial = binomial * (k + 1) / (k + 1 - exponent);
        }
        Ok(Self {
            top: series.state(&Integers),
            bottom,
            divisor: (1..exponent).fold(scale.divisor.clone(), |product, k| product * k),
            ratio: &scale.ratio,
            offset,
        })
    }

    /// c and r for an integer `root`, if c is short.
    fn exactly(&self, root: &BigInt, fuel: &mut Fuel) -> Result<Option<[Rational; 2]>> {
        let (base, len) = (fraction(root, self.ratio), self.bottom.len());
        let exponent = match base.abs().is_one() {
            true => Some(self.offset.bit(0).into()),
            false => self.offset.to_i16().map(i32::from),
        };
        let is_short = |e: &i32| u64::from(e.unsigned_abs()) * size(&base) <= MAX_POWER_BITS;
        let power_bits = (root.bits() - 1) * len as u64;
        let Some(exponent) = exponent.filter(|e| is_short(e) && power_bits <= MAX_POWER_BITS)
        else {
            return Ok(None);
        };
        let bits = power_bits + height(&self.top).max(height(&self.bottom));
        if !fuel.affords(cost::products(2 * len, bits, root.bits()) + scalar_gcd_seconds(bits))? {
            return Ok(None);
        }
        let power = base.pow(exponent);
        let above = root * evaluate_in(&Integers, &self.top, root)? * power.denom();
        let below = &self.divisor * evaluate_in(&Integers, &self.bottom, root)? * power.numer();
        let constant = fraction(&above, &below);
        Ok((size(&constant) <= MAX_EXACT_BITS).then_some([constant, base]))
    }

    /// A ball around c.
    fn around(&self, ring: &Balls, root: &Ball) -> Result<Ball> {
        let mut base = ring.mul(root, &ring.inverse(&ring.embed(self.ratio))?);
        if self.offset.is_positive() {
            base = ring.inverse(&base)?;
        }
        let above = ring.mul(root, &evaluate_in(ring, &self.top, root)?);
        let below = ring.mul(
            &ring.embed(&self.divisor),
            &evaluate_in(ring, &self.bottom, root)?,
        );
        let quotient = ring.mul(&above, &ring.inverse(&below)?);
        Ok(ring.mul(&quotient, &ring.power(&base, self.offset.magnitude())?))
    }
}

/// The products and sums in [`evaluate_in`].
fn operations(f: &[BigInt]) -> usize {
    let terms = 1 + f.iter().filter(|c| !c.is_zero()).count();
    terms * (1 + 2 * (1 + f.len() / terms).ilog2() as usize)
}

/// Each step doubles the digits by which a point is nearer to the root than to any other.
fn newton_steps(ring: &Balls) -> usize {
    (ring.digits() as usize).ilog2() as usize - 1
}

/// A ball in which `f` changes sign, as near to the `guess` as only the dominant root is.
fn root_near(ring: &Balls, f: &[BigInt], guess: &Ball) -> Result<Option<Ball>> {
    let (slope, mut x) = (derivative(&Integers, f), guess.clone().center());
    for _ in 0..newton_steps(ring) {
        let step = ring.mul(
            &evaluate_in(ring, f, &x)?,
            &ring.inverse(&evaluate_in(ring, &slope, &x)?)?,
        );
        x = ring.sub(&x, &step).center();
    }
    let limbs = (ring.digits() as usize / LIMB_DIGITS).div_ceil(2);
    let width = x.clone().shifted(&-BigInt::from(limbs));
    let [a, b] = [ring.sub(&x, &width), ring.add(&x, &width)].map(|end| evaluate_in(ring, f, &end));
    let (a, b) = (a?, b?);
    let root = ring.add(&x, &width.around_zero());
    let reach = ring.mul(
        guess,
        &ring.reciprocal(&(BigUint::one() << Radius::ALONE_BITS)),
    );
    let changes_sign = ring.is_smaller(&ring.add(&a, &b), &ring.sub(&a, &b));
    Ok((changes_sign && ring.is_smaller(&ring.sub(&root, guess), &reach)).then_some(root))
}

/// [`DIGITS`] digits of the number in the ball, if that is narrow enough.
fn decimal(ball: Ball) -> Option<String> {
    // Enough limbs to make it a long integer, however coarse the logarithm is.
    let limbs = -ball.log10() / LIMB_DIGITS as f64;
    let limbs = BigInt::from_f64(limbs + limbs.abs() / 1024.0 + 4.0)?;
    let interval = ball.shifted(&limbs).integers()?;
    let exponent = BigInt::from(interval.zeros) - limbs * LIMB_DIGITS;
    let [low, high] = [interval.low, interval.high].map(|end| end.to_string());
    let rounded = |digits: &str, count| significant(digits, count, &exponent);
    // A number that is a tie at one length is none at the next.
    let agree = |count| rounded(&low, count) == rounded(&high, count);
    let minus = if interval.negative { "-" } else { "" };
    (low.len() > DIGITS + 2 && (agree(DIGITS) || agree(DIGITS + 1)))
        .then(|| format!("{minus}{}", rounded(&high, DIGITS)))
}
