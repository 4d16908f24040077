//! Finds the smallest bundle that does what the solution does.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::alone::{Packed, Packer};
use super::{Errand, Refusal, Step};
use crate::build::MissingTool;
use crate::bundle::{Family, Pruning};
use crate::disk::shown;
use crate::judging::Plan;
use crate::model::{Case, CaseResult, Event, Job, Profile, Summary, Verdict, share};
use crate::remote::{Rules, Toolchain};

/// How far a bundle is checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Compile,
    Cases,
}

pub enum Finding {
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
    Broken(String),
    Failed {
        case: Box<Case>,
        result: Box<CaseResult>,
    },
}

impl Errand<'_> {
    /// Prunes less and less for as long as a failure is the bundle's and not the solution's.
    pub(super) fn prepare(&self, rules: Option<Rules>, depth: Depth) -> Result<(Packed, Finding)> {
        let has_judge = rules.is_some();
        let toolchain = self.page()?.map_or(Toolchain::UNKNOWN, |page| Toolchain::of(&page));
        let packer =
            Packer::new(self.harness, self.job, rules, toolchain, &|what| self.doing(what))?;
        let (packed, finding) = self.search(&packer, depth)?;
        packer.version_warnings(&packed.bundle).iter().for_each(|warning| self.warn(warning));
        if !has_judge && !packed.bundle.imports.is_empty() {
            self.warn(&format!(
                "the bundle imports {}, which a judge may lack; the `url` in {} decides the judge",
                packed.bundle.imports.join(", "),
                self.settings_file(),
            ));
        }
        self.user.tell(Step::Bundled(&packed));
        self.user.tell(Step::Checked(self.job, &finding));
        Ok((packed, finding))
    }

    fn search(&self, packer: &Packer, depth: Depth) -> Result<(Packed, Finding)> {
        self.doing("bundling");
        let smallest = match packer.bundle(Pruning::Items) {
            Ok(bundle) => packer.save(bundle)?,
            // The compiler explains a syntax error better than the bundler does.
            Err(error) => match self.examine(self.job, Depth::Compile)? {
                finding @ Finding::Broken(_) => {
                    self.user.tell(Step::Checked(self.job, &finding));
                    bail!(Refusal("it cannot be bundled until it compiles".into()))
                }
                _ => bail!(Refusal(format!("{error:#}"))),
            },
        };
        let first = self.examine(&smallest.job, depth)?;
        let symptom = match &first {
            Finding::Broken(_) => "did not compile".to_owned(),
            Finding::Failed { case, .. } => format!("failed {}", case.name),
            _ => return Ok((smallest, first)),
        };
        if let Some(own) = self.own_fault(&first)? {
            return Ok((smallest, own));
        }

        let mut tried = smallest.bundle.source.clone();
        let fallbacks: &[_] = match Family::of(&smallest.path) {
            Family::C => &[(Pruning::Nothing, "the headers that `__has_include` asks for")],
            _ => &[(Pruning::Modules, "whole modules"), (Pruning::Nothing, "the whole library")],
        };
        for &(pruning, kept) in fallbacks {
            // What is kept now may be too large, or need a crate that the judge lacks.
            let bundle = match packer.bundle(pruning) {
                Ok(bundle) if bundle.source == tried => continue,
                Ok(bundle) => bundle,
                Err(error) => {
                    self.warn(&format!("the bundle cannot keep more of the library: {error:#}"));
                    break;
                }
            };
            tried.clone_from(&bundle.source);
            let packed = packer.save(bundle)?;
            let finding = self.examine(&packed.job, depth)?;
            let is_faithful = match finding {
                Finding::Broken(_) => false,
                Finding::Failed { .. } => self.own_fault(&finding)?.is_some(),
                _ => true,
            };
            if is_faithful {
                self.warn(&format!(
                    "with only the library code that seemed used, the bundle {symptom}, so it keeps {kept}"
                ));
                return Ok((packed, finding));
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
    fn own_fault(&self, finding: &Finding) -> Result<Option<Finding>> {
        let own = match finding {
            Finding::Failed { case, .. } => {
                let mut job = self.job.clone();
                Arc::make_mut(&mut job.problem).cases = vec![Case::clone(case)];
                self.examine(&job, Depth::Cases)?
            }
            _ => self.examine(self.job, Depth::Compile)?,
        };
        Ok(matches!(own, Finding::Broken(_) | Finding::Failed { .. }).then_some(own))
    }

    pub(super) fn examine(&self, job: &Job, depth: Depth) -> Result<Finding> {
        let announce = |_: &str| self.doing("compiling");
        match self.harness.build(job, Profile::Release, &announce) {
            Err(error) if error.is::<MissingTool>() && depth == Depth::Cases => {
                Ok(Finding::Untested(error.to_string()))
            }
            built => match built? {
                Err(errors) => Ok(Finding::Broken(errors)),
                Ok(_) if depth == Depth::Compile => Ok(Finding::Compiled),
                Ok(_) => self.run_cases(job),
            },
        }
    }

    fn run_cases(&self, job: &Job) -> Result<Finding> {
        let (mut summary, mut slowest, mut trouble) = (Summary::default(), 0.0_f64, None);
        let mut sink = |event: Event| {
            summary.observe(event);
            match event {
                Event::Unjudgeable { error, .. } => {
                    trouble = Some(Finding::Untested(format!("{error:#}")));
                }
                Event::Judged { case, result, .. } => {
                    let used = share(result.execution.cpu, job.problem.rules.limits.time);
                    slowest = slowest.max(used);
                    trouble = trouble.take().or_else(|| trouble_in(case, result));
                }
                _ => self.user.tell(Step::Judging(event)),
            }
            Ok(())
        };
        let plan = Plan { fail_fast: true, ..Plan::new(self.threads) };
        self.harness.run(std::slice::from_ref(job), plan, &mut sink)?;
        Ok(match trouble {
            Some(trouble) => trouble,
            None if summary.passed > 0 => Finding::Passed { summary, slowest },
            None => Finding::Untested(format!(
                "{} has no case with an answer; add one with `judge add`",
                job.problem.id
            )),
        })
    }
}

fn trouble_in(case: &Case, result: &CaseResult) -> Option<Finding> {
    match result.judgement.verdict {
        Verdict::Ac | Verdict::Ran => result
            .doubt()
            .map(|doubt| Finding::Untested(format!("case {} was not checked: {doubt}", case.name))),
        Verdict::Je => Some(Finding::Untested(format!(
            "{} cannot be judged: {}",
            case.name, result.judgement.message
        ))),
        _ => Some(Finding::Failed { case: case.clone().into(), result: result.clone().into() }),
    }
}
