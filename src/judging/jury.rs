//! Running the judging side's own programs: checkers, and anything that just reads and prints.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Allowance, Judge, Referee, verdict};
use crate::check::JuryFiles;
use crate::disk::Spool;
use crate::model::{
    Case, Data, Ending, Program, Protocol, Rules, Ruling, Verdict, clipped, visible_lines,
};
use crate::process::{Streams, Tail};

/// What a generator or validator did.
pub struct Reply {
    pub ending: Ending,
    pub stdout: Data,
    /// Its end only.
    pub stderr: Vec<u8>,
}

impl Reply {
    /// Completes "the generator …", for a run that went wrong.
    pub fn misfortune(&self) -> String {
        let said = clipped(&visible_lines(self.stderr.trim_ascii()), 2000);
        format!(
            "{}{}{said}",
            verdict::misfortune(self.ending),
            if said.is_empty() { "" } else { ": " }
        )
    }
}

impl Judge {
    pub fn consult(&self, program: &Program, rules: &Rules, stdin: Option<&Data>) -> Result<Reply> {
        let Allowance { program, budget, .. } = Allowance::of_jury(program, rules);
        let (mut stdout, mut stderr) = (Spool::new(&self.cache), Tail::default());
        let streams = Streams { stdin, stdout: &mut stdout, stderr: &mut stderr };
        let ending = self.runners.with(|runner| runner.run(&program, budget, streams))?.ending;
        Ok(Reply { ending, stdout: stdout.finish(), stderr: stderr.into_bytes() })
    }

    pub(super) fn check(
        &self,
        referee: &Referee,
        checker: &Program,
        case: &Case,
        input: &Data,
        output: &Data,
    ) -> Result<Ruling> {
        let against = |answer: Data| {
            let case = Case { answer: Some(answer), ..case.clone() };
            self.run_checker(referee, checker, &case, input, output)
        };
        if let Some(answer) = &case.answer {
            return against(answer.clone());
        }
        // Many checkers need no answer. A word that stays the same under a second answer, chosen to
        // change it, does not depend on the answer.
        let first = against(Vec::new().into())?;
        let is_confirmed = match first.verdict {
            Verdict::Ac => against(b"?\n".to_vec().into())?.verdict == Verdict::Ac,
            Verdict::Wa => against(output.clone())? == first,
            _ => false,
        };
        if is_confirmed {
            return Ok(first);
        }
        let said = if first.message.is_empty() { "" } else { "; without one, " };
        Ok(Verdict::Ran.because(format!("no answer to give the checker{said}{}", first.message)))
    }

    fn run_checker(
        &self,
        referee: &Referee,
        checker: &Program,
        case: &Case,
        input: &Data,
        output: &Data,
    ) -> Result<Ruling> {
        let protocol = referee.rules.protocol;
        self.runners.with(|runner| {
            let files = self.lay_out(runner.folder(), referee, case, input)?;
            if protocol == Protocol::Testlib {
                output.keep_at(files.output.clone())?;
            }
            let Allowance { program, budget, .. } = called(checker, referee, case, &files);
            let (mut stdout, mut stderr) = (Tail::default(), Tail::default());
            let stdin = Some(output).filter(|_| protocol == Protocol::Icpc);
            let streams = Streams { stdin, stdout: &mut stdout, stderr: &mut stderr };
            let ending = runner.run(&program, budget, streams)?.ending;
            stderr.write_all(&stdout.into_bytes())?;
            Ok(verdict::of_jury("checker", protocol, ending, &message(&files, stderr.into_bytes())))
        })
    }

    /// Prepares the files of a checker or interactor in its scratch folder.
    pub(super) fn lay_out(
        &self,
        scratch: &Path,
        referee: &Referee,
        case: &Case,
        input: &Data,
    ) -> Result<JuryFiles> {
        let place = |data: &Data, name| match data {
            Data::File(path) => Ok(path.clone()),
            _ => data.keep_at(scratch.join(name)),
        };
        let answer = case.answer.clone().unwrap_or_else(|| Vec::new().into());
        let answer = self.clean(&answer, referee.comparison(case))?;
        let files = JuryFiles {
            input: place(input, ".input")?,
            output: scratch.join(".output"),
            answer: place(&answer, ".answer")?,
            feedback: scratch.join(".feedback"),
        };
        if referee.rules.protocol == Protocol::Icpc {
            fs::create_dir(&files.feedback).with_context(|| self.cache.unwritable())?;
        }
        Ok(files)
    }
}

/// A checker or interactor with its arguments.
pub(super) fn called(
    program: &Program,
    referee: &Referee,
    case: &Case,
    files: &JuryFiles,
) -> Allowance {
    let program = program
        .with_arguments(referee.rules.protocol.arguments(files))
        .with_arguments(&case.checker_arguments);
    Allowance::of_jury(&program, &referee.rules)
}

/// What it put in its feedback files, or else what it printed.
pub(super) fn message(files: &JuryFiles, printed: Vec<u8>) -> Vec<u8> {
    let read = |name| Data::File(files.feedback.join(name)).slice(0, 4096).ok();
    let mut written: Vec<Vec<u8>> = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
        .into_iter()
        .filter_map(read)
        .collect();
    written.retain(|text| !text.trim_ascii().is_empty());
    written.dedup();
    if written.is_empty() {
        printed
    } else {
        written.iter().map(|text| text.trim_ascii()).collect::<Vec<_>>().join(&b'\n')
    }
}
