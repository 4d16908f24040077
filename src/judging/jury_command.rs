//! Calling a checker or interactor: its files in a scratch folder, its arguments, and its reply.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::forked::ForkedBuild;
use super::harness::Harness;
use super::limits::LimitedProgram;
use super::next_pass::NextPass;
use super::printed_verdict::PrintedVerdict;
use super::run::cleaned;
use super::verdict::{self, JuryExit, Reply};
use crate::disk::{PrivateCopy, Spool, is_hidden};
use crate::model::{
    Case, Data, Ending, Judgement, JuryFile, JuryProgram, Problem, Profile, Program, Protocol,
};
use crate::process::{HardLimits, Streams, Tail};

const OUTPUT: &str = ".output";
const FEEDBACK: &str = ".feedback";

/// A checker or interactor that has been built.
#[derive(Clone)]
pub struct JuryCommand {
    pub problem: Arc<Problem>,
    pub limited: LimitedProgram,
    pub protocol: Protocol,
    pub is_protocol_stated: bool,
    arguments: Vec<String>,
}

/// One call of it, with its files in place.
pub struct JuryCall {
    pub program: Program,
    pub hard_limits: HardLimits,
    scratch: PathBuf,
    /// None if its protocol has none.
    feedback: Option<PathBuf>,
    has_strict_scores: bool,
    _copies: Vec<PrivateCopy>,
}

/// What a checker said about one output.
pub struct CheckerReply {
    pub judgement: Judgement,
    /// What it printed in spite of an exit status that accepts.
    pub printed: Option<PrintedVerdict>,
    pub next_pass: Option<NextPass>,
}

impl JuryCommand {
    pub fn build(
        harness: &Harness,
        problem: &Arc<Problem>,
        program: &JuryProgram,
        role: &str,
    ) -> Result<Self> {
        let built = harness.build_unjudged(problem, &program.source, role)?;
        Ok(Self {
            problem: problem.clone(),
            limited: LimitedProgram::jury(&built, problem),
            protocol: program.protocol.unwrap_or_default(),
            is_protocol_stated: program.protocol.is_some(),
            arguments: program.arguments.clone(),
        })
    }

    /// The same, forked. If that cannot be, it adds a note.
    pub fn forked(
        &self,
        harness: &Harness,
        program: &JuryProgram,
        role: &str,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let problem = &self.problem;
        let writes_files = self.has_feedback() || problem.kind.interactor().is_some();
        let build = match writes_files && problem.options.sandbox {
            true => ForkedBuild::unable_to_write(),
            false => harness.build_forked(problem, &program.source, Profile::Release, false)?,
        };
        Ok(match build.or_note(&format!("the {role}"), notes) {
            Some(built) => {
                Self { limited: LimitedProgram::jury(&built, &self.problem), ..self.clone() }
            }
            None => self.clone(),
        })
    }

    /// Runs it as a checker.
    pub fn check(&self, harness: &Harness, case: &Case, output: &Data) -> Result<CheckerReply> {
        let (in_file, stdin) = match self.protocol.takes(JuryFile::Output) {
            true => (Some(output), None),
            false => (None, Some(output)),
        };
        harness.runners.with(|runner| {
            let call = self.prepare(harness, runner.folder(), case, in_file)?;
            let (mut stdout, mut stderr) = (Spool::new(&harness.cache), Tail::default());
            let streams = Streams { stdin, stdout: &mut stdout, stderr: &mut stderr };
            let ending = runner.run(&call.program, call.hard_limits, streams)?.ending;
            let stdout = stdout.finish();
            let next_pass = self.next_pass(harness, &call, case, &stdout)?;
            // What it prints for the next pass is not its message.
            let kept = if next_pass.is_some() && !self.has_feedback() { 0 } else { Tail::KEPT };
            let exit = call.exit(ending, stdout.end(kept)?, stderr.into_bytes());
            let printed = PrintedVerdict::of(&exit.reply.stdout, &exit.reply.stderr);
            Ok(CheckerReply {
                judgement: verdict::of_jury("checker", self.protocol, &exit),
                printed: printed.filter(|_| ending == Ending::CLEAN),
                next_pass,
            })
        })
    }

    /// `written` is the next input under the protocols that have no feedback folder.
    pub fn next_pass(
        &self,
        harness: &Harness,
        call: &JuryCall,
        case: &Case,
        written: &Data,
    ) -> Result<Option<NextPass>> {
        if let Some(folder) = &call.feedback {
            return NextPass::left_in(folder, &harness.cache);
        }
        let is_last = case.pass() >= self.problem.options.passes;
        let next =
            || NextPass { input: written.clone(), feedback: Vec::new(), is_asked_for: false };
        Ok((!is_last).then(next))
    }

    fn has_feedback(&self) -> bool {
        self.protocol.takes(JuryFile::Feedback)
    }

    /// With an `output`, that is a file too.
    pub fn prepare(
        &self,
        harness: &Harness,
        scratch: &Path,
        case: &Case,
        output: Option<&Data>,
    ) -> Result<JuryCall> {
        let cache = &harness.cache;
        let answer = case.answer.clone().unwrap_or_else(|| Vec::new().into());
        let answer = cleaned(&answer, self.problem.comparison_for(case), cache)?;
        // The copies keep their names, which a checker may print or read a group from.
        let input_name = own_name(&case.input).unwrap_or(".input".as_ref());
        let answer_name = own_name(&answer).filter(|name| !name.eq_ignore_ascii_case(input_name));
        let path = |file: JuryFile| match file {
            JuryFile::Input => scratch.join(input_name),
            JuryFile::Output => scratch.join(OUTPUT),
            JuryFile::Answer => scratch.join(answer_name.unwrap_or(".answer".as_ref())),
            // Joining nothing adds the slash that these programs expect.
            JuryFile::Feedback => scratch.join(FEEDBACK).join(""),
        };

        let files = [
            (JuryFile::Input, Some(&case.input)),
            (JuryFile::Answer, Some(&answer)),
            (JuryFile::Output, output),
        ];
        let mut copies = Vec::new();
        for (file, data) in files.into_iter().filter(|(file, _)| self.protocol.takes(*file)) {
            copies.extend(data.map(|data| PrivateCopy::new(data, path(file), cache)).transpose()?);
        }
        let feedback = self.has_feedback().then(|| path(JuryFile::Feedback));
        if let Some(folder) = &feedback {
            fs::create_dir(folder).with_context(|| cache.unwritable())?;
            for (name, data) in case.later_pass.iter().flat_map(|pass| &pass.feedback) {
                data.save_at(&folder.join(name))?;
            }
        }
        let program = (self.limited.program)
            .with_arguments(self.protocol.arguments().iter().map(|file| path(*file)))
            .with_arguments(case.jury_arguments.as_ref().unwrap_or(&self.arguments));
        Ok(JuryCall {
            program,
            hard_limits: self.limited.hard_limits,
            scratch: scratch.into(),
            feedback,
            has_strict_scores: self.problem.options.has_strict_scores,
            _copies: copies,
        })
    }
}

impl JuryCall {
    /// Its message is what it put in its feedback files, or else what it printed.
    pub fn exit(&self, ending: Ending, stdout: Vec<u8>, stderr: Vec<u8>) -> JuryExit {
        let read = |name| Data::left_at(self.feedback.as_ref()?.join(name))?.slice(0, 4096).ok();
        let mut feedback: Vec<Vec<u8>> = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
            .into_iter()
            .filter_map(read)
            .map(|text| text.trim_ascii().to_vec())
            .filter(|text| !text.is_empty())
            .collect();
        feedback.dedup();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let reply = Reply {
            status: if let Ending::Exited(status) = ending { Some(status) } else { None },
            stdout: text(&stdout),
            stderr: text(&stderr),
            score_file: read("score.txt").as_deref().map(text),
            multiplier_file: read("score_multiplier.txt").as_deref().map(text),
            is_strict: self.has_strict_scores,
        };
        let message =
            if feedback.is_empty() { [stderr, stdout].concat() } else { feedback.join(&b'\n') };
        let mut exit = JuryExit::new(&self.program, ending, message);
        exit.reply = reply;
        exit
    }

    /// What an interactor wrote for the checker.
    pub fn written_output(&self) -> Option<Data> {
        Data::left_at(self.scratch.join(OUTPUT))
    }
}

fn own_name(data: &Data) -> Option<&OsStr> {
    let Data::File(path) = data else { return None };
    path.file_name().filter(|_| !is_hidden(path))
}
