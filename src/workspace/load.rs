//! Reading the problem that a target names, and applying the overrides to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::cases::{self, Suite};
use super::languages::{self, LanguageChoice};
use super::overrides::Overrides;
use super::problem_builder::ProblemBuilder;
use super::target::{Target, TargetKind};
use super::walk::files_in;
use super::{
    grader, owner_check, package, prebuilt, problem_folder, sandbox_setting, score_storage,
};
use crate::disk::{self, shown};
use crate::model::{
    Grader, Job, JurySolution, Problem, Program, RepeatedFlags, SHELL, Solution, Source, escaped,
    split_command,
};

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
    let choice = choose_language(target, builder.language.as_deref(), overrides)?;
    let grader = load_grader(target, builder.grader.as_deref(), package, overrides)?.map(Arc::new);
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
        Some(line) => vec![(command(line)?, target.argument.clone())],
        None => {
            let mut sources = solution_sources(target, &mut problem, &mains, &choice)?;
            for source in &mut sources {
                add_grader(source, &mut problem, target, &files)?;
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
    setting: Option<&Path>,
    package: Option<&Path>,
    overrides: &Overrides,
) -> Result<Option<Grader>> {
    let languages = &target.workspace.languages;
    let origin = || match overrides.settings.grader {
        Some(_) => "--grader".into(),
        None => shown(&target.folder.join("problem.toml")),
    };
    match (setting, package) {
        (Some(path), _) => grader::load(path, &origin(), languages).map(Some),
        (None, Some(package)) => package::included_files(package, languages),
        (None, None) => Ok(None),
    }
}

/// The target may also name a program that is complete, as in `judge run gen.cpp`.
fn add_grader(
    source: &mut Source,
    problem: &mut Problem,
    target: &Target,
    files: &[PathBuf],
) -> Result<()> {
    let (languages, testing) = (&target.workspace.languages, &problem.testing);
    let mut jury = problem.kind.sources().chain(&testing.generator).chain(&testing.validator);
    if jury.any(|program| program.path == source.path) {
        return Ok(());
    }
    match &testing.grader {
        Some(grader) => ensure!(
            !grader.files().contains(&source.path),
            "{} is the grader; name a solution, which is then built with it",
            shown(&source.path),
        ),
        None => problem.warnings.extend(grader::suggestion(source, files, languages)),
    }
    source.grader.clone_from(&testing.grader);
    Ok(())
}

fn choose_language<'a>(
    target: &'a Target,
    name: Option<&str>,
    overrides: &Overrides,
) -> Result<LanguageChoice<'a>> {
    let (languages, is_typed) =
        (&target.workspace.languages, overrides.settings.language.is_some());
    let place = || match is_typed {
        true => "cannot use --lang".into(),
        false => {
            format!("cannot use `language` in the problem.toml or judge.toml of {}", target.id)
        }
    };
    let chosen = name.map(|name| languages.named(name.trim())).transpose().with_context(place)?;
    Ok(LanguageChoice { languages, chosen, is_typed })
}

/// The code that the target stands for. The problem gets a warning for what is passed over.
fn solution_sources(
    target: &Target,
    problem: &mut Problem,
    mains: &[&PathBuf],
    choice: &LanguageChoice,
) -> Result<Vec<Source>> {
    let languages = choice.languages;
    if target.kind == TargetKind::Package && target.file.is_none() {
        let accepted = problem.jury_solutions.iter().filter(|it| it.expectation.is_accepted());
        let sources = accepted.flat_map(|entry| &entry.source);
        let first = sources.min_by_key(|it| (!choice.fits(&it.path), !languages.knows(&it.path)));
        return Ok(Vec::from_iter(first.cloned()));
    }
    let used = if target.file.is_some() { mains.to_vec() } else { choice.solutions(mains) };
    match choice.chosen.filter(|_| choice.is_typed) {
        Some(_) if used.iter().any(|main| choice.fits(main)) => {}
        Some(language) if target.is_named && !used.is_empty() => problem.warnings.push(format!(
            "--lang has no effect, because {} is not a {} file",
            shown(used[0]),
            escaped(&language.name),
        )),
        _ => {
            let unused = mains.iter().filter(|main| !used.contains(main));
            problem.warnings.extend(unused.map(|main| languages.passed_over(main)));
        }
    }
    // A package's submission may be a folder of files, of which only the main one is named.
    let source = |main: &PathBuf| match problem.jury_solution_at(main) {
        Some(JurySolution { source: Ok(source), .. }) => Ok(source.clone()),
        _ => {
            let mut source = target.workspace.source(main)?;
            choice.apply(&mut source);
            Ok(source)
        }
    };
    used.into_iter().map(source).collect()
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

/// On Windows, `(`, `$` and `~` are common in paths and mean nothing to the shell.
const SHELL_SYNTAX: &[char] = match cfg!(windows) {
    true => &['|', '&', '<', '>', '%'],
    false => &['|', '&', ';', '<', '>', '(', '$', '`', '*', '~', '\n'],
};

/// A shell runs the line only if it needs one, so that its start-up is not part of every measured time.
fn command(line: &str) -> Result<Solution> {
    let words = split_command(line).filter(|words| !words.is_empty());
    let words = words.context("--command is empty, or has a quote that is never closed")?;
    let needs_shell = line.contains(SHELL_SYNTAX)
        || words[0].contains('=')
        || ["exit", "exec"].contains(&words[0].as_str());
    let mut program = match needs_shell {
        true => Program::new(SHELL).with_arguments([line]),
        false => Program::new(words),
    };
    program.folder = Some(std::env::current_dir()?);
    Ok(Solution::Command { line: escaped(line), program })
}
