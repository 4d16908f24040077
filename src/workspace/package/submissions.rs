//! A package's `submissions/`, and what each folder and `submissions.yaml` expect of them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use globset::GlobBuilder;
use serde::Deserialize;
use serde_norway::Value;

use super::{programs, read_yaml};
use crate::disk::{self, shown};
use crate::model::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::model::{Demand, Entry, Expectation, Problem, Source, visible};
use crate::workspace::{Workspace, files_in};

const ANY: &[Verdict] = &[Ac, Wa, Tle, Mle, Ole, Re];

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
        expectation.demands.extend(Expectation::new(ANY, &[Ac]).demands);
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

/// One entry of `submissions.yaml`. Keys that are none of the format's own name groups of cases.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rule {
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

pub fn list(
    workspace: &Workspace,
    problem: &mut Problem,
    is_legacy: bool,
    is_scored_by_validator: bool,
) -> Result<()> {
    let top = problem.folder.join("submissions");
    let file = top.join("submissions.yaml");
    let rules: BTreeMap<String, Option<Rule>> = read_yaml(&file)?;
    let is_note = |path: &Path| {
        path.extension().is_some_and(|end| end == "md" || end == "txt") || path.ends_with("README")
    };
    let all = files_in(&top).into_iter().flat_map(|folder| files_in(&folder));
    for path in all.filter(|path| !is_note(path)) {
        let name = visible(path.strip_prefix(&top)?.as_os_str().as_encoded_bytes());
        let folder = name.split('/').next().unwrap_or_default();
        let mut source = programs::program(workspace, &path)
            .map(|source| Source { name: name.clone(), ..source });
        let usual = of_folder(folder, is_legacy).or_else(|| of_tag(source.as_ref().ok()?));
        let mut expectation = usual.unwrap_or_default();
        for (glob, rule) in rules.iter().filter_map(|(glob, rule)| Some((glob, rule.as_ref()?))) {
            if covers(glob, &name)? {
                // A folder's own entry changes its defaults, where any other adds to them.
                let replaced = expectation.demands.first_mut().filter(|_| glob == folder);
                let added = demands(rule, replaced, problem, &file).with_context(|| {
                    format!("cannot use `{}` in {}", visible(glob), shown(&file))
                })?;
                expectation.demands.extend(added);
            }
        }
        if expectation.demands.is_empty() {
            source = source.and(Err(format!("the format expects nothing of {folder}/")));
        } else if folder == "partially_accepted" && is_scored_by_validator {
            source = source.and(Err("scores from a validator are not supported".into()));
        }
        problem.entries.push(Entry { name, source, expectation });
    }
    problem.warnings.dedup();
    Ok(())
}

fn demands(
    rule: &Rule,
    replaced: Option<&mut Demand>,
    problem: &mut Problem,
    file: &Path,
) -> Result<Vec<Demand>> {
    let read = |names: &Option<Vec<String>>, default: &[Verdict]| -> Result<Vec<Verdict>> {
        let Some(names) = names else { return Ok(default.into()) };
        let each = names.iter().map(|name| {
            verdicts(name).with_context(|| format!("`{}` is not AC, WA, TLE or RTE", visible(name)))
        });
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    };
    let demand = |rule: &Rule, cases| {
        anyhow::Ok(Demand {
            cases,
            permitted: read(&rule.permitted, ANY)?,
            required: read(&rule.required, &[])?,
        })
    };
    let mut demands = Vec::new();
    match replaced {
        Some(usual) => {
            usual.permitted = read(&rule.permitted, &usual.permitted)?;
            usual.required = read(&rule.required, &usual.required)?;
        }
        None => demands.push(demand(rule, None)?),
    }
    for (key, value) in &rule.rest {
        match key.as_str() {
            "authors" | "model_solution" => {}
            "score" | "message" | "language" | "entrypoint" | "use_for_time_limit" => {
                problem
                    .warnings
                    .push(format!("{}: `{key}` is not supported, and is ignored", shown(file)));
            }
            glob => {
                let mut cases = Vec::new();
                for case in &problem.cases {
                    cases.extend(covers(glob, &case.name)?.then(|| case.name.clone()));
                }
                demands.push(demand(&serde_norway::from_value(value.clone())?, Some(cases))?);
            }
        }
    }
    Ok(demands)
}

/// Whether a glob matches `path` or a folder above it.
fn covers(glob: &str, path: &str) -> Result<bool> {
    let glob = GlobBuilder::new(glob).literal_separator(true).build()?.compile_matcher();
    Ok(Path::new(path).ancestors().any(|path| glob.is_match(path)))
}
