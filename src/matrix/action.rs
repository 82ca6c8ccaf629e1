//! Tⁿ·V for a few columns V, exactly or modulo m, by the cheapest of three routes.
//!
//! | route | for r rows and w nonzero entries, each column takes |
//! | --- | --- |
//! | steps | n·w products |
//! | g(T)·V, for g = xⁿ mod f and an f of degree d ≤ r with f(T)·V = 0 | d·(w + r) products, beside xⁿ |
//! | the whole power | r² products, beside Tⁿ |
//!
//! f is the minimal polynomial of a random sequence u·Tᵏ·V (Wiedemann 1986). It is seen to kill V,
//! so bad luck costs only time.

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::power::{decimal_power, modular_power, shortcuts, subject};
use super::representation::LinearRepresentation;
use super::sparse::{SparseMatrix, SparseVector};
use super::squaring::Workload;
use super::wiedemann;
use crate::integer::gcd::scalar_gcd;
use crate::integer::norms::{float, height, log2_power_sum};
use crate::integer::rational::Denominator;
use crate::poly::quotient::Quotient;
use crate::poly::roots::term_size::{self, TermSize};
use crate::poly::{self, Polynomial};
use crate::ring::power::element_power;
use crate::ring::{
    Decimal, Decimals, Integers, Reducer, Residues, Ring, Semiring, WITNESS, cost, with_residues,
};
use crate::runtime::cost::{Cost, KERNEL_CALL};
use crate::runtime::error::{Error, Result};
use crate::runtime::{budget, progress};

/// The crude bound on the answer may be far too high. If it is past the memory, f is still sought
/// for this long, since its roots give the true size.
const HOPEFUL_SECONDS: f64 = 2.0;
/// Past so many bits in n, xⁿ modulo a product of cyclotomic polynomials is not found by squaring.
const SQUARED_BITS: u64 = 1024;

/// Integers, and their denominator as bases with exponents.
pub(crate) type Quotients = (Vec<Decimal>, Vec<(BigInt, BigUint)>);

/// A matrix T and the columns V that its powers act on.
pub(crate) struct Action {
    pub matrix: SparseMatrix<BigInt>,
    /// `None` is the identity.
    pub columns: Option<Vec<SparseVector<BigInt>>>,
    /// Only so many rows of Tⁿ·V are wanted. Every answer holds them one after the other.
    pub height: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    Steps,
    Polynomial,
    WholePower,
}

/// The fastest of the routes that fit the memory, or else the smallest.
fn cheapest(routes: &[(Route, Cost)]) -> (Route, Cost) {
    let key = |cost: Cost| match cost.fits() {
        true => (0, cost.seconds),
        false => (1, cost.bytes),
    };
    let better = |best: (Route, Cost), next: &(Route, Cost)| match key(next.1) < key(best.1) {
        true => *next,
        false => best,
    };
    routes[1..].iter().fold(routes[0], better)
}

impl Action {
    pub(super) fn width(&self) -> usize {
        self.columns.as_ref().map_or(self.matrix.size(), Vec::len)
    }

    pub(super) fn column<R: Ring>(&self, ring: &R, j: usize) -> Vec<R::Element> {
        let column = match &self.columns {
            Some(columns) => columns[j].embed(ring),
            None => SparseVector::unit(ring, j),
        };
        column.to_dense(ring, self.matrix.size())
    }

    /// The products in one step of one column.
    pub(super) fn step_products(&self) -> f64 {
        (self.matrix.weight() + 2 * self.matrix.size()) as f64
    }

    /// The wanted rows, from a function that gives each column unless it fails.
    pub(super) fn by_columns<T>(
        &self,
        column: &mut dyn FnMut(usize) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::from_iter((0..self.height).map(|_| Vec::new()));
        for j in 0..self.width() {
            let pairs = rows.iter_mut().zip(column(j)?);
            pairs.for_each(|(row, entry)| row.push(entry));
        }
        Ok(rows.into_iter().flatten().collect())
    }

    fn by_steps<R: Ring>(
        &self,
        ring: &R,
        exponent: &BigUint,
        cost: Cost,
    ) -> Result<Vec<R::Element>> {
        let (matrix, count) = (
            self.matrix.embed(ring),
            exponent.to_u64().unwrap_or(u64::MAX),
        );
        let mut ticker = progress::Ticker::new(cost.seconds / count as f64 / self.width() as f64);
        self.by_columns(&mut |j| {
            let step = |column: Vec<_>, _| ticker.tick().map(|()| matrix.apply(ring, &column));
            (0..count).try_fold(self.column(ring, j), step)
        })
    }

    /// The wanted rows of `power`·V.
    fn times_columns<R: Ring>(&self, ring: &R, power: Vec<R::Element>) -> Vec<R::Element> {
        let Some(columns) = &self.columns else {
            return power;
        };
        let columns = Vec::from_iter(columns.iter().map(|column| column.embed(ring)));
        let rows = power.chunks(self.matrix.size()).take(self.height);
        rows.flat_map(|row| columns.iter().map(|column| column.dot(ring, 0, row)))
            .collect()
    }

    /// The generating function of u·Tᵏ·`right`, for a random u.
    fn projection(
        &self,
        right: Vec<BigInt>,
        modulus: Option<&BigUint>,
        rng: &mut Rng,
    ) -> Result<[Vec<BigInt>; 2]> {
        let sequence = LinearRepresentation {
            matrix: self.matrix.clone(),
            left: SparseVector::new(&Integers, right.iter().map(|_| rng.u32(..).into())),
            right,
        };
        wiedemann::generating_function(&sequence, modulus, None)
    }
}

/// The monic polynomial of the recurrence with this generating function.
fn monic([numerator, denominator]: &[Vec<BigInt>; 2]) -> Vec<BigInt> {
    let mut padded = denominator.clone();
    padded.resize(denominator.len().max(numerator.len() + 1), BigInt::ZERO);
    poly::reversed(&padded)
}

/// Two `polynomials` in T, each times the `column`.
fn evaluate<R: Ring>(
    ring: &R,
    matrix: &SparseMatrix<R::Element>,
    mut column: Vec<R::Element>,
    polynomials: [&[R::Element]; 2],
) -> Result<[Vec<R::Element>; 2]> {
    let mut sums = [(); 2].map(|()| vec![ring.zero(); column.len()]);
    for degree in 0..polynomials[0].len().max(polynomials[1].len()) {
        if degree > 0 {
            column = matrix.apply(ring, &column);
        }
        for (sums, polynomial) in sums.iter_mut().zip(polynomials) {
            progress::checkpoint()?;
            if let Some(factor) = polynomial.get(degree) {
                let pairs = sums.iter_mut().zip(&column);
                pairs.for_each(|(sum, entry)| ring.add_product(sum, factor, entry));
            }
        }
    }
    Ok(sums)
}

/// Modulo m.
impl Action {
    /// Tⁿ·V modulo any `modulus` ≥ 1.
    pub fn modular(&self, exponent: &BigUint, modulus: &BigUint) -> Result<Vec<BigUint>> {
        with_residues!(modulus, |ring| {
            let residues = self.residues(&ring, exponent, None)?;
            Ok(residues.iter().map(|entry| ring.lift(entry)).collect())
        })
    }

    pub(super) fn modular_route(&self, exponent: &BigUint, bits: u64) -> (Route, Cost) {
        let (size, step) = (self.matrix.size() as f64, self.step_products());
        let (width, held) = (self.width() as f64, 2.0 * step);
        let (shortcuts, squaring) = shortcuts(&self.matrix, exponent, bits as f64);
        let whole = shortcuts.first().map_or(squaring, |shortcut| shortcut.1);
        let steps = float(exponent) * width * step;
        let steps = cost::on_residues(bits, steps, 0.0, held + 5.0 * size * width);
        let x_power = 3.0 * exponent.bits() as f64 * cost::polynomial_product(size, bits as f64);
        let polynomial = cost::on_residues(bits, 2.0 * size * (step + size), 0.0, 8.0 * held)
            + Cost::time(x_power + 5.0 * KERNEL_CALL);
        let routes = [
            (Route::WholePower, whole),
            (Route::Steps, steps),
            (Route::Polynomial, polynomial),
        ];
        cheapest(&routes[..if self.width() == 1 { 3 } else { 2 }])
    }

    /// By the given `route`, or else by the cheapest.
    pub(super) fn residues<R: Residues>(
        &self,
        ring: &R,
        exponent: &BigUint,
        route: Option<Route>,
    ) -> Result<Vec<R::Element>> {
        let (cheapest, cost) = self.modular_route(exponent, ring.bits());
        let signed = BigInt::from(exponent.clone());
        cost.admit(|| subject(self.height, &signed))?;
        progress::track(cost.seconds, || match route.unwrap_or(cheapest) {
            Route::Steps => self.by_steps(ring, exponent, cost),
            Route::Polynomial => self.residues_by_polynomial(ring, exponent),
            Route::WholePower => {
                let power = modular_power(ring, self.matrix.embed(ring), &signed)?;
                Ok(self.times_columns(ring, power.into_entries()))
            }
        })
    }

    /// Modulo a small prime, a projection often misses a factor of f. The next one finds it in what
    /// is left of the column.
    fn residues_by_polynomial<R: Residues>(
        &self,
        ring: &R,
        exponent: &BigUint,
    ) -> Result<Vec<R::Element>> {
        let (matrix, mut rng) = (self.matrix.embed(ring), Rng::with_seed(1));
        self.by_columns(&mut |j| {
            let column = self.column(ring, j);
            let (mut f, mut rest): (Polynomial<R>, _) = (vec![ring.one()], column.clone());
            loop {
                let lifted = rest.iter().map(|entry| ring.lift(entry).into()).collect();
                let factor = monic(&self.projection(lifted, Some(&ring.modulus()), &mut rng)?);
                f = poly::mul(ring, &f, &ring.embed_all(&factor))?;
                let g = Quotient::new(ring, &f)?.x_power(exponent)?;
                let [image, left] = evaluate(ring, &matrix, column.clone(), [&g, &f])?;
                if left.iter().all(|entry| ring.is_zero(entry)) {
                    return Ok(image);
                }
                rest = left;
            }
        })
    }
}

/// An f with f(T)·V = 0, unless the projection was unlucky.
struct Annihilator {
    monic: Vec<BigInt>,
    /// A divisor t of the denominator such that the roots of f over t are still algebraic integers,
    /// and their polynomial. Powers of T/t have bounded denominators, so t^n need not be computed.
    factor: BigInt,
    reduced: Vec<BigInt>,
    /// Of xⁿ modulo `reduced`.
    size: TermSize,
}

impl Annihilator {
    fn new(action: &Action, denominator: &BigInt) -> Result<Self> {
        let (mut rng, mut mixed) = (Rng::with_seed(1), vec![BigInt::ZERO; action.matrix.size()]);
        for j in 0..action.width() {
            let weight = if j == 0 { 1 } else { rng.u32(..) };
            let pairs = mixed.iter_mut().zip(action.column(&Integers, j));
            pairs.for_each(|(sum, entry)| *sum += entry * weight);
        }
        let [top, bottom] = action.projection(mixed, None, &mut rng)?;
        let monic = monic(&poly::gcd::lowest_terms(top, bottom)?);
        // t must have tⁱ | cᵢ, for f = xᵈ + c₁·xᵈ⁻¹ + …
        let mut factor = denominator.clone();
        for (i, c) in (0u32..).zip(monic.iter().rev()) {
            while !factor.is_one() && !c.is_multiple_of(&factor.pow(i)) {
                let power = factor.pow(i);
                factor /= scalar_gcd(&factor, &(&power / scalar_gcd(&power, c)));
            }
        }
        let reduced = (0u32..).zip(monic.iter().rev());
        let reduced = Vec::from_iter(reduced.map(|(i, c)| c / factor.pow(i)));
        Ok(Self {
            size: TermSize::new(&[BigInt::one()], &poly::trimmed(&Integers, reduced.clone()))?,
            reduced: poly::reversed(&reduced),
            monic,
            factor,
        })
    }

    fn degree(&self) -> usize {
        self.monic.len() - 1
    }

    fn is_cyclotomic(&self, exponent: &BigUint) -> bool {
        self.size.roots_of_unity.rest.len() == 1 && exponent.bits() > SQUARED_BITS
    }

    /// The cost of g(T)·V, where a step adds `step_bits`.
    fn cost(&self, action: &Action, exponent: &BigUint, step_bits: f64) -> Cost {
        let (degree, bits) = (self.degree() as f64, self.size.bits(exponent));
        let (size, width) = (action.matrix.size() as f64, action.width() as f64);
        let (short, f_bits) = (degree * step_bits, height(&self.reduced) as f64);
        let square = cost::product(degree * bits, degree * bits)
            + degree * degree.min(128.0) * cost::product(bits, f_bits);
        let squares = match self.is_cyclotomic(exponent) || bits >= float(exponent) / 1e6 {
            true => 2.0,
            false => exponent.bits() as f64 / 2.0,
        };
        let term = action.step_products() * cost::product(short / 2.0, step_bits)
            + size * cost::product(bits, short / 2.0);
        Cost {
            bytes: (24.0 * degree + size + action.height as f64 * width)
                * cost::bytes(bits + short),
            seconds: squares * square + width * degree * term,
        }
    }

    /// tᵈ·(T/t)ⁿ·V, unless f does not kill V.
    fn image(&self, action: &Action, exponent: &BigUint) -> Result<Option<Vec<Decimal>>> {
        let degree = self.degree();
        let mut g = if degree > 0 && self.is_cyclotomic(exponent) {
            // xⁿ is the first row of a power of the companion matrix, which the binomial theorem gives.
            let last = (0..).zip(&self.reduced[..degree]);
            let last = last.map(|(j, c)| (degree as u32 - 1, j, -c));
            let shifts = (1..degree as u32).map(|j| (j - 1, j, BigInt::one()));
            let companion = SparseMatrix::from_triples(&Integers, degree, &mut shifts.chain(last));
            decimal_power(&companion, &exponent.clone().into())?[0].to_vec()
        } else {
            Quotient::new(&Decimals, &Decimals.embed_all(&self.reduced))?.x_power(exponent)?
        };
        let (factor, mut weight) = (Decimal::from(&self.factor), Decimals.one());
        for coefficient in g.iter_mut().rev() {
            weight = Decimals.mul(&weight, &factor);
            *coefficient = Decimals.mul(coefficient, &weight);
        }
        let (matrix, f) = (
            action.matrix.embed(&Decimals),
            Decimals.embed_all(&self.monic),
        );
        let mut is_killed = true;
        let image = action.by_columns(&mut |j| {
            let [image, rest] =
                evaluate(&Decimals, &matrix, action.column(&Decimals, j), [&g, &f])?;
            is_killed &= rest.iter().all(|entry| Decimals.is_zero(entry));
            Ok(image)
        })?;
        Ok(is_killed.then_some(image))
    }
}

/// Exactly.
impl Action {
    /// (T/`denominator`)ⁿ·V, which has been checked modulo a prime.
    pub fn exact(&self, exponent: &BigUint, denominator: &BigInt) -> Result<Quotients> {
        self.integers(exponent, denominator, None)
    }

    /// By the given `route`, or else by the cheapest.
    pub(super) fn integers(
        &self,
        exponent: &BigUint,
        denominator: &BigInt,
        route: Option<Route>,
    ) -> Result<Quotients> {
        let (n, size, width) = (float(exponent), self.matrix.size(), self.width() as f64);
        let row_bits = |row: &SparseVector<BigInt>| log2_power_sum(row.values(), 1.0);
        let step_bits = self.matrix.rows.iter().map(row_bits).fold(0.0, f64::max);
        let columns = self.columns.iter().flatten();
        let bits = step_bits * n.min(f64::MAX) + columns.map(row_bits).fold(1.0, f64::max);
        let held = self.height as f64 * width + 2.0 * size as f64;
        let steps = cost::on_integers(
            bits,
            step_bits,
            n * width * self.step_products() / 2.0,
            held,
        );
        let whole = Workload::new(&self.matrix, exponent).exact_cost(bits);
        let mut routes = vec![(Route::WholePower, whole), (Route::Steps, steps)];

        let plain = cheapest(&routes).1;
        let seconds = match () {
            _ if route.is_some() => f64::INFINITY,
            _ if plain.fits() => plain.seconds.max(HOPEFUL_SECONDS * f64::from(n > 1e6)),
            _ if Cost::memory(held * cost::bytes(bits)).fits() => f64::INFINITY,
            _ => HOPEFUL_SECONDS,
        };
        let is_plain_power = self.columns.is_none() && denominator.is_one();
        let mut annihilator = None;
        if route.map_or(n > 2.0 * size as f64 && !is_plain_power, |r| {
            r == Route::Polynomial
        }) {
            annihilator = budget::within(seconds, || Annihilator::new(self, denominator))?;
        }
        let mut answer_bits = bits;
        if let Some(f) = &annihilator {
            routes.insert(0, (Route::Polynomial, f.cost(self, exponent, step_bits)));
            answer_bits = f.size.bits(exponent);
        }
        let (cheapest, cost) = cheapest(&routes);
        // The whole power makes a closer estimate of its own.
        let route = route.unwrap_or(match annihilator.is_none() && !cost.fits() {
            true => Route::WholePower,
            false => cheapest,
        });
        let signed = BigInt::from(exponent.clone());
        let admit = |cost: Cost, bits: f64| {
            let (subject, digits) = (subject(self.height, &signed), term_size::digits(bits));
            cost.admit(|| format!("{subject}, with numbers of {digits} digits,"))
        };
        let over = |factor: &BigInt, degree: usize| {
            let ratio = (denominator / factor, exponent.clone());
            let powers = vec![(factor.clone(), degree.into()), ratio];
            Denominator::admit(&powers).map(|()| powers)
        };
        if let Some(f) = annihilator.filter(|_| route == Route::Polynomial) {
            admit(cost, answer_bits)?;
            let powers = over(&f.factor, f.degree())?;
            if let Some(values) = progress::track(cost.seconds, || f.image(self, exponent))? {
                self.check(exponent, &values, &f.factor, f.degree())?;
                return Ok((values, powers));
            }
        }
        let powers = over(&BigInt::one(), 0)?;
        let values = if route == Route::Steps {
            admit(steps, bits)?;
            progress::track(steps.seconds, || self.by_steps(&Decimals, exponent, steps))?
        } else {
            let power = decimal_power(&self.matrix, &signed)?.into_entries();
            if self.columns.is_none() {
                return Ok((power, powers));
            }
            self.times_columns(&Decimals, power)
        };
        self.check(exponent, &values, &BigInt::one(), 0)?;
        Ok((values, powers))
    }

    /// The self-check that `values` are tᵈ·(T/t)ⁿ·V, for the `factor` t and the `degree` d.
    pub(super) fn check(
        &self,
        exponent: &BigUint,
        values: &[Decimal],
        factor: &BigInt,
        degree: usize,
    ) -> Result<()> {
        let (ring, reducer) = (&WITNESS, Reducer::new(&Decimals, WITNESS));
        let divisor = element_power(ring, &ring.embed(factor), &degree.into())?;
        let power = element_power(ring, &ring.embed(factor), exponent)?;
        let found = values
            .iter()
            .map(|value| ring.mul(&reducer.residue(value), &power));
        let expected = self.residues(ring, exponent, None)?;
        match found.eq(expected.iter().map(|entry| ring.mul(entry, &divisor))) {
            true => Ok(()),
            false => Err(Error::mismatch("its residue modulo a prime")),
        }
    }
}
