//! A package's `submissions/`, and what each folder and `submissions.yaml` expect of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;
use serde_norway::Value;

use super::constants::Constants;
use super::programs::{BuildOptions, Programs};
use super::yaml_files::read_yaml;
use crate::disk::{self, shown};
use crate::model::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::model::{Expectation, JurySolution, Problem, Requirement, Source, escaped, truncated};
use crate::workspace::walk::files_in;

const ANY: &[Verdict] = &[Ac, Wa, Tle, Mle, Ole, Re];
/// Braces in a glob nest, and are read by recursion.
const MAX_BRACES: usize = 100;

/// The format has no MLE or OLE. The first is a run-time error there, and systems count the
/// second as that or as a wrong answer.
fn verdicts(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.trim().to_uppercase().replace('_', "-").as_str() {
        "AC" | "ACCEPTED" | "CORRECT" => &[Ac],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa, Ole],
        "TLE" | "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => &[Tle],
        "RTE" | "RUN-TIME-ERROR" | "RUN-ERROR" => &[Re, Mle, Ole],
        "OUTPUT-LIMIT" => &[Ole],
        "COMPILER-ERROR" => &[Verdict::Ce],
        _ => return None,
    })
}

fn of_folder(folder: &str, is_legacy: bool) -> Option<Expectation> {
    let (also, required): (&[Verdict], &[Verdict]) = match (folder, is_legacy) {
        ("accepted", _) => (&[], &[]),
        ("time_limit_exceeded", true) => (&[Wa, Ole], &[Tle]),
        ("run_time_error", true) => (&[Wa, Tle], verdicts(folder)?),
        ("wrong_answer" | "time_limit_exceeded" | "run_time_error", _) => (&[], verdicts(folder)?),
        ("partially_accepted" | "rejected", _) => (&[], &Verdict::FAILURES),
        ("brute_force", _) => (&[], &[Tle, Re, Mle]),
        _ => return None,
    };
    let mut expectation = Expectation::new(&[&[Ac], required, also].concat(), required);
    if folder == "partially_accepted" {
        expectation.requirements.extend(Expectation::new(ANY, &[Ac]).requirements);
    }
    if !is_legacy {
        let usual = &mut expectation.requirements[0];
        usual.sets_time_limit = !usual.permitted.contains(&Tle);
    }
    expectation.stops_at_timeout = is_legacy && folder == "time_limit_exceeded";
    Some(expectation)
}

/// DOMjudge's `@EXPECTED_RESULTS@: TIMELIMIT, CORRECT` in the source: one of those overall.
fn of_tag(source: &Source) -> Option<Expectation> {
    let text = disk::read_text(&source.path).ok()?;
    let names =
        text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.trim_end_matches(['*', '/', ' ']);
    let named = names.split(',').map(verdicts).collect::<Option<Vec<_>>>()?.concat();
    Some(Expectation::new(
        &[&[Ac], named.as_slice()].concat(),
        if named.contains(&Ac) { &[] } else { &named },
    ))
}

/// One entry of `submissions.yaml`. A key that the format does not define names a group of cases.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SubmissionRule {
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    use_for_time_limit: Value,
    language: Option<String>,
    entrypoint: Option<String>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

pub fn list(
    programs: &Programs,
    problem: &mut Problem,
    is_legacy: bool,
    is_scored_by_validator: bool,
) -> Result<()> {
    let top = problem.folder.join("submissions");
    let file = top.join("submissions.yaml");
    let rules: BTreeMap<String, Option<SubmissionRule>> = read_yaml(&file, &Constants::default())?;
    let unusable =
        |glob: &str| format!("cannot use `{}` in {}", truncated(&escaped(glob), 80), shown(&file));
    let mut globs = Vec::new();
    for (glob, rule) in rules.iter().filter_map(|(glob, rule)| Some((glob, rule.as_ref()?))) {
        globs.push((glob, Glob::new(glob).with_context(|| unusable(glob))?, rule));
    }
    let is_note = |path: &Path| {
        path.extension().is_some_and(|end| end == "md" || end == "txt") || path.ends_with("README")
    };
    let all = files_in(&top).into_iter().flat_map(|folder| files_in(&folder));
    for path in all.filter(|path| !is_note(path)) {
        let name = escaped(path.strip_prefix(&top)?.as_os_str().as_encoded_bytes());
        let folder = name.split('/').next().unwrap_or_default();
        let covering = || globs.iter().filter(|(_, glob, _)| glob.covers(&name));
        let options = BuildOptions {
            language: covering().filter_map(|(.., rule)| rule.language.clone()).next_back(),
            entrypoint: covering().filter_map(|(.., rule)| rule.entrypoint.clone()).next_back(),
        };
        let mut source = programs
            .submission(&path, &options)
            .map(|source| Source { name: name.clone(), ..source });
        let usual = of_folder(folder, is_legacy).or_else(|| of_tag(source.as_ref().ok()?));
        let mut expectation = usual.unwrap_or_default();
        for (glob, _, rule) in covering() {
            // A folder's own entry changes its defaults, and any other entry adds to them.
            let replaced = expectation.requirements.first_mut().filter(|_| *glob == folder);
            let added =
                requirements(rule, replaced, problem, &file).with_context(|| unusable(glob))?;
            expectation.requirements.extend(added);
        }
        if expectation.requirements.is_empty() {
            source = source.and(Err(format!("the format has no expected verdict for {folder}/")));
        } else if folder == "partially_accepted" && is_scored_by_validator {
            source = source.and(Err("scores from a validator are not supported".into()));
        }
        problem.jury_solutions.push(JurySolution { name, source, expectation });
    }
    let mut seen = BTreeSet::new();
    problem.warnings.retain(|warning| seen.insert(warning.clone()));
    Ok(())
}

fn requirements(
    rule: &SubmissionRule,
    replaced: Option<&mut Requirement>,
    problem: &mut Problem,
    file: &Path,
) -> Result<Vec<Requirement>> {
    let anything = Expectation::new(ANY, &[]).requirements.remove(0);
    let mut requirements = Vec::new();
    match replaced {
        Some(usual) => *usual = rule.applied_to(usual.clone())?,
        None => requirements.push(rule.applied_to(anything.clone())?),
    }
    for (key, value) in &rule.rest {
        match key.as_str() {
            "authors" | "model_solution" => {}
            "score" | "message" => {
                problem
                    .warnings
                    .push(format!("{}: `{key}` is not supported, and is ignored", shown(file)));
            }
            glob => {
                let glob = Glob::new(glob)?;
                let names = problem.cases.iter().map(|case| &case.name);
                let cases = Some(names.filter(|name| glob.covers(name)).cloned().collect());
                let mut inner: SubmissionRule = serde_norway::from_value(value.clone())?;
                if inner.use_for_time_limit.is_null() && rule.use_for_time_limit == false {
                    inner.use_for_time_limit = false.into();
                }
                requirements.push(inner.applied_to(Requirement { cases, ..anything.clone() })?);
            }
        }
    }
    Ok(requirements)
}

impl SubmissionRule {
    /// What it leaves out stays as in `usual`.
    fn applied_to(&self, usual: Requirement) -> Result<Requirement> {
        let read = |names: &Option<Vec<String>>, usual: Vec<Verdict>| -> Result<Vec<Verdict>> {
            let Some(names) = names else { return Ok(usual) };
            let each = names.iter().map(|name| {
                verdicts(name).with_context(|| format!("`{name}` is not AC, WA, TLE or RTE"))
            });
            Ok(each.collect::<Result<Vec<_>>>()?.concat())
        };
        let mut permitted = read(&self.permitted, usual.permitted)?;
        let mut required = read(&self.required, usual.required)?;
        match &self.use_for_time_limit {
            Value::Null | Value::Bool(_) => {}
            bound if bound == "lower" => permitted.retain(|verdict| *verdict != Tle),
            bound if bound == "upper" => required = vec![Tle],
            _ => bail!("`use_for_time_limit` must be true, false, lower or upper"),
        }
        let sets_time_limit = self.use_for_time_limit != false && !permitted.contains(&Tle);
        Ok(Requirement { cases: usual.cases, permitted, required, sets_time_limit })
    }
}

struct Glob(GlobSet);

impl Glob {
    fn new(glob: &str) -> Result<Self> {
        ensure!(glob.matches('{').count() <= MAX_BRACES, "it has over {MAX_BRACES} braces");
        // A set reports a glob that is too large, where a single matcher would panic.
        Ok(Self(GlobSet::new([GlobBuilder::new(glob).literal_separator(true).build()?])?))
    }

    /// Whether it matches `path` or a folder above it.
    fn covers(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|path| self.0.is_match(path))
    }
}
