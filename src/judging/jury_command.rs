//! Calling a checker or interactor: its files in a scratch folder, its arguments, and its reply.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::forked::ForkedBuild;
use super::harness::Harness;
use super::limits::LimitedProgram;
use super::printed_verdict::PrintedVerdict;
use super::run::cleaned;
use super::verdict::{self, JuryExit};
use crate::disk::PrivateCopy;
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
    _copies: Vec<PrivateCopy>,
}

/// What a checker said about one output.
pub struct CheckerReply {
    pub judgement: Judgement,
    /// What it printed in spite of an exit status that accepts.
    pub printed: Option<PrintedVerdict>,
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
        let writes_files =
            self.protocol.takes(JuryFile::Feedback) || problem.kind.interactor().is_some();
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
            let (mut stdout, mut stderr) = (Tail::default(), Tail::default());
            let streams = Streams { stdin, stdout: &mut stdout, stderr: &mut stderr };
            let ending = runner.run(&call.program, call.hard_limits, streams)?.ending;
            let [stdout, stderr] = [stdout, stderr].map(Tail::into_bytes);
            let [out, err] = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes));
            let printed = PrintedVerdict::of(&out, &err).filter(|_| ending == Ending::CLEAN);
            let exit = call.exit(ending, [stderr, stdout].concat());
            Ok(CheckerReply {
                judgement: verdict::of_jury("checker", self.protocol, &exit),
                printed,
            })
        })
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

        let mut copies = vec![
            PrivateCopy::new(&case.input, path(JuryFile::Input), cache)?,
            PrivateCopy::new(&answer, path(JuryFile::Answer), cache)?,
        ];
        if let Some(output) = output {
            copies.push(PrivateCopy::new(output, path(JuryFile::Output), cache)?);
        }
        if self.protocol.takes(JuryFile::Feedback) {
            fs::create_dir(path(JuryFile::Feedback)).with_context(|| cache.unwritable())?;
        }
        let program = (self.limited.program)
            .with_arguments(self.protocol.arguments().iter().map(|file| path(*file)))
            .with_arguments(case.jury_arguments.as_ref().unwrap_or(&self.arguments));
        let hard_limits = self.limited.hard_limits;
        Ok(JuryCall { program, hard_limits, scratch: scratch.into(), _copies: copies })
    }
}

impl JuryCall {
    /// Its message is what it put in its feedback files, or else what it `printed`.
    pub fn exit(&self, ending: Ending, printed: Vec<u8>) -> JuryExit {
        let read =
            |name| Data::left_at(self.scratch.join(FEEDBACK).join(name))?.slice(0, 4096).ok();
        let mut feedback: Vec<Vec<u8>> = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
            .into_iter()
            .filter_map(read)
            .map(|text| text.trim_ascii().to_vec())
            .filter(|text| !text.is_empty())
            .collect();
        feedback.dedup();
        let message = if feedback.is_empty() { printed } else { feedback.join(&b'\n') };
        JuryExit::new(&self.program, ending, message)
    }

    /// What an interactor wrote for the checker.
    pub fn written_output(&self) -> Option<Data> {
        Data::left_at(self.scratch.join(OUTPUT))
    }
}

fn own_name(data: &Data) -> Option<&OsStr> {
    let Data::File(path) = data else { return None };
    path.file_name().filter(|name| !name.as_encoded_bytes().starts_with(b"."))
}
