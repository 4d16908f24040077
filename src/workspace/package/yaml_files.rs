//! Reading the YAML files of a package.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_norway::Value;

use super::constants::{Constants, scalar};
use crate::disk::{self, shown};
use crate::model::{escaped, parse_score};
use crate::workspace::walk::is_present;
use crate::workspace::yaml;

/// A list of words, or one string of them.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub struct Words(pub Vec<String>);

impl From<Value> for Words {
    fn from(value: Value) -> Self {
        Self(match &value {
            Value::Sequence(list) => list.iter().filter_map(scalar).collect(),
            one => scalar(one).unwrap_or_default().split_whitespace().map(String::from).collect(),
        })
    }
}

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

/// An absent or empty file says nothing.
pub fn read_yaml<T: DeserializeOwned + Default>(path: &Path, constants: &Constants) -> Result<T> {
    if !is_present(path) {
        return Ok(T::default());
    }
    let text = disk::read_text(path)?;
    let parse = || yaml::parse::<Option<T>>(str::from_utf8(&constants.fill(text.as_bytes())?)?);
    Ok(parse().with_context(|| format!("cannot read {}", shown(path)))?.unwrap_or_default())
}

/// A value that is one of a few words, in lower case.
pub fn keyword(value: &Value) -> String {
    scalar(value).unwrap_or_default().trim().to_lowercase()
}

pub fn number(value: &Value) -> Result<f64> {
    let text = scalar(value).unwrap_or_default();
    parse_score(&text).with_context(|| format!("`{}` is not a number", escaped(&text)))
}
