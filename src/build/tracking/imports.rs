//! The files that a source seems to import, for languages whose tools do not say.
//!
//! Every name on a line that looks like an import is tried as a file in the source's language, and
//! as a folder that holds more of them. A wrong guess costs no more than a needless build.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::build::build_inputs::{BuildInputs, folder_of};
use crate::build::recipe::Recipe;
use crate::disk;

const KEYWORDS: [&str; 9] =
    ["import", "require", "include", "load", "source", "use ", "mod ", "path", "Path"];
/// The variables in which interpreters look for modules.
const SEARCH_PATHS: [&str; 4] = ["PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB"];
/// The stems of the file that stands for its folder.
const INDEXES: [&str; 3] = ["__init__", "index", "mod"];
/// For one importing file. With links or `..`, the search might never end.
const MAX_FOLDERS: usize = 32;

pub fn add(recipe: &Recipe, inputs: &mut BuildInputs) {
    let source = recipe.main_file();
    let Some(extension) = source.extension().and_then(|end| end.to_str()) else { return };
    let mut roots = vec![folder_of(&source).to_owned()];
    roots.extend(SEARCH_PATHS.iter().flat_map(|name| recipe.environment.folders(name)));
    let mut pending = Vec::from_iter(recipe.companions().chain([source.clone()]));
    let mut seen = BTreeSet::new();
    while let Some(file) = pending.pop() {
        let Ok(real) = disk::real_path(inputs.base.join(&file)) else { continue };
        if !seen.insert(real.clone()) {
            continue;
        }
        let names = names(&disk::read_text(&real).unwrap_or_default());
        // Python looks beside the real file, and not beside a link to it.
        let is_link = inputs.base.join(&file).is_symlink();
        let own = folder_of(if is_link { &real } else { &file });
        let folders = folders(own, &roots, &names, &inputs.base);
        for folder in &folders {
            let stems = names.iter().map(String::as_str).chain(INDEXES);
            for stem in stems.filter(|stem| !stem.ends_with(['.', '/'])) {
                let stem = stem.strip_suffix(&format!(".{extension}")).unwrap_or(stem);
                let place = folder.join(format!("{stem}.{extension}"));
                if inputs.is_file(&place) {
                    pending.push(place.clone());
                }
                inputs.files.push(place);
            }
        }
        if file == source {
            // What the main file adds to the search path holds for all the others.
            roots = folders;
        }
    }
}

/// `own`, `roots`, and the folders that `names` lead to from those.
fn folders(own: &Path, roots: &[PathBuf], names: &BTreeSet<String>, base: &Path) -> Vec<PathBuf> {
    let mut found = vec![own.to_owned()];
    let upward = ["..", "../..", "../../.."].iter().filter(|_| names.contains(".."));
    found.extend(roots.iter().cloned().chain(upward.map(|up| own.join(up))));
    let mut seen = BTreeSet::new();
    let mut is_new = |folder: &PathBuf| {
        let real = disk::real_path(base.join(folder));
        real.map_or(true, |real| seen.insert(real))
    };
    found.retain(&mut is_new);
    let mut next = 0;
    while let Some(folder) = found.get(next).filter(|_| found.len() < MAX_FOLDERS).cloned() {
        let below = names.iter().filter(|name| *name != "..").map(|name| folder.join(name));
        found.extend(below.filter(|folder| base.join(folder).is_dir()).filter(&mut is_new));
        next += 1;
    }
    found
}

/// Each word as the paths that it may stand for: `a.b` is also `a/b`, and `a` itself.
fn names(text: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut is_open = false;
    for line in text.lines().map(str::trim) {
        if !is_open && !line.starts_with(". ") && !KEYWORDS.iter().any(|it| line.contains(it)) {
            continue;
        }
        is_open = line.ends_with(['(', ',', '\\', '{']) || (is_open && !line.contains([')', '}']));
        let words = line.split(|it: char| !it.is_alphanumeric() && !"_-./".contains(it));
        let quoted = line.split(['"', '\'']).skip(1).step_by(2).filter(|it| it.contains('/'));
        for word in words.chain(quoted).filter(|word| word.len() < 256) {
            if word.starts_with("..")
                || word.contains("/..")
                || word.starts_with("parent")
                || word.contains(".parent")
            {
                names.insert("..".into());
            }
            if word.contains('/') {
                names.extend([word, word.trim_start_matches('/')].map(String::from));
            } else {
                names.insert(word.into());
                names.extend(word.split('.').map(String::from));
            }
        }
    }
    // One `dirname` inside another also leads upward.
    if text.matches("dirname").count() > 1 {
        names.insert("..".into());
    }
    names.retain(|name| name == ".." || name.contains(char::is_alphabetic));
    names
}
