//! A case of an ordinary problem: an input goes in, and the output is checked afterwards.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::{Harness, JudgedRun, Jury, LimitedProgram, verdict};
use crate::check::{self, Capture, Captured};
use crate::disk::{Cache, PrivateCopy};
use crate::model::{
    Case, Data, Ending, Execution, Judgement, Program, Rules, Stop, Verdict, escaped,
};
use crate::process::{Runner, Streams, Tail};

impl Harness {
    pub(super) fn try_batch(
        &self,
        jury: &Jury,
        program: &Program,
        case: &Case,
    ) -> Result<JudgedRun> {
        let limited = LimitedProgram::of_solution(program, &jury.rules);
        let spacing = jury.comparison(case).spacing;
        let mut capture = Capture::new(case.answer.as_ref(), spacing, &self.cache)?;
        let mut stderr = Tail::default();
        let (execution, output, files) = self.runners.with(|runner| {
            let streams =
                Streams { stdin: Some(&case.input), stdout: &mut capture, stderr: &mut stderr };
            let (execution, mut files) = match (&jury.rules.input_file, &jury.rules.output_file) {
                (None, None) => {
                    (runner.run(&limited.program, limited.hard_limits, streams)?, Files::AsExpected)
                }
                _ => run_with_files(runner, &limited, &jury.rules, streams, &self.cache)?,
            };
            let captured = capture.finish()?;
            if jury.rules.output_file.is_none()
                && !captured.is_answer
                && captured.output.size()? == 0
            {
                files = Files::stray(runner, &jury.rules);
            }
            Ok((execution, captured, files))
        })?;
        let Captured { output, identical, is_answer } = output;

        let mut judged = JudgedRun {
            judgement: Verdict::Ac.because(""),
            execution,
            time_limit: limited.limits.time,
            output,
            stderr: stderr.into_bytes(),
            input: case.input.clone(),
            comparison: jury.comparison(case),
            wrong: None,
            transcript: None,
        };
        let fault = verdict::of_run(&execution, &limited.limits, &judged.stderr);
        let fault = fault.or_else(|| files.fault());
        match (fault, &jury.checker, &case.answer) {
            (Some(fault), _, _) => judged.judgement = fault,
            (None, Some(checker), _) => {
                judged.judgement = self.check(jury, checker, case, &judged.output)?;
            }
            (None, None, None) => {
                judged.judgement = Verdict::Ran.because("no answer to compare with")
            }
            (None, None, Some(_)) if is_answer => {}
            (None, None, Some(answer)) => {
                // Up to where they part, whatever is unclean about the answer is in the output too.
                let (answer, identical) = match answer.needs_cleaning(identical)? {
                    true => (self.clean(answer, judged.comparison)?, 0),
                    false => (answer.clone(), identical),
                };
                judged.wrong =
                    check::compare(&answer, &judged.output, judged.comparison, identical)?;
                judged.judgement =
                    judged.wrong.as_ref().map_or(judged.judgement, |wrong| wrong.judgement.clone());
            }
        }
        if let Files::Stray(name) = files
            && judged.judgement.verdict == Verdict::Wa
        {
            let hint = format!("it wrote {name}; remove a leftover freopen, or set output_file");
            judged.judgement = judged.judgement.hinting(hint);
        }
        Ok(judged)
    }
}

/// Whether a run wrote the files that it should have.
enum Files {
    AsExpected,
    Missing(String),
    /// It printed nothing, but wrote this.
    Stray(String),
}

impl Files {
    fn stray(runner: &Runner, rules: &Rules) -> Self {
        let leftovers = runner.leftovers();
        let mut names = leftovers.iter().filter_map(|path| path.file_name()?.to_str());
        let name = names.find(|name| rules.input_file.as_deref() != Some(name));
        name.map_or(Self::AsExpected, |name| Self::Stray(escaped(name)))
    }

    fn fault(&self) -> Option<Judgement> {
        let Self::Missing(name) = self else { return None };
        let judgement = Verdict::Wa.because(format!("it wrote no file named {name}"));
        Some(judgement.hinting("this problem's output goes to that file, not to stdout"))
    }
}

/// For a problem with named files, which live in the runner's scratch folder and never the user's.
fn run_with_files(
    runner: &mut Runner,
    limited: &LimitedProgram,
    rules: &Rules,
    streams: Streams,
    cache: &Cache,
) -> Result<(Execution, Files)> {
    let Streams { mut stdin, stdout, stderr } = streams;
    let [input, output] = [&rules.input_file, &rules.output_file]
        .map(|name| Some(runner.folder().join(name.as_ref()?)));
    let copy = input.and_then(|path| Some(PrivateCopy::new(stdin.take()?, path, cache)));
    let _copy = copy.transpose()?;
    let mut discarded = io::sink();
    let printed: &mut dyn Write = if output.is_some() { &mut discarded } else { &mut *stdout };
    let mut execution = runner.run(
        &rehomed(&limited.program),
        limited.hard_limits,
        Streams { stdin, stdout: printed, stderr },
    )?;

    let Some(output) = output else { return Ok((execution, Files::AsExpected)) };
    let Some(file) = Data::left_at(output) else {
        let name = escaped(rules.output_file.as_deref().unwrap_or_default());
        return Ok((execution, Files::Missing(name)));
    };
    if io::copy(&mut file.reader(0)?, stdout)? > limited.limits.output.0 {
        execution.ending = Ending::Stopped(Stop::Output);
    }
    Ok((execution, Files::AsExpected))
}

/// A user's command, changed to run in the scratch folder and still find the files that it names.
fn rehomed(program: &Program) -> Program {
    let mut program = program.clone();
    if let Some(home) = program.folder.take() {
        let is_on_path = |index: usize, word: &Path| index == 0 && word.components().count() == 1;
        for (index, word) in program.command.iter_mut().enumerate() {
            if !is_on_path(index, word.as_ref()) && home.join(&word).is_file() {
                *word = home.join(&word).into();
            }
        }
    }
    program
}
