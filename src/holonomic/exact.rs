//! The exact value of a chain.

use num_bigint::BigInt;
use num_traits::Signed;

use super::chain::Chain;
use super::rule::evaluate;
use crate::integer::gcd::scalar_gcd;
use crate::integer::norms::float;
use crate::integer::rational::Fraction;
use crate::ring::cost;
use crate::runtime::error::Result;

/// The value of `chain`. The cost is admitted.
pub(crate) fn value(chain: &Chain) -> Result<Fraction> {
    let (mut state, mut divisor) = (chain.start.clone(), chain.divisor.clone());
    for run in &chain.runs {
        let count = float(&run.count);
        cost::on_integers(20.0 * count, 64.0, count, 4.0).admit(|| "the answer".into())?;
        for k in (0..count as u64).map(BigInt::from) {
            let mut next = vec![BigInt::ZERO; state.len()];
            for entry in &run.step.entries {
                next[entry.row] += evaluate(&entry.polynomial, &k) * &state[entry.column];
            }
            (state, divisor) = (next, divisor * evaluate(&run.step.denominator, &k));
        }
    }
    let common = scalar_gcd(&state[chain.output], &divisor) * divisor.signum();
    let [p, q] = [&state[chain.output], &divisor].map(|part| (part / &common).into());
    Ok(Fraction::from_lowest_terms(p, q))
}
