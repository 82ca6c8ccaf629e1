//! Arithmetic modulo a monic polynomial f of degree d, with t nonzero terms.
//!
//! A remainder takes O(d·t) by long division, or two products with the series 1/rev(f) (Barrett
//! 1986). So xⁿ mod f, the heart of Fiduccia's algorithm (1985), takes O(M(d)·log n).

use num_bigint::BigUint;

use super::Polynomial;
use crate::poly;
use crate::ring::power::{power, power_by};
use crate::ring::{Form, Ring, Term, plain};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// From this many nonzero coefficients on, a quotient is found by two fast products. Measured
/// against long division modulo 10⁹ + 7.
pub(crate) const BARRETT_TERMS: usize = 128;
/// In a ring that rounds, they are used above this degree: long division chains d steps, and so
/// widens an interval exponentially in d.
pub(crate) const ROUNDED_DEGREE: usize = 4;
/// Up to this degree a square is *folded*: each coefficient of a² mod f is one form in the
/// coefficients of a. Beyond, the forms' d³ products cost more than the transforms that they save.
pub(crate) const FOLDED_DEGREE: usize = 6;
/// Squarings between two chances to cancel, for products too small to offer one.
const STEPS_PER_CHECKPOINT: usize = 256;

/// R\[x\]/(f) for a monic f of degree d. Its elements have exactly d coefficients.
#[derive(Clone, Debug)]
pub(crate) struct Quotient<R: Ring> {
    ring: R,
    degree: usize,
    /// The nonzero c with xᵈ = Σ c·xᵈ⁻ˡᵃᵍ, by rising lag.
    tail: Vec<(usize, R::Element)>,
    barrett: Option<Barrett<R>>,
    /// The coefficients of a², and those of x·a², as forms in the coefficients of a.
    folded: Option<[Vec<Form>; 2]>,
}

#[derive(Clone, Debug)]
struct Barrett<R: Ring> {
    /// f without its top term.
    lower: Polynomial<R>,
    /// d terms of the series 1/(f reversed).
    inverse: Polynomial<R>,
}

impl<R: Ring> Quotient<R> {
    /// The last coefficient of `monic` is taken to be 1.
    pub fn new(ring: &R, monic: &[R::Element]) -> Result<Self> {
        let degree = monic.len() - 1;
        let reversed = poly::reversed(monic);
        let lags = plain::nonzero(ring, &reversed[1..]);
        let tail: Vec<_> = lags.map(|(i, c)| (i + 1, ring.neg(c))).collect();
        let barrett = if R::ON_KERNEL && tail.len() >= BARRETT_TERMS
            || R::ROUNDS && degree > ROUNDED_DEGREE
        {
            let inverse = poly::inverse_series(ring, &reversed, degree)?;
            Some(Barrett {
                lower: monic[..degree].to_vec(),
                inverse,
            })
        } else {
            None
        };
        let mut quotient = Self {
            ring: ring.clone(),
            degree,
            tail,
            barrett,
            folded: None,
        };
        quotient.folded = quotient.fold()?;
        Ok(quotient)
    }

    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The largest [`form_weight`] of a reduced square, if squares are folded.
    pub fn folded_weight(&self) -> Option<f64> {
        let forms = self.folded.iter().flatten().flatten();
        forms.map(form_weight).reduce(f64::max)
    }

    /// The forms of a reduced square, if all their weights are small.
    fn fold(&self) -> Result<Option<[Vec<Form>; 2]>> {
        let Self { ring, degree, .. } = self;
        if *degree > FOLDED_DEGREE || ring.weight(&ring.one()).is_none() {
            return Ok(None);
        }
        let mut x_to_the = vec![self.one()?];
        for k in 1..2 * degree {
            x_to_the.push(self.times_x(x_to_the[k - 1].clone())?);
        }
        let form =
            |shift: usize, i: usize| square_form(*degree, |k| ring.weight(&x_to_the[k + shift][i]));
        let forms = |shift| (0..*degree).map(|i| form(shift, i)).collect::<Option<_>>();
        Ok(forms(0).zip(forms(1)).map(Into::into))
    }

    /// The remainder of a polynomial of any length.
    pub fn reduce(&self, mut a: Polynomial<R>) -> Result<Polynomial<R>> {
        let Self { ring, degree, .. } = self;
        match &self.barrett {
            Some(barrett) => {
                let short = if R::ROUNDS { 1 } else { BARRETT_TERMS };
                while a.len() > degree + short {
                    barrett.shorten(ring, &mut a)?;
                }
                self.divide(&mut a)?;
            }
            None => self.divide(&mut a)?,
        }
        a.resize(*degree, ring.zero());
        Ok(a)
    }

    /// Long division from the top. Each coefficient, of the quotient and then of the remainder, is
    /// one sum over the quotient's coefficients above it.
    fn divide(&self, a: &mut Polynomial<R>) -> Result<()> {
        let Self {
            ring, degree, tail, ..
        } = self;
        if a.len() <= *degree {
            return Ok(());
        }
        let (mut first, mut end) = (0, 0);
        for k in (0..a.len()).rev() {
            // The lags that lead from k into the quotient move up as k falls.
            while tail.get(end).is_some_and(|(lag, _)| k + lag < a.len()) {
                end += 1;
            }
            while first < end && k + tail[first].0 < *degree {
                first += 1;
            }
            if first < end {
                // An element on the heap may be of any length.
                if std::mem::needs_drop::<R::Element>() {
                    progress::checkpoint()?;
                }
                let sum = ring.dot(tail[first..end].iter().map(|(lag, c)| (c, &a[k + lag])));
                ring.add_assign(&mut a[k], &sum);
            }
            a.truncate(k + degree);
        }
        Ok(())
    }

    pub fn one(&self) -> Result<Polynomial<R>> {
        self.reduce(vec![self.ring.one()])
    }

    pub fn mul(&self, a: &[R::Element], b: &[R::Element]) -> Result<Polynomial<R>> {
        self.reduce(self.product(a, b)?)
    }

    /// `a · b`, not reduced. Tiny products of words are frequent, and allocate no forms.
    fn product(&self, a: &[R::Element], b: &[R::Element]) -> Result<Polynomial<R>> {
        let tiny = |a: &[R::Element]| (1..=FOLDED_DEGREE).contains(&a.len());
        if !(tiny(a) && tiny(b) && !std::mem::needs_drop::<R::Element>()) {
            return poly::mul(&self.ring, a, b);
        }
        let mut product = Vec::with_capacity(a.len() + b.len());
        product.extend((0..a.len() + b.len() - 1).map(|k| plain::coefficient(&self.ring, a, b, k)));
        Ok(product)
    }

    pub fn times_x(&self, mut a: Polynomial<R>) -> Result<Polynomial<R>> {
        a.insert(0, self.ring.zero());
        self.reduce(a)
    }

    /// baseⁿ.
    pub fn power(&self, base: &[R::Element], exponent: &BigUint) -> Result<Polynomial<R>> {
        power_by(self.one()?, &base.to_vec(), exponent, |a, b| self.mul(a, b))
    }

    /// xⁿ.
    pub fn x_power(&self, exponent: &BigUint) -> Result<Polynomial<R>> {
        let mut steps = 0;
        // A power below xᵈ stays as short as it is, so that the first squarings are cheap.
        let result = power(vec![self.ring.one()], exponent, |a, odd| {
            steps += 1;
            if steps % STEPS_PER_CHECKPOINT == 0 {
                progress::checkpoint()?;
            }
            if let Some(folded) = self.folded.as_ref().filter(|_| a.len() == self.degree) {
                return self.ring.forms(a, &folded[usize::from(odd)]);
            }
            let mut square = self.product(&a, &a)?;
            drop(a);
            if odd {
                square.insert(0, self.ring.zero());
            }
            if square.len() < self.degree {
                Ok(square)
            } else {
                self.reduce(square)
            }
        })?;
        self.reduce(result)
    }
}

impl<R: Ring> Barrett<R> {
    /// Cancels up to d coefficients at the top of `a`, which has more than d.
    fn shorten(&self, ring: &R, a: &mut Polynomial<R>) -> Result<()> {
        let degree = self.lower.len();
        let count = degree.min(a.len() - degree);
        let mut top = a.split_off(a.len() - count);
        top.reverse();
        let mut quotient = poly::mul_low(ring, &top, &self.inverse, count)?;
        drop(top);
        quotient.reverse();
        let start = a.len() - degree;
        let multiple = poly::mul(ring, &quotient, &self.lower)?;
        a[start..]
            .iter_mut()
            .zip(&multiple)
            .for_each(|(a, b)| ring.sub_assign(a, b));
        Ok(())
    }
}

/// Σ `weight(i + j)`·aᵢ·aⱼ over i, j < `len`: a linear function of the square of a polynomial.
pub(crate) fn square_form(len: usize, weight: impl Fn(usize) -> Option<i32>) -> Option<Form> {
    let mut form = Form::new();
    for (i, j) in (0..len).flat_map(|i| (i..len).map(move |j| (i, j))) {
        match weight(i + j)? {
            0 => {}
            weight => form.push(Term::new(if i == j { weight } else { 2 * weight }, i, j)),
        }
    }
    Some(form)
}

/// Σ |weight|, which bounds the form in units of its largest product.
pub(crate) fn form_weight(form: &Form) -> f64 {
    form.iter().map(|term| f64::from(term.weight).abs()).sum()
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::ring::tests::assert_polls;
    use crate::ring::{Decimals, Integers, WordResidues};

    /// The remainders of 1, x, x², …, one shift at a time.
    fn shifts<R: Ring>(ring: &R, monic: &[R::Element], count: usize) -> Vec<Polynomial<R>> {
        let mut current = vec![ring.zero(); monic.len()];
        current[0] = ring.one();
        let next = |_| {
            let top = current.pop().unwrap();
            current
                .iter_mut()
                .zip(monic)
                .for_each(|(a, c)| ring.sub_assign(a, &ring.mul(c, &top)));
            let remainder = current.clone();
            current.insert(0, ring.zero());
            remainder
        };
        (0..count).map(next).collect()
    }

    fn assert_powers<R: Ring>(ring: &R, degree: usize, largest: i64, rng: &mut fastrand::Rng) {
        let mut monic: Vec<BigInt> = (0..degree)
            .map(|_| rng.i64(-largest..=largest).into())
            .collect();
        monic.push(1.into());
        let monic = ring.embed_all(&monic);
        let (quotient, count) = (Quotient::new(ring, &monic).unwrap(), 5 * degree + 40);
        let expected = shifts(ring, &monic, count);
        for n in [0, 1, degree, 2 * degree + 1, rng.usize(..count), count - 1] {
            assert_eq!(
                quotient.x_power(&n.into()).unwrap(),
                expected[n],
                "x^{n} at degree {degree}"
            );
            let mut monomial = vec![ring.zero(); n];
            monomial.push(ring.one());
            assert_eq!(quotient.reduce(monomial).unwrap(), expected[n]);
            assert_eq!(
                quotient.power(&expected[3], &(n / 3).into()).unwrap(),
                expected[n / 3 * 3]
            );
        }
    }

    #[test]
    fn powers_of_x_match_single_shifts() {
        let mut rng = fastrand::Rng::with_seed(1);
        for degree in [0, 1, 2, 3, FOLDED_DEGREE, FOLDED_DEGREE + 1, 20] {
            for largest in [1, 9, i64::MAX] {
                assert_powers(&Integers, degree, largest, &mut rng);
                assert_powers(&Decimals, degree, largest, &mut rng);
                assert_powers(&WordResidues::new(1 << 40), degree, largest, &mut rng);
            }
        }
        for degree in [BARRETT_TERMS - 1, BARRETT_TERMS, 2 * BARRETT_TERMS + 9] {
            assert_powers(&WordResidues::new(u64::MAX), degree, i64::MAX, &mut rng);
        }
        assert_powers(&Decimals, 2 * BARRETT_TERMS, 1, &mut rng);
    }

    #[test]
    fn a_division_with_long_coefficients_can_be_cancelled() {
        let quotient = Quotient::new(&Integers, &vec![1.into(); 9]).unwrap();
        assert_polls(|| quotient.reduce(vec![1.into(); 12]));
    }
}
