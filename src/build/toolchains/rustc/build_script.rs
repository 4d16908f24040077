//! What a local library's `build.rs` depends on, by the rules that Cargo follows.

use std::path::Path;

use cargo_metadata::BuildScript;

use crate::build::build_inputs::BuildInputs;
use crate::build::tracking::linker;
use crate::disk;

/// `package` is the folder of the library.
pub fn add_inputs(script: &BuildScript, package: &Path, inputs: &mut BuildInputs) {
    let printed = disk::read_text(script.out_dir.with_file_name("output").as_std_path());
    inputs.incomplete |= printed.is_err();
    let printed = printed.unwrap_or_default();
    let instructions =
        printed.lines().filter_map(|line| line.strip_prefix("cargo:")?.split_once('='));
    let mut names_files = false;
    for (instruction, value) in instructions {
        match instruction.trim_start_matches(':') {
            "rerun-if-changed" => {
                names_files = true;
                match package.join(value.trim()) {
                    folder if folder.is_dir() => inputs.add_folder(&folder),
                    file => inputs.files.push(file),
                }
            }
            "rerun-if-env-changed" => inputs.variables.push(value.trim().into()),
            _ => {}
        }
    }
    if !names_files {
        inputs.add_folder(package);
    }
    // rustc copies a static library into the crate, and does not list it.
    let value = |word: &str| word.split_once('=').map_or(word, |(_, value)| value).to_owned();
    for folder in script.linked_paths.iter().map(|folder| package.join(value(folder.as_str()))) {
        let names =
            script.linked_libs.iter().flat_map(|it| linker::file_names(&value(it.as_str())));
        inputs.files.extend(names.map(|name| folder.join(name)));
    }
}
