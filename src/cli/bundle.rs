//! `judge bundle`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::Exit;
use super::select::Single;
use super::submit::{on_errand, refused};
use crate::disk::{self, shown};
use crate::report::console;
use crate::submit::{Finding, Packed};
use crate::workspace::{Choices, Workspace};

/// Print the one source file that a judge would get
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem you stand in]
    target: Option<String>,
    /// Write it to this file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const EXAMPLES: &str = "\
The file holds the solution and the local library code or headers that it uses. It is compiled
alone first, as the judge of the problem's URL would compile it.

Examples:
  judge bundle standpipe
  judge bundle a.cpp -o submission.cpp";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let single = Single::select(self.target.as_deref(), &Choices::default())?;
        let packed = match on_errand(&single, false, |errand| errand.bundle()) {
            Ok((packed, Finding::Compiled)) => packed,
            Ok(_) => return Ok(Exit::Failed),
            Err(error) => return refused(error),
        };
        match &self.output {
            Some(path) => write(path, &packed, &single.workspace)?,
            None => console::print_bytes(packed.bundle.source.as_bytes())?,
        }
        Ok(Exit::Passed)
    }
}

/// An earlier bundle may be replaced, but nothing that the workspace, the problem or the bundle is
/// made of.
fn write(path: &Path, packed: &Packed, workspace: &Workspace) -> Result<()> {
    let Ok(existing) = path.canonicalize() else { return disk::write(path, &packed.bundle.source) };
    ensure!(existing.is_file(), "{} is not a file; give -o a file's name", shown(path));

    let problem = &packed.job.problem;
    let jury = [&problem.checker, &problem.interactor, &problem.generator, &problem.validator];
    let solutions = problem.entries.iter().filter_map(|entry| entry.source.as_ref().ok());
    let programs = jury.into_iter().flatten().chain(solutions).map(|source| &source.path);
    let cases = problem.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
    let settings = problem.folder.join("problem.toml");
    let files = programs.chain(&packed.bundle.files).chain(&problem.spec).chain([&settings]);
    let mut precious = files.map(PathBuf::as_path).chain(cases.filter_map(|data| data.path()));
    ensure!(
        !precious.any(|own| own.canonicalize().is_ok_and(|own| own == existing)),
        "{} is part of {}, so it is not overwritten; give -o another name",
        shown(path),
        problem.id,
    );
    let is_below =
        |place: &Path| place.canonicalize().is_ok_and(|place| existing.starts_with(place));
    let is_workspaces = workspace.root.as_ref().is_some_and(|root| {
        ["problems", "cases", "templates", "judge.toml"]
            .iter()
            .any(|name| is_below(&root.join(name)))
    });
    let is_beside = existing.parent() == problem.folder.canonicalize().ok().as_deref();
    ensure!(
        is_beside && !existing.ends_with("judge.toml") || !is_workspaces,
        "{} is part of the workspace, so it is not overwritten; give -o another name",
        shown(path),
    );
    disk::write(&existing, &packed.bundle.source)
}
