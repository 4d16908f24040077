//! The likely inputs of a build whose compiler gave no list of them.

use std::fs;
use std::path::PathBuf;

use super::{headers, imports};
use crate::build::build_inputs::{BuildInputs, Listing, folder_of};
use crate::build::recipe::Recipe;
use crate::build::{arguments, environment};
use crate::disk;

/// A larger file that a command names is not read as a script.
const MAX_SCRIPT_SIZE: u64 = 64 << 10;

/// For a compiler that does not say what it read.
pub fn add_likely(recipe: &Recipe, inputs: &mut BuildInputs) {
    imports::add(recipe, inputs);
    let base = &recipe.source.base;
    let main = recipe.main_file();
    let named = arguments::named_files(&recipe.command, base);
    let files = named.iter().chain(&recipe.tools).map(|file| base.join(file));
    let small = files.filter(|file| file.metadata().is_ok_and(|it| it.len() <= MAX_SCRIPT_SIZE));
    let mut lines: Vec<String> = small.flat_map(|script| disk::read_text(&script)).collect();
    lines.extend(recipe.command.iter().cloned());
    inputs.variables.extend(lines.iter().flat_map(|line| environment::named_in(line)));

    // A script may start a C compiler.
    let words = lines.iter().flat_map(|line| line.split([' ', '\t', '\n', '"', '\'']));
    let words: Vec<String> = words.filter(|word| !word.is_empty()).map(String::from).collect();
    let given = arguments::values(&words, &["-I", "-iquote", "-isystem"]);
    let mut path: Vec<PathBuf> = given.into_iter().map(PathBuf::from).collect();
    for name in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
        path.extend(recipe.environment.folders(name));
    }
    let read = headers::reachable(&main, &path, inputs);
    headers::add_alternatives(&read, &path, &[], inputs);
    inputs.files.extend(read);

    // An interpreter reads the files beside the source again at each run.
    if let Some(extension) = main.extension().filter(|_| !recipe.source.language.is_interpreted()) {
        let folder = folder_of(&main);
        let beside = fs::read_dir(base.join(folder)).into_iter().flatten().flatten();
        let beside = beside.map(|entry| folder.join(entry.file_name()));
        inputs.files.extend(beside.filter(|other| other.extension() == Some(extension)));
        inputs.listings.push(Listing { folder: folder.into(), extension: Some(extension.into()) });
    }
}

/// A compiler may stop before it lists what it read. Its messages then name the file to fix or
/// to create.
pub fn add_from_errors(messages: &str, inputs: &mut BuildInputs) {
    let plain = anstream::adapter::strip_str(messages).to_string();
    let places =
        plain.split(['\n', '"', '`', ':']).map(|part| part.trim_start_matches([' ', '-', '>']));
    let places = places.flat_map(|part| part.split(' ').chain([part])).map(PathBuf::from);
    let is_file_name = |place: &PathBuf| {
        let extension = place.extension().and_then(|end| end.to_str()).unwrap_or_default();
        !extension.is_empty() && extension.chars().all(char::is_alphanumeric)
    };
    inputs.files.extend(places.filter(is_file_name));
}
