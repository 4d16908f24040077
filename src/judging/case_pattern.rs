//! Which cases a `--case` stands for.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobMatcher};

use crate::model::{Case, Problem, did_you_mean, escaped};
use crate::workspace::{ambiguous_name, with_folders};

pub enum CasePattern {
    /// Of a case or a folder of cases.
    Name(String),
    Glob(GlobMatcher),
}

impl CasePattern {
    /// It is an error if none of `names` matches.
    pub fn matching(text: &str, names: &[&str]) -> Result<Self> {
        let pattern = Self::new(text, names)?;
        if !pattern.matches_any(names) {
            let mut advice = did_you_mean(text, names);
            if let (true, Some(first)) = (advice.is_empty(), names.first()) {
                advice = format!("; they have names like `{first}`");
            }
            bail!("no case matches `{}`{advice}", escaped(text));
        }
        Ok(pattern)
    }

    /// A whole name comes first, because one may hold characters such as `[`. The end of a name, as
    /// `1` is of `sample/1` or else of `sample-1`, comes last.
    pub fn new(text: &str, names: &[&str]) -> Result<Self> {
        let name = text.trim_end_matches('/');
        let plain = Self::Name(name.into());
        if plain.matches_any(names) {
            return Ok(plain);
        }
        let glob = Glob::new(text).map(|glob| Self::Glob(glob.compile_matcher()));
        if glob.as_ref().is_ok_and(|glob| glob.matches_any(names)) {
            return Ok(glob?);
        }
        let after = |marks: &[char]| -> BTreeSet<&str> {
            let has_end =
                |whole: &&str| whole.strip_suffix(name).is_some_and(|it| it.ends_with(marks));
            names.iter().flat_map(|case| with_folders(case)).filter(has_end).collect()
        };
        let mut meanings = after(&['/']);
        if meanings.is_empty() {
            meanings = after(&['.', '-', '_']);
        }
        match Vec::from_iter(meanings)[..] {
            [] => glob.context("cannot use --case"),
            [whole] => Ok(Self::Name(whole.into())),
            ref all => bail!("--case {}", ambiguous_name(text, all)),
        }
    }

    pub fn matches(&self, case: &str) -> bool {
        match self {
            Self::Name(name) => {
                case.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            }
            Self::Glob(glob) => glob.is_match(case),
        }
    }

    fn matches_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.matches(name))
    }
}

/// The problem's cases that match one of `patterns`, or all of them if there is none.
pub fn cases_named<'a>(problem: &'a Problem, patterns: &[String]) -> Result<Vec<&'a Case>> {
    if problem.cases.is_empty() {
        bail!("{} has no cases; add one with `judge add`", problem.id);
    }
    let names = Vec::from_iter(problem.cases.iter().map(|case| case.name.as_str()));
    let parse = |text: &String| CasePattern::matching(text, &names);
    let patterns: Vec<CasePattern> = patterns.iter().map(parse).collect::<Result<_>>()?;
    let is_named =
        |case: &&Case| patterns.is_empty() || patterns.iter().any(|it| it.matches(&case.name));
    Ok(problem.cases.iter().filter(is_named).collect())
}

/// For what works on one case. `what` needs it, such as `--subtest`.
pub fn only_case<'a>(cases: &[&'a Case], what: &str) -> Result<&'a Case> {
    match cases {
        [case] => Ok(case),
        _ => bail!(
            "{what} needs one case, but {} were chosen; name one, as in --case {}",
            cases.len(),
            cases.first().map_or("NAME", |case| &case.name)
        ),
    }
}
