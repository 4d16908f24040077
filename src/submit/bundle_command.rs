//! `judge bundle`: prints the bundle, or writes it to a file without destroying the user's work.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::bundle_search::find_bundle;
use super::bundler::{CheckedBundle, SavedBundle};
use super::check::{CheckDepth, CheckResult};
use super::outcome::{Abort, BundleOutcome};
use super::submitter::find_remote;
use crate::bundle::has_bundled_code;
use crate::disk::{self, CacheFolder, OutputFile, shown};
use crate::event::Event;
use crate::judging::SingleJob;
use crate::model::{Bytes, Data, Job};
use crate::remote::JudgeSettings;
use crate::workspace::Workspace;

/// No judge takes a source of this size.
const MAX_BUNDLE_SIZE: Bytes = Bytes::mib(64);

/// With no `output`, the bundle goes to stdout.
pub fn bundle(single: &SingleJob, output: Option<&Path>) -> Result<BundleOutcome> {
    let events = &single.harness.events;
    let saved = match compile_bundle(single) {
        Ok(CheckedBundle { saved, result: CheckResult::Compiled }) => saved,
        Ok(_) => return Ok(BundleOutcome::Refused),
        Err(abort) => return abort.into_outcome(BundleOutcome::Refused, events),
    };
    match output {
        Some(path) => {
            refuse_own_files(path, &saved, &single.target.workspace)?;
            write(path, &saved.bundle.source, single)?;
        }
        None => events.send(Event::Output(saved.bundle.source))?,
    }
    Ok(BundleOutcome::Written)
}

fn compile_bundle(single: &SingleJob) -> Result<CheckedBundle, Abort> {
    let remote = find_remote(&single.job.problem)?;
    let rules = match &remote {
        // Advent of Code never sees the source, so it sets no rules.
        Some(remote) if remote.puzzle().is_none() => {
            Some(JudgeSettings::new(remote, &single.target.workspace.judges)?.rules)
        }
        _ => None,
    };
    find_bundle(single, remote.as_ref(), rules, CheckDepth::Compile)
}

/// A bundle can look like any source, so the cache remembers what was last written to each path.
fn write(path: &Path, source: &[u8], single: &SingleJob) -> Result<()> {
    let cache = &single.harness.cache;
    let digest_file = |file: &Path| {
        anyhow::Ok(disk::key([b"bundle", disk::real_path(file)?.as_os_str().as_encoded_bytes()]))
    };
    let extension = path.extension().unwrap_or_default();
    let is_bundle = |file: &Path| {
        let earlier = Data::File(file.into()).slice(0, MAX_BUNDLE_SIZE.0)?;
        Ok(match fs::read_to_string(cache.path(CacheFolder::History, &digest_file(file)?)) {
            _ if earlier == source => true,
            Ok(digest) => digest == disk::key([&earlier]),
            Err(_) if has_bundled_code(&earlier) => true,
            // The cache may have been deleted since, and a script must still be able to continue.
            Err(_) if is_named_as_bundle(path, &single.job) => {
                let name = Path::new(&disk::key([&earlier])[..12]).with_extension(extension);
                let backup = cache.folder(CacheFolder::Outputs)?.join(name);
                disk::write(&backup, earlier)?;
                single.harness.events.warn(format!(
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
    // The bundle is written. If this fails, the only harm is that the next one may be refused.
    _ = digest_file(path).and_then(|name| {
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

/// The files of the workspace, the problem and the bundle are never replaced, even if one began as a
/// bundle.
fn refuse_own_files(path: &Path, saved: &SavedBundle, workspace: &Workspace) -> Result<()> {
    let Some(existing) = disk::real_path(path).ok().filter(|path| path.is_file()) else {
        return Ok(());
    };
    let problem = &saved.job.problem;
    let jury =
        problem.kind.sources().chain(&problem.testing.generator).chain(&problem.testing.validator);
    let solutions = problem.jury_solutions.iter().filter_map(|entry| entry.source.as_ref().ok());
    let programs = jury.chain(solutions).map(|source| &source.path);
    let settings = problem.folder.join("problem.toml");
    let grader = problem.testing.grader.as_ref().map(|grader| grader.files()).unwrap_or_default();
    let files = programs
        .chain(&grader)
        .chain(&saved.bundle.files)
        .chain(&problem.testing.spec)
        .chain([&settings]);
    let mut own_files = files.map(PathBuf::as_path).chain(problem.case_files());
    ensure!(
        !own_files.any(|own| disk::real_path(own).is_ok_and(|own| own == existing)),
        "{} is part of {}, so it is not overwritten; give -o another name",
        shown(path),
        problem.id,
    );
    let is_below =
        |place: &Path| disk::real_path(place).is_ok_and(|place| existing.starts_with(place));
    let is_in_workspace = workspace.root.as_ref().is_some_and(|root| {
        ["problems", "cases", "templates", "judge.toml"]
            .iter()
            .any(|name| is_below(&root.join(name)))
    });
    let is_beside = existing.parent() == disk::real_path(&problem.folder).ok().as_deref();
    ensure!(
        is_beside && !existing.ends_with("judge.toml") || !is_in_workspace,
        "{} is part of the workspace, so it is not overwritten; give -o another name",
        shown(path),
    );
    Ok(())
}
