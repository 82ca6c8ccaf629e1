//! The linear algebra of the quadratic sieve (Dixon 1981).
//!
//! Gaussian elimination over F₂ finds relations whose product is u² ≡ v² mod n, and then
//! gcd(u − v, n) is a proper divisor half of the time. k relations take O(k³/64) word operations.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

/// root² ≡ ± cofactor² · the product of some primes of the base.
pub(super) struct Relation {
    pub root: BigUint,
    pub negative: bool,
    /// Indices into the factor base, with repetition.
    pub primes: Vec<usize>,
    pub cofactor: BigUint,
}

impl Relation {
    /// The product of two relations that each have the same `large` prime left over.
    pub fn joined(mut self, other: &Self, large: u64) -> Self {
        self.root *= &other.root;
        self.negative ^= other.negative;
        self.primes.extend(&other.primes);
        self.cofactor *= large;
        self
    }
}

/// A proper divisor of `n`, from sets of relations in which every prime has an even exponent.
pub(super) fn divisor_from_squares(
    n: &BigUint,
    base: &[u32],
    relations: &[Relation],
) -> Option<BigUint> {
    // A row has a bit for each relation that went into it, then for the sign and for each prime.
    // It is cleared from the top, where the primes are rarest, to keep it sparse for longest.
    let sign = relations.len();
    let columns = sign + 1 + base.len();
    let mut pivots: Vec<Option<Vec<u64>>> = vec![None; columns];
    relations.iter().enumerate().find_map(|(i, relation)| {
        let mut row = vec![0u64; columns.div_ceil(64)];
        let primes = relation.primes.iter().map(|index| sign + 1 + index);
        for column in primes.chain(relation.negative.then_some(sign)).chain([i]) {
            row[column / 64] ^= 1 << (column % 64);
        }
        loop {
            while row.pop_if(|word| *word == 0).is_some() {}
            let top = 64 * (row.len() - 1) + row.last()?.ilog2() as usize;
            if top < sign {
                let chosen = (0..=top).filter(|j| row[j / 64] >> (j % 64) & 1 == 1);
                return divisor_from_square(n, base, chosen.map(|j| &relations[j]));
            }
            let Some(pivot) = &pivots[top] else {
                pivots[top] = Some(row);
                return None;
            };
            row.iter_mut().zip(pivot).for_each(|(a, b)| *a ^= b);
        }
    })
}

/// gcd(u − v, n) for the congruence u² ≡ v² that is the product of the relations, if it is proper.
fn divisor_from_square<'a>(
    n: &BigUint,
    base: &[u32],
    relations: impl Iterator<Item = &'a Relation>,
) -> Option<BigUint> {
    let (mut u, mut v) = (BigUint::one(), BigUint::one());
    let mut odd = vec![false; base.len()];
    for relation in relations {
        for &index in &relation.primes {
            if odd[index] {
                v *= base[index];
            }
            odd[index] ^= true;
        }
        u = u * &relation.root % n;
        v = v * &relation.cofactor % n;
    }
    let divisor = (u + n - v).gcd(n);
    (!divisor.is_one() && divisor != *n).then_some(divisor)
}
