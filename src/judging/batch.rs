//! Running a case of a problem that is not interactive: the input goes in, and the output is kept.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::harness::Harness;
use super::limits::LimitedProgram;
use super::run::{Run, crash_of};
use super::verdict;
use crate::check::Capture;
use crate::disk::PrivateCopy;
use crate::model::{Case, Data, Ending, Problem, Program, Stop, escaped};
use crate::process::{Log, Runner, Streams};

/// A problem's named files are in the runner's scratch folder, and never in the user's.
pub fn run(
    harness: &Harness,
    problem: &Problem,
    solution: &LimitedProgram,
    case: Case,
) -> Result<Run> {
    let (input_file, output_file) = (&problem.options.input_file, &problem.options.output_file);
    let comparison = problem.comparison_for(&case);
    harness.runners.with(|runner| {
        let mut capture = Capture::new(case.answer.as_ref(), comparison.spacing, &harness.cache)?;
        let (mut stderr, mut discarded) = (Log::new(&harness.cache), io::sink());
        let copy_input =
            |name| PrivateCopy::new(&case.input, runner.folder().join(name), &harness.cache);
        let input_copy = input_file.as_ref().map(copy_input).transpose()?;
        let stdin = if input_copy.is_some() { None } else { Some(&case.input) };
        let stdout: &mut dyn Write =
            if output_file.is_some() { &mut discarded } else { &mut capture };
        let program = match (input_file, output_file) {
            (None, None) if problem.options.passes == 1 => &solution.program,
            _ => &in_scratch_folder(&solution.program),
        };
        let streams = Streams { stdin, stdout, stderr: &mut stderr };
        let mut execution = runner.run(program, solution.hard_limits, streams)?;

        let mut missing_file = None;
        if let Some(name) = output_file {
            match Data::left_at(runner.folder().join(name)) {
                None => missing_file = Some(verdict::of_missing_output_file(name)),
                Some(file) => {
                    if io::copy(&mut file.reader(0)?, &mut capture)? > solution.limits.output.0 {
                        execution.ending = Ending::Stopped(Stop::Output);
                    }
                }
            }
        }
        let captured = capture.finish()?;
        let is_silent = output_file.is_none()
            && program.working_files.is_none()
            && !captured.is_answer
            && captured.output.size()? == 0;
        let stderr = stderr.finish();
        let crash = crash_of(program, &execution, &stderr)?;
        let failure = verdict::of_execution(&execution, &solution.limits, crash.as_ref());
        Ok(Run {
            case: case.clone(),
            comparison,
            execution,
            time_limit: solution.limits.time,
            captured,
            stderr,
            crash,
            transcript: None,
            whole_transcript: None,
            coverage: runner.coverage(program),
            judgement: failure.or(missing_file),
            next_pass: None,
            stray_file: if is_silent { stray_file(runner, input_file.as_deref()) } else { None },
        })
    })
}

fn stray_file(runner: &Runner, input_file: Option<&str>) -> Option<String> {
    let leftovers = runner.leftovers();
    let mut names = leftovers.iter().filter_map(|path| path.file_name()?.to_str());
    names.find(|name| input_file != Some(name)).map(escaped)
}

/// A user's command, changed to run in the scratch folder and still find the files that it names.
pub fn in_scratch_folder(program: &Program) -> Program {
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
