//! The table of languages: the built-in ones, as `judge.toml` changes and extends them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::disk::shown;
use crate::model::{Language, did_you_mean, escaped};

const BUILT_IN: &str = include_str!("languages.toml");
const PLACEHOLDERS: [&str; 7] = ["source", "binary", "folder", "class", "memory", "heap", "stack"];

/// One `[languages.NAME]` table. What it leaves out stays as built in.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    extensions: Option<Vec<String>>,
    compile: Option<Command>,
    debug: Option<Command>,
    run: Option<Command>,
    edition: Option<toml::Value>,
}

/// A command line, split as a shell would but never given to one.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Command(Vec<String>);

impl TryFrom<String> for Command {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        let names = line.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut names = names
            .filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase()));
        if let Some(unknown) = names.find(|name| !PLACEHOLDERS.contains(name)) {
            return Err(format!(
                "unknown placeholder {{{unknown}}}; use {{{}}}",
                PLACEHOLDERS.join("}, {")
            ));
        }
        shlex::split(&line).map(Self).ok_or_else(|| "a quote is never closed; close it".into())
    }
}

pub struct Languages {
    /// The user's come first, and so win an extension.
    all: Vec<Arc<Language>>,
    /// The names of those whose commands the user has set.
    customised: Vec<String>,
    edition: Option<String>,
}

impl Languages {
    pub(super) fn new(users: BTreeMap<String, Definition>, file: &Path) -> Result<Self> {
        let mut built_in: BTreeMap<String, Definition> = toml::from_str(BUILT_IN)?;
        let edition = users.get("rust").and_then(|rust| rust.edition.as_ref());
        let edition = edition.map(|edition| edition.to_string().replace('"', ""));
        let customised = users.iter().filter(|(_, own)| own.compile.is_some() || own.run.is_some());
        let customised = customised.map(|(name, _)| name.clone()).collect();
        let mut all = Vec::new();
        for (name, own) in users {
            let advice = did_you_mean(&name, built_in.keys());
            let base = built_in.remove(&name).unwrap_or_default();
            let language = language(&name, own, base);
            ensure!(
                !language.extensions.is_empty() && !language.run.is_empty(),
                "{}: [languages.{}] needs `extensions` and `run`{advice}",
                shown(file),
                escaped(&name),
            );
            all.push(language);
        }
        all.extend(
            built_in.into_iter().map(|(name, own)| language(&name, own, Definition::default())),
        );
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

    /// The file's language, and the Rust edition that the user asked for.
    pub(super) fn of(&self, path: &Path) -> Result<(Arc<Language>, Option<String>)> {
        let ready_made = || {
            let run = vec!["{source}".into()];
            Arc::new(Language { name: "executable".into(), run, ..Language::default() })
        };
        match self.by_path(path) {
            Some(language) => Ok((language.clone(), self.edition.clone())),
            None if path.is_file() && which::which(path).is_ok() => Ok((ready_made(), None)),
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

    /// Letter case counts first, because `.C` is C++ and `.c` is C.
    fn by_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        let find = |extension: &str| {
            self.all
                .iter()
                .find(|language| language.extensions.iter().any(|known| known == extension))
        };
        find(extension).or_else(|| find(&extension.to_lowercase()))
    }
}

fn language(name: &str, own: Definition, base: Definition) -> Arc<Language> {
    let words = |own: Option<Command>, base: Option<Command>| {
        own.or(base).map_or_else(Vec::new, |command| command.0)
    };
    let debug = own.debug.or_else(|| with_checks(own.compile.as_ref()?, &base));
    let extensions = own.extensions.or(base.extensions).unwrap_or_default();
    Arc::new(Language {
        name: name.into(),
        extensions: extensions
            .iter()
            .map(|extension| extension.trim_start_matches('.').into())
            .collect(),
        compile: words(own.compile, base.compile),
        debug: words(debug, base.debug),
        run: words(own.run, base.run),
        ..Language::default()
    })
}

/// A user's compile command with the checks of the built-in checked build after it, so that their
/// standard, includes and definitions carry over. Nothing if it is for another compiler.
fn with_checks(compile: &Command, built_in: &Definition) -> Option<Command> {
    let (Command(usual), Command(checked)) = (built_in.compile.as_ref()?, built_in.debug.as_ref()?);
    let is_alike = |word: &String| word.contains(&usual[0]) || word.contains("clang");
    // The sanitizers cannot be linked statically.
    let own = compile.0.iter().filter(|word| *word != "-static");
    let checks = checked.iter().filter(|word| !usual.contains(word));
    compile.0.iter().take(2).any(is_alike).then(|| Command(own.chain(checks).cloned().collect()))
}
