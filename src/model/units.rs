//! Times and sizes, read as statements print them and shown as people say them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// An amount of memory or text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn as_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl FromStr for Bytes {
    type Err = String;

    /// Units are binary whatever their spelling, as on judges; a bare number is MiB.
    fn from_str(text: &str) -> Result<Self, String> {
        let example = || format!("`{text}` is not a size; write it like \"256MiB\" or \"1GB\"");
        let (number, unit) = quantity(text).ok_or_else(example)?;
        let shift = match unit.as_str() {
            "" if number > 16384.0 => {
                return Err(format!("`{text}` needs a unit, such as \"{text}KiB\""));
            }
            "b" | "byte" | "bytes" => 0,
            "k" | "kb" | "kib" | "kilobyte" | "kilobytes" => 10,
            "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" | "mebibytes" => 20,
            "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => 30,
            _ => return Err(example()),
        };
        let bytes = number * (1u64 << shift) as f64;
        if !(1.0..=(1u64 << 40) as f64).contains(&bytes) {
            return Err(format!("`{text}` must be between 1 byte and 1024 GiB"));
        }
        Ok(Self(bytes as u64))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (unit, name) = match self.0 {
            ..1024 => (1, "B"),
            1024..1048576 => (1 << 10, "KiB"),
            _ => (1 << 20, "MiB"),
        };
        let places = usize::from(!self.0.is_multiple_of(unit));
        f.pad(&format!("{:.places$} {name}", self.0 as f64 / unit as f64))
    }
}

/// Reads `2`, `500ms`, `1.5 seconds` or `1m 30s`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let example = || format!("`{text}` is not a time; write it like \"2s\" or \"500ms\"");
    let parts = parts(text);
    let mut seconds = 0.0;
    for part in &parts {
        let (number, unit) =
            quantity(part).filter(|(number, _)| *number >= 0.0).ok_or_else(example)?;
        seconds += match unit.as_str() {
            "" if parts.len() > 1 => return Err(example()),
            "" if number >= 100.0 => {
                return Err(format!("`{text}` needs a unit: \"{text}ms\" or \"{text}s\""));
            }
            "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => number / 1000.0,
            "" | "s" | "sec" | "secs" | "second" | "seconds" => number,
            "m" | "min" | "mins" | "minute" | "minutes" => number * 60.0,
            "h" | "hr" | "hour" | "hours" => number * 3600.0,
            _ => return Err(example()),
        };
    }
    if !(0.001..=86400.0).contains(&seconds) {
        return Err(format!("`{text}` must be between 1 ms and 24 hours"));
    }
    Ok(Duration::from_secs_f64(seconds))
}

/// Splits before each number that follows a unit.
fn parts(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(unit) = text.find(char::is_alphabetic)
        && let Some(next) = text[unit..].find(|digit: char| digit.is_ascii_digit())
    {
        parts.push(&text[..unit + next]);
        text = &text[unit + next..];
    }
    parts.push(text);
    parts
}

fn quantity(text: &str) -> Option<(f64, String)> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some((number.trim().parse().ok()?, unit.trim().to_lowercase()))
}

/// Shows a duration: `3 ms`, `1 s`, `1.25 s`.
pub struct Time(pub Duration);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.0.as_secs_f64() * 1000.0).round() {
            millis @ ..1000.0 => f.pad(&format!("{millis} ms")),
            millis => f.pad(&format!("{} s", (millis / 10.0).round() / 100.0)),
        }
    }
}

/// `100,000`, or `2.5e17` where the digits would be too many to read.
pub fn grouped_digits(number: f64) -> String {
    if number >= 1e10 {
        return format!("{number:.1e}");
    }
    with_commas(&format!("{number:.0}"))
}

pub(super) fn with_commas(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// How much of `limit` was used, where 1 is all of it.
pub fn share(used: Duration, limit: Duration) -> f64 {
    used.as_secs_f64() / limit.as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_limits_as_statements_print_them() {
        for text in [
            "1.5",
            "1.5s",
            " 1.5 Seconds ",
            "1500ms",
            "1500 MS",
            "1.5\u{a0}sec",
            "1s 500ms",
            "0m1s500ms",
        ] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["256", "256MB", "256 MiB", "256 megabytes", "262144 kb", "0.25G"] {
            assert_eq!(text.parse(), Ok(Bytes::mib(256)), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_ambiguous_or_absurd() {
        for text in ["2000", "0", "-1s", "1,5 s", "fast", "", "inf", "1e99s", "1m 30", "1m -30s"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
        for text in ["262144", "0", "-1MB", "lots", "9999GB"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_is_shown_reads_back(mib in 1..100_000u64, millis in 1..1000u64) {
            prop_assert_eq!(Bytes::mib(mib).to_string().parse(), Ok(Bytes::mib(mib)));
            let time = Duration::from_millis(millis);
            prop_assert_eq!(parse_duration(&Time(time).to_string()), Ok(time));
        }
    }
}
