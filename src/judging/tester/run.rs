//! Calling a tester on one case, and making one run of all that it and the solution did.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::command::{filled, words_of};
use super::verdict::{self, Opinion, TesterReport};
use crate::build::read_crash;
use crate::check::Captured;
use crate::disk::{self, PrivateCopy, Spool};
use crate::judging::harness::Harness;
use crate::judging::limits::LimitedProgram;
use crate::judging::remarks::{Messages, Remarks};
use crate::judging::run::Run;
use crate::judging::score_line::ScoreLine;
use crate::judging::verdict::{JuryExit, of_execution};
use crate::model::{
    Case, Crash, Data, Ending, Execution, Judgement, Problem, Program, Tester, Verdict, locked,
};
use crate::process::{EndedStart, Log, Session, SessionPlan, StandIn, Tail};

const INPUT: &str = "case.in";

/// A tester whose files have been found.
pub struct TesterCommand {
    problem: Arc<Problem>,
    limited: LimitedProgram,
    own_binary: PathBuf,
    /// Found out when it is first needed.
    rejects_junk: Mutex<Option<bool>>,
}

/// One run of the tester, with what it printed.
struct Tested {
    session: Session,
    stdout: Data,
    stderr: Data,
    solution_stderr: Data,
}

/// A start of the solution that is a failure by itself.
struct FailedStart {
    index: usize,
    failure: Judgement,
    crash: Option<Crash>,
}

impl TesterCommand {
    pub fn new(harness: &Harness, problem: &Arc<Problem>, tester: &Tester) -> Result<Self> {
        let base = disk::current_folder()?.join(&tester.base);
        let own_binary = std::env::current_exe().context("cannot find judge's own program")?;
        let mut program = Program::new(words_of(&tester.line, &base)?);
        // What it has printed tells whether it rejected the solution before that failed.
        program.environment.push(("PYTHONUNBUFFERED".into(), "1".into()));
        if problem.options.sandbox {
            let mut sandbox = harness.builder.sandbox(&base)?;
            sandbox.readable.push(own_binary.clone().into());
            program.sandbox = Some(sandbox);
        }
        let limited = LimitedProgram::jury(&program, problem);
        Ok(Self { problem: problem.clone(), limited, own_binary, rejects_junk: Mutex::default() })
    }

    pub fn run(&self, harness: &Harness, solution: &LimitedProgram, case: Case) -> Result<Run> {
        let tested = self.test(harness, solution, &case.input)?;
        let failed = first_failure(solution, &tested.session.starts);
        let judgement = self.read(&tested, |report, opinion| match (&failed, opinion) {
            (Some(FailedStart { index, failure, .. }), opinion) => {
                let starts = &tested.session.starts;
                let mut failure = failure.clone();
                if starts.len() > 1 {
                    failure.message += &format!(" (in start {} of the solution)", index + 1);
                }
                Ok(verdict::of_failed_start(&starts[*index], failure, report, opinion))
            }
            (None, Opinion::Stated(judgement)) => Ok(judgement),
            (None, Opinion::Silent) => {
                Ok(verdict::of_silence(report, self.rejects_junk(harness, &case.input)?))
            }
        })?;

        let Tested { session: Session { mut starts, .. }, stdout, solution_stderr, .. } = tested;
        let all = starts.iter().map(|start| start.execution);
        let mut execution = all.fold(Execution::default(), Execution::with_peaks_of);
        if let Some(failed) = &failed {
            starts.truncate(failed.index + 1);
            execution.ending = starts[failed.index].execution.ending;
        }
        let (transcript, whole_transcript) =
            starts.pop().map(|start| (start.transcript, start.whole_transcript)).unzip();
        // A report shows one of the two, and what the tester prints is usually its own transcript.
        let is_silent = stdout.size()? == 0;
        Ok(Run {
            comparison: self.problem.comparison_for(&case),
            case,
            execution,
            time_limit: solution.limits.time,
            captured: Captured { output: stdout, identical: 0, is_answer: false },
            stderr: solution_stderr,
            crash: failed
                .filter(|failed| failed.failure.verdict == judgement.verdict)
                .and_then(|failed| failed.crash),
            transcript: transcript.filter(|_| is_silent),
            whole_transcript,
            judgement: Some(judgement),
            stray_file: None,
            coverage: None,
            next_pass: None,
        })
    }

    fn test(&self, harness: &Harness, solution: &LimitedProgram, input: &Data) -> Result<Tested> {
        let cache = &harness.cache;
        let (mut stdout, mut stderr) = (Spool::new(cache), Log::new(cache));
        let mut solution_stderr = Log::new(cache);
        let session = harness.runners.with(|runner| {
            let copy = PrivateCopy::new(input, runner.folder().join(INPUT), cache)?;
            let stand_in = StandIn::create(&self.own_binary, runner.folder(), cache)
                .with_context(|| cache.unwritable())?;
            let mut tester = self.limited.program.clone();
            tester.environment.extend(stand_in.variables());
            // The solution runs in this folder too.
            tester.working_files.clone_from(&solution.program.working_files);
            for word in &mut tester.command {
                *word = filled(word, copy.path(), &stand_in.path());
            }
            let plan = SessionPlan {
                tester: &tester,
                tester_limits: self.limited.hard_limits,
                solution: &able_to_write_in(runner.folder(), &solution.program),
                solution_limits: solution.hard_limits,
                input,
                stdout: &mut stdout,
                stderr: &mut stderr,
                solution_stderr: &mut solution_stderr,
            };
            Session::run(&harness.runners, runner, stand_in, plan)
        })?;
        let [stderr, solution_stderr] = [stderr, solution_stderr].map(Log::finish);
        Ok(Tested { session, stdout: stdout.finish(), stderr, solution_stderr })
    }

    fn read<T>(
        &self,
        Tested { session, stdout, stderr, .. }: &Tested,
        decide: impl FnOnce(&TesterReport, Opinion) -> Result<T>,
    ) -> Result<T> {
        let (program, ending) = (&self.limited.program, session.tester.ending);
        let (stdout_end, stderr_end) = (end_of(stdout)?, end_of(stderr)?);
        let score = ScoreLine::find(&stderr_end);
        // With a score on stderr, stdout is the solution's output, for a visualiser.
        let stdout = if score.is_some() { &Vec::new().into() } else { stdout };
        let mut messages = Messages::default();
        if score.is_none() {
            session.starts.iter().try_for_each(|start| messages.add(&start.whole_transcript))?;
        }
        // Only a traceback tells of an exception that it has caught.
        let as_ended =
            if matches!(ending, Ending::Exited(1..)) { ending } else { Ending::Exited(1) };
        let exception = read_crash(program, as_ended, stderr_end.as_bytes());
        let report = TesterReport {
            exit: JuryExit::new(program, ending, stderr_end.clone().into_bytes()),
            exception,
            score: score.or_else(|| ScoreLine::find(&stdout_end)),
            stdout: Remarks::read(stdout, &messages)?,
            stderr: Remarks::read(stderr, &messages)?,
        };
        decide(&report, verdict::of_tester(&report, &session.starts))
    }

    /// Whether it clearly rejects a solution that prints one line of nonsense.
    fn rejects_junk(&self, harness: &Harness, input: &Data) -> Result<bool> {
        let mut known = locked(&self.rejects_junk);
        if let Some(known) = *known {
            return Ok(known);
        }
        let mut junk = Program::new([self.own_binary.as_os_str(), "--version".as_ref()]);
        junk.sandbox.clone_from(&self.limited.program.sandbox);
        let tested = self.test(harness, &LimitedProgram::jury(&junk, &self.problem), input)?;
        let rejects = self.read(&tested, |report, opinion| {
            let is_rejection = matches!(opinion, Opinion::Stated(it) if it.verdict == Verdict::Wa);
            Ok(is_rejection || report.exception.is_some())
        })?;
        Ok(*known.insert(rejects))
    }
}

/// The solution runs in the tester's folder, where the two may exchange files.
fn able_to_write_in(folder: &Path, solution: &Program) -> Program {
    let mut program = solution.clone();
    if let Some(sandbox) = &mut program.sandbox {
        sandbox.writable.push(folder.into());
    }
    program
}

fn first_failure(solution: &LimitedProgram, starts: &[EndedStart]) -> Option<FailedStart> {
    starts.iter().enumerate().find_map(|(index, EndedStart { execution, last_words, .. })| {
        let crash = read_crash(&solution.program, execution.ending, last_words);
        let failure = of_execution(execution, &solution.limits, crash.as_ref())?;
        Some(FailedStart { index, failure, crash })
    })
}

fn end_of(printed: &Data) -> Result<String> {
    Ok(String::from_utf8_lossy(&printed.end(Tail::KEPT)?).into_owned())
}
