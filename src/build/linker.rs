//! The libraries, objects and scripts that a linker read, or would read if they appeared.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::arguments;
use super::family::Family;
use super::inputs::{Inputs, path_of, words};
use super::recipe::Recipe;

/// GNU ld has had it since 2.35, and gold, lld and mold have it too.
pub const OPTION: &str = "--dependency-file";
pub const LIST: &str = "linked";

/// Asks the linker to list what it reads in `folder`.
pub fn argument(family: Family, folder: &Path) -> Vec<OsString> {
    let (pass, prefix) = match family {
        Family::Rustc => ("-Clink-arg=-Xlinker", "-Clink-arg="),
        Family::Gcc => ("-Xlinker", ""),
        _ => return Vec::new(),
    };
    let mut option = OsString::from(format!("{prefix}{OPTION}="));
    option.push(folder.join(LIST));
    vec![pass.into(), option]
}

pub fn add_inputs(recipe: &Recipe, folder: &Path, inputs: &mut Inputs) {
    let mut read = listed(&folder.join(LIST), inputs);
    // The toolchain as a whole is an input already.
    let own = recipe.sysroot.iter().map(PathBuf::as_path).chain([folder]);
    read.retain(|file| !own.clone().any(|own| file.starts_with(own)));

    // Options for the linker also come inside `-Wl,` and `-Clink-arg=`.
    let words = recipe.words().flat_map(|word| {
        let passed = word.split_once("link-arg").and_then(|(_, rest)| rest.split_once('='));
        let passed = passed.map_or(word.as_str(), |(_, passed)| passed);
        passed.split(if passed.contains("-Wl,") { &[',', ' '][..] } else { &[] })
    });
    let words: Vec<String> = words.map(String::from).collect();
    let without_kind = |value: &str| value.rsplit('=').next().unwrap_or(value).to_owned();
    let mut folders = recipe.environment.folders("LIBRARY_PATH");
    let given = arguments::values(&words, &["-L", "--library-path"]);
    let given = given.iter().filter(|folder| !folder.starts_with("dependency="));
    folders.extend(given.map(|folder| PathBuf::from(without_kind(folder))));

    let mut libraries = arguments::values(&words, &["-l", "--library"]);
    libraries.extend(
        read.iter()
            .filter_map(|file| Some(file.file_stem()?.to_str()?.strip_prefix("lib")?.to_owned())),
    );
    for name in libraries.iter().map(|library| without_kind(library)) {
        let names = file_names(&name);
        let places = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        inputs.files.extend(places);
    }
    inputs.files.extend(read);
}

/// The files that `-lNAME` may mean.
pub fn file_names(name: &str) -> Vec<String> {
    match name.strip_prefix(':') {
        Some(exact) => vec![exact.into()],
        None => ["a", "so", "dylib"].map(|end| format!("lib{name}.{end}")).into(),
    }
}

/// The list ends with an empty rule for each file. GNU ld escapes no space there, and lld does.
/// The compiler's temporary objects are gone by now.
fn listed(list: &Path, inputs: &Inputs) -> BTreeSet<PathBuf> {
    let text = fs::read(list).unwrap_or_default();
    let names = text.split(|&byte| byte == b'\n').filter_map(|line| line.strip_suffix(b":"));
    let spellings = names.flat_map(|name| [path_of(name), inputs.spelled(words(name).join(&b' '))]);
    spellings.filter(|file| inputs.is_file(file)).collect()
}
