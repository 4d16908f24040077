//! Values of a settings file that may be written in more than one way.

use serde::Deserialize;
use toml::Value;

use crate::model::parse_score;

/// A value as it would be typed after a flag.
pub fn text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// `30`, `12.5` or `"30"`.
pub fn score(value: Value) -> Result<f64, String> {
    let text = text(value);
    parse_score(&text).ok_or_else(|| format!("`{text}` is not a score; write it like 30 or 12.5"))
}

/// A score that is not negative.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct PointsValue(pub f64);

impl TryFrom<Value> for PointsValue {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match score(value)? {
            points @ 0.0..=1e15 => Ok(Self(points.abs())),
            points => Err(format!("points must be from 0 to 1e15, not {points}")),
        }
    }
}

/// A list, or one item without the brackets.
#[derive(Clone, Deserialize)]
#[serde(from = "Value")]
pub struct ListValue(pub Vec<String>);

impl From<Value> for ListValue {
    fn from(value: Value) -> Self {
        Self(match value {
            Value::Array(list) => list.into_iter().map(text).collect(),
            one => vec![text(one)],
        })
    }
}
