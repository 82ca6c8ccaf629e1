//! The decimal limb, and its conversion to text in integer arithmetic.

/// The radix of a decimal limb.
pub(crate) const DECIMAL_LIMB: u64 = 10u64.pow(18);
/// The digits in one.
pub(crate) const LIMB_DIGITS: usize = DECIMAL_LIMB.ilog10() as usize;

/// The digits of one limb, leading zeros too.
pub(crate) type LimbText = [u8; LIMB_DIGITS];

/// "000" to "999", each padded to four bytes so that it is one store.
/// The ten bits of an index cannot run past it.
static TRIPLES: [[u8; 4]; 1024] = {
    let mut table = [[b'0'; 4]; 1024];
    let mut i = 0;
    while i < 1000 {
        table[i] = [
            b'0' + (i / 100) as u8,
            b'0' + (i / 10 % 10) as u8,
            b'0' + (i % 10) as u8,
            b'0',
        ];
        i += 1;
    }
    table
};

/// Fills `text` with the digits of `limbs`, from the highest limb down.
pub(crate) fn to_ascii(limbs: &[u64], text: &mut [LimbText]) {
    for (&limb, text) in limbs.iter().rev().zip(text) {
        let [a, b, c] = triples(limb / 1_000_000_000);
        let [d, e, f] = triples(limb % 1_000_000_000);
        for (i, triple) in [a, b, c, d, e].into_iter().enumerate() {
            text[3 * i..3 * i + 4].copy_from_slice(triple);
        }
        text[15..].copy_from_slice(&f[..3]);
    }
}

/// The nine digits of a number below 10⁹, read off the fraction `value`/10⁶ in fixed point.
///
/// Rounding the reciprocal up adds less than 10⁹·2⁻⁵⁴ < 10⁻⁶, which changes none of six decimals.
#[inline]
fn triples(value: u64) -> [&'static [u8; 4]; 3] {
    const POINT: u32 = 54;
    const FRACTION: u64 = (1 << POINT) - 1;
    let first = value * (FRACTION / 1_000_000 + 1);
    let second = (first & FRACTION) * 1000;
    let third = (second & FRACTION) * 1000;
    [first, second, third].map(|scaled| &TRIPLES[(scaled >> POINT) as usize])
}
