//! The setting `language`, which chooses among the languages that share an extension.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Languages, with_extension};
use crate::model::{Language, Source};

pub struct LanguageChoice<'a> {
    pub languages: &'a Languages,
    pub chosen: Option<&'a Arc<Language>>,
    /// Whether `--lang` chose it, and not a file.
    pub is_typed: bool,
}

impl LanguageChoice<'_> {
    /// Whether the chosen language can run this file.
    pub fn fits(&self, path: &Path) -> bool {
        self.chosen.is_some_and(|language| has_extension(language, path))
    }

    /// The solutions among a folder's `main.*`.
    pub fn solutions<'a>(&self, mains: &[&'a PathBuf]) -> Vec<&'a PathBuf> {
        let fitting: Vec<_> = mains.iter().copied().filter(|main| self.fits(main)).collect();
        if self.is_typed && !fitting.is_empty() {
            return fitting;
        }
        let usual = self.languages.preferred(mains.iter().copied());
        mains
            .iter()
            .copied()
            .filter(|main| usual.contains(main) || fitting.contains(main))
            .collect()
    }

    /// A language that a package has adjusted stays, unless there is another to choose.
    pub fn apply(&self, source: &mut Source) {
        let able = self.languages.all.iter().filter(|it| has_extension(it, &source.path));
        if let Some(language) = self.chosen.filter(|_| self.fits(&source.path) && able.count() > 1)
        {
            source.language = language.clone();
        }
    }
}

fn has_extension(language: &Language, path: &Path) -> bool {
    let extension = path.extension().and_then(|end| end.to_str()).unwrap_or_default();
    with_extension(extension, [language].into_iter(), |language| &language.extensions).is_some()
}
