//! `judge add`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::exit::Exit;
use crate::disk::shown;
use crate::import::{self, Added, read_pasted};
use crate::model::{Data, Problem, escaped};
use crate::report::{console, import::print_added};
use crate::workspace::Overrides;
use crate::workspace::resolve_one;

/// Add a pasted case, a pair of files, or a folder or zip of cases
///
/// With no PATH it asks for the input and then the answer. When they are piped in, the line
/// `--- answer` goes between them. Cases that the problem has already are left out.
#[derive(Args)]
#[command(after_help = r"Examples:
  judge add standpipe
  judge add standpipe ~/Downloads/tests.zip
  judge add standpipe input.txt answer.txt
  printf '1 1\n0\n--- answer\n0\n' | judge add standpipe")]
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
        if let Some(file) = self.target.as_deref().filter(|target| holds_cases(Path::new(target))) {
            anyhow::bail!(
                "name the problem first, as in `judge add ID {}`; `.` is the one in the current folder",
                escaped(file)
            );
        }
        let overrides = Overrides::default();
        let problem = resolve_one(self.target.as_deref(), &overrides)?.load(&overrides)?.problem;
        let added = match &self.path {
            None => paste(&problem)?,
            Some(path) if path.is_dir() || is_zip(path) => {
                ensure!(
                    self.answer.is_none(),
                    "{} holds its own answers; add one folder or zip at a time",
                    shown(path)
                );
                import::add_group(&problem, path)?
            }
            Some(input) => import::add_case(
                &problem,
                file(input)?,
                self.answer.as_deref().map(file).transpose()?,
            )?,
        };
        print_added(&added)?;
        Ok(Exit::Passed)
    }
}

fn holds_cases(path: &Path) -> bool {
    let is_text = path.extension().is_none_or(|extension| extension == "txt" || extension == "in");
    is_zip(path) || is_text && path.is_file()
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn file(path: &Path) -> Result<Data> {
    let found = path.metadata().with_context(|| format!("cannot read {}", shown(path)))?;
    ensure!(found.is_file(), "{} is not a plain file; pipe it in instead", shown(path));
    let is_archive = ["gz", "tgz", "tar", "xz", "bz2", "zst", "7z", "rar"]
        .iter()
        .any(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
    ensure!(
        !is_archive,
        "{} is an archive, but not a zip; unpack it, and add the folder",
        shown(path)
    );
    Ok(Data::File(path.into()))
}

fn paste(problem: &Problem) -> Result<Added> {
    let is_terminal = io::stdin().is_terminal();
    let ask = |prompt| {
        if is_terminal {
            console::eprint_line(&console::paint(console::BOLD, prompt));
        }
        read_pasted(io::stdin(), is_terminal)
    };
    let pasted = ask("Paste the input, then press Enter and Ctrl-D:")?;
    let input = pasted.text.context(
        "there was no input, so nothing is added; paste or pipe one, or name a file, folder or zip",
    )?;
    let answer = match pasted.after_divider {
        None if is_terminal && problem.kind.interactor().is_none() => {
            ask("Paste the answer likewise, or press only Ctrl-D for none:")?.text
        }
        answer => answer,
    };
    import::add_case(problem, input.into(), answer.map(Data::from))
}
