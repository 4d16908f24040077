//! Finds the smallest bundle that does what the solution does.

use std::sync::Arc;

use anyhow::Result;

use super::bundler::{Bundler, CheckedBundle};
use super::check::{CheckDepth, CheckResult, check};
use super::outcome::Abort;
use super::submitter::settings_file;
use crate::bundle::{Pruning, Retry};
use crate::disk::shown;
use crate::event::{Event, SubmitEvent};
use crate::judging::SingleJob;
use crate::model::Job;
use crate::remote::{JudgeCompilers, RemoteProblem, SourceRules};

/// Makes the bundle for a problem's judge, and reports it and its check. `rules` is `None` if no
/// judge will compile it.
pub fn find_bundle(
    single: &SingleJob,
    remote: Option<&RemoteProblem>,
    rules: Option<SourceRules>,
    depth: CheckDepth,
) -> Result<CheckedBundle, Abort> {
    let SingleJob { harness, job, .. } = single;
    let has_rules = rules.is_some();
    let compilers = remote.map_or(JudgeCompilers::UNKNOWN, RemoteProblem::compilers);
    let bundler = Bundler::new(harness, job, rules, compilers)?;
    let found = search(single, &bundler, depth)?;

    let bundle = &found.saved.bundle;
    for warning in bundler.warnings(bundle) {
        harness.events.warn(warning);
    }
    // Only for Rust does the judge decide what stays an import.
    if !has_rules && found.saved.edition.is_some() && !bundle.imports.is_empty() {
        harness.events.warn(format!(
            "the bundle imports {}, which a judge may lack; the `url` in {} decides the judge",
            bundle.imports.join(", "),
            settings_file(&job.problem),
        ));
    }
    harness.events.send(Event::Submit(SubmitEvent::Bundled(found.saved.info())))?;
    found.result.report(single)?;
    Ok(found)
}

/// Prunes less and less for as long as only the bundle fails, and not the solution.
fn search(
    single: &SingleJob,
    bundler: &Bundler,
    depth: CheckDepth,
) -> Result<CheckedBundle, Abort> {
    let SingleJob { harness, job, .. } = single;
    harness.events.status("bundling");
    let CheckedBundle { saved: smallest, result: first } = match bundler.bundle(Pruning::Items) {
        Ok(bundle) => bundler.check(bundle, depth)?,
        // The compiler explains a syntax error better than the bundler does.
        Err(error) => match check(harness, job, CheckDepth::Compile)? {
            result @ CheckResult::CompileError(_) => {
                result.report(single)?;
                return Err(Abort::Refused("it cannot be bundled until it compiles".into()));
            }
            _ => return Err(Abort::Refused(format!("{error:#}"))),
        },
    };
    let failure = match &first {
        CheckResult::CompileError(_) => "did not compile".to_owned(),
        CheckResult::Failed(result) => format!("failed {}", result.case.name),
        _ => return Ok(CheckedBundle { saved: smallest, result: first }),
    };
    if let Some(result) = solution_failure(single, &first)? {
        return Ok(CheckedBundle { saved: smallest, result });
    }

    let mut tried = smallest.bundle.source.clone();
    for &Retry { pruning, keeps } in bundler.retries() {
        // What is kept now may be too large, or need a crate that the judge lacks.
        let bundle = match bundler.bundle(pruning) {
            Ok(bundle) if bundle.source == tried => continue,
            Ok(bundle) => bundle,
            Err(error) => {
                harness
                    .events
                    .warn(format!("the bundle cannot keep more of the library: {error:#}"));
                break;
            }
        };
        tried.clone_from(&bundle.source);
        let CheckedBundle { saved, result } = bundler.check(bundle, depth)?;
        let matches_solution = match result {
            CheckResult::CompileError(_) => false,
            CheckResult::Failed(_) => solution_failure(single, &result)?.is_some(),
            _ => true,
        };
        if matches_solution {
            harness.events.warn(format!(
                "with only the library code that seemed used, the bundle {failure}, so it keeps {keeps}"
            ));
            return Ok(CheckedBundle { saved, result });
        }
    }
    let edition = smallest.edition.map(|year| format!("uses edition {year} and "));
    harness.events.warn(format!(
        "the bundle {failure}, though the solution is fine in the workspace; the judge {}has \
         none of your other files, macros or environment variables. The bundle is {}",
        edition.unwrap_or_default(),
        shown(&smallest.path),
    ));
    Ok(CheckedBundle { saved: smallest, result: first })
}

/// The solution's own version of a bundle's failure, if it fails too. Its messages name the user's
/// files and lines.
fn solution_failure(single: &SingleJob, of_bundle: &CheckResult) -> Result<Option<CheckResult>> {
    let own = match of_bundle {
        CheckResult::Failed(result) => {
            let mut job = Job::clone(&single.job);
            Arc::make_mut(&mut job.problem).cases = vec![result.case.clone()];
            check(&single.harness, &job, CheckDepth::Cases)?
        }
        _ => check(&single.harness, &single.job, CheckDepth::Compile)?,
    };
    Ok(matches!(own, CheckResult::CompileError(_) | CheckResult::Failed(_)).then_some(own))
}
