//! The one choice of ring for a modulus.

/// Evaluates `body` with `ring` bound to the fastest ring of residues modulo a `&BigUint` ≥ 1.
/// The body is compiled once for each ring, so it should be one call of a generic function.
macro_rules! with_residues {
    ($modulus:expr, |$ring:ident| $body:expr) => {{
        let modulus: &num_bigint::BigUint = $modulus;
        match u64::try_from(modulus) {
            Ok(word) => {
                let $ring = $crate::ring::WordResidues::new(word);
                $body
            }
            Err(_) => {
                let $ring = $crate::ring::WideResidues::new(modulus.clone());
                $body
            }
        }
    }};
}

pub(crate) use with_residues;
