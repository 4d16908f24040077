//! Finds the smallest bundle that does what the solution does.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::bundler::{Bundler, SavedBundle};
use super::{Refusal, SubmitEvent, Submitter};
use crate::build::{Build, missing_tool};
use crate::bundle::{Pruning, Retry};
use crate::disk::shown;
use crate::event::Event;
use crate::judging::{Schedule, judge_jobs};
use crate::model::{Case, CaseResult, Job, JobResult, Profile, Summary, Verdict};
use crate::remote::{JudgeCompilers, SourceRules};

/// How far a bundle is checked.
#[derive(Clone, Copy, PartialEq)]
pub enum CheckDepth {
    Compile,
    Cases,
}

pub enum CheckResult {
    /// No more was asked.
    Compiled,
    Passed {
        summary: Summary,
        /// The largest share of the time limit that a case took.
        slowest: f64,
    },
    /// Why nothing can be said.
    Untested(String),
    /// The compiler's messages.
    CompileError(String),
    Failed {
        case: Box<Case>,
        result: Box<CaseResult>,
    },
}

impl Submitter<'_> {
    /// Prunes less and less for as long as a failure is the bundle's and not the solution's.
    pub(super) fn prepare(
        &self,
        rules: Option<SourceRules>,
        depth: CheckDepth,
    ) -> Result<(SavedBundle, CheckResult)> {
        let has_judge = rules.is_some();
        let compilers = self.page()?.map_or(JudgeCompilers::UNKNOWN, |page| page.compilers());
        let bundler =
            Bundler::new(self.harness, self.job, rules, compilers, &|what| self.doing(what))?;
        let (saved, check) = self.search(&bundler, depth)?;
        bundler.version_warnings(&saved.bundle).iter().for_each(|warning| self.warn(warning));
        if !has_judge && !saved.bundle.imports.is_empty() {
            self.warn(&format!(
                "the bundle imports {}, which a judge may lack; the `url` in {} decides the judge",
                saved.bundle.imports.join(", "),
                self.settings_file(),
            ));
        }
        self.user.tell(SubmitEvent::Bundled(&saved));
        self.user.tell(SubmitEvent::Checked(self.job, &check));
        Ok((saved, check))
    }

    fn search(&self, bundler: &Bundler, depth: CheckDepth) -> Result<(SavedBundle, CheckResult)> {
        self.doing("bundling");
        let smallest = match bundler.bundle(Pruning::Items) {
            Ok(bundle) => bundler.save(bundle)?,
            // The compiler explains a syntax error better than the bundler does.
            Err(error) => match self.build_and_test(self.job, CheckDepth::Compile)? {
                check @ CheckResult::CompileError(_) => {
                    self.user.tell(SubmitEvent::Checked(self.job, &check));
                    bail!(Refusal("it cannot be bundled until it compiles".into()))
                }
                _ => bail!(Refusal(format!("{error:#}"))),
            },
        };
        let first = self.build_and_test(&smallest.job, depth)?;
        let symptom = match &first {
            CheckResult::CompileError(_) => "did not compile".to_owned(),
            CheckResult::Failed { case, .. } => format!("failed {}", case.name),
            _ => return Ok((smallest, first)),
        };
        if let Some(own) = self.solution_failure(&first)? {
            return Ok((smallest, own));
        }

        let mut tried = smallest.bundle.source.clone();
        for &Retry { pruning, keeps } in bundler.retries() {
            // What is kept now may be too large, or need a crate that the judge lacks.
            let bundle = match bundler.bundle(pruning) {
                Ok(bundle) if bundle.source == tried => continue,
                Ok(bundle) => bundle,
                Err(error) => {
                    self.warn(&format!("the bundle cannot keep more of the library: {error:#}"));
                    break;
                }
            };
            tried.clone_from(&bundle.source);
            let saved = bundler.save(bundle)?;
            let check = self.build_and_test(&saved.job, depth)?;
            let is_faithful = match check {
                CheckResult::CompileError(_) => false,
                CheckResult::Failed { .. } => self.solution_failure(&check)?.is_some(),
                _ => true,
            };
            if is_faithful {
                self.warn(&format!(
                    "with only the library code that seemed used, the bundle {symptom}, so it keeps {keeps}"
                ));
                return Ok((saved, check));
            }
        }
        let edition = smallest.edition.map(|year| format!("uses edition {year} and "));
        self.warn(&format!(
            "the bundle {symptom}, though the solution is fine in the workspace; the judge {}has \
             none of your other files, macros or environment variables. The bundle is {}",
            edition.unwrap_or_default(),
            shown(&smallest.path),
        ));
        Ok((smallest, first))
    }

    /// The solution's own version of a bundle's failure, if it fails too. Its messages name the
    /// user's files and lines.
    fn solution_failure(&self, check: &CheckResult) -> Result<Option<CheckResult>> {
        let own = match check {
            CheckResult::Failed { case, .. } => {
                let mut job = self.job.clone();
                Arc::make_mut(&mut job.problem).cases = vec![Case::clone(case)];
                self.build_and_test(&job, CheckDepth::Cases)?
            }
            _ => self.build_and_test(self.job, CheckDepth::Compile)?,
        };
        Ok(matches!(own, CheckResult::CompileError(_) | CheckResult::Failed { .. }).then_some(own))
    }

    pub(super) fn build_and_test(&self, job: &Job, depth: CheckDepth) -> Result<CheckResult> {
        match self.harness.build(job, Profile::Release) {
            Ok(Build::CompileError(errors)) => Ok(CheckResult::CompileError(errors)),
            Ok(Build::Ready(_)) if depth == CheckDepth::Compile => Ok(CheckResult::Compiled),
            Ok(Build::Ready(_)) => self.run_cases(job),
            Err(error) => match job.solution.source().and_then(missing_tool) {
                Some(missing) if depth == CheckDepth::Cases => {
                    Ok(CheckResult::Untested(missing.to_string()))
                }
                _ => Err(error),
            },
        }
    }

    fn run_cases(&self, job: &Job) -> Result<CheckResult> {
        let quiet = self.harness.with_events(self.harness.events.without(Event::is_job_result));
        let schedule = Schedule { fail_fast: true, ..Schedule::ALL_CASES };
        let result = judge_jobs(&quiet, std::slice::from_ref(job), schedule)?.remove(0);
        if let JobResult::Error(message) = result {
            return Ok(CheckResult::Untested(message));
        }
        let summary = Summary::of(result.cases().iter().map(|result| result.verdict()));
        let slowest = result.cases().iter().map(|result| result.time_used()).fold(0.0, f64::max);
        let trouble = result.cases().iter().find_map(|result| trouble_in(&result.case, result));
        Ok(match trouble {
            Some(trouble) => trouble,
            None if summary.passed > 0 => CheckResult::Passed { summary, slowest },
            None => CheckResult::Untested(format!(
                "{} has no case with an answer; add one with `judge add`",
                job.problem.id
            )),
        })
    }
}

fn trouble_in(case: &Case, result: &CaseResult) -> Option<CheckResult> {
    match result.judgement.verdict {
        Verdict::Ac | Verdict::Ran => {
            Some(&result.judgement).filter(|it| it.needs_fixing()).map(|doubt| {
                CheckResult::Untested(format!("case {} was not checked: {doubt}", case.name))
            })
        }
        Verdict::Je => Some(CheckResult::Untested(format!(
            "{} cannot be judged: {}",
            case.name, result.judgement.message
        ))),
        _ => Some(CheckResult::Failed { case: case.clone().into(), result: result.clone().into() }),
    }
}
