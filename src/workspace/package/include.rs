//! The files of `include/`, which are copied over a solution before it is built.

use std::path::Path;

use anyhow::{Context, Result};

use super::constants::Constants;
use super::languages;
use crate::disk::shown;
use crate::model::{ForLanguages, Grader};
use crate::workspace::languages::Languages;
use crate::workspace::walk::files_in;

/// Nothing if the package includes no files for the languages that are set up.
pub fn read(package: &Path, constants: &Constants, known: &Languages) -> Result<Option<Grader>> {
    let places = files_in(&package.join("include"));
    let (mut default, mut folders) = (None, Vec::new());
    // They are sorted, so `cpp` overrides `cppgmp`, which is the same language here.
    for place in places.iter().filter(|place| place.is_dir() && !files_in(place).is_empty()) {
        let code = place.file_name().unwrap_or_default().to_string_lossy();
        let read =
            || constants.read_filled(place).with_context(|| format!("cannot use {}", shown(place)));
        let languages = languages::names_for_code(known, &code);
        if code == "default" {
            default = Some(read()?.0);
        } else if !languages.is_empty() {
            folders.push(ForLanguages { languages, part: read()?.0 });
        }
    }
    Ok((default.is_some() || !folders.is_empty()).then_some(Grader::Included { default, folders }))
}
