//! A case of an interactive problem: the solution talks to the interactor, and never sees the input.

use anyhow::Result;

use super::jury_files::JuryFolder;
use super::probe::Behaviour;
use super::{Harness, JudgedRun, Jury, LimitedProgram, verdict};
use crate::check::PrintedVerdict;
use crate::disk::Spool;
use crate::model::{Case, Data, Ending, Execution, Program, Protocol, Verdict};
use crate::process::{Interaction, Participant};

impl Harness {
    pub(super) fn try_interactive(
        &self,
        jury: &Jury,
        program: &Program,
        interactor: &Program,
        case: &Case,
    ) -> Result<JudgedRun> {
        let protocol = jury.protocol();
        let solution = LimitedProgram::of_solution(program, &jury.rules);
        let is_faultless = |run: &Execution| verdict::of_run(run, &solution.limits, b"").is_none();
        let accepts = |run: &Execution| matches!(run.ending, Ending::Exited(status) if protocol.verdict(status, "") == Some(Verdict::Ac));

        let (interaction, word, report) = self.runners.with(|theirs| {
            let folder = JuryFolder::new(self, theirs.folder(), jury, case, None)?;
            let interactor = folder.call(interactor, jury, case);
            let interaction = self.runners.with(|ours| {
                Interaction::run(
                    Participant {
                        runner: ours,
                        program: &solution.program,
                        hard_limits: solution.hard_limits,
                        is_success: &is_faultless,
                    },
                    Participant {
                        runner: theirs,
                        program: &interactor.program,
                        hard_limits: interactor.hard_limits,
                        is_success: &accepts,
                    },
                )
            })?;
            let said = folder.message().unwrap_or_else(|| interaction.interactor_stderr.clone());
            let word =
                verdict::of_jury("interactor", protocol, interaction.interactor.ending, &said);
            let mut report = Spool::new(&self.cache);
            if let Some(written) = Data::left_at(folder.files.output.clone()) {
                std::io::copy(&mut written.reader(0)?, &mut report)?;
            }
            Ok((interaction, word, report.finish()))
        })?;

        let fault =
            verdict::of_run(&interaction.solution, &solution.limits, &interaction.solution_stderr);
        let mut judgement = verdict::of_dialogue(&interaction, fault, word);
        if judgement.verdict == Verdict::Ac && jury.rules.protocol.is_none() {
            // Its earlier lines may be about single queries.
            let said = String::from_utf8_lossy(&interaction.interactor_stderr);
            let printed = PrintedVerdict::of("", said.trim().lines().last().unwrap_or_default());
            let rejection = printed.filter(|printed| *printed == PrintedVerdict::Words);
            judgement = Behaviour::Unknown.doubt("interactor", rejection).unwrap_or(judgement);
        }
        // Under testlib, the interactor's output file is what a checker then checks.
        if let (Verdict::Ac, Protocol::Testlib, Some(checker)) =
            (judgement.verdict, protocol, &jury.checker)
        {
            judgement = self.check(jury, checker, case, &report)?;
        }
        Ok(JudgedRun {
            judgement,
            execution: interaction.solution,
            time_limit: solution.limits.time,
            output: report,
            stderr: interaction.solution_stderr,
            input: case.input.clone(),
            comparison: jury.comparison(case),
            wrong: None,
            transcript: Some(interaction.transcript),
        })
    }
}
