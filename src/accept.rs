//! `judge accept`: making a solution's output the answer of a case.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::disk::{self, shown};
use crate::event::{AnswerChange, Event};
use crate::judging::{Collector, Evaluator, Jury, SingleJob, cases_named};
use crate::model::{Case, Profile, Verdict};
use crate::workspace::answer_path;

/// Returns whether it compiled and ran on every case. `patterns` are the values of `--case`.
pub fn accept(single: &SingleJob, patterns: &[String]) -> Result<bool> {
    let SingleJob { harness, job, .. } = single;
    ensure!(
        job.problem.kind.partner().is_none(),
        "{} is interactive, so its cases have no answer to compare with",
        job.problem.id
    );
    let cases = cases_named(&job.problem, patterns)?;
    let paths: Vec<PathBuf> = cases.iter().map(|case| answer_file(case)).collect::<Result<_>>()?;
    let Some(solution) = single.build(Profile::Release)? else { return Ok(false) };
    let jury = Jury::build_for_running(harness, &job.problem)?;
    let evaluator = Evaluator::new(&jury, &solution.program, job.problem.limits);
    let mut has_run_all = true;
    for (case, path) in cases.into_iter().zip(paths) {
        let judged = evaluator.evaluate(harness, &case.with_answer(None))?;
        let change = match judged.verdict() {
            Verdict::Ran => replace(path, &judged.output().slice(0, u64::MAX)?)?,
            _ => AnswerChange::Refused,
        };
        has_run_all &= !matches!(change, AnswerChange::Refused);
        let result = Collector::brief(&job.identity(), &harness.cache).result(judged, case)?.into();
        harness.events.send(Event::Accepted { job: job.clone(), result, change })?;
    }
    Ok(has_run_all)
}

fn answer_file(case: &Case) -> Result<PathBuf> {
    let path = match &case.answer {
        Some(answer) => answer.path().map(Into::into),
        None => case.input.path().and_then(answer_path),
    };
    path.with_context(|| {
        format!(
            "the answer of {} has no file of its own; change it in the tool that stores the case, \
             or add the case again with `judge add`",
            case.name
        )
    })
}

/// The old answer is safe in another file before the new one takes its place.
fn replace(path: PathBuf, output: &[u8]) -> Result<AnswerChange> {
    let old = path.exists().then(|| disk::read(&path)).transpose()?;
    if old.as_deref() == Some(output) {
        return Ok(AnswerChange::Unchanged);
    }
    let old_answer = old.map(|old| keep_copy(&path, &old)).transpose()?;
    disk::write(&path, output)?;
    Ok(AnswerChange::Written { path, old_answer })
}

/// Under the first free name of `1.ans.bak`, `1.ans.bak2` and so on.
fn keep_copy(path: &Path, contents: &[u8]) -> Result<PathBuf> {
    for number in 1..u32::MAX {
        let number = if number == 1 { String::new() } else { number.to_string() };
        let copy = path.with_added_extension(format!("bak{number}"));
        if disk::create(&copy, contents)? {
            return Ok(copy);
        }
    }
    bail!("there is no free name for a copy of {}", shown(path))
}
