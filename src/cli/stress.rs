//! `judge stress`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::Exit;
use super::explain::Explainer;
use super::flags::{self, JobsFlag, RuleFlags};
use super::select::{Single, one_target};
use super::spec_flag::{SetFlag, SpecFlag};
use crate::disk::shown;
use crate::judging::{Harness, Inputs};
use crate::model::{Case, Event, Job, Judgement, Profile, Source, parse_duration};
use crate::process::DeferredSignals;
use crate::report::console::{self, Progress};
use crate::report::phrases::quoted;
use crate::report::stress::{Commands, Counterexample, Report};
use crate::stress::{self, Examiner, Plan, Probe, Reduced, Saved, Stress};
use crate::workspace::Workspace;

/// Find an input on which a solution fails, shrink it, and save it as a case
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// The solution whose answers are right [default: the problem's brute.*]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    spec: SpecFlag,
    #[command(flatten)]
    set: SetFlag,
    /// The first seed; the others count up from it
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Stop after this long [default: 10s, unless --runs is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    #[command(flatten)]
    jobs: JobsFlag,
    /// Use the checked build even though something checks the answers
    #[arg(long)]
    debug: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

const EXAMPLES: &str = "\
Examples:
  judge stress standpipe                    against its brute.*, on inputs from its input.spec
  judge stress standpipe --duration 1m --set rows=1..3
  judge stress a.cpp --against slow.py --spec a.spec
  judge stress a.cpp --spec a.spec          with no brute.*: crashes and overflow";

const USUAL_DURATION: Duration = Duration::from_secs(10);

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let Single { workspace, harness, mut job } =
            Single::select(self.target.as_deref(), &self.rules.overrides())?;
        self.spec.apply(Arc::make_mut(&mut job.problem));
        let progress = Progress::default();
        let announce = |what: &str| progress.doing(what);
        let inputs = Inputs::of(&harness, &job.problem, &announce)?;
        let settings = self.set.settings(&inputs)?;
        // A spec that nothing satisfies should not wait for the compilers.
        inputs.make(&harness, &Probe { seed: self.seed, shape: None }.request(&settings))?;
        if let Some(doubt) = stress::doubt_about_generator(&harness, &inputs, self.seed) {
            progress.above(|| console::warn(&doubt));
        }

        let reference = self.reference(&workspace, &job)?;
        let is_checked = self.debug || (reference.is_none() && job.problem.interactor.is_none());
        let profile = if is_checked { Profile::Debug } else { Profile::Release };
        let report =
            Report { job: &job, is_json: self.json, commands: self.commands(&job, is_checked) };
        let built = Examiner::new(&harness, &job, profile, reference.as_ref(), &announce)?;
        drop(progress);
        let examiner = match built {
            Ok(examiner) => examiner,
            Err(errors) => return report.compile_error(&errors).map(|()| Exit::Failed),
        };
        report.begin(
            reference.as_ref(),
            inputs.generator().filter(|_| settings.is_empty()),
            is_checked,
        )?;

        let progress = Progress::default();
        let stress = Stress {
            harness: &harness,
            inputs: &inputs,
            settings: &settings,
            examiner: &examiner,
            plan: self.plan(),
            tell: &|update| report.update(&progress, update),
        };
        let (tally, failed) = stress.search().map_err(|error| report.advised(error))?;
        let Some((probe, failure)) = failed else {
            drop(progress);
            let is_void = tally.unchecked.as_ref().is_some_and(Judgement::is_doubt);
            report.none_found(&tally, is_void)?;
            return Ok(if is_void { Exit::CouldNotJudge } else { Exit::Passed });
        };
        let _signals = DeferredSignals::install(harness.runners.token());
        report.first_found(&progress, &probe, failure.verdict(), &tally);
        let reduced = stress.reduce(probe, failure);
        drop(progress);
        let found = self.keep(&harness, &job, reduced)?;
        report.found(&tally, &found)?;
        if !self.json {
            let mut explainer = Explainer::default();
            explainer.observe(Event::Judged {
                job: &job,
                case: &found.case,
                result: &found.result,
            });
            explainer.report(&harness, profile)?;
        }
        Ok(Exit::Failed)
    }

    fn plan(&self) -> Plan {
        Plan {
            seed: self.seed,
            runs: self.runs.map(|runs| runs as usize),
            duration: self.duration.or(self.runs.is_none().then_some(USUAL_DURATION)),
            threads: self.jobs.threads(),
        }
    }

    /// An interactor needs none, unless a checker follows it.
    fn reference(&self, workspace: &Workspace, job: &Job) -> Result<Option<Source>> {
        let problem = &job.problem;
        let named = self.against.as_ref().map(|path| {
            let found = path.canonicalize().or_else(|_| problem.folder.join(path).canonicalize());
            workspace
                .source(&found.with_context(|| format!("cannot use --against {}", shown(path)))?)
        });
        let reference = named.transpose()?.or_else(|| problem.brute.clone());
        if let Some((reference, solution)) = reference.as_ref().zip(job.solution.source()) {
            ensure!(
                reference.path != solution.path,
                "{} would be compared with itself; name another solution with --against",
                solution.name
            );
        }
        Ok(reference.filter(|_| problem.interactor.is_none() || problem.checker.is_some()))
    }

    fn commands(&self, job: &Job, is_checked: bool) -> Commands {
        let target = quoted(&job.target);
        let inputs = self.spec.spelled() + &self.set.spelled();
        let rules = flags::spelled(&self.rules.overrides());
        let debug = |is_on| if is_on { " --debug" } else { "" };
        let against = self
            .against
            .as_ref()
            .map(|path| format!(" --against {}", quoted(&path.to_string_lossy())));
        let against = against.unwrap_or_default();
        Commands {
            generate: format!("judge gen {target}{inputs}"),
            stress: format!("judge stress {target}{against}{inputs}{rules}{}", debug(self.debug)),
            test: format!("judge test {target}{rules}{}", debug(is_checked)),
        }
    }

    fn keep(&self, harness: &Harness, job: &Job, reduced: Reduced) -> Result<Counterexample> {
        let Reduced { probe, failure, original, cut_short } = reduced;
        let Saved { mut case, apart, obstacle } =
            stress::save(&job.problem, &failure, &harness.cache);
        if apart.is_none() {
            case.name = self.listed_name(&case).unwrap_or(case.name);
        }
        let needs_answer = failure.needs_answer;
        let result = failure.judged.into_shown_result(&case, &job.target, &harness.cache)?;
        Ok(Counterexample {
            probe,
            case,
            apart,
            obstacle,
            result,
            original,
            cut_short,
            needs_answer,
        })
    }

    /// The cases of a loose file take their names from wherever they are found.
    fn listed_name(&self, saved: &Case) -> Option<String> {
        let overrides = self.rules.overrides();
        let target = one_target(self.target.as_deref(), &overrides).ok()?;
        let mut listed = target.load(&overrides).ok()?.problem.cases.into_iter();
        let path = saved.input.path()?;
        listed.find(|case| case.input.path() == Some(path)).map(|case| case.name)
    }
}
