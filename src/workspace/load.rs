//! Reading the problem that a target names, and applying the overrides to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::cases::{self, Suite};
use super::languages;
use super::overrides::Overrides;
use super::problem_builder::ProblemBuilder;
use super::target::{Target, TargetKind};
use super::walk::files_in;
use super::{
    grader, owner_check, package, prebuilt, problem_folder, sandbox_setting, score_storage,
    solutions,
};
use crate::disk::{self, shown};
use crate::model::{Grader, Job, Problem, RepeatedFlags, Solution, Source};

/// A problem, and the solutions that its target stands for, each with its own TARGET.
pub struct LoadedTarget {
    pub problem: Problem,
    pub solutions: Vec<(Solution, String)>,
    flags: Arc<RepeatedFlags>,
}

impl LoadedTarget {
    /// One for each solution, of which there must be some.
    pub fn into_jobs(self) -> Result<Vec<Job>> {
        ensure!(
            !self.solutions.is_empty(),
            "{} has no solution to judge; add a main.rs (or main.cpp, main.py…), name a file, or use --command",
            shown(&self.problem.folder),
        );
        let (problem, flags) = (Arc::new(self.problem), self.flags);
        let job = |(solution, target)| Job {
            flags: flags.clone(),
            ..Job::new(problem.for_solution(&solution), solution, target)
        };
        Ok(self.solutions.into_iter().map(job).collect())
    }
}

impl Target {
    pub fn load(&self, overrides: &Overrides) -> Result<LoadedTarget> {
        let loaded = load(self, overrides)?;
        owner_check::check(self, &loaded.problem, &loaded.solutions, overrides)?;
        Ok(loaded)
    }
}

fn load(target: &Target, overrides: &Overrides) -> Result<LoadedTarget> {
    let Target { workspace, folder, .. } = target;
    let files = files_in(folder);
    let languages = &workspace.languages;
    let mains: Vec<&PathBuf> = target
        .file
        .as_ref()
        .map_or_else(|| languages.files_named("main", &files), |file| vec![file]);
    let chosen = overrides.cases.as_deref().map(|path| existing(path, "--cases")).transpose()?;
    let given = chosen.as_deref().and_then(package::owning_cases);
    let package = given.or((target.kind == TargetKind::Package).then_some(folder));
    let main = mains.iter().min_by_key(|main| !languages.knows(main)).map(|main| main.as_path());
    let mut builder = match package {
        Some(package) => load_package(target, package, chosen.as_deref())?,
        None => problem_folder::load(target, &files, main, chosen.clone())?,
    };
    let source_at = |path: &Option<PathBuf>, flag| {
        let Some(path) = path else { return Ok(None) };
        let source = workspace.source(&existing(path, flag)?)?;
        prebuilt::refuse_cargo_program(&source, flag).map(|()| Some(source))
    };
    builder.checker = source_at(&overrides.checker, "--checker")?.or(builder.checker);
    builder.interactor = source_at(&overrides.interactor, "--interactor")?.or(builder.interactor);
    if package.is_none() {
        prebuilt::find(target, &files, main, &mut builder)?;
    }
    if overrides.checker.is_some() || overrides.interactor.is_some() {
        builder.tester = None;
    }
    overrides.settings.apply(&mut builder);
    builder.problem.id.clone_from(&target.id);
    let is_local = builder.is_local && overrides.honours_local;
    let choice = solutions::choose_language(target, builder.language.as_deref(), overrides)?;
    let grader = load_grader(target, &mut builder, overrides)?.map(Arc::new);
    let mut problem = builder.finish();
    problem.testing.grader.clone_from(&grader);
    if problem.options.objective.is_some() {
        problem.score_storage = score_storage::of(target, &problem.storage, chosen.as_deref())?;
    }
    if overrides.spec.is_some() {
        (problem.testing.spec, problem.testing.generator) = (overrides.spec.clone(), None);
    }
    problem.warnings.extend(doubtful_tolerance(&problem));
    let is_asked_for = || problem.options.sandbox || sandbox_setting::is_asked_for_around(folder);
    problem.options.sandbox = overrides.settings.sandbox.unwrap_or_else(is_asked_for);

    let references = problem.jury_solutions.iter_mut().flat_map(|entry| &mut entry.source);
    for source in references.chain(&mut problem.testing.brute) {
        choice.apply(source);
        source.grader.clone_from(&grader);
    }

    let solutions = match &overrides.command {
        Some(line) => vec![(solutions::command(line)?, target.argument.clone())],
        None => {
            let mut sources = solutions::sources(target, &mut problem, &mains, &choice)?;
            for source in &mut sources {
                solutions::add_grader(source, &mut problem, target, &files)?;
            }
            let is_only = sources.len() == 1;
            let solution = |mut source: Source| {
                if is_local {
                    source.language = languages::local(&source.language);
                }
                let own = || disk::relative(&source.path).to_string_lossy().into_owned();
                let argument = if is_only { target.argument.clone() } else { own() };
                (Solution::Source(source), argument)
            };
            sources.into_iter().map(solution).collect()
        }
    };
    Ok(LoadedTarget { problem, solutions, flags: overrides.flags.clone() })
}

/// The setting overrides the files that a package includes.
fn load_grader(
    target: &Target,
    builder: &mut ProblemBuilder,
    overrides: &Overrides,
) -> Result<Option<Grader>> {
    let languages = &target.workspace.languages;
    let origin = || match overrides.settings.grader {
        Some(_) => "--grader".into(),
        None => shown(&target.folder.join("problem.toml")),
    };
    match &builder.grader {
        Some(path) => grader::load(path, &origin(), languages).map(Some),
        None => builder.included_files.take().transpose(),
    }
}

/// `1e6` and `6` are nearly always typing mistakes for `1e-6`.
fn doubtful_tolerance(problem: &Problem) -> Option<String> {
    let per_case = problem.cases.iter().filter_map(|case| case.comparison);
    let tolerance = per_case
        .chain([problem.options.comparison])
        .flat_map(|comparison| [comparison.absolute_tolerance, comparison.relative_tolerance])
        .flatten()
        .find(|&tolerance| tolerance >= 1.0)?;
    let digits = if tolerance < 20.0 { tolerance } else { tolerance.log10() }.round();
    let (id, digits) = (&problem.id, if digits < 2.0 { 6.0 } else { digits });
    let typed = if tolerance < 100.0 { format!("{tolerance}") } else { format!("{tolerance:e}") };
    Some(format!(
        "the tolerance of {id} is {typed}, so even very wrong numbers pass; did you mean 1e-{digits}?"
    ))
}

/// `chosen` is the place given to `--cases`: the package, a part of it, or somewhere else.
fn load_package(target: &Target, package: &Path, chosen: Option<&Path>) -> Result<ProblemBuilder> {
    let mut builder = package::load(&target.workspace, package)?;
    let problem = &mut builder.problem;
    problem.folder.clone_from(&target.folder);
    problem.options.explain = target.workspace.defaults.explain.unwrap_or(true);
    builder.is_local = target.workspace.defaults.local.unwrap_or_default();
    builder.time_factor = target.workspace.defaults.time_factor.unwrap_or_default();
    let Some(place) = chosen.filter(|place| *place != package) else { return Ok(builder) };
    problem.storage.searched = vec![place.into()];
    if package::owning_cases(place) == Some(package) {
        let is_chosen = |input: &Path| input.starts_with(place);
        problem.cases.retain(|case| case.input.path().is_some_and(is_chosen));
    } else {
        Suite::from(cases::find_given(place)?).apply_to(&mut builder, &target.workspace)?;
    }
    Ok(builder)
}

fn existing(path: &Path, flag: &str) -> Result<PathBuf> {
    disk::real_path(path).with_context(|| format!("cannot use {flag} {}", shown(path)))
}
