//! What all the work of one command shares.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::hidden_files::refuse_hidden_code;
use super::limits::{JURY_STACK, LimitedProgram, solution_stack};
use super::run_lock::RunLock;
use super::verdict::JuryExit;
use crate::build::{Build, BuildRequest, Builder, Form};
use crate::disk::{Cache, Spool, find_program, shown};
use crate::event::{Event, Events};
use crate::model::{Data, Job, Problem, Profile, Program, Solution, Source, escaped};
use crate::process::{CancelToken, Runners, Streams, Tail};
use crate::workspace::Workspace;

/// It is cheap to clone, and threads share it.
#[derive(Clone)]
pub struct Harness {
    pub builder: Arc<Builder>,
    pub runners: Runners,
    pub cache: Arc<Cache>,
    pub events: Events,
    /// How many programs may run at once.
    pub threads: usize,
    pub(super) run_lock: Arc<RunLock>,
}

impl Harness {
    pub fn new(threads: usize, events: &Events) -> Result<Self> {
        let cache = Arc::new(Cache::open()?);
        let runners = Runners::new(cache.clone());
        let builder = Arc::new(Builder::new(cache.clone(), runners.clone(), events.clone()));
        let (events, run_lock) = (events.clone(), Arc::default());
        Ok(Self { builder, runners, cache, events, threads, run_lock })
    }

    /// Takes the workspace's limit for the cache.
    pub fn in_workspace(self, workspace: &Workspace) -> Self {
        if let Some(limit) = workspace.cache_limit {
            self.cache.set_limit(limit);
        }
        self
    }

    pub fn token(&self) -> &CancelToken {
        self.runners.token()
    }

    /// For a part of the work whose runs can be cancelled while the rest goes on.
    pub fn child(&self) -> Self {
        Self { runners: self.runners.with_token(self.token().child()), ..self.clone() }
    }

    pub fn with_events(&self, events: Events) -> Self {
        Self { events, ..self.clone() }
    }

    pub fn build(&self, job: &Job, profile: Profile) -> Result<Build> {
        let program = match &job.solution {
            Solution::Source(source) => {
                return self.build_source(&job.problem, source, request_for(&job.problem, profile));
            }
            Solution::Command { program, .. } => program,
        };
        let name = &program.command[0];
        find_program(name).ok_or_else(|| {
            let name = escaped(name.as_encoded_bytes());
            anyhow!(
                "--command: `{name}` is not a program here; check its path and that it is executable"
            )
        })?;
        let mut program = program.clone();
        if job.problem.options.sandbox {
            let folder = program.folder.clone().unwrap_or_default();
            program.sandbox = Some(self.builder.sandbox(&folder)?);
        }
        Ok(Build::Ready(program))
    }

    /// Reports how a solution's build went, and gives the program if there is one.
    pub fn report_build(&self, job: &Arc<Job>, build: Build) -> Result<Option<Program>> {
        let (event, program) = match build {
            Build::Ready(program) => (Event::built(job.clone(), &program), Some(program)),
            Build::CompileError(messages) => (Event::not_built(job.clone(), messages), None),
        };
        self.events.send(event)?;
        Ok(program)
    }

    /// Builds a program that is not being judged, so that its compile error is no verdict.
    pub fn build_unjudged(
        &self,
        problem: &Problem,
        source: &Source,
        role: &str,
    ) -> Result<Program> {
        let usual = request_for(problem, Profile::Release);
        let request = BuildRequest { stack: usual.stack.max(JURY_STACK), ..usual };
        match self.build_source(problem, source, request)? {
            Build::Ready(program) => Ok(program),
            Build::CompileError(messages) => {
                let file = shown(&source.path);
                bail!("the {role} {file} does not compile:\n{}", messages.trim_end())
            }
        }
    }

    /// Runs such a program, and gives how it ended and what it printed on stdout.
    pub fn run_unjudged(
        &self,
        limited: &LimitedProgram,
        arguments: &[String],
        stdin: Option<&Data>,
    ) -> Result<(JuryExit, Data)> {
        let program = limited.program.with_arguments(arguments);
        let (mut stdout, mut stderr) = (Spool::new(&self.cache), Tail::default());
        let streams = Streams { stdin, stdout: &mut stdout, stderr: &mut stderr };
        let execution =
            self.runners.with(|runner| runner.run(&program, limited.hard_limits, streams))?;
        Ok((JuryExit::new(&program, execution.ending, stderr.into_bytes()), stdout.finish()))
    }

    fn build_source(
        &self,
        problem: &Problem,
        source: &Source,
        request: BuildRequest,
    ) -> Result<Build> {
        refuse_hidden_code(problem, source, &self.cache)?;
        self.builder.build(source, request)
    }
}

/// For the ordinary build of a solution.
pub fn request_for(problem: &Problem, profile: Profile) -> BuildRequest {
    let stack = solution_stack(problem.limits, profile.has_checks());
    BuildRequest { form: Form::Ordinary, profile, in_sandbox: problem.options.sandbox, stack }
}
