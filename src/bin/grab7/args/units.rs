//! Sizes such as `2G` and durations such as `90s`: a number, then a unit.

use std::time::Duration;

use grab7::parse::Input;
use num_traits::ToPrimitive;

use crate::failure::{Failure, Result};

/// Bytes, in powers of 1024.
pub fn size(text: &str) -> Result<u64> {
    let scale = |unit: &str| {
        let prefix = unit.strip_suffix("ib").filter(|prefix| !prefix.is_empty());
        let prefix = prefix.or(unit.strip_suffix('b')).unwrap_or(unit);
        let power = ["", "k", "m", "g", "t", "p"]
            .iter()
            .position(|&p| p == prefix)?;
        Some(1024f64.powi(power as i32))
    };
    match quantity(text, scale) {
        Some(bytes) if bytes >= 1.0 => Ok(bytes as u64),
        _ => Err(Failure::bad_input(format!(
            "{text:?} is not a size; give a positive number and K, M, G or T, such as 500M or 1.5G"
        ))),
    }
}

/// A time, in seconds if it has no unit.
pub fn duration(text: &str) -> Result<Duration> {
    let scale = |unit: &str| match unit {
        "ms" => Some(1e-3),
        "" | "s" | "sec" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(86_400.0),
        _ => None,
    };
    match quantity(text, scale) {
        Some(seconds) => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        None => Err(Failure::bad_input(format!(
            "{text:?} is not a duration; give a number and ms, s, m, h or d, such as 90s or 1.5h"
        ))),
    }
}

/// A decimal or an integer expression, not negative, times the `scale` of the letters after it.
fn quantity(text: &str, scale: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let scale = scale(&text[number.len()..].to_ascii_lowercase())?;
    let expression = || Input::from(number).number().ok()?.to_f64();
    let number = number.trim().parse().ok().or_else(expression)?;
    (number >= 0.0).then_some(number * scale)
}
