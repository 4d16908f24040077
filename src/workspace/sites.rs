//! What a problem's URL says about how its output is judged.

use std::path::PathBuf;

use super::Workspace;
use crate::disk;
use crate::model::{Problem, Url};

/// How Competitive Companion ends the name that it suggests for a Hacker Cup upload.
const UPLOAD_SUFFIX: &str = "_output.txt";

/// `files` are those in the problem's folder.
pub fn apply(problem: &mut Problem, workspace: &Workspace, files: &[PathBuf]) {
    let Some(url) = problem.url.as_deref().and_then(Url::parse) else { return };
    let options = &mut problem.options;
    match url.site_name() {
        "adventofcode.com" => options.comparison.has_parts = true,
        // Some imports stored the upload's name as `output_file`. The judge takes the file however
        // it was made, so that setting holds only for a solution that was written to use it.
        "facebook.com" if options.input_file.is_none() => {
            let mut programs = files.iter().filter(|path| workspace.languages.knows(path));
            let names_it = |path: &PathBuf| {
                disk::read_text(path).is_ok_and(|code| code.contains(UPLOAD_SUFFIX))
            };
            options
                .output_file
                .take_if(|name| name.ends_with(UPLOAD_SUFFIX) && !programs.any(names_it));
        }
        _ => {}
    }
}
