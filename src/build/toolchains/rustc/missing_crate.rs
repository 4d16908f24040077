//! The next step after an error about a crate that the manifest does not have.

use std::collections::BTreeSet;

use crate::build::environment::starts;
use crate::disk::shown;
use crate::model::Source;

/// What comes before the crate's name, in several versions of rustc.
const SIGNS: [&str; 5] = [
    "unlinked crate `",
    "undeclared crate or module `",
    "missing crate `",
    "no external crate `",
    "can't find crate for `",
];
/// Popular crates whose package has hyphens where code has underscores.
const HYPHENATED: &str = "num_ rustc_hash ordered_float im_rc itertools_num bitset_fixed easy_ext";

/// Empty if the errors name no such crate.
pub fn advice(errors: &str, source: &Source) -> String {
    let errors = anstream::adapter::strip_str(errors).to_string();
    let after_signs = SIGNS.iter().flat_map(|sign| errors.split(sign).skip(1));
    let mut names: BTreeSet<&str> = after_signs.filter_map(|rest| rest.split('`').next()).collect();
    // A module of the standard library is more often not imported than a crate is missing.
    names.retain(|name| !errors.contains(&format!("use std::{name};")) && *name != "std");
    if names.is_empty() {
        return String::new();
    }
    let lines: String =
        names.into_iter().map(|name| format!("    {}\n", dependency(name))).collect();
    match &source.manifest {
        Some(manifest) => {
            format!(
                "\nhint: to use a crate, add it under [dependencies] in {}:\n{lines}",
                shown(manifest)
            )
        }
        None => format!(
            "\nhint: crates need a Cargo.toml. Run `judge init` in {},\n\
             and then put this under [dependencies] in problems/Cargo.toml:\n{lines}",
            Some(shown(&source.base)).filter(|it| it != ".").unwrap_or("this folder".into()),
        ),
    }
}

fn dependency(name: &str) -> String {
    match name {
        "algo" => "algo = { path = \"lib\" }".into(),
        "ac_library" => "ac-library-rs = \"*\"".into(),
        _ if starts(name, HYPHENATED) => format!("{} = \"*\"", name.replace('_', "-")),
        _ => format!("{name} = \"*\""),
    }
}
