//! Runs and checks become verdicts. Every command judges through [`Judge::try_case`].

mod allowance;
mod attached;
mod batch;
mod constraints;
mod contender;
mod crash;
mod explain;
mod floor;
mod history;
mod inputs;
mod interactive;
mod jury;
mod jury_files;
mod packaged;
mod probe;
mod schedule;
mod time_limit;
mod trial;
mod verdict;

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use crate::build::{Announce, Builder, Built};
use crate::disk::{Cache, shown};
use crate::model::{
    Bytes, Case, Comparison, Data, Problem, Profile, Program, Protocol, Rules, Solution, Source,
    Spacing, visible,
};
use crate::process::Runners;
use probe::Probe;

pub use allowance::Allowance;
pub use constraints::Constraints;
pub use history::History;
pub use inputs::{Drawn, Inputs, Refusal};
pub use schedule::{Plan, Sink, in_parallel};
pub use trial::Trial;
pub use verdict::is_borderline;

/// The cache, the builder and the runners of one invocation. Threads share it.
pub struct Judge {
    pub builder: Builder,
    pub runners: Arc<Runners>,
    pub cache: Arc<Cache>,
}

/// A problem's rules, with its checker and interactor built.
#[derive(Clone)]
pub struct Referee {
    pub rules: Rules,
    checker: Option<Program>,
    interactor: Option<Program>,
    probe: Arc<Probe>,
}

impl Referee {
    fn protocol(&self) -> Protocol {
        self.rules.protocol.unwrap_or_default()
    }

    fn comparison(&self, case: &Case) -> Comparison {
        case.comparison.unwrap_or(self.rules.comparison)
    }
}

impl Judge {
    pub fn new(cache_limit: Option<Bytes>) -> Result<Self> {
        let cache = Arc::new(Cache::open(cache_limit)?);
        let runners = Arc::new(Runners::new(cache.clone()));
        Ok(Self { builder: Builder::new(cache.clone(), runners.clone()), runners, cache })
    }

    pub fn build(
        &self,
        solution: &Solution,
        profile: Profile,
        announce: Announce,
    ) -> Result<Built> {
        match solution {
            Solution::Source(source) => {
                self.build_packaged(source, |source| self.builder.build(source, profile, announce))
            }
            Solution::Command { program, .. } => {
                let name = &program.command[0];
                which::which(name).map_err(|_| {
                    anyhow!("--command: `{}` is not a program here; check its path and that it is executable", visible(name.as_encoded_bytes()))
                })?;
                Ok(Ok(program.clone()))
            }
        }
    }

    /// Builds a program of the judging side, whose compile error is not a verdict.
    pub fn build_jury(&self, source: &Source, role: &str, announce: Announce) -> Result<Program> {
        let built = self.build_packaged(source, |source| {
            self.builder.build(source, Profile::Judge, announce)
        })?;
        built.map_err(|errors| {
            anyhow!("the {role} {} does not compile:\n{}", shown(&source.path), errors.trim_end())
        })
    }

    pub fn referee(&self, problem: &Problem, announce: Announce) -> Result<Referee> {
        if let Some(reason) = &problem.unsupported {
            bail!("{} is not judged: {reason}", problem.id);
        }
        let build = |source: &Option<Source>, role| {
            source.as_ref().map(|source| self.build_jury(source, role, announce)).transpose()
        };
        Ok(Referee {
            rules: problem.rules.clone(),
            checker: build(&problem.checker, "checker")?,
            interactor: build(&problem.interactor, "interactor")?,
            probe: Probe::new(problem).into(),
        })
    }

    /// Runs a solution on one case and rules on it. An error means that nothing can be said.
    pub fn try_case(&self, referee: &Referee, program: &Program, case: &Case) -> Result<Trial> {
        let input = self.clean(&case.input, referee.comparison(case))?;
        match &referee.interactor {
            Some(interactor) => self.try_interactive(referee, program, interactor, case, input),
            None => self.try_batch(referee, program, case, input),
        }
    }

    /// A clean copy of a file that was saved on Windows, unless every byte counts.
    fn clean(&self, data: &Data, comparison: Comparison) -> Result<Data> {
        match comparison.spacing {
            Spacing::Exact => Ok(data.clone()),
            Spacing::Lines | Spacing::Tokens => data.cleaned(&self.cache),
        }
    }
}
