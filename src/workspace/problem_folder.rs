//! Reading a problem that is not a package: its cases, its `problem.toml`, and the programs beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::cases::{self, Neighbours, Suite, nearby, other_tools, polygon};
use super::expect::ExpectValue;
use super::problem_builder::ProblemBuilder;
use super::settings::Settings;
use super::target::{Target, TargetKind};
use super::walk::is_present;
use super::{Workspace, sites, subtasks};
use crate::disk::{self, shown};
use crate::model::{
    CaseStorage, Expectation, JurySolution, Source, Verdict, did_you_mean, escaped,
};

/// `files` are those in the problem's folder, and `chosen` is the place given to `--cases`.
pub fn load(
    target: &Target,
    files: &[PathBuf],
    main: Option<&Path>,
    chosen: Option<PathBuf>,
) -> Result<ProblemBuilder> {
    let Target { workspace, folder, .. } = target;
    let neighbours = main
        .filter(|_| !target.has_own_folder())
        .map(|main| Neighbours::of(workspace, main, files));

    let mut builder = ProblemBuilder::default();
    builder.problem.folder.clone_from(folder);
    workspace.defaults.apply(&mut builder);
    let has_own_cases = chosen.is_none();
    let suite = gather(target, &mut builder.problem.storage, main, chosen, neighbours.as_ref())?;
    suite.apply_to(&mut builder, workspace)?;
    let file = folder.join("problem.toml");
    let settings = Settings::of_problem(&file)?;
    settings.apply(&mut builder);
    if !settings.groups.is_empty() {
        let max_score = settings.max_score.as_ref();
        match subtasks::scoring(&mut builder.problem, &file, &settings.groups, max_score) {
            Err(error) if !has_own_cases => {
                builder.problem.warnings.push(format!("these cases get no score: {error:#}"));
            }
            scoring => builder.set_scoring(scoring),
        }
        builder.has_subtasks = true;
    } else if settings.max_score.is_some() {
        let warning = format!("{}: max_score has no effect without [groups]", shown(&file));
        builder.problem.warnings.push(warning);
    }
    let problem = &mut builder.problem;
    problem.storage.searched.dedup();
    sites::apply(problem, workspace, files);

    // Beside a solution in a secondary language, the other programs may be in one too.
    let languages = &workspace.languages;
    let is_secondary = main.is_some_and(|main| languages.can_run(main) && !languages.knows(main));
    let any_named = |role: &str| languages.preferred(languages.files_named(role, files));
    let named = |role: &str| {
        if is_secondary { any_named(role) } else { workspace.programs_named(role, files) }
    };

    let is_shared = neighbours.is_some_and(|neighbours| !neighbours.is_alone());
    for (role, slot) in [("checker", &mut builder.checker), ("interactor", &mut builder.interactor)]
    {
        match named(role).as_slice() {
            [] => problem.warnings.extend(any_named(role).first().map(|it| languages.passed_over(it))),
            [first, ..] if is_shared => problem.warnings.push(format!(
                "{0} is not used, because it could belong to any solution here; `--{role} {0}` uses it",
                shown(first)
            )),
            [only] => *slot = Some(workspace.source(only)?),
            [a, b, ..] => bail!("{} and {} are both the {role}; keep one", shown(a), shown(b)),
        }
    }
    let first = |paths: Vec<&PathBuf>| paths.first().map(|path| workspace.source(path)).transpose();
    let testing = &mut problem.testing;
    testing.spec = files.iter().find(|path| path.ends_with("input.spec")).cloned();
    // Nothing else could do the job of these two, so they count in any language.
    testing.brute = first(any_named("brute"))?;
    testing.generator =
        first(if testing.spec.is_some() { named("gen") } else { any_named("gen") })?;
    testing.validator = first(named("validator"))?;
    if let Some(spec) = &problem.testing.spec {
        disk::refuse_special(spec)?;
    }
    problem.jury_solutions = jury_solutions(workspace, folder, files, named, settings.expect)?;
    Ok(builder)
}

/// Also notes in `storage` where it looked, and where new cases belong.
fn gather(
    target: &Target,
    storage: &mut CaseStorage,
    main: Option<&Path>,
    chosen: Option<PathBuf>,
    neighbours: Option<&Neighbours>,
) -> Result<Suite> {
    let Target { workspace, folder, .. } = target;
    let listed = workspace.case_folder_of(folder).filter(|_| target.kind == TargetKind::Listed);
    let is_nearby_wanted = chosen.is_none();
    let mut suite = Suite::default();
    storage.folder = match (chosen.or(listed), main) {
        (None, Some(main)) => nearby::new_case_folder(workspace, main),
        (place, _) => {
            let place = place.unwrap_or(folder.clone());
            suite = suite_at(&place, main)?;
            storage.searched.push(place.clone());
            place
        }
    };
    if let Some(main) = main.filter(|_| is_nearby_wanted) {
        let mut nearby = nearby::search(workspace, main, neighbours)?;
        suite.merge_folder(std::mem::take(&mut nearby.found), folder, folder);
        suite.merge(nearby);
        storage.searched.extend(nearby::places(folder));
    }
    Ok(suite)
}

/// All the cases at one place.
fn suite_at(place: &Path, main: Option<&Path>) -> Result<Suite> {
    if is_present(place) {
        return other_tools::read(place);
    }
    if let Some(suite) = polygon::read(place)? {
        return Ok(suite);
    }
    let mut suite = Suite::default();
    if let Some(main) = main {
        for folder in [place.into(), place.join(".cph"), place.join("testcases")] {
            suite.merge(other_tools::stored_for(main, &folder)?);
        }
    }
    suite.merge_folder(cases::find_given(place)?, place, place);
    Ok(suite)
}

fn jury_solutions<'a>(
    workspace: &Workspace,
    folder: &Path,
    files: &[PathBuf],
    named: impl Fn(&str) -> Vec<&'a PathBuf>,
    expect: BTreeMap<String, ExpectValue>,
) -> Result<Vec<JurySolution>> {
    let mut expected: Vec<(PathBuf, Expectation)> = Vec::new();
    for (role, permitted) in [("main", &[Verdict::Ac][..]), ("brute", &[Verdict::Ac, Verdict::Tle])]
    {
        let paths = named(role).into_iter();
        expected.extend(paths.map(|path| (path.clone(), Expectation::new(permitted, &[]))));
    }
    for (name, ExpectValue(expectation)) in expect {
        let path = folder.join(&name);
        ensure!(
            path.is_file(),
            "{}: [expect] names `{}`, which is not there{}",
            shown(&folder.join("problem.toml")),
            escaped(&name),
            did_you_mean(&name, files.iter().filter_map(|path| path.file_name()?.to_str())),
        );
        match expected.iter_mut().find(|(known, _)| *known == path) {
            Some((_, usual)) => *usual = expectation,
            None => expected.push((path, expectation)),
        }
    }
    let entry = |(path, expectation): (PathBuf, Expectation)| {
        let name = disk::path_name(path.strip_prefix(folder).unwrap_or(&path));
        let source = workspace.source(&path).map(|source| Source { name: name.clone(), ..source });
        JurySolution { name, source: source.map_err(|error| error.to_string()), expectation }
    };
    Ok(expected.into_iter().map(entry).collect())
}
