//! A package's programs, each of which is a file or a folder of files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::constants::Constants;
use super::languages;
use crate::disk;
use crate::model::{Source, Syntax, escaped, is_named_main};
use crate::workspace::Workspace;
use crate::workspace::languages::built_in;
use crate::workspace::walk::{WalkEntry, files_in, walk};

/// What `submissions.yaml` says about how a submission is built.
#[derive(Default)]
pub struct BuildOptions {
    pub language: Option<String>,
    /// A file, or a class.
    pub entrypoint: Option<String>,
}

/// Each method gives the code, or why it cannot be built here.
pub struct Programs<'a> {
    pub workspace: &'a Workspace,
    pub constants: &'a Constants,
}

impl Programs<'_> {
    /// The one validator in `place`, which holds either its files or its folder.
    pub fn validator(&self, place: &Path) -> Result<Source, String> {
        let files = files_in(place);
        let code = self.workspace.languages.preferred(&files);
        let is_program = |path: &&PathBuf| path.is_dir() || code.contains(path);
        let path = match files.as_slice() {
            [only] => only,
            _ if place.ends_with("output_validator") => place,
            several if several.iter().filter(is_program).count() == 1 => {
                several.iter().find(|path| path.is_dir()).map_or(place, PathBuf::as_path)
            }
            _ => return Err("there are several".into()),
        };
        self.jury_program(path)
    }

    pub fn jury_program(&self, path: &Path) -> Result<Source, String> {
        installed(self.program(path, &BuildOptions::default())?)
    }

    pub fn submission(&self, path: &Path, options: &BuildOptions) -> Result<Source, String> {
        let source = self.program(path, options)?;
        let language = languages::of_submission(&self.workspace.languages, &source.language);
        installed(Source { language, ..source })
    }

    fn program(&self, path: &Path, options: &BuildOptions) -> Result<Source, String> {
        let known = &self.workspace.languages;
        let files = if path.is_dir() { files_in(path) } else { vec![path.to_owned()] };
        if files.iter().any(|file| file.ends_with("build") || file.ends_with("run")) {
            return Err("build and run scripts are not supported".into());
        }
        let code: Vec<&PathBuf> = known.preferred(&files);
        let entry = options.entrypoint.as_deref().map(|name| (name, self.entry_file(path, name)));
        let main = match &entry {
            Some((_, Some(file))) => file,
            Some((name, None)) if code.len() != 1 => {
                return Err(format!("its entrypoint `{}` is not one of its files", escaped(name)));
            }
            _ => main_file(&files, &code)?,
        };

        let mut source = self.workspace.source(main).map_err(|error| format!("{error:#}"))?;
        source.base = if path.is_dir() { path } else { path.parent().unwrap_or(path) }.into();
        source.manifest = None;
        source.companions = code.into_iter().filter(|file| *file != main).cloned().collect();
        source.folder_files = if path.is_dir() { files_below(path) } else { Vec::new() };
        source.filled =
            self.constants.fill_program(path).map_err(|error| format!("{error:#}"))?.map(Arc::new);
        match options.language.as_deref().and_then(|code| languages::with_code(known, code)) {
            Some(language) => source.language = language.clone(),
            None if syntax(&source) == Syntax::Python && is_python_2(&text(main)) => {
                let old = known.named("python2");
                source.language =
                    old.map_err(|_| "it is Python 2, for which no language is set up")?.clone();
            }
            None => {}
        }
        source.language = languages::of_program(known, &source.language);
        // A file may hold several classes with a `main`.
        if let Some((class, Some(file))) =
            entry.as_ref().filter(|_| syntax(&source) == Syntax::Java)
            && !file.ends_with(class)
            && (class.contains('.') || !text(file).lines().any(|line| line.starts_with("package ")))
        {
            Arc::make_mut(&mut source.language).set_main_class(class);
        }
        Ok(source)
    }

    /// The source at or below `path` that has this name, or holds the class of this name.
    fn entry_file(&self, path: &Path, name: &str) -> Option<PathBuf> {
        let code = if path.is_file() { vec![path.to_owned()] } else { files_below(path) };
        let code = self.workspace.languages.preferred(&code);
        let class = name.rsplit('.').next().unwrap_or(name);
        // Kotlin's class for `Solver.kt` is `SolverKt`.
        let stem = name.strip_suffix("Kt").unwrap_or(name).replace('.', "/");
        let declares = |file: &Path| {
            let text = text(file);
            let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            words.windows(2).any(|pair| pair == ["class", class])
        };
        let tests: [&dyn Fn(&Path) -> bool; 4] = [
            &|file| file == path.join(name),
            &|file| file.ends_with(name),
            &|file| file.with_extension("").ends_with(&stem),
            &declares,
        ];
        tests
            .iter()
            .find_map(|fits| code.iter().find(|file| fits(file)))
            .map(|file| file.to_path_buf())
    }
}

/// Whether a file among programs is only there to be read.
pub fn is_note(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "md" || end == "txt") || path.ends_with("README")
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    _ = walk(folder, |file, entry| {
        if matches!(entry, WalkEntry::File) {
            files.push(file.to_owned());
        }
        Ok(true)
    });
    files
}

/// `code` are those of `files` that are in a known language.
fn main_file<'a>(files: &[PathBuf], code: &[&'a PathBuf]) -> Result<&'a PathBuf, String> {
    let named = code.iter().find(|file| is_named_main(file));
    match (code, named.or_else(|| code.iter().find(|file| text(file).contains(" main(")))) {
        ([main], _) | (_, Some(main)) => Ok(main),
        ([], _) => {
            let extension = files.first().and_then(|file| file.extension()).unwrap_or_default();
            Err(format!(
                "no language is set up for .{} files",
                escaped(extension.as_encoded_bytes())
            ))
        }
        _ => Err("none of its files is named main".into()),
    }
}

/// By its language, which the package may have chosen, and not by its extension.
fn syntax(source: &Source) -> Syntax {
    built_in(&source.language.name).file_type.syntax
}

fn installed(source: Source) -> Result<Source, String> {
    let missing = source.language.tools().find(|tool| disk::find_program(tool).is_none());
    missing.map(|tool| format!("`{}` is not installed", escaped(tool))).map_or(Ok(source), Err)
}

fn text(file: &Path) -> String {
    disk::read_text(file).unwrap_or_default()
}

/// By its first line, or by what only Python 2 has: old packages often say nothing.
fn is_python_2(text: &str) -> bool {
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    // Only what is surely code: outside long strings, and before any quote or comment.
    let outside = text.split("\"\"\"").step_by(2).flat_map(|part| part.split("'''").step_by(2));
    let mut code = outside.flat_map(str::lines).map(|line| {
        line.find(['#', '"', '\''])
            .map_or(line, |at| &line[..at + usize::from(!line[at..].starts_with('#'))])
    });
    let is_old = |line: &str| {
        let printed = line
            .rsplit(": ")
            .next()
            .into_iter()
            .chain([line])
            .find_map(|part| part.trim().strip_prefix("print "));
        printed.is_some_and(|rest| !rest.trim_start().starts_with(['(', '=']))
            || ["raw_input", "xrange"].iter().any(|name| {
                line.contains(&format!("{name}(")) && !text.contains(&format!("{name} ="))
            })
    };
    shebang.contains("python2") || (!shebang.contains("python3") && code.any(is_old))
}
