//! `judge add`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::output;
use crate::import;
use crate::report::prompt::TerminalPrompt;
use crate::report::text;

/// Add a pasted case, a pair of files, or a folder or zip of cases
///
/// With no PATH it asks for the input and then the answer. When they are piped in, the line
/// `--- answer` goes between them. Cases that the problem has already are left out, but one that
/// has no answer gets it.
#[derive(Args)]
#[command(after_help = r"Examples:
  judge add a
  judge add a ~/Downloads/tests.zip
  judge add a input.txt answer.txt
  printf '1 2\n--- answer\n3\n' | judge add a")]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder, which is also `.`]
    target: Option<String>,
    /// A folder or zip of cases in any known layout, or one input
    path: Option<PathBuf>,
    /// The answer to that one input
    answer: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let events = output::events(text::import::report);
        let (path, answer) = (self.path.as_deref(), self.answer.as_deref());
        import::add(self.target.as_deref(), path, answer, &TerminalPrompt, &events)?;
        Ok(Exit::Passed)
    }
}
