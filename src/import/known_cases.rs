//! Finds the cases that a problem already has for a new input, and gives them a missing answer.

use std::collections::HashMap;
use std::io::{BufReader, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::staging::is_taken;
use crate::disk::{self, LineEnds};
use crate::model::{Case, Data};
use crate::workspace::answer_path;

/// How many visible characters of an input are read to tell it from most others.
const START_LENGTH: usize = 256;

/// Cases by their content. Only those that start like a new one are ever read whole, once each.
pub struct KnownCases<'a> {
    /// Whether line ends and byte-order marks make two files different.
    is_exact: bool,
    unread: HashMap<Vec<u8>, Vec<&'a Case>>,
    by_input: HashMap<blake3::Hash, Vec<&'a Case>>,
}

/// The known cases that have the input of a new one.
#[derive(Default)]
pub struct SameInput<'a> {
    /// Whether one of them says all that the new case says.
    pub is_known: bool,
    /// If the new case has an answer, those that have none.
    pub unanswered: Vec<&'a Case>,
    pub with_other_answer: Option<&'a Case>,
}

impl<'a> KnownCases<'a> {
    pub fn new(cases: impl IntoIterator<Item = &'a Case>, is_exact: bool) -> Self {
        let mut unread: HashMap<_, Vec<_>> = HashMap::new();
        for case in cases {
            // `judge test` reports a case that cannot be read.
            if let Ok(start) = start(&case.input) {
                unread.entry(start).or_default().push(case);
            }
        }
        Self { is_exact, unread, by_input: HashMap::new() }
    }

    pub fn find(&mut self, input: &Data, answer: Option<&Data>) -> Result<SameInput<'a>> {
        for case in self.unread.remove(&start(input)?).unwrap_or_default() {
            if let Ok(digest) = self.digest(&case.input) {
                self.by_input.entry(digest).or_default().push(case);
            }
        }
        let mut same = SameInput::default();
        let Some(cases) = self.by_input.get(&self.digest(input)?) else { return Ok(same) };
        let Some(answer) = answer else { return Ok(SameInput { is_known: true, ..same }) };
        let answer = self.digest(answer)?;
        for &case in cases {
            match &case.answer {
                None => same.unanswered.push(case),
                Some(own) if self.digest(own).is_ok_and(|own| own == answer) => {
                    same.is_known = true
                }
                Some(_) => same.with_other_answer = Some(case),
            }
        }
        Ok(same)
    }

    /// A pasted case always ends with a line end, so a missing one makes no difference either.
    fn digest(&self, data: &Data) -> Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        if self.is_exact {
            return Ok(hasher.update_reader(data.reader(0)?)?.finalize());
        }
        let (mut line_ends, mut last) = (LineEnds::default(), b'\n');
        let read = disk::for_each_block(disk::decoded(data.reader(0)?), |block| {
            let block = line_ends.plain(block);
            last = block.last().copied().unwrap_or(last);
            hasher.update(block);
            Ok(ControlFlow::Continue(()))
        });
        _ = read.context("cannot read a case")?;
        Ok(hasher.update(if last == b'\n' { b"" } else { b"\n" }).finalize())
    }
}

fn start(input: &Data) -> Result<Vec<u8>> {
    let bytes = BufReader::new(disk::decoded(input.reader(0)?)).bytes();
    let visible = bytes.filter(|byte| !byte.as_ref().is_ok_and(u8::is_ascii_whitespace));
    visible.take(START_LENGTH).collect::<Result<_, _>>().context("cannot read a case")
}

/// Where the missing answer of `case` can be written. A case inside another tool's file has no place.
pub fn free_answer_path(case: &Case) -> Option<PathBuf> {
    answer_path(case.input.path()?).filter(|path| !is_taken(path))
}

/// Says whether it wrote: an answer that has appeared in the meantime stays.
pub fn write_answer(path: &Path, answer: &Data) -> Result<bool> {
    disk::create(path, answer.slice(0, u64::MAX)?)
}
