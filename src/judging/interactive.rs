//! A case of an interactive problem: the solution talks to the interactor, and never sees the input.

use anyhow::Result;

use super::jury_files::JuryFolder;
use super::probe::Behaviour;
use super::{Allowance, Judge, Referee, Trial, verdict};
use crate::check::PrintedVerdict;
use crate::disk::Spool;
use crate::model::{Case, Data, Ending, Execution, Program, Protocol, Verdict};
use crate::process::{Dialogue, Speaker};

impl Judge {
    pub(super) fn try_interactive(
        &self,
        referee: &Referee,
        program: &Program,
        interactor: &Program,
        case: &Case,
    ) -> Result<Trial> {
        let protocol = referee.protocol();
        let solution = Allowance::of_solution(program, &referee.rules);
        let is_faultless = |run: &Execution| verdict::of_run(run, &solution.limits, b"").is_none();
        let accepts = |run: &Execution| matches!(run.ending, Ending::Exited(status) if protocol.verdict(status, "") == Some(Verdict::Ac));

        let (dialogue, word, report) = self.runners.with(|theirs| {
            let folder = JuryFolder::new(self, theirs.folder(), referee, case, None)?;
            let interactor = folder.call(interactor, referee, case);
            let dialogue = self.runners.with(|ours| {
                Dialogue::hold(
                    Speaker {
                        runner: ours,
                        program: &solution.program,
                        budget: solution.budget,
                        is_content: &is_faultless,
                    },
                    Speaker {
                        runner: theirs,
                        program: &interactor.program,
                        budget: interactor.budget,
                        is_content: &accepts,
                    },
                )
            })?;
            let said = folder.message().unwrap_or_else(|| dialogue.interactor_stderr.clone());
            let word = verdict::of_jury("interactor", protocol, dialogue.interactor.ending, &said);
            let mut report = Spool::new(&self.cache);
            if let Some(written) = Data::left_at(folder.files.output.clone()) {
                std::io::copy(&mut written.reader(0)?, &mut report)?;
            }
            Ok((dialogue, word, report.finish()))
        })?;

        let fault =
            verdict::of_run(&dialogue.solution, &solution.limits, &dialogue.solution_stderr);
        let mut ruling = verdict::of_dialogue(&dialogue, fault, word);
        if ruling.verdict == Verdict::Ac && referee.rules.protocol.is_none() {
            // Its earlier lines may be about single queries.
            let said = String::from_utf8_lossy(&dialogue.interactor_stderr);
            let printed = PrintedVerdict::of("", said.trim().lines().last().unwrap_or_default());
            let rejection = printed.filter(|printed| *printed == PrintedVerdict::Words);
            ruling = Behaviour::Unknown.doubt("interactor", rejection).unwrap_or(ruling);
        }
        // Under testlib, the interactor's output file is what a checker then checks.
        if let (Verdict::Ac, Protocol::Testlib, Some(checker)) =
            (ruling.verdict, protocol, &referee.checker)
        {
            ruling = self.check(referee, checker, case, &report)?;
        }
        Ok(Trial {
            ruling,
            execution: dialogue.solution,
            time_limit: solution.limits.time,
            output: report,
            stderr: dialogue.solution_stderr,
            input: case.input.clone(),
            comparison: referee.comparison(case),
            wrong: None,
            transcript: Some(dialogue.transcript),
        })
    }
}
