//! Where javac looks for classes, and which files it loaded from there.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::build::arguments;
use crate::build::build_inputs::{BuildInputs, folder_of, path_of};
use crate::build::java_class::Classes;
use crate::build::recipe::Recipe;

pub const CLASS_PATH: [&str; 3] = ["-cp", "-classpath", "--class-path"];
pub const SOURCE_PATH: [&str; 2] = ["-sourcepath", "--source-path"];
/// Between the entries of either path.
pub const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// How the lines of `-verbose` start.
const REPORTS: [&str; 7] =
    ["[parsing ", "[search path ", "[loading ", "[checking ", "[wrote ", "[total ", "[roundtrip"];

/// Gives the source path, and asks in English for a report of the files that are loaded.
pub fn last_arguments(recipe: &Recipe) -> Vec<OsString> {
    let is_folder = |root: &PathBuf| recipe.source.base.join(root).is_dir();
    let roots = roots(recipe).into_iter().filter(is_folder);
    let path = roots.filter_map(|root| env::join_paths([root]).ok()).collect::<Vec<_>>();
    let fixed = ["-J-Duser.language=en", "-verbose", "-sourcepath"].map(OsString::from);
    // Java finds files by the current folder's name, and loses what the locale cannot spell.
    let needs_alias = cfg!(target_os = "linux") && !recipe.source.base.as_os_str().is_ascii();
    let alias = needs_alias.then(|| "-J-Duser.dir=/proc/self/cwd".into());
    alias.into_iter().chain(fixed).chain([path.join(SEPARATOR.as_ref())]).collect()
}

/// Where a class may come from. Given a source path, javac does not look for sources on the
/// class path, so that is a part of it too.
fn roots(recipe: &Recipe) -> Vec<PathBuf> {
    let given = |option| {
        let value = arguments::values(&recipe.command, option).pop();
        value.map(|value| env::split_paths(&value).collect::<Vec<_>>())
    };
    let source = recipe.main_file();
    let mut roots = vec![folder_of(&source).to_owned()];
    if let Some(package) = Classes::of(recipe.text).package
        && folder_of(&recipe.source.path).ends_with(package.replace('.', "/"))
    {
        roots.push(roots[0].join("../".repeat(package.split('.').count())));
    }
    let grader = recipe.source.grader.as_ref().and_then(|grader| grader.shared_folder());
    roots.extend(grader.map(|folder| recipe.relative(folder)));
    roots.extend(given(&SOURCE_PATH).unwrap_or_default());
    roots.extend(given(&CLASS_PATH).unwrap_or_else(|| recipe.environment.folders("CLASSPATH")));
    roots.retain(|root| !root.starts_with("{folder}"));
    let spelled = |root: PathBuf| if root.as_os_str().is_empty() { ".".into() } else { root };
    roots.into_iter().map(spelled).collect()
}

/// Takes the report out of `stderr`, which leaves the messages.
pub fn add_inputs(recipe: &Recipe, stderr: &mut Vec<u8>, inputs: &mut BuildInputs) {
    let is_report = |line: &&[u8]| REPORTS.iter().any(|start| line.starts_with(start.as_bytes()));
    let all = std::mem::take(stderr);
    let (report, messages): (Vec<_>, Vec<_>) =
        all.split_inclusive(|&byte| byte == b'\n').partition(is_report);
    *stderr = messages.concat();
    inputs.incomplete |= report.is_empty();

    let roots = roots(recipe);
    let mut packages = BTreeSet::from([PathBuf::new()]);
    let mut classes = BTreeSet::new();
    for file in report.into_iter().filter_map(loaded) {
        classes.extend(file.file_stem().map(OsString::from));
        // Any other is inside an archive, or is a part of the platform.
        let is_platforms =
            file.starts_with("/modules") || file.extension().is_some_and(|end| end == "sig");
        if !is_platforms && !file.to_string_lossy().ends_with(')') {
            let names = roots.iter().filter_map(|root| folder_of(&file).strip_prefix(root).ok());
            packages.extend(names.map(PathBuf::from));
            inputs.add_read(file);
        }
    }
    classes.retain(|class| !class.as_encoded_bytes().contains(&b'$'));

    for root in roots {
        if root.ends_with("*") {
            inputs.add_folder(folder_of(&root));
        } else if !inputs.base.join(&root).is_dir() {
            inputs.files.push(root);
        } else {
            // A new class in a package of the user's hides one of that name further away.
            for package in packages.iter().map(|package| root.join(package)) {
                let stems = classes.iter().map(|class| package.join(class));
                let places =
                    stems.flat_map(|it| ["java", "class"].map(|end| it.with_extension(end)));
                inputs.files.extend(places);
            }
        }
    }
}

/// The file in `[loading lib/H.java]`, which Java 8 spells `[loading RegularFileObject[…]]`.
fn loaded(line: &[u8]) -> Option<PathBuf> {
    let file = line.trim_ascii_end().strip_prefix(b"[loading ")?.strip_suffix(b"]")?;
    let start = memchr::memmem::find(file, b"FileObject[").map_or(0, |at| at + "FileObject[".len());
    let file = if start > 0 { file[start..].strip_suffix(b"]")? } else { file };
    Some(path_of(file)).filter(|file| file != Path::new(""))
}
