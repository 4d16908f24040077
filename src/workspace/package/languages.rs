//! The languages of a package's programs, which were written for problemtools' commands.

use std::sync::Arc;

use crate::disk::find_program;
use crate::model::Language;
use crate::workspace::languages::{Languages, built_in, with_package_code};

/// With the newer standard that packages assume. The usual one is the fallback, for an old
/// compiler and for old code that uses a name which the newer standard has taken.
pub fn of_program(languages: &Languages, usual: &Arc<Language>) -> Arc<Language> {
    let standard = built_in(&usual.name).package.standard.as_ref();
    let Some(standard) = standard.filter(|_| !languages.is_customised(usual)) else {
        return usual.clone();
    };
    let mut language = Language { fallback: Some(usual.clone()), ..Language::clone(usual) };
    for word in [&mut language.compile, &mut language.debug, &mut language.for_debugger]
        .into_iter()
        .flatten()
    {
        if word.starts_with("-std=") {
            word.clone_from(standard);
        }
    }
    Arc::new(language)
}

/// With the faster commands too, such as PyPy's. A validator has enough time, and starts sooner
/// without them.
pub fn of_submission(languages: &Languages, usual: &Arc<Language>) -> Arc<Language> {
    let faster = built_in(&usual.name).package.submissions.as_ref();
    let Some(faster) = faster.filter(|_| !languages.is_customised(usual)) else {
        return usual.clone();
    };
    let slower = |hint: &String| {
        Arc::new(Language { timeout_hint: Some(hint.clone()), ..Language::clone(usual) })
    };
    let language = Language {
        compile: faster.compile.0.clone(),
        run: faster.run.0.clone(),
        fallback: Some(slower(&faster.hint_if_rejected)),
        ..Language::clone(usual)
    };
    if language.tools().any(|tool| find_program(tool).is_none()) {
        return slower(&faster.hint_if_missing);
    }
    Arc::new(language)
}

/// The language for one of the format's codes, such as `python3` or `cppgmp`, if it is set up.
pub fn with_code<'a>(languages: &'a Languages, code: &str) -> Option<&'a Arc<Language>> {
    languages.named(code).ok().or_else(|| languages.named(with_package_code(code)?).ok())
}

/// The names of all the languages that can stand for the one of this code, as PyPy does for
/// `python3`. The format keeps Python 2 apart, although it has the same extension.
pub fn names_for_code(languages: &Languages, code: &str) -> Vec<String> {
    let mut names = with_code(languages, code).map(|it| languages.like(it)).unwrap_or_default();
    names.retain(|name| (name == "python2") == (code == "python2"));
    names
}
