//! Cases that other tools keep inside files of their own, with their limits: CPH's
//! and FastOlympicCoding's JSON, and cargo-compete's YAML.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_norway::Value;

use super::folder::FoundCases;
use super::suite::Suite;
use crate::disk::{self, shown};
use crate::model::{Bytes, Case, Comparison, Data, Spacing, escaped, parse_duration};
use crate::workspace::walk::is_present;
use crate::workspace::{Settings, yaml};

/// FastOlympicCoding's own, and the one that is used where a name cannot hold a colon.
const SUBLIME_SUFFIXES: [&str; 2] = [":tests", "__tests"];

/// What a file in `folder` stores for `source`.
pub fn stored_for(source: &Path, folder: &Path) -> Result<Suite> {
    let yaml = folder.join(source.file_stem().unwrap_or_default()).with_added_extension("yml");
    if is_present(&yaml) {
        return read(&yaml);
    }
    // The hash in the name is of the source's path, so a moved folder can hold several.
    let prefix = format!(".{}_", source.file_name().unwrap_or_default().to_string_lossy());
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_ours = |name: &str| name.starts_with(&prefix) && name.ends_with(".prob");
    let mut files: Vec<PathBuf> = entries
        .filter(|entry| is_ours(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    files.sort();
    let is_current = |file: &&PathBuf| {
        read_json::<CphProblem>(file).is_ok_and(|cph| cph.src_path.as_deref() == Some(source))
    };
    match (files.as_slice(), files.iter().find(is_current)) {
        ([], _) => Ok(Suite::default()),
        ([file], _) | (_, Some(file)) => read(file),
        ([a, b, ..], None) => {
            bail!("{} and {} both hold cases for it; choose one with --cases", shown(a), shown(b))
        }
    }
}

/// What FastOlympicCoding stores beside `source`.
pub fn stored_beside(source: &Path) -> Result<Suite> {
    let mut files = SUBLIME_SUFFIXES.iter().map(|suffix| {
        let mut file = source.as_os_str().to_owned();
        file.push(suffix);
        PathBuf::from(file)
    });
    files.find(|file| is_present(file)).map_or(Ok(Suite::default()), |file| read(&file))
}

pub fn read(file: &Path) -> Result<Suite> {
    let is_sublimes = SUBLIME_SUFFIXES.iter().any(|end| file.to_string_lossy().ends_with(end));
    let suite = match file.extension().and_then(|extension| extension.to_str()) {
        _ if is_sublimes => read_sublime(file)?,
        Some("prob") => of_cph(read_json(file)?, file),
        Some("yml" | "yaml") => read_compete(file)
            .with_context(|| format!("cannot read the cases in {}", shown(file)))?,
        _ => bail!(
            "{} is not a folder of cases; name its folder, and pick the case with --case",
            shown(file)
        ),
    };
    Ok(Suite { case_files: vec![file.into()], ..suite })
}

/// An empty answer is an answer: each of these tools fails a solution that prints anything then.
fn inline_case(name: String, input: String, answer: Option<String>) -> Case {
    let data = |text: String| Data::from(text.into_bytes());
    Case::new(escaped(name), data(input), answer.map(data))
}

fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T> {
    serde_json::from_str(&disk::read_text(file)?)
        .with_context(|| format!("cannot read the cases in {}", shown(file)))
}

fn needs_program(file: &Path) -> String {
    format!("{} needs a program to judge it; give one with --checker or --interactor", shown(file))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphProblem {
    name: Option<String>,
    url: Option<String>,
    /// Milliseconds.
    time_limit: Option<f64>,
    /// MiB.
    memory_limit: Option<f64>,
    src_path: Option<PathBuf>,
    interactive: Option<bool>,
    custom_checker_path: Option<String>,
    tests: Vec<CphTest>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    output: Option<String>,
}

fn of_cph(cph: CphProblem, file: &Path) -> Suite {
    let settings = Settings {
        title: cph.name,
        url: cph.url.filter(|url| url.starts_with("http")),
        time_limit: cph.time_limit.and_then(|millis| parse_duration(&format!("{millis}ms")).ok()),
        memory_limit: cph.memory_limit.and_then(|mib| format!("{mib}MiB").parse::<Bytes>().ok()),
        ..Settings::default()
    };
    let mut found = FoundCases::default();
    let has_checker = cph.custom_checker_path.is_some_and(|path| !path.trim().is_empty());
    if has_checker || cph.interactive == Some(true) {
        found.warnings.push(needs_program(file));
    }
    for (number, test) in (1..).zip(cph.tests) {
        found.cases.push(inline_case(format!("{number}"), test.input, test.output));
    }
    Suite { settings: vec![settings], ..found.into() }
}

#[derive(Deserialize)]
struct SublimeTest {
    test: String,
    #[serde(default)]
    correct_answers: Vec<String>,
}

fn read_sublime(file: &Path) -> Result<Suite> {
    let mut found = FoundCases::default();
    for (number, mut test) in (1..).zip(read_json::<Vec<SublimeTest>>(file)?) {
        if test.correct_answers.len() > 1 {
            test.correct_answers.clear();
            found.warnings.push(format!(
                "{} accepts several answers to case {number}, so it is not checked; use --checker",
                shown(file)
            ));
        }
        found.cases.push(inline_case(format!("{number}"), test.test, test.correct_answers.pop()));
    }
    Ok(found.into())
}

#[derive(Deserialize)]
struct CompeteSuite {
    #[serde(rename = "type")]
    kind: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match", default)]
    matching: Value,
    #[serde(default)]
    cases: Vec<CompeteCase>,
}

#[derive(Deserialize)]
struct CompeteCase {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
    timelimit: Option<String>,
    #[serde(rename = "match", default)]
    matching: Value,
}

fn read_compete(file: &Path) -> Result<Suite> {
    let suite: CompeteSuite = yaml::parse(&disk::read_text(file)?)?;
    let time_limit = suite.timelimit.as_deref().map(parse_duration).transpose();
    let settings = Settings {
        time_limit: time_limit.map_err(anyhow::Error::msg)?,
        ..of_match(&suite.matching)
    };
    let mut found = FoundCases::default();
    if suite.matching.get("Checker").is_some()
        || suite.cases.iter().any(|case| case.matching.get("Checker").is_some())
        || suite.kind.is_some_and(|kind| kind == "Interactive")
    {
        found.warnings.push(needs_program(file));
    }
    if suite.cases.iter().any(|case| case.timelimit.is_some()) {
        found.warnings.push(format!(
            "{}: the `timelimit` of a single case is not supported, and is ignored",
            shown(file)
        ));
    }
    for (number, case) in (1..).zip(suite.cases) {
        let comparison = (!case.matching.is_null()).then(|| {
            let mut comparison = Comparison::default();
            of_match(&case.matching).adjust(&mut comparison);
            comparison
        });
        let name = case.name.unwrap_or(format!("{number}"));
        found.cases.push(Case { comparison, ..inline_case(name, case.input, case.out) });
    }
    Ok(Suite { settings: vec![settings], ..found.into() })
}

/// Under `Float`, an error that is not given is zero.
fn of_match(matching: &Value) -> Settings {
    let tolerances = matching.get("Float").map(|float| {
        let error = |key| float.get(key).and_then(Value::as_f64);
        let (absolute, relative) = (error("absolute_error"), error("relative_error"));
        (absolute.or(relative.is_none().then_some(0.0)), relative)
    });
    let compare = match matching.as_str() {
        Some("Exact") => Some(Spacing::Exact),
        Some("SplitWhitespace") => Some(Spacing::Tokens),
        _ => None,
    };
    Settings { compare, tolerances, ..Settings::default() }
}
