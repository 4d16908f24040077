//! The files of a checker or interactor, laid out in its scratch folder.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Harness, Jury, LimitedProgram};
use crate::check::JuryFiles;
use crate::disk::PrivateCopy;
use crate::model::{Case, Data, Program, Protocol};

pub struct JuryFolder {
    pub files: JuryFiles,
    _copies: Vec<PrivateCopy>,
}

impl JuryFolder {
    /// An interactor has no `output` to read.
    pub fn new(
        harness: &Harness,
        scratch: &Path,
        jury: &Jury,
        case: &Case,
        output: Option<&Data>,
    ) -> Result<Self> {
        let answer = case.answer.clone().unwrap_or_else(|| Vec::new().into());
        let answer = harness.clean(&answer, jury.comparison(case))?;
        // The copies keep their names, which a checker may print or read a group from.
        let input_name = own_name(&case.input).unwrap_or(".input".as_ref());
        let answer_name = own_name(&answer).filter(|name| !name.eq_ignore_ascii_case(input_name));
        let files = JuryFiles {
            input: scratch.join(input_name),
            output: scratch.join(".output"),
            answer: scratch.join(answer_name.unwrap_or(".answer".as_ref())),
            feedback: scratch.join(".feedback"),
        };
        let wanted = [(&case.input, &files.input), (&answer, &files.answer)];
        let copies = (wanted.into_iter().chain(output.zip(Some(&files.output))))
            .map(|(data, path)| PrivateCopy::new(data, path.clone(), &harness.cache))
            .collect::<Result<_>>()?;
        if jury.protocol() == Protocol::Icpc {
            fs::create_dir(&files.feedback).with_context(|| harness.cache.unwritable())?;
        }
        Ok(Self { files, _copies: copies })
    }

    /// A checker or interactor with its arguments.
    pub fn call(&self, program: &Program, jury: &Jury, case: &Case) -> LimitedProgram {
        let program = program
            .with_arguments(jury.protocol().arguments(&self.files))
            .with_arguments(&case.checker_arguments);
        LimitedProgram::of_jury(&program, &jury.rules)
    }

    /// What the program put in its feedback files.
    pub fn message(&self) -> Option<Vec<u8>> {
        let read = |name| Data::left_at(self.files.feedback.join(name))?.slice(0, 4096).ok();
        let mut written: Vec<Vec<u8>> = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
            .into_iter()
            .filter_map(read)
            .map(|text| text.trim_ascii().to_vec())
            .filter(|text| !text.is_empty())
            .collect();
        written.dedup();
        (!written.is_empty()).then(|| written.join(&b'\n'))
    }
}

fn own_name(data: &Data) -> Option<&OsStr> {
    let Data::File(path) = data else { return None };
    path.file_name().filter(|name| !name.as_encoded_bytes().starts_with(b"."))
}
