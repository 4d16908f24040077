//! Running the judging side's own programs: checkers, and anything that just reads and prints.

use anyhow::Result;

use super::jury_files::JuryFolder;
use super::probe::Behaviour;
use super::{Allowance, Judge, Referee, verdict};
use crate::check::PrintedVerdict;
use crate::disk::Spool;
use crate::model::{Case, Data, Ending, Program, Protocol, Rules, Ruling, Verdict};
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
        verdict::failure(self.ending, &self.stderr)
    }
}

/// What a checker said of one output.
pub(super) struct Checked {
    pub ruling: Ruling,
    /// What it printed in spite of an exit status that accepts.
    pub printed: Option<PrintedVerdict>,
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
        output: &Data,
    ) -> Result<Ruling> {
        let Checked { ruling, printed } =
            self.check_with_any_answer(referee, checker, case, output)?;
        if ruling.verdict != Verdict::Ac || referee.rules.protocol.is_some() {
            return Ok(ruling);
        }
        // Where an interactor decides, the checker after it often has nothing left to reject.
        let behaviour = match referee.interactor {
            Some(_) => Behaviour::Unknown,
            None => self.probe(referee, checker, case, output)?,
        };
        Ok(behaviour.doubt("checker", printed).unwrap_or(ruling))
    }

    fn check_with_any_answer(
        &self,
        referee: &Referee,
        checker: &Program,
        case: &Case,
        output: &Data,
    ) -> Result<Checked> {
        let against = |answer: Data| {
            let case = Case { answer: Some(answer), ..case.clone() };
            self.run_checker(referee, checker, &case, output)
        };
        if let Some(answer) = &case.answer {
            return against(answer.clone());
        }
        // Many checkers need no answer. A word that stays the same under a second answer, chosen to
        // change it, does not depend on the answer.
        let first = against(Vec::new().into())?;
        let is_confirmed = match first.ruling.verdict {
            Verdict::Ac => against(b"?\n".to_vec().into())?.ruling.verdict == Verdict::Ac,
            Verdict::Wa => against(output.clone())?.ruling == first.ruling,
            _ => false,
        };
        if is_confirmed {
            return Ok(first);
        }
        let message = first.ruling.message;
        let said = if message.is_empty() { "" } else { "; without one, " };
        let ruling = Verdict::Ran.because(format!("no answer to give the checker{said}{message}"));
        Ok(Checked { ruling, printed: None })
    }

    pub(super) fn run_checker(
        &self,
        referee: &Referee,
        checker: &Program,
        case: &Case,
        output: &Data,
    ) -> Result<Checked> {
        let protocol = referee.protocol();
        self.runners.with(|runner| {
            let in_file = Some(output).filter(|_| protocol == Protocol::Testlib);
            let folder = JuryFolder::new(self, runner.folder(), referee, case, in_file)?;
            let Allowance { program, budget, .. } = folder.call(checker, referee, case);
            let (mut stdout, mut stderr) = (Tail::default(), Tail::default());
            let stdin = Some(output).filter(|_| protocol == Protocol::Icpc);
            let streams = Streams { stdin, stdout: &mut stdout, stderr: &mut stderr };
            let ending = runner.run(&program, budget, streams)?.ending;
            let [stdout, stderr] = [stdout, stderr].map(Tail::into_bytes);
            let [out, err] = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes));
            let printed = PrintedVerdict::of(&out, &err).filter(|_| ending == Ending::CLEAN);
            let said = folder.message().unwrap_or_else(|| [stderr, stdout].concat());
            Ok(Checked { ruling: verdict::of_jury("checker", protocol, ending, &said), printed })
        })
    }
}
