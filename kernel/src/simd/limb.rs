//! The decimal limb, and its conversion to text in integer arithmetic.
//!
//! A limb is split into two halves of nine digits. With f = half/10⁶ in fixed point, each group of
//! three digits is ⌊f⌋, and then f ← 1000·(f − ⌊f⌋). That is one division and six products a limb.
//! Source of division by a reciprocal: Granlund and Montgomery (1994).

/// The radix of a decimal limb.
pub const DECIMAL_LIMB: u64 = 10u64.pow(18);
/// The number of digits in a limb.
pub const LIMB_DIGITS: usize = DECIMAL_LIMB.ilog10() as usize;

/// The text of one limb, with its leading zeros.
pub type LimbText = [u8; LIMB_DIGITS];

/// "000" to "999", each padded to four bytes so that it is one store.
/// It has 2¹⁰ entries, so an index of ten bits needs no bounds check.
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
pub fn to_ascii(limbs: &[u64], text: &mut [LimbText]) {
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
