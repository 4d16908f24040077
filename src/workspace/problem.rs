//! Reading a located problem: its cases, its programs, and its settings layer by layer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::foreign::{self, Suite};
use super::loose::{self, Owner};
use super::target::{Kind, Target};
use super::{Settings, Workspace, cases, files_in, package, polygon};
use crate::disk::{self, shown};
use crate::model::{
    Entry, Expectation, Job, Problem, Program, Solution, Source, Verdict, did_you_mean, visible,
};

/// What the command line says about a problem. It beats every file.
#[derive(Clone, Default)]
pub struct Choices {
    pub settings: Settings,
    pub cases: Option<PathBuf>,
    pub command: Option<String>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
}

/// A problem, and the solutions that its target stands for, each with its own TARGET.
pub struct Subject {
    pub problem: Problem,
    pub solutions: Vec<(Solution, String)>,
}

impl Subject {
    /// One for each solution, of which there must be some.
    pub fn into_jobs(self) -> Result<Vec<Job>> {
        ensure!(
            !self.solutions.is_empty(),
            "{} has no solution to judge; add a main.rs (or main.cpp, main.py…), name a file, or use --command",
            shown(&self.problem.folder),
        );
        let problem = Arc::new(self.problem);
        Ok(self
            .solutions
            .into_iter()
            .map(|(solution, target)| Job::new(problem.clone(), solution, target))
            .collect())
    }
}

pub fn load(target: &Target, choices: &Choices) -> Result<Subject> {
    let Target { workspace, folder, .. } = target;
    let files = files_in(folder);
    let mains: Vec<&PathBuf> = target
        .file
        .as_ref()
        .map_or_else(|| workspace.programs_named("main", &files), |file| vec![file]);
    let chosen = choices.cases.as_deref().map(|path| existing(path, "--cases")).transpose()?;
    let package = chosen
        .as_ref()
        .filter(|path| package::is_package(path))
        .or((target.kind == Kind::Package).then_some(folder));

    let mut problem = match package {
        Some(package) => {
            let mut problem = package::load(workspace, package)?;
            if let Some(elsewhere) = chosen.as_ref().filter(|path| *path != package) {
                take_cases(&mut problem, cases::find(elsewhere)?.into(), workspace)?;
                problem.searched = vec![elsewhere.clone()];
            }
            problem.rules.explain = workspace.defaults.explain.unwrap_or(true);
            if target.kind != Kind::Package {
                problem.folder.clone_from(folder);
            }
            problem
        }
        None => load_plain(target, &files, mains.first().map(|main| main.as_path()), chosen)?,
    };
    problem.id.clone_from(&target.id);
    let source_at = |path: &Option<PathBuf>, flag| {
        path.as_ref().map(|path| workspace.source(&existing(path, flag)?)).transpose()
    };
    problem.checker = source_at(&choices.checker, "--checker")?.or(problem.checker);
    problem.interactor = source_at(&choices.interactor, "--interactor")?.or(problem.interactor);
    choices.settings.apply(&mut problem);

    let own_target = |source: &Source| disk::relative(&source.path).to_string_lossy().into_owned();
    let solutions = if let Some(line) = &choices.command {
        vec![(command(line)?, target.spelling.clone())]
    } else if target.kind == Kind::Package && target.file.is_none() {
        let accepted = problem.entries.iter().filter(|entry| entry.expectation.is_accepted());
        let first = accepted.filter_map(|entry| entry.source.clone().ok()).take(1);
        first.map(|source| (Solution::Source(source), target.spelling.clone())).collect()
    } else {
        // A package's submission may be a folder of files, of which only the main one is named.
        let source = |main: &&PathBuf| match problem.entry_for(main) {
            Some(Entry { source: Ok(source), .. }) => Ok(source.clone()),
            _ => workspace.source(main),
        };
        let sources: Vec<Source> = mains.iter().map(source).collect::<Result<_>>()?;
        let spelling = |source: &Source| {
            if mains.len() == 1 { target.spelling.clone() } else { own_target(source) }
        };
        sources.iter().map(|source| (Solution::Source(source.clone()), spelling(source))).collect()
    };
    Ok(Subject { problem, solutions })
}

fn load_plain(
    target: &Target,
    files: &[PathBuf],
    main: Option<&Path>,
    chosen: Option<PathBuf>,
) -> Result<Problem> {
    let Target { workspace, folder, .. } = target;
    let mut problem = Problem { folder: folder.clone(), ..Problem::default() };
    let listed = workspace
        .root
        .as_ref()
        .zip(workspace.id_of(folder))
        .filter(|_| target.kind == Kind::Listed);
    let suite = match (chosen, listed, main) {
        (None, None, Some(main)) => {
            let search = loose::search(workspace, main)?;
            (problem.case_folder, problem.searched) = (search.home, search.searched);
            search.suite
        }
        (chosen, listed, _) => {
            let is_shared = chosen.is_some() && listed.is_none();
            let place = chosen
                .or(listed.map(|(root, id)| root.join("cases").join(id)))
                .unwrap_or(folder.clone());
            (problem.case_folder, problem.searched) = (place.clone(), vec![place.clone()]);
            suite_at(&place, workspace, main.filter(|_| is_shared))?
        }
    };
    workspace.defaults.apply(&mut problem);
    take_cases(&mut problem, suite, workspace)?;
    let settings_file = folder.join("problem.toml");
    let settings = Settings::of_problem(&settings_file)?;
    settings.apply(&mut problem);

    let program = |role: &str| match workspace.programs_named(role, files).as_slice() {
        [] => Ok(None),
        [only] => workspace.source(only).map(Some),
        [a, b, ..] => bail!("{} and {} are both the {role}; keep one", shown(a), shown(b)),
    };
    // In a folder that several problems share, a checker could be any one's.
    if target.kind == Kind::Listed || workspace.is_problem(folder) {
        problem.checker = program("checker")?.or(problem.checker);
        problem.interactor = program("interactor")?.or(problem.interactor);
    }
    let brutes = workspace.programs_named("brute", files);
    problem.brute = brutes.first().map(|path| workspace.source(path)).transpose()?;
    problem.generator = program("gen")?;
    problem.validator = program("validator")?;
    problem.spec = files.iter().find(|path| path.ends_with("input.spec")).cloned();

    let mains = workspace.programs_named("main", files);
    let usual = [(mains, &[Verdict::Ac][..]), (brutes, &[Verdict::Ac, Verdict::Tle])];
    let usual = usual.into_iter().flat_map(|(paths, permitted)| {
        paths.into_iter().map(|path| (path.clone(), Expectation::new(permitted, &[])))
    });
    let mut expected: Vec<(PathBuf, Expectation)> = usual.collect();
    for (name, expectation) in settings.expect {
        let path = folder.join(&name);
        let advice =
            || did_you_mean(&name, files.iter().filter_map(|path| path.file_name()?.to_str()));
        ensure!(
            path.is_file(),
            "{}: [expect] names `{}`, which is not there{}",
            shown(&settings_file),
            visible(&name),
            advice()
        );
        match expected.iter_mut().find(|(known, _)| *known == path) {
            Some((_, usual)) => *usual = expectation.0,
            None => expected.push((path, expectation.0)),
        }
    }
    for (path, expectation) in expected {
        let name =
            visible(path.strip_prefix(folder).unwrap_or(&path).as_os_str().as_encoded_bytes());
        let source = workspace.source(&path).map(|source| Source { name: name.clone(), ..source });
        problem.entries.push(Entry {
            name,
            source: source.map_err(|error| error.to_string()),
            expectation,
        });
    }
    Ok(problem)
}

/// The cases at a given place. If it may be shared with other problems, only those of `source`.
fn suite_at(place: &Path, workspace: &Workspace, source: Option<&Path>) -> Result<Suite> {
    if place.is_file() {
        return foreign::read(place);
    }
    if let Some(suite) = polygon::read(place)? {
        return Ok(suite);
    }
    let mut found = cases::find(place)?;
    let mut suite = Suite::default();
    if let Some(source) = source {
        for store in [place.into(), place.join(".cph"), place.join("testcases")] {
            suite.absorb(foreign::stored_for(source, &store)?.unwrap_or_default());
        }
        // The user named this place, so its cases are narrowed only if some carry the file's name.
        let mut own = cases::Found { cases: found.cases.clone(), warnings: Vec::new() };
        if Owner::of(workspace, source).keep_own(&mut own) || !suite.found.cases.is_empty() {
            found.cases = own.cases;
        }
    }
    suite.absorb(found.into());
    Ok(suite)
}

fn take_cases(problem: &mut Problem, suite: Suite, workspace: &Workspace) -> Result<()> {
    let source = |path: Option<PathBuf>| path.map(|path| workspace.source(&path)).transpose();
    problem.cases = suite.found.cases;
    problem.warnings.extend(suite.found.warnings);
    suite.settings.iter().for_each(|settings| settings.apply(problem));
    problem.checker = source(suite.checker)?.or(problem.checker.take());
    problem.interactor = source(suite.interactor)?.or(problem.interactor.take());
    Ok(())
}

fn existing(path: &Path, flag: &str) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot use {flag} {}", shown(path)))
}

/// A shell runs the line only if it needs one, so that its start-up is not part of every time.
fn command(line: &str) -> Result<Solution> {
    let words = shlex::split(line).filter(|words| !words.is_empty());
    let words = words.context("--command is empty, or has a quote that is never closed")?;
    let needs_shell = line.contains(['|', '&', ';', '<', '>', '(', '$', '`', '*', '~', '\n'])
        || words[0].contains('=')
        || ["exit", "exec"].contains(&words[0].as_str());
    let mut program =
        if needs_shell { Program::new(["sh", "-c", line]) } else { Program::new(words) };
    program.folder = Some(std::env::current_dir()?);
    Ok(Solution::Command { line: visible(line), program })
}
