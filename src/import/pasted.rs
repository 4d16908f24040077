//! A case as it is pasted or piped: the input, and perhaps a dividing line and the answer.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use crate::disk;
use crate::model::Bytes;

/// A bare `---` would be a row of some grids.
const DIVIDER: &str = "--- answer";
const MAX_SIZE: Bytes = Bytes::mib(256);
/// A terminal silently drops the rest of a line that fills its buffer.
const TERMINAL_LINE: usize = if cfg!(target_os = "macos") { 1023 } else { 4095 };

/// Text with plain line ends; a part with only whitespace is `None`.
#[derive(Debug, PartialEq)]
pub struct Pasted {
    pub text: Option<Vec<u8>>,
    pub after_divider: Option<Vec<u8>>,
}

pub fn read_pasted(source: impl Read, is_terminal: bool) -> Result<Pasted> {
    let advice = "save the input and the answer as files, and name those after the target";
    let mut bytes = Vec::new();
    let source = if is_terminal {
        Box::new(source) as Box<dyn Read>
    } else {
        Box::new(disk::decoded(source))
    };
    source.take(MAX_SIZE.0 + 1).read_to_end(&mut bytes).context("cannot read the case")?;
    ensure!(bytes.len() as u64 <= MAX_SIZE.0, "the case is over {MAX_SIZE}; {advice}");

    let mut parts = vec![Vec::new()];
    for (number, line) in (1_u64..).zip(bytes.split_inclusive(|&byte| byte == b'\n')) {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        ensure!(
            !is_terminal || line.len() < TERMINAL_LINE,
            "line {number} is too long for a terminal, which has cut off its end; {advice}"
        );
        if line.trim_ascii().eq_ignore_ascii_case(DIVIDER.as_bytes()) {
            ensure!(
                parts.len() == 1,
                "line {number} is a second `{DIVIDER}`; add one case at a time"
            );
            parts.push(Vec::new());
        } else if let Some(part) = parts.last_mut() {
            part.extend(line.strip_suffix(b"\r").unwrap_or(line));
            part.push(b'\n');
        }
    }
    // Pressing Enter before Ctrl-D leaves a blank line that was never part of the case.
    for part in parts.iter_mut().filter(|part| is_terminal && part.ends_with(b"\n\n")) {
        part.pop();
    }
    let mut parts =
        parts.into_iter().map(|part| Some(part).filter(|part| !part.trim_ascii().is_empty()));
    Ok(Pasted { text: parts.next().flatten(), after_divider: parts.next().flatten() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_line_that_a_terminal_has_cut_is_refused() {
        let line = [b'7'; TERMINAL_LINE];
        assert!(
            read_pasted(&line[..], true).unwrap_err().to_string().starts_with("line 1 is too long")
        );
        assert!(read_pasted(&line[1..], true).is_ok() && read_pasted(&line[..], false).is_ok());
    }

    #[test]
    fn the_enter_before_ctrl_d_adds_no_line() {
        assert_eq!(read_pasted(&b"1\n\n2\n\n"[..], true).unwrap().text.unwrap(), b"1\n\n2\n");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn windows_text_gives_the_same_case(input in "1([- 1]{0,4}\n){1,4}", answer in "2([- 1]{0,4}\n){0,3}2") {
            let piped = format!("\u{feff}{input} --- Answer \n{answer}").replace('\n', "\r\n");
            let expected = Pasted { text: Some(input.into()), after_divider: Some((answer + "\n").into()) };
            prop_assert_eq!(read_pasted(piped.as_bytes(), false).unwrap(), expected);
        }
    }
}
