//! Sizes, durations and numbers, formatted for messages.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

/// `1536.0` as `1.5 KiB`.
pub fn bytes(count: f64) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    if count >= 2f64.powi(70) {
        return format!("{} bytes", roughly(count));
    }
    let step = ((libm::log2(count.max(1.0)) / 10.0) as usize).min(UNITS.len() - 1);
    let scaled = count / 1024f64.powi(step as i32);
    format!("{} {}", roughly(scaled), UNITS[step])
}

/// `5400.0` as `1.5 hours`.
pub fn seconds(count: f64) -> String {
    const UNITS: [(f64, &str); 4] = [
        (31_557_600.0, "year"),
        (86_400.0, "day"),
        (3_600.0, "hour"),
        (60.0, "minute"),
    ];
    let unit = UNITS.into_iter().find(|&(length, _)| count >= length);
    let (length, name) = unit.unwrap_or((1.0, "second"));
    let number = roughly(count / length);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {name}{plural}")
}

/// An estimate, to two or three figures.
pub fn roughly(value: f64) -> String {
    match value {
        v if !v.is_finite() => "more than 1e308".into(),
        v if v >= 1e7 || (v > 0.0 && v < 0.1) => format!("{v:.1e}"),
        v if v >= 100.0 => format!("{v:.0}"),
        v => format!("{v:.1}").trim_end_matches(".0").into(),
    }
}

/// An integer in full if it is short, else by its magnitude.
pub fn integer(value: &BigInt) -> String {
    if value.bits() <= 200 {
        return value.to_string();
    }
    let dropped = value.bits() - 64;
    let top = (value.magnitude() >> dropped).to_f64().unwrap_or(1.0);
    let log = libm::log10(top) + dropped as f64 * std::f64::consts::LOG10_2;
    let exponent = (log + 1e-4).floor();
    let sign = if value.is_negative() { "-" } else { "" };
    format!(
        "about {sign}{:.2}e{exponent}",
        libm::pow(10.0, log - exponent)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_read_naturally() {
        assert_eq!(bytes(1536.0), "1.5 KiB");
        assert_eq!(bytes(50.0 * 1048576.0), "50 MiB");
        assert_eq!(seconds(3600.0), "1 hour");
        assert_eq!(seconds(90.0), "1.5 minutes");
        assert_eq!(roughly(2.09e17), "2.1e17");
        assert_eq!(integer(&BigInt::from(-10).pow(101)), "about -1.00e101");
    }
}
