//! The tables of `languages.toml`. Its opening comment says what each key means.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::command::Command;
use crate::model::FileType;

/// By name.
pub static BUILT_IN: LazyLock<BTreeMap<String, BuiltIn>> = LazyLock::new(|| {
    toml::from_str(include_str!("../languages.toml")).expect("languages.toml is valid")
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuiltIn {
    pub extensions: Vec<String>,
    pub headers: Vec<String>,
    pub toolchain: Option<String>,
    pub compile: Option<Command>,
    pub debug: Option<Command>,
    pub run: Option<Command>,
    pub similar_compilers: Vec<String>,
    pub file_type: FileType,
    pub package: InPackage,
}

/// How a language differs for the programs of a package.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InPackage {
    pub codes: Vec<String>,
    pub standard: Option<String>,
    pub submissions: Option<ForSubmissions>,
}

/// Faster commands, which a package's time limit assumes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ForSubmissions {
    pub compile: Command,
    pub run: Command,
    pub hint_if_missing: String,
    pub hint_if_rejected: String,
}
