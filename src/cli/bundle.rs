//! `judge bundle`.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use super::exit::Exit;
use super::flags::SandboxFlag;
use super::submit::{refused, with_submitter};
use crate::bundle;
use crate::disk::OutputFile;
use crate::disk::{self, CacheFolder, shown};
use crate::judging::SingleJob;
use crate::model::{Bytes, Data, Job};
use crate::report::console;
use crate::submit::{CheckResult, SavedBundle};
use crate::workspace::Workspace;

/// Print the one source file that a judge would get
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// Write it to this file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

const EXAMPLES: &str = "\
The file holds the solution and the local library code or headers that it uses. It is compiled
alone first, as the judge of the problem's URL would compile it.

Examples:
  judge bundle standpipe
  judge bundle a.cpp -o submission.cpp";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let single = super::submit::load(self.target.as_deref(), self.sandbox)?;
        let saved = match with_submitter(&single, false, |submitter| submitter.bundle()) {
            Ok((saved, CheckResult::Compiled)) => saved,
            Ok(_) => return Ok(Exit::Failed),
            Err(error) => return refused(error),
        };
        match &self.output {
            Some(path) => write(path, &saved, &single)?,
            None => console::print_bytes(&saved.bundle.source)?,
        }
        Ok(Exit::Passed)
    }
}

/// No judge takes a source of this size.
const LARGEST_BUNDLE: Bytes = Bytes::mib(64);

/// A bundle can look like any source, so the cache remembers what was last written to each place.
fn write(path: &Path, saved: &SavedBundle, single: &SingleJob) -> Result<()> {
    refuse_own_files(path, saved, &single.target.workspace)?;
    let (cache, source): (_, &[u8]) = (&single.harness.cache, saved.bundle.source.as_ref());
    let record = |file: &Path| {
        anyhow::Ok(disk::key([b"bundle", file.canonicalize()?.as_os_str().as_encoded_bytes()]))
    };
    let extension = path.extension().unwrap_or_default();
    let is_bundle = |file: &Path| {
        let earlier = Data::File(file.into()).slice(0, LARGEST_BUNDLE.0)?;
        Ok(match fs::read_to_string(cache.path(CacheFolder::History, &record(file)?)) {
            _ if earlier == source => true,
            Ok(digest) => digest == disk::key([&earlier]),
            Err(_) if bundle::has_bundled_code(&earlier) => true,
            // The cache may have been deleted since, and a script must still be able to go on.
            Err(_) if is_named_as_bundle(path, &single.job) => {
                let name = Path::new(&disk::key([&earlier])[..12]).with_extension(extension);
                let backup = cache.folder(CacheFolder::Outputs)?.join(name);
                disk::write(&backup, earlier)?;
                console::warn(&format!(
                    "{} is replaced; what it held is in {}",
                    shown(path),
                    shown(&backup)
                ));
                true
            }
            Err(_) => false,
        })
    };
    let example = Path::new("submission").with_extension(extension);
    OutputFile::new("bundle as it was written", &shown(&example), &is_bundle)
        .write(path, source)?;
    // The bundle is written, and without this only a later one may be refused.
    _ = record(path).and_then(|name| {
        disk::write(&cache.folder(CacheFolder::History)?.join(name), disk::key([source]))
    });
    Ok(())
}

/// Such as `submission.cpp`, or `out/a.cpp`.
fn is_named_as_bundle(path: &Path, job: &Job) -> bool {
    let is_among = |path: Option<&OsStr>, names: &[&str]| {
        path.is_some_and(|own| names.iter().any(|name| own.eq_ignore_ascii_case(name)))
    };
    let names =
        ["submission", "submissions", "submit", "bundle", "bundled", "bundles", "out", "dist"];
    let folder = path.parent().and_then(Path::file_name);
    job.solution.source().is_some_and(|source| source.path.extension() == path.extension())
        && (is_among(path.file_stem(), &names) || is_among(folder, &names))
}

/// What the workspace, the problem or the bundle is made of stays, even if it began as a bundle.
fn refuse_own_files(path: &Path, saved: &SavedBundle, workspace: &Workspace) -> Result<()> {
    let Some(existing) = path.canonicalize().ok().filter(|path| path.is_file()) else {
        return Ok(());
    };
    let problem = &saved.job.problem;
    let jury = problem.kind.sources().chain(problem.tools.sources());
    let solutions = problem.jury_solutions.iter().filter_map(|entry| entry.source.as_ref().ok());
    let programs = jury.chain(solutions).map(|source| &source.path);
    let settings = problem.folder.join("problem.toml");
    let files = programs.chain(&saved.bundle.files).chain(&problem.tools.spec).chain([&settings]);
    let mut precious = files.map(PathBuf::as_path).chain(problem.case_files());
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
    Ok(())
}
