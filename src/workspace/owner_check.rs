//! Which files of a problem must belong to the user, or to the owner of the solution.

use std::collections::HashSet;

use anyhow::Result;

use super::overrides::Overrides;
use super::owners::{Owners, ToolFolders};
use super::target::{Target, TargetKind};
use crate::disk;
use crate::model::{Problem, ProblemKind, Solution, Source};

/// Refuses a file of another user that would decide what runs.
pub fn check(
    target: &Target,
    problem: &Problem,
    solutions: &[(Solution, String)],
    overrides: &Overrides,
) -> Result<()> {
    let sources = solutions.iter().filter_map(|(solution, _)| solution.source());
    let mut all: Vec<_> =
        sources.map(|source| (Owners::beside(&source.path), Some(source))).collect();
    if all.is_empty() {
        all.push((Owners::beside(&target.folder), None));
    }
    // What a flag names is the user's own choice.
    let checker = problem.kind.checker().filter(|_| overrides.checker.is_none());
    let interactor = problem.kind.interactor().filter(|_| overrides.interactor.is_none());
    let found = checker.into_iter().chain(interactor).map(|program| &program.source);
    let jury: Vec<&Source> = problem.testing.sources().chain(found).collect();
    let grader = problem.testing.grader.as_ref().map(|grader| grader.files()).unwrap_or_default();
    let graders = grader.iter().skip(usize::from(overrides.settings.grader.is_some()));
    let graders =
        Vec::from_iter(graders.filter(|it| it.parent().is_some_and(disk::is_world_writable)));
    // Elsewhere, only the folder's owner or their group can have put a file beside the solution.
    let is_open = disk::is_world_writable(&target.folder);
    let mut builds = HashSet::new();
    let mut check_build = |owners: Owners, source: &Source| {
        let build = ToolFolders::of(source);
        if builds.insert((owners, build.clone())) { owners.check_build(&build) } else { Ok(()) }
    };
    for (owners, source) in all {
        owners.check_settings(target.workspace.root.as_deref())?;
        if let Some(source) = source {
            check_build(owners, source)?;
        }
        graders.iter().try_for_each(|file| owners.check(file))?;
        // It can name a grader of its own.
        if is_open && overrides.settings.grader.is_none() && !grader.is_empty() {
            owners.check(&target.folder.join("problem.toml"))?;
        }
        if let (ProblemKind::Tester(tester), None) = (&problem.kind, &overrides.settings.tester) {
            owners.check(&tester.base.join("problem.toml"))?;
        }
        for program in &jury {
            if is_open && program.path.starts_with(&target.folder) {
                owners.check(&program.path)?;
            }
            check_build(Owners::beside(&program.path), program)?;
        }
        if target.kind == TargetKind::Package && target.file.is_some() {
            owners.check(&target.folder.join("problem.yaml"))?;
            owners.check(&target.folder.join("domjudge-problem.ini"))?;
        }
    }
    Ok(())
}
