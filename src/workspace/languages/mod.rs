//! The table of languages: the built-in ones, as `judge.toml` changes and extends them.

mod built_in;
mod choice;
mod command;
mod local;
mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail, ensure};

use crate::disk::{find_program, shown};
use crate::model::{FileType, Language, did_you_mean, escaped};
use built_in::{BUILT_IN, BuiltIn};

pub use choice::LanguageChoice;
pub use local::local;
pub use table::LanguageSettings;

/// For a language or an extension that `languages.toml` does not have.
static NOT_BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(BuiltIn::default);

pub struct Languages {
    /// The user's come first, so they override a built-in one with the same extension.
    all: Vec<Arc<Language>>,
    /// The names of those whose commands the user has set.
    customised: Vec<String>,
    /// The names of the secondary languages that `judge.toml` does not mention.
    secondary: Vec<String>,
    /// The Rust edition that the user asked for.
    pub(super) edition: Option<String>,
}

impl Languages {
    pub(super) fn new(users: BTreeMap<String, LanguageSettings>, file: &Path) -> Result<Self> {
        let edition = users.get("rust").and_then(|rust| rust.edition.as_ref());
        let edition = edition.map(|edition| edition.to_string().replace('"', ""));
        let customised = users.iter().filter(|(_, own)| own.changes_release_build());
        let customised = customised.map(|(name, _)| name.clone()).collect();
        let mut unchanged: Vec<_> = built_in_by_rank().collect();
        unchanged.retain(|(name, _)| !users.contains_key(*name));
        let (mut all, mut last) = (Vec::new(), Vec::new());
        for (name, own) in users {
            let is_replaced = built_in(&name).secondary && own.is_complete();
            let base = if is_replaced { &NOT_BUILT_IN } else { built_in(&name) };
            // Changing how PyPy runs must not make it the language of every `.py` file.
            let place =
                if base.secondary && own.extensions.is_none() { &mut last } else { &mut all };
            let language = own.applied_to(&name, base);
            ensure!(
                !language.extensions.is_empty() && !language.run.is_empty(),
                "{}: [languages.{}] needs `extensions` and `run`{}",
                shown(file),
                escaped(&name),
                did_you_mean(&name, BUILT_IN.keys().filter(|other| **other != name)),
            );
            place.push(Arc::new(language));
        }
        // With [languages.golang] for `.go` files, `go` still means that table.
        unchanged.retain(|(name, base)| {
            let extension = &base.extensions[0];
            let is_taken = all.iter().any(|own| own.extensions.contains(extension));
            !(base.secondary && is_taken && owner_of(extension) == Some(name))
        });
        let secondary = unchanged.iter().filter(|(_, base)| base.secondary);
        let secondary = secondary.map(|(name, _)| name.to_string()).collect();
        let as_built_in =
            |(name, base): (&String, _)| LanguageSettings::default().applied_to(name, base);
        all.extend(unchanged.into_iter().map(as_built_in).map(Arc::new).chain(last));
        Ok(Self { all, customised, secondary, edition })
    }

    /// By its name or one of its extensions.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let by_name = self.all.iter().find(|language| language.name.eq_ignore_ascii_case(name));
        by_name.or_else(|| self.by_extension(name)).with_context(|| {
            let names: Vec<&str> = self.all.iter().map(|language| language.name.as_str()).collect();
            format!("there is no language `{}`; use one of {}", escaped(name), names.join(", "))
        })
    }

    pub(super) fn is_customised(&self, language: &Language) -> bool {
        self.customised.contains(&language.name)
    }

    /// Whether a file is surely a program. One in a secondary language may be a part of something
    /// else, such as a visualiser's `main.js`.
    pub fn knows(&self, path: &Path) -> bool {
        self.by_path(path).is_some_and(|language| !self.secondary.contains(&language.name))
    }

    pub fn can_run(&self, path: &Path) -> bool {
        self.by_path(path).is_some()
    }

    /// The programs among `files`. Those in a secondary language count only if there are no others.
    pub(super) fn preferred<'a>(
        &self,
        files: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Vec<&'a PathBuf> {
        let runnable = files.into_iter().filter(|path| self.can_run(path));
        let (known, secondary): (Vec<_>, _) = runnable.partition(|path| self.knows(path));
        if known.is_empty() { secondary } else { known }
    }

    /// The files in any language whose name is `stem`, in any letter case.
    pub(super) fn files_named<'a>(&self, stem: &str, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
        let is_named =
            |path: &Path| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem));
        files.iter().filter(|path| is_named(path) && self.can_run(path)).collect()
    }

    /// Why a file in a secondary language is passed over, and how to change that.
    pub(super) fn passed_over(&self, path: &Path) -> String {
        let name = self.by_path(path).map_or("", |language| &language.name);
        format!(
            "{} is not used, because it may not belong to this problem; if it does, add the line \
             [languages.{name}] to judge.toml",
            shown(path)
        )
    }

    /// Whether a file is a program's source, or a header that one may include.
    pub(super) fn is_code(&self, path: &Path) -> bool {
        let mut headers = BUILT_IN.values().flat_map(|language| &language.headers);
        self.can_run(path) || headers.any(|header| path.extension() == Some(header.as_ref()))
    }

    /// The names of the languages that can use a file: as a source, or as a header.
    pub(super) fn using(&self, path: &Path) -> Vec<String> {
        let has_header = |language: &&Arc<Language>| {
            built_in(&language.name)
                .headers
                .iter()
                .any(|end| path.extension() == Some(end.as_ref()))
        };
        let languages = self.by_path(path).into_iter().chain(self.all.iter().filter(has_header));
        languages.flat_map(|language| self.like(language)).collect()
    }

    /// The names of this language and of those that share an extension with it.
    pub(super) fn like(&self, language: &Language) -> Vec<String> {
        let shares = |other: &&Arc<Language>| {
            other.extensions.iter().any(|end| language.extensions.contains(end))
        };
        self.all.iter().filter(shares).map(|other| other.name.clone()).collect()
    }

    pub(super) fn of(&self, path: &Path) -> Result<Arc<Language>> {
        let executable = || {
            let run = vec!["{source}".into()];
            Arc::new(Language { name: "executable".into(), run, ..Language::default() })
        };
        match self.by_path(path) {
            Some(language) => Ok(language.clone()),
            None if path.is_file() && find_program(path).is_some() => Ok(executable()),
            None => bail!(
                "{} is in no language that judge knows, and is not executable; \
                 add one under [languages] in judge.toml",
                shown(path)
            ),
        }
    }

    fn by_path(&self, path: &Path) -> Option<&Arc<Language>> {
        self.by_extension(path.extension()?.to_str()?)
    }

    fn by_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        with_extension(extension, self.all.iter(), |language| &language.extensions)
    }
}

/// What `languages.toml` says about the language of this name.
pub fn built_in(name: &str) -> &'static BuiltIn {
    BUILT_IN.get(name).unwrap_or(&NOT_BUILT_IN)
}

/// The name of the built-in language that a package means by one of its own codes.
pub fn with_package_code(code: &str) -> Option<&'static str> {
    let has_code = |language: &BuiltIn| language.package.codes.iter().any(|own| own == code);
    BUILT_IN.iter().find(|(_, language)| has_code(language)).map(|(name, _)| name.as_str())
}

/// Only the built-in extensions count: a `.cpp` file holds C++, whichever table builds it.
pub fn file_type(path: &Path) -> &'static FileType {
    let extension = path.extension().and_then(|end| end.to_str()).unwrap_or_default();
    &built_in(owner_of(extension).map_or("", String::as_str)).file_type
}

/// The name of the built-in language that runs a file unless another is chosen.
fn owner_of(extension: &str) -> Option<&'static String> {
    with_extension(extension, built_in_by_rank(), |(_, base)| &base.extensions)
        .map(|(name, _)| name)
}

/// With the secondary ones last.
fn built_in_by_rank() -> impl Iterator<Item = (&'static String, &'static BuiltIn)> + Clone {
    let of_rank = |secondary| BUILT_IN.iter().filter(move |(_, base)| base.secondary == secondary);
    of_rank(false).chain(of_rank(true))
}

/// An exact match comes first, because `.C` is C++ and `.c` is C.
fn with_extension<T>(
    extension: &str,
    languages: impl Iterator<Item = T> + Clone,
    extensions: fn(&T) -> &[String],
) -> Option<T> {
    let find = |extension: &str| {
        languages.clone().find(|language| extensions(language).iter().any(|own| own == extension))
    };
    find(extension).or_else(|| find(&extension.to_lowercase()))
}
