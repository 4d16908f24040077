//! Runs and checks become verdicts. Every command judges through [`Harness::try_case`].

mod attached;
mod batch;
mod constraints;
mod explain;
mod hidden;
mod history;
mod inputs;
mod interactive;
mod job;
mod jury;
mod jury_files;
mod limits;
mod probe;
mod run;
mod run_lock;
mod schedule;
mod time_limit;
mod verdict;

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use crate::build::{Announce, Build, Builder};
use crate::disk::{Cache, shown};
use crate::model::{
    Bytes, Case, Comparison, Data, Job, Problem, Profile, Program, Protocol, Rules, Solution,
    Source, Spacing, escaped,
};
use crate::process::Runners;
use probe::Probe;

pub use constraints::Constraints;
pub use history::History;
pub use inputs::{Drawn, Inputs, Refusal};
pub use limits::LimitedProgram;
pub use run::JudgedRun;
pub use schedule::{Plan, Sink, in_parallel};
pub use verdict::is_borderline;

/// The cache, the builder and the runners of one invocation. Threads share it.
pub struct Harness {
    pub builder: Builder,
    pub runners: Arc<Runners>,
    pub cache: Arc<Cache>,
}

/// A problem's rules, with its checker and interactor built.
#[derive(Clone)]
pub struct Jury {
    pub rules: Rules,
    checker: Option<Program>,
    interactor: Option<Program>,
    probe: Arc<Probe>,
}

impl Jury {
    fn protocol(&self) -> Protocol {
        self.rules.protocol.unwrap_or_default()
    }

    fn comparison(&self, case: &Case) -> Comparison {
        case.comparison.unwrap_or(self.rules.comparison)
    }
}

impl Harness {
    pub fn new(cache_limit: Option<Bytes>) -> Result<Self> {
        let cache = Arc::new(Cache::open(cache_limit)?);
        let runners = Arc::new(Runners::new(cache.clone()));
        Ok(Self { builder: Builder::new(cache.clone(), runners.clone()), runners, cache })
    }

    pub fn build(&self, job: &Job, profile: Profile, announce: Announce) -> Result<Build> {
        let sandbox = job.problem.rules.sandbox;
        match &job.solution {
            Solution::Source(source) => self.build_source(&job.problem, source, profile, announce),
            Solution::Command { program, .. } => {
                let name = &program.command[0];
                which::which(name).map_err(|_| {
                    anyhow!("--command: `{}` is not a program here; check its path and that it is executable", escaped(name.as_encoded_bytes()))
                })?;
                let folder = program.folder.clone().unwrap_or_default();
                let sandbox = sandbox.then(|| self.builder.sandbox(&folder)).transpose()?;
                Ok(Build::Ready(Program { sandbox, ..program.clone() }))
            }
        }
    }

    fn build_source(
        &self,
        problem: &Problem,
        source: &Source,
        profile: Profile,
        announce: Announce,
    ) -> Result<Build> {
        self.refuse_hidden_code(problem, source)?;
        self.builder.build(source, profile, problem.rules.sandbox, announce)
    }

    /// Builds a program of the judging side, whose compile error is not a verdict.
    pub fn build_jury(
        &self,
        problem: &Problem,
        source: &Source,
        role: &str,
        announce: Announce,
    ) -> Result<Program> {
        match self.build_source(problem, source, Profile::Release, announce)? {
            Build::Ready(program) => Ok(program),
            Build::CompileError(errors) => {
                bail!("the {role} {} does not compile:\n{}", shown(&source.path), errors.trim_end())
            }
        }
    }

    pub fn jury(&self, problem: &Problem, announce: Announce) -> Result<Jury> {
        if let Some(reason) = &problem.unsupported {
            bail!("{} is not judged: {reason}", problem.id);
        }
        self.refuse_hidden_cases(problem)?;
        let build = |source: &Option<Source>, role| {
            source
                .as_ref()
                .map(|source| self.build_jury(problem, source, role, announce))
                .transpose()
        };
        Ok(Jury {
            rules: problem.rules.clone(),
            checker: build(&problem.checker, "checker")?,
            interactor: build(&problem.interactor, "interactor")?,
            probe: Probe::new(problem).into(),
        })
    }

    /// Runs a solution on one case and rules on it. An error means that nothing can be said.
    pub fn try_case(&self, jury: &Jury, program: &Program, case: &Case) -> Result<JudgedRun> {
        let case = &self.with_clean_input(jury, case)?;
        match &jury.interactor {
            Some(interactor) => self.try_interactive(jury, program, interactor, case),
            None => self.try_batch(jury, program, case),
        }
    }

    /// As every program gets it.
    fn with_clean_input(&self, jury: &Jury, case: &Case) -> Result<Case> {
        Ok(Case { input: self.clean(&case.input, jury.comparison(case))?, ..case.clone() })
    }

    /// A clean copy of a file that was saved on Windows, unless every byte counts.
    fn clean(&self, data: &Data, comparison: Comparison) -> Result<Data> {
        match comparison.spacing {
            Spacing::Exact => Ok(data.clone()),
            Spacing::Lines | Spacing::Tokens => data.cleaned(&self.cache),
        }
    }
}
