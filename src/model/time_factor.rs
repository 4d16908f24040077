//! A number by which a time limit is multiplied.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeFactor(pub f64);

impl Default for TimeFactor {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TimeFactor {
    /// In whole milliseconds, so that the limit that is shown is the one that is applied.
    pub fn applied_to(self, limit: Duration) -> Duration {
        if self == Self::default() {
            return limit;
        }
        Duration::from_millis((limit.as_secs_f64() * self.0 * 1000.0).round().max(1.0) as u64)
    }
}

impl FromStr for TimeFactor {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().trim_end_matches(['x', '×']).parse().ok();
        number.filter(|number| (0.01..=100.0).contains(number)).map(Self).ok_or_else(|| {
            format!("`{text}` is not a time factor; write a number from 0.01 to 100, such as 1.5")
        })
    }
}

/// As a number, or as text.
impl<'de> Deserialize<'de> for TimeFactor {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let text = toml::Value::deserialize(from)?.to_string();
        text.trim_matches('"').parse().map_err(de::Error::custom)
    }
}
