//! The table of languages: the built-in ones, as `judge.toml` changes and extends them.

mod built_in;
mod command;
mod local;
mod table;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail, ensure};

use crate::disk::shown;
use crate::model::{FileType, Language, did_you_mean, escaped};
use built_in::{BUILT_IN, BuiltIn};

pub use local::local;
pub use table::LanguageSettings;

/// For a language or an extension that `languages.toml` does not have.
static NOT_BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(BuiltIn::default);

pub struct Languages {
    /// The user's come first, so they override a built-in one with the same extension.
    all: Vec<Arc<Language>>,
    /// The names of those whose commands the user has set.
    customised: Vec<String>,
    /// The Rust edition that the user asked for.
    pub(super) edition: Option<String>,
}

impl Languages {
    pub(super) fn new(users: BTreeMap<String, LanguageSettings>, file: &Path) -> Result<Self> {
        let mut unchanged: Vec<&String> = BUILT_IN.keys().collect();
        let edition = users.get("rust").and_then(|rust| rust.edition.as_ref());
        let edition = edition.map(|edition| edition.to_string().replace('"', ""));
        let customised = users.iter().filter(|(_, own)| own.changes_release_build());
        let customised = customised.map(|(name, _)| name.clone()).collect();
        let language =
            |name: &str, own: LanguageSettings| Arc::new(own.applied_to(name, built_in(name)));
        let mut all = Vec::new();
        for (name, own) in users {
            let advice = did_you_mean(&name, unchanged.iter().copied());
            unchanged.retain(|other| **other != name);
            let language = language(&name, own);
            ensure!(
                !language.extensions.is_empty() && !language.run.is_empty(),
                "{}: [languages.{}] needs `extensions` and `run`{advice}",
                shown(file),
                escaped(&name),
            );
            all.push(language);
        }
        all.extend(unchanged.into_iter().map(|name| language(name, LanguageSettings::default())));
        Ok(Self { all, customised, edition })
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

    pub fn knows(&self, path: &Path) -> bool {
        self.by_path(path).is_some()
    }

    /// Whether a file is a program's source, or a header that one may include.
    pub(super) fn is_code(&self, path: &Path) -> bool {
        let mut headers = BUILT_IN.values().flat_map(|language| &language.headers);
        self.knows(path) || headers.any(|header| path.extension() == Some(header.as_ref()))
    }

    pub(super) fn of(&self, path: &Path) -> Result<Arc<Language>> {
        let executable = || {
            let run = vec!["{source}".into()];
            Arc::new(Language { name: "executable".into(), run, ..Language::default() })
        };
        match self.by_path(path) {
            Some(language) => Ok(language.clone()),
            None if path.is_file() && which::which(path).is_ok() => Ok(executable()),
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
    let language = with_extension(extension, BUILT_IN.values(), |language| &language.extensions);
    &language.unwrap_or(&NOT_BUILT_IN).file_type
}

/// An exact match comes first, because `.C` is C++ and `.c` is C.
fn with_extension<'a, T>(
    extension: &str,
    languages: impl Iterator<Item = &'a T> + Clone,
    extensions: fn(&T) -> &[String],
) -> Option<&'a T> {
    let find = |extension: &str| {
        languages.clone().find(|language| extensions(language).iter().any(|own| own == extension))
    };
    find(extension).or_else(|| find(&extension.to_lowercase()))
}
