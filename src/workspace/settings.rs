//! `problem.toml` and `judge.toml`. Flags fill the same struct, so that each layer overrides the
//! one below it in the same way.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Deserializer, de};
use toml::{Spanned, Value};

use super::expect::ExpectValue;
use super::languages::LanguageSettings;
use super::problem_builder::ProblemBuilder;
use super::subtasks::GroupSettings;
use super::toml_errors::{error_at, reworded};
use super::toml_values::{PointsValue, text};
use crate::disk;
use crate::model::{
    Bytes, Comparison, Objective, Protocol, Spacing, Tester, TimeFactor, parse_duration,
};

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    #[serde(deserialize_with = "read::time")]
    pub time_limit: Option<Duration>,
    pub time_factor: Option<TimeFactor>,
    #[serde(deserialize_with = "read::size")]
    pub memory_limit: Option<Bytes>,
    #[serde(deserialize_with = "read::size")]
    pub output_limit: Option<Bytes>,
    #[serde(deserialize_with = "read::spacing")]
    pub compare: Option<Spacing>,
    #[serde(deserialize_with = "read::tolerance")]
    pub tolerance: Option<f64>,
    /// The absolute and the relative tolerance, where another tool's file tells them apart.
    #[serde(skip)]
    pub tolerances: Option<(Option<f64>, Option<f64>)>,
    pub ignore_case: Option<bool>,
    #[serde(deserialize_with = "read::protocol")]
    pub protocol: Option<Protocol>,
    #[serde(deserialize_with = "read::file_name")]
    pub input_file: Option<String>,
    #[serde(deserialize_with = "read::file_name")]
    pub output_file: Option<String>,
    #[serde(deserialize_with = "read::objective")]
    pub objective: Option<Objective>,
    #[serde(deserialize_with = "read::passes")]
    pub passes: Option<usize>,
    pub tester: Option<String>,
    pub grader: Option<PathBuf>,
    /// Of the file that they came from, where their paths start. For flags it is empty.
    #[serde(skip)]
    pub folder: PathBuf,
    pub explain: Option<bool>,
    pub sandbox: Option<bool>,
    pub language: Option<String>,
    pub local: Option<bool>,
    pub expect: BTreeMap<String, ExpectValue>,
    pub groups: BTreeMap<String, Spanned<GroupSettings>>,
    pub max_score: Option<Spanned<PointsValue>>,
    pub default_language: Option<String>,
    pub languages: BTreeMap<String, LanguageSettings>,
    pub judges: BTreeMap<String, toml::Table>,
    #[serde(deserialize_with = "read::size")]
    pub cache_limit: Option<Bytes>,
}

const PROBLEM_KEYS: [&str; 6] = ["title", "url", "expect", "grader", "groups", "max_score"];
const WORKSPACE_KEYS: [&str; 4] = ["default_language", "languages", "judges", "cache_limit"];

impl Settings {
    pub(super) fn of_problem(path: &Path) -> Result<Self> {
        Self::load(path, &WORKSPACE_KEYS, "judge.toml")
    }

    pub(super) fn of_workspace(path: &Path) -> Result<Self> {
        Self::load(path, &PROBLEM_KEYS, "a problem's problem.toml")
    }

    /// A missing file sets nothing.
    fn load(path: &Path, foreign_keys: &[&str], their_home: &str) -> Result<Self> {
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let text = disk::read_text(path)?;
        let located = |error: toml::de::Error| {
            error_at(
                path,
                &text,
                error.span().map_or(0, |span| span.start),
                &reworded(error.message(), foreign_keys, is_key),
            )
        };
        let table = toml::de::DeTable::parse(&text).map_err(located)?;
        if let Some(key) =
            table.get_ref().keys().find(|key| foreign_keys.contains(&key.get_ref().as_ref()))
        {
            let message = format!("`{key}` belongs in {their_home}; move it there");
            bail!(error_at(path, &text, key.span().start, &message));
        }
        let settings = Self::deserialize(toml::de::Deserializer::from(table)).map_err(located)?;
        Ok(Self { folder: path.parent().unwrap_or(path).into(), ..settings })
    }

    pub(super) fn apply(&self, builder: &mut ProblemBuilder) {
        builder.protocol = self.protocol.or(builder.protocol);
        builder.is_local = self.local.unwrap_or(builder.is_local);
        builder.language = self.language.clone().or(builder.language.take());
        builder.time_factor = self.time_factor.unwrap_or(builder.time_factor);
        let tester = self.tester.clone().map(|line| Tester { line, base: self.folder.clone() });
        builder.tester = tester.or(builder.tester.take());
        let grader = self.grader.as_ref().map(|path| self.folder.join(path));
        builder.grader = grader.or(builder.grader.take());
        let problem = &mut builder.problem;
        let (limits, options) = (&mut problem.limits, &mut problem.options);
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.output = self.output_limit.unwrap_or(limits.output);
        options.explain = self.explain.unwrap_or(options.explain);
        options.objective = self.objective.or(options.objective);
        options.passes = self.passes.unwrap_or(options.passes);
        // No file switches it off, because that file may be someone else's.
        options.sandbox |= self.sandbox == Some(true);
        // Statements name the standard streams where other problems name files.
        let is_file = |name: &String| !["stdin", "stdout"].contains(&name.as_str());
        options.input_file = self.input_file.clone().or(options.input_file.take()).filter(is_file);
        options.output_file =
            self.output_file.clone().or(options.output_file.take()).filter(is_file);
        problem.title = self.title.clone().or(problem.title.take());
        problem.url = self.url.clone().or(problem.url.take());
        problem.time_rule = problem.time_rule.filter(|_| self.time_limit.is_none());

        let per_case = problem.cases.iter_mut().filter_map(|case| case.comparison.as_mut());
        for comparison in per_case.chain([&mut options.comparison]) {
            self.adjust(comparison);
        }
    }

    pub(super) fn adjust(&self, comparison: &mut Comparison) {
        comparison.spacing = self.compare.unwrap_or(comparison.spacing);
        comparison.ignore_case = self.ignore_case.unwrap_or(comparison.ignore_case);
        if let Some(tolerances) =
            self.tolerance.map(|both| (Some(both), Some(both))).or(self.tolerances)
        {
            (comparison.absolute_tolerance, comparison.relative_tolerance) = tolerances;
        }
    }
}

fn is_key(name: &str) -> bool {
    let table = toml::Table::from_iter([(name.into(), true.into())]);
    !Settings::deserialize(table).is_err_and(|error| error.message().starts_with("unknown field"))
}

/// The values of keys and of the flags with their names.
pub mod parse {
    use super::{Spacing, disk};

    const MOST_PASSES: usize = 10_000;

    pub fn spacing(text: &str) -> Result<Spacing, String> {
        match text.trim().to_lowercase().as_str() {
            "lines" => Ok(Spacing::Lines),
            "tokens" => Ok(Spacing::Tokens),
            "exact" => Ok(Spacing::Exact),
            _ => {
                Err(format!("`{text}` is not a comparison; use \"lines\", \"tokens\" or \"exact\""))
            }
        }
    }

    pub fn tolerance(text: &str) -> Result<f64, String> {
        let number =
            text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
        number.ok_or_else(|| format!("`{text}` is not a tolerance; write it like 1e-6"))
    }

    pub fn passes(text: &str) -> Result<usize, String> {
        let number = text.trim().parse().ok().filter(|number| (1..=MOST_PASSES).contains(number));
        number.ok_or_else(|| format!("`{text}` is not a number of passes from 1 to {MOST_PASSES}"))
    }

    pub fn file_name(text: &str) -> Result<String, String> {
        match text {
            "" | "." | ".." => {
                Err(format!("`{text}` is not a file name; write it like \"cow.in\""))
            }
            _ if !disk::is_allowed_name(text) => {
                Err(format!("`{text}` must be a name without folders, like \"cow.in\""))
            }
            _ => Ok(text.to_owned()),
        }
    }
}

mod read {
    use super::*;

    macro_rules! readers {
        ($($name:ident: $type:ty = $parser:expr;)*) => {$(
            pub fn $name<'de, D: Deserializer<'de>>(from: D) -> Result<Option<$type>, D::Error> {
                $parser(&text(Value::deserialize(from)?)).map(Some).map_err(de::Error::custom)
            }
        )*};
    }

    readers! {
        time: Duration = parse_duration;
        size: Bytes = str::parse::<Bytes>;
        spacing: Spacing = parse::spacing;
        tolerance: f64 = parse::tolerance;
        protocol: Protocol = str::parse;
        objective: Objective = str::parse;
        passes: usize = parse::passes;
        file_name: String = parse::file_name;
    }
}
