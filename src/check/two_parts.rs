//! Answers in two parts, as at Advent of Code: the first on line 1, and the second after it.
//! An example often gives only one of them.

use anyhow::Result;

use super::wrong_answer::{self, WrongAnswer};
use crate::model::{Comparison, Data};

/// No part comes near this, so anything longer is compared whole.
const MAX_PART_SIZE: u64 = 1 << 20;

/// Whether an answer gives part 1, and part 2.
pub fn known_parts(answer: &Data) -> Result<[bool; 2]> {
    let text = answer.slice(0, MAX_PART_SIZE)?;
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    Ok(split(text).map(|part| !part.trim_ascii().is_empty()))
}

fn split(text: &[u8]) -> [&[u8]; 2] {
    text.split_at(memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1)).into()
}

/// Compares only the parts that the answer gives.
pub fn compare(
    answer: &Data,
    output: &Data,
    comparison: Comparison,
) -> Result<Option<WrongAnswer>> {
    let whole = |output: &Data| wrong_answer::find(answer, output, comparison, 0);
    let Some(wrong) = whole(output)? else { return Ok(None) };
    let text = output.slice(0, MAX_PART_SIZE)?;
    let [first, second] = split(&text);
    let is_whole = (text.len() as u64) < MAX_PART_SIZE;
    match known_parts(answer)? {
        [true, false] if is_whole => {
            let Some(mut wrong) = whole(&first.to_vec().into())? else { return Ok(None) };
            if whole(&second.to_vec().into())?.is_none() {
                let hint =
                    "if that is part 2's answer, put an empty line before it in the answer's file";
                wrong.hint = Some(hint.into());
            }
            Ok(Some(wrong))
        }
        [false, true] if is_whole => whole(&[b"\n", second].concat().into()),
        _ => Ok(Some(wrong)),
    }
}
