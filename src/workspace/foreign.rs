//! Cases that other tools keep inside files of their own, with the limits that come along: CPH's
//! JSON and cargo-compete's YAML.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_norway::Value;

use super::Settings;
use super::cases::Found;
use super::suite::Suite;
use crate::disk::{self, shown};
use crate::model::{Bytes, Case, Data, Spacing, parse_duration, visible};

/// What a file in `folder` stores for `source`.
pub fn stored_for(source: &Path, folder: &Path) -> Result<Suite> {
    let yaml = folder.join(source.file_stem().unwrap_or_default()).with_added_extension("yml");
    if yaml.is_file() {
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
    let is_current =
        |file: &&PathBuf| read_cph(file).is_ok_and(|cph| cph.src_path.as_deref() == Some(source));
    match (files.as_slice(), files.iter().find(is_current)) {
        ([], _) => Ok(Suite::default()),
        ([file], _) | (_, Some(file)) => read(file),
        ([a, b, ..], None) => {
            bail!("{} and {} both hold cases for it; choose one with --cases", shown(a), shown(b))
        }
    }
}

pub fn read(file: &Path) -> Result<Suite> {
    let suite = match file.extension().and_then(|extension| extension.to_str()) {
        Some("prob") => read_cph(file)?.into(),
        Some("yml" | "yaml") => read_compete(file)
            .with_context(|| format!("cannot read the cases in {}", shown(file)))?,
        _ => bail!(
            "{} is not a folder of cases; name its folder, and pick the case with --case",
            shown(file)
        ),
    };
    Ok(Suite { stores: vec![file.into()], ..suite })
}

fn inline_case(name: String, input: String, answer: Option<String>) -> Case {
    let data = |text: String| Data::from(text.into_bytes());
    Case::new(
        visible(name),
        data(input),
        answer.filter(|answer| !answer.trim().is_empty()).map(data),
    )
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cph {
    name: Option<String>,
    url: Option<String>,
    /// Milliseconds.
    time_limit: Option<f64>,
    /// MiB.
    memory_limit: Option<f64>,
    src_path: Option<PathBuf>,
    tests: Vec<CphTest>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    output: Option<String>,
}

fn read_cph(file: &Path) -> Result<Cph> {
    serde_json::from_str(&disk::read_text(file)?)
        .with_context(|| format!("cannot read the cases in {}", shown(file)))
}

impl From<Cph> for Suite {
    fn from(cph: Cph) -> Self {
        let settings = Settings {
            title: cph.name,
            url: cph.url.filter(|url| url.starts_with("http")),
            time_limit: cph
                .time_limit
                .and_then(|millis| parse_duration(&format!("{millis}ms")).ok()),
            memory_limit: cph
                .memory_limit
                .and_then(|mib| format!("{mib}MiB").parse::<Bytes>().ok()),
            ..Settings::default()
        };
        let cases = (1..)
            .zip(cph.tests)
            .map(|(number, test)| inline_case(format!("{number}"), test.input, test.output));
        Self {
            settings: vec![settings],
            ..Found { cases: cases.collect(), warnings: Vec::new() }.into()
        }
    }
}

#[derive(Deserialize)]
struct Compete {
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
}

fn read_compete(file: &Path) -> Result<Suite> {
    let suite: Compete = serde_norway::from_str(&disk::read_text(file)?)?;
    let mut settings = Settings::default();
    // A limit may come in parts, as in `2s 500ms`.
    if let Some(limit) = &suite.timelimit {
        let parts = limit.split_inclusive('s').map(parse_duration).sum::<Result<Duration, _>>();
        settings.time_limit = Some(parts.map_err(anyhow::Error::msg)?);
    }
    let float = suite.matching.get("Float");
    let errors = ["absolute_error", "relative_error"].map(|key| float?.get(key)?.as_f64());
    settings.tolerance = errors.into_iter().flatten().reduce(f64::min);
    settings.compare = match suite.matching.as_str() {
        Some("Exact") => Some(Spacing::Exact),
        Some("SplitWhitespace") => Some(Spacing::Tokens),
        _ => None,
    };
    let mut found = Found::default();
    if suite.matching.get("Checker").is_some()
        || suite.kind.is_some_and(|kind| kind == "Interactive")
    {
        found.warnings.push(format!(
            "{} needs a program to judge it; give one with --checker or --interactor",
            shown(file)
        ));
    }
    for (number, case) in (1..).zip(suite.cases) {
        found.cases.push(inline_case(
            case.name.unwrap_or(format!("{number}")),
            case.input,
            case.out,
        ));
    }
    Ok(Suite { settings: vec![settings], ..found.into() })
}
