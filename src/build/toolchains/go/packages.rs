//! The packages that a Go program imports, as `go list` describes them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::build::build_inputs::{BuildInputs, Listing, folder_of};
use crate::build::tool::ToolRun;
use crate::disk;

/// What `go list` calls the files that it is given.
const OWN_PACKAGE: &str = "command-line-arguments";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Package {
    import_path: String,
    /// Empty for one that was not found.
    dir: PathBuf,
    root: PathBuf,
    standard: bool,
    cgo_files: Vec<String>,
    embed_patterns: Vec<String>,
    module: Option<Module>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Module {
    go_mod: PathBuf,
}

pub fn command(go: OsString, files: &[PathBuf]) -> Vec<OsString> {
    let options = ["list", "-e", "-deps", "-json"].map(OsString::from);
    [go].into_iter().chain(options).chain(files.iter().map(OsString::from)).collect()
}

/// Also gives the folder of an imported package that is not a standard one, if there is one.
pub fn add_inputs(listed: &ToolRun, source: &Path, inputs: &mut BuildInputs) -> Option<PathBuf> {
    for folder in folder_of(source).ancestors() {
        let settings = ["go.mod", "go.sum", "go.work", "vendor/modules.txt"];
        inputs.files.extend(settings.map(|name| folder.join(name)));
    }
    // Where `go env -w` saves its settings.
    let home = etcetera::base_strategy::choose_native_strategy().ok();
    inputs.files.extend(home.map(|home| etcetera::BaseStrategy::config_dir(&home).join("go/env")));
    inputs.incomplete |= !listed.succeeded;

    let mut local = None;
    for package in serde_json::Deserializer::from_slice(&listed.stdout).into_iter::<Package>() {
        let Ok(package) = package else {
            inputs.incomplete = true;
            break;
        };
        if package.standard {
            // The command may be a version manager's script, which stays the same.
            inputs.files.push(package.root.join("VERSION"));
            continue;
        }
        // Nothing lists the headers that C code reads, or the files that a pattern would match.
        inputs.incomplete |= !package.cgo_files.is_empty() || !package.embed_patterns.is_empty();
        inputs.files.extend(package.module.map(|it| it.go_mod).filter(|it| it.is_absolute()));
        if package.import_path != OWN_PACKAGE && package.dir.is_absolute() {
            inputs.files.extend(disk::children(&package.dir).filter(|path| path.is_file()));
            inputs.listings.push(Listing { folder: package.dir.clone(), extension: None });
            local = Some(package.dir);
        }
    }
    local
}
