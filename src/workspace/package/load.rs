//! Reading `problem.yaml` and the folders of a package into a problem.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_norway::Value;

use super::constants::Constants;
use super::programs::Programs;
use super::yaml_files::{Words, read_yaml};
use super::{groups, submissions};
use crate::disk::{self, shown};
use crate::model::{
    Bytes, Case, CaseStorage, MissingAnswer, Problem, Protocol, TimeFactor, TimeRule, escaped,
    parse_duration,
};
use crate::workspace::problem_builder::ProblemBuilder;
use crate::workspace::walk::{files_in, is_present};
use crate::workspace::{Workspace, cases};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemYaml {
    problem_format_version: Option<String>,
    name: Value,
    #[serde(rename = "type")]
    kind: Words,
    validation: Words,
    validator_flags: Words,
    limits: Option<LimitsYaml>,
    constants: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LimitsYaml {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Multipliers,
    time_resolution: Option<f64>,
    validation_time: Option<f64>,
    memory: Option<f64>,
    output: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

pub fn load(workspace: &Workspace, folder: &Path) -> Result<ProblemBuilder> {
    let file = folder.join("problem.yaml");
    let description: ProblemYaml = read_yaml(&file, &Constants::default())?;
    let is_legacy = match description.problem_format_version.as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2023-07-draft" | "2023-07" | "2025-09" | "2025-09-draft") => false,
        Some(other) => bail!(
            "{}: judge reads the formats legacy and 2025-09, not `{}`",
            shown(&file),
            escaped(other)
        ),
    };
    let constants = Constants::new(&description.constants);
    let programs = Programs { workspace, constants: &constants };
    let data = folder.join("data");
    let is_judged =
        |path: &Path| ["sample", "secret"].iter().any(|top| path.starts_with(data.join(top)));
    let found = cases::find_within(&data, |path| {
        is_judged(path) && path.extension().is_none_or(|end| end != "files")
    })?;
    let name = &description.name;
    let mut problem = Problem {
        title: name.as_str().or_else(|| name.get("en")?.as_str()).map(String::from),
        folder: folder.into(),
        storage: CaseStorage {
            folder: data.join("secret"),
            searched: vec![data.join("sample"), data.join("secret")],
            ignored_files: found.ignored_files,
            ..CaseStorage::default()
        },
        cases: found.cases,
        warnings: found.warnings,
        ..Problem::default()
    };
    problem.cases.retain(|case| !case.folder().is_empty() && !case.name.contains("/-"));
    // Other files beside the format's own `.in` files are not cases.
    let is_standard = |case: &Case| {
        case.input
            .path()
            .and_then(Path::extension)
            .is_some_and(|end| end.eq_ignore_ascii_case("in"))
    };
    if problem.cases.iter().any(is_standard) {
        problem.cases.retain(is_standard);
    }
    if let Some(case) = problem.cases.iter().find(|case| case.answer.is_none()) {
        bail!(
            "{} has no answer; a package needs an .ans for each .in",
            case.input.path().map(shown).unwrap_or_default()
        );
    }
    set_limits(
        &mut problem,
        description.limits.as_ref().unwrap_or(&LimitsYaml::default()),
        is_legacy,
    )
    .with_context(|| format!("cannot use the limits of {}", shown(&file)))?;

    let style = if is_legacy { &description.validation } else { &description.kind };
    let is_interactive = style.has("interactive");
    problem.storage.missing_answer = match is_interactive {
        true => MissingAnswer::SavedAsEmpty,
        false => MissingAnswer::KeptIn(folder.join("unanswered")),
    };
    let validators = ["output_validator", "output_validators"].map(|name| folder.join(name));
    let is_custom = is_interactive
        || if is_legacy {
            style.has("custom")
        } else {
            validators.iter().any(|path| path.exists())
        };
    let (mut checker, mut interactor) = (None, None);
    if is_custom {
        let Some(place) = validators.iter().find(|path| !files_in(path).is_empty()) else {
            bail!(
                "{} asks for a custom validator, but {} has none; add it",
                shown(&file),
                shown(&validators[usize::from(is_legacy)])
            );
        };
        match programs.validator(place) {
            Ok(source) if is_interactive => interactor = Some(source),
            Ok(source) => checker = Some(source),
            Err(reason) => {
                problem.unsupported = Some(format!("its output validator cannot be run: {reason}"))
            }
        }
    }
    let jury_arguments =
        groups::apply(&mut problem, &description.validator_flags, &constants, is_custom)?;
    let unsupported = [
        (style.has("multi-pass"), "multi-pass problems"),
        (style.has("submit-answer"), "submit-answer problems"),
    ];
    if let Some((_, what)) = unsupported.iter().find(|(needed, _)| *needed) {
        problem.unsupported = Some(format!("{what} are not supported"));
    }
    let is_scored_by_validator =
        is_custom && (style.has("score") || description.kind.has("scoring"));
    submissions::list(&programs, &mut problem, is_legacy, is_scored_by_validator)?;
    Ok(ProblemBuilder {
        problem,
        checker,
        interactor,
        protocol: Some(Protocol::Icpc),
        jury_arguments,
        ..ProblemBuilder::default()
    })
}

fn set_limits(problem: &mut Problem, limits: &LimitsYaml, is_legacy: bool) -> Result<()> {
    let seconds = |number: f64| parse_duration(&format!("{number}s")).map_err(anyhow::Error::msg);
    let size = |number: f64| format!("{number}MiB").parse::<Bytes>().map_err(anyhow::Error::msg);
    problem.limits.memory = size(limits.memory.unwrap_or(2048.0))?;
    problem.limits.output = size(limits.output.unwrap_or(8.0))?;
    problem.options.jury_time = seconds(limits.validation_time.unwrap_or(60.0))?;
    if let Some(stated) = limits.time_limit.or(domjudge_time_limit(&problem.folder)?) {
        problem.limits.time = seconds(stated)?;
        return Ok(());
    }
    let stated = limits.time_multipliers.ac_to_time_limit.or(limits.time_multiplier);
    let multiplier = stated.unwrap_or(if is_legacy { 5.0 } else { 2.0 });
    ensure!((1.0..=1000.0).contains(&multiplier), "the time multiplier must be between 1 and 1000");
    let resolution = limits.time_resolution.map_or(Ok(Duration::from_secs(1)), seconds)?;
    problem.time_rule = Some(TimeRule { multiplier, resolution, factor: TimeFactor::default() });
    Ok(())
}

fn domjudge_time_limit(folder: &Path) -> Result<Option<f64>> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let file = folder.join(name);
        let text = if is_present(&file) { disk::read_text(&file)? } else { continue };
        if let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
            let seconds = value.trim_matches([' ', '=', '"', '\'']).parse();
            return seconds
                .map(Some)
                .with_context(|| format!("{} must give the time limit in seconds", shown(&file)));
        }
    }
    Ok(None)
}
