//! The environment variables that hold the user's credentials for online judges.

use std::ffi::{OsStr, OsString};

/// Where other Advent of Code tools keep the token.
pub const AOC_SESSION: &str = "AOC_SESSION";

/// The variable that sets one key of the user's account on a judge.
pub fn account_variable(judge: &str, key: &str) -> String {
    format!("JUDGE_{}_{key}", judge.replace('-', "_")).to_uppercase()
}

/// Those that are set, which no program may inherit.
pub fn credential_variables() -> impl Iterator<Item = OsString> {
    std::env::vars_os().map(|(name, _)| name).filter(|name| is_credential(name))
}

/// Whether a variable of this name tells who the user is, or lets someone log in as them.
pub fn is_credential(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    let keys = ["_TOKEN", "_PASSWORD", "_USERNAME", "_CONTACT"];
    name == AOC_SESSION.as_bytes()
        || (name.starts_with(b"JUDGE_") && keys.iter().any(|key| name.ends_with(key.as_bytes())))
}
