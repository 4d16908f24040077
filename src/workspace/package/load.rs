//! Reading `problem.yaml` and the folders of a package into a problem.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_norway::Value;

use super::constants::Constants;
use super::group_files::GroupFiles;
use super::limits::{self, LimitsYaml};
use super::programs::Programs;
use super::yaml_files::{Words, read_yaml};
use super::{groups, include, input_validators, legacy_scoring, scoring, submissions};
use crate::disk::shown;
use crate::model::{
    Case, CaseStorage, Limits, MissingAnswer, OWN_GROUP, Objective, Problem, Protocol,
    STRESS_GROUP, ScoreScale, Scoring, escaped,
};
use crate::workspace::problem_builder::ProblemBuilder;
use crate::workspace::walk::files_in;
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
    /// Older packages have `grading` in its place.
    scoring: Value,
    grading: Value,
}

pub fn load(workspace: &Workspace, folder: &Path) -> Result<ProblemBuilder> {
    let file = folder.join("problem.yaml");
    let mut description: ProblemYaml = read_yaml(&file, &Constants::default())?;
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
    let stated = description.limits.take().unwrap_or_default();
    let unusable_limits = || format!("cannot use the limits of {}", shown(&file));
    limits::set_limits(&mut problem, &stated, is_legacy).with_context(unusable_limits)?;

    let style = if is_legacy { &description.validation } else { &description.kind };
    let is_interactive = style.has("interactive");
    if is_interactive {
        // problemtools does not count what is said to the validator, which a problem's own limit on
        // queries may let be more than this.
        problem.limits.output = problem.limits.output.max(Limits::default().output);
    }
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
    if style.has("multi-pass") {
        problem.options.passes = limits::passes(&stated).with_context(unusable_limits)?;
    }
    let mut files = GroupFiles::new(data, &constants);
    let jury_arguments =
        groups::apply(&mut problem, &description.validator_flags, &mut files, is_custom)?;
    problem.testing.input_validators =
        input_validators::list(&programs, &problem, &mut files)?.into();
    problem.options.scale = ScoreScale::Ignored;

    let protocol = Some(Protocol::Icpc);
    let mut builder = ProblemBuilder {
        problem,
        checker,
        interactor,
        protocol,
        jury_arguments,
        ..ProblemBuilder::default()
    };
    builder.included_files = include::read(folder, &constants, &workspace.languages).transpose();
    let is_scored = description.kind.has("scoring") || style.has("score");
    let unsupported = match files.with_static_validation() {
        _ if style.has("submit-answer") => Some("submit-answer problems are not supported".into()),
        Some(file) if is_scored => {
            Some(format!("scores from a static validator ({}) are not supported", shown(file)))
        }
        _ if !is_scored && files.has_custom_grading() => {
            Some("a custom grader is supported only with `type: scoring`".into())
        }
        _ => None,
    };
    if is_scored && unsupported.is_none() && !builder.problem.cases.is_empty() {
        // Some packages have the keys of the legacy format under a newer version.
        let has_graders = is_legacy || files.has_legacy_scoring();
        let objective = has_graders.then(|| objective(&description, &file)).transpose()?;
        let scoring = read_scoring(&mut builder.problem, &programs, &mut files, objective);
        builder.set_scoring(scoring);
    }
    let problem = &mut builder.problem;
    problem.unsupported = unsupported.or(problem.unsupported.take());
    submissions::list(&programs, problem, is_legacy)?;
    Ok(builder)
}

fn objective(description: &ProblemYaml, file: &Path) -> Result<Objective> {
    let stated = [&description.scoring, &description.grading].map(|it| it["objective"].as_str());
    let parsed = stated.into_iter().flatten().next().map_or(Ok(Objective::Max), str::parse);
    parsed.map_err(|message| anyhow!("{}: {message}", shown(file)))
}

/// Only a package with graders has an `objective`.
fn read_scoring(
    problem: &mut Problem,
    programs: &Programs,
    files: &mut GroupFiles,
    objective: Option<Objective>,
) -> Result<Scoring> {
    // The package gives no points to the cases that `judge add` and `judge stress` save.
    let is_added =
        |folder: &str| matches!(folder.strip_prefix("secret/"), Some(OWN_GROUP | STRESS_GROUP));
    let mut cases = Vec::new();
    for case in &mut problem.cases {
        let folder = files.data.join(case.folder());
        if !is_added(case.folder()) || files.of_folder(&folder)?.is_some() {
            cases.push(case);
        }
    }
    let Some(objective) = objective else {
        problem.options.has_strict_scores = true;
        return scoring::scoring(&mut cases, files);
    };
    let groups = legacy_scoring::groups(&mut cases, files, objective)?;
    let mut custom_grader = None;
    if files.has_custom_grading() {
        let place = problem.folder.join("graders");
        if files_in(&place).is_empty() {
            bail!("a group has `grading: custom`, but {} has no grader; add it", shown(&place));
        }
        match programs.validator(&place) {
            Ok(source) => custom_grader = Some(source),
            Err(reason) => {
                problem.unsupported = Some(format!("its grader cannot be run: {reason}"))
            }
        }
    }
    Ok(Scoring { order: (0..groups.len()).collect(), groups, objective, custom_grader })
}
