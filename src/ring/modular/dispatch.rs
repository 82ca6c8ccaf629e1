//! The one choice of ring for a modulus.

/// Evaluates `body` with `ring` bound to the fastest ring of residues modulo a `&BigUint` ≥ 1.
/// The body is compiled once for each ring, so it should be one call of a generic function.
macro_rules! with_residues {
    ($modulus:expr, |$ring:ident| $body:expr) => {{
        let modulus: &num_bigint::BigUint = $modulus;
        match $crate::ring::residue_bits(modulus) {
            ..=64 => {
                // 2⁶⁴ wraps to 0, as the ring takes it.
                let $ring =
                    $crate::ring::WordResidues::new(modulus.iter_u64_digits().next().unwrap_or(0));
                $body
            }
            65..=$crate::ring::MULTIWORD_BITS => {
                let $ring = $crate::ring::MultiwordResidues::new(modulus);
                $body
            }
            _ => {
                let $ring = $crate::ring::WideResidues::new(modulus.clone());
                $body
            }
        }
    }};
}

pub(crate) use with_residues;
