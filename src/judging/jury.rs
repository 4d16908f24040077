//! Running the judging side's own programs: checkers, and anything that just reads and prints.

use anyhow::Result;

use super::jury_files::JuryFolder;
use super::probe::Behaviour;
use super::{Harness, Jury, LimitedProgram, verdict};
use crate::check::PrintedVerdict;
use crate::disk::Spool;
use crate::model::{Case, Data, Ending, Judgement, Program, Protocol, Rules, Verdict};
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
    pub fn describe_failure(&self) -> String {
        verdict::failure(self.ending, &self.stderr)
    }
}

/// What a checker said of one output.
pub(super) struct Checked {
    pub judgement: Judgement,
    /// What it printed in spite of an exit status that accepts.
    pub printed: Option<PrintedVerdict>,
}

impl Harness {
    pub fn consult(&self, program: &Program, rules: &Rules, stdin: Option<&Data>) -> Result<Reply> {
        let LimitedProgram { program, hard_limits, .. } = LimitedProgram::of_jury(program, rules);
        let (mut stdout, mut stderr) = (Spool::new(&self.cache), Tail::default());
        let streams = Streams { stdin, stdout: &mut stdout, stderr: &mut stderr };
        let ending = self.runners.with(|runner| runner.run(&program, hard_limits, streams))?.ending;
        Ok(Reply { ending, stdout: stdout.finish(), stderr: stderr.into_bytes() })
    }

    pub(super) fn check(
        &self,
        jury: &Jury,
        checker: &Program,
        case: &Case,
        output: &Data,
    ) -> Result<Judgement> {
        let Checked { judgement, printed } =
            self.check_with_any_answer(jury, checker, case, output)?;
        if judgement.verdict != Verdict::Ac || jury.rules.protocol.is_some() {
            return Ok(judgement);
        }
        // Where an interactor decides, the checker after it often has nothing left to reject.
        let behaviour = match jury.interactor {
            Some(_) => Behaviour::Unknown,
            None => self.probe(jury, checker, case, output)?,
        };
        Ok(behaviour.doubt("checker", printed).unwrap_or(judgement))
    }

    fn check_with_any_answer(
        &self,
        jury: &Jury,
        checker: &Program,
        case: &Case,
        output: &Data,
    ) -> Result<Checked> {
        let against = |answer: Data| {
            let case = Case { answer: Some(answer), ..case.clone() };
            self.run_checker(jury, checker, &case, output)
        };
        if let Some(answer) = &case.answer {
            return against(answer.clone());
        }
        // Many checkers need no answer. A word that stays the same under a second answer, chosen to
        // change it, does not depend on the answer.
        let first = against(Vec::new().into())?;
        let is_confirmed = match first.judgement.verdict {
            Verdict::Ac => against(b"?\n".to_vec().into())?.judgement.verdict == Verdict::Ac,
            Verdict::Wa => against(output.clone())?.judgement == first.judgement,
            _ => false,
        };
        if is_confirmed {
            return Ok(first);
        }
        let message = first.judgement.message;
        let said = if message.is_empty() { "" } else { "; without one, " };
        let judgement =
            Verdict::Ran.because(format!("no answer to give the checker{said}{message}"));
        Ok(Checked { judgement, printed: None })
    }

    pub(super) fn run_checker(
        &self,
        jury: &Jury,
        checker: &Program,
        case: &Case,
        output: &Data,
    ) -> Result<Checked> {
        let protocol = jury.protocol();
        self.runners.with(|runner| {
            let in_file = Some(output).filter(|_| protocol == Protocol::Testlib);
            let folder = JuryFolder::new(self, runner.folder(), jury, case, in_file)?;
            let LimitedProgram { program, hard_limits, .. } = folder.call(checker, jury, case);
            let (mut stdout, mut stderr) = (Tail::default(), Tail::default());
            let stdin = Some(output).filter(|_| protocol == Protocol::Icpc);
            let streams = Streams { stdin, stdout: &mut stdout, stderr: &mut stderr };
            let ending = runner.run(&program, hard_limits, streams)?.ending;
            let [stdout, stderr] = [stdout, stderr].map(Tail::into_bytes);
            let [out, err] = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes));
            let printed = PrintedVerdict::of(&out, &err).filter(|_| ending == Ending::CLEAN);
            let said = folder.message().unwrap_or_else(|| [stderr, stdout].concat());
            Ok(Checked { judgement: verdict::of_jury("checker", protocol, ending, &said), printed })
        })
    }
}
