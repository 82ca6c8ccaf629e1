//! The linear factors of a polynomial over the integers, by Newton's iteration modulo a prime.
//!
//! If u/v is a root and c the leading coefficient, c·u/v is an integer of at most |c| + the height.
//! So a simple root modulo p that is lifted past twice that bound shows it (Loos 1983).

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::integer::norms::height;
use crate::integer::primes::is_word_prime;
use crate::poly::gcd::square_free;
use crate::poly::{derivative, evaluate, primitive, shifted};
use crate::ring::{Integers, Ring, Semiring, WordResidues};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// How far past the least index a root is found by trial.
const TRIED_ROOTS: u32 = 8;

/// Each primitive `[b, a]`, with a > 0, such that a·x + b divides the nonzero `polynomial`, as often
/// as it does.
pub(crate) fn split(polynomial: &[BigInt]) -> Result<Vec<Vec<BigInt>>> {
    let parts = match polynomial.len() {
        ..=1 => Vec::new(),
        2 => vec![(primitive(polynomial), 1)],
        _ => square_free(polynomial)?,
    };
    let mut factors = Vec::new();
    for (part, multiplicity) in parts {
        for factor in of_square_free(part)? {
            factors.extend(vec![factor; multiplicity]);
        }
    }
    Ok(factors)
}

/// The integer roots of the nonzero `polynomial` from `least` on.
pub(crate) fn roots_from(polynomial: &[BigInt], least: &BigInt) -> Result<Vec<BigInt>> {
    // If no sign changes around a point, no root lies past it (Descartes), and few are left to try.
    if polynomial.len() > 2 {
        let beyond = shifted(polynomial, &(least + TRIED_ROOTS));
        if !(beyond.iter().any(Signed::is_positive) && beyond.iter().any(Signed::is_negative)) {
            let tried = (0..=TRIED_ROOTS).map(|i| least + i);
            return Ok(tried
                .filter(|n| evaluate(polynomial, n).is_zero())
                .collect());
        }
    }
    let monic = split(polynomial)?.into_iter().filter(|f| f[1] == 1.into());
    Ok(monic.map(|f| -&f[0]).filter(|n| n >= least).collect())
}

fn of_square_free(f: Vec<BigInt>) -> Result<Vec<Vec<BigInt>>> {
    if f.len() == 2 {
        return Ok(vec![f]);
    }
    let (top, slope) = (&f[f.len() - 1], derivative(&Integers, &f));
    let (prime, roots) = simple_roots(&f, &slope)?;
    let mut factors = Vec::new();
    for root in roots {
        let (mut root, mut modulus) = (BigInt::from(root), BigInt::from(prime));
        let mut inverse = evaluate(&slope, &root).modinv(&modulus).unwrap_or_default();
        while modulus.bits() < height(&f) + 4 {
            progress::checkpoint()?;
            modulus = &modulus * &modulus;
            let at = |f: &[BigInt], x: &BigInt| {
                let falling = f.iter().rev();
                falling.fold(BigInt::ZERO, |high, low| (high * x + low) % &modulus)
            };
            root = (&root - at(&f, &root) * &inverse) % &modulus;
            inverse = (2 - at(&slope, &root) * &inverse) * &inverse % &modulus;
        }
        let half: BigInt = &modulus / 2;
        let scaled = (root * top + &half).mod_floor(&modulus) - half;
        let factor = primitive(&[-scaled, top.clone()]);
        // a^degree·f(−b/a), by Horner's rule.
        let (mut value, mut power) = (BigInt::ZERO, BigInt::from(1));
        for c in f.iter().rev() {
            (value, power) = (c * &power - value * &factor[0], power * &factor[1]);
        }
        if value.is_zero() {
            factors.push(factor);
        }
    }
    Ok(factors)
}

/// The first prime modulo which `f` keeps its degree and has only simple roots, and those roots.
fn simple_roots(f: &[BigInt], slope: &[BigInt]) -> Result<(u64, Vec<u64>)> {
    let mut prime = f.len() as u64;
    loop {
        progress::checkpoint()?;
        // Among the roots of a polynomial of degree d, two are likely to meet below d².
        prime = (prime + prime / 8 + 1..)
            .find(|&n| is_word_prime(n))
            .unwrap_or(prime);
        let field = WordResidues::new(prime);
        let [f, slope] = [f, slope].map(|f| field.embed_all(f));
        let vanishes = |f: &[u64], x: &u64| {
            let falling = f.iter().rev();
            falling.fold(0, |high, low| (field.mul(&high, x) + low) % prime) == 0
        };
        let roots: Vec<u64> = (0..prime).filter(|x| vanishes(&f, x)).collect();
        if f.last() != Some(&0) && !roots.iter().any(|x| vanishes(&slope, x)) {
            return Ok((prime, roots));
        }
    }
}
