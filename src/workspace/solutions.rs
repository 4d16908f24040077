//! The solutions that a target stands for: their files, language and grader, or a `--command`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::grader;
use super::languages::LanguageChoice;
use super::overrides::Overrides;
use super::target::{Target, TargetKind};
use crate::disk::shown;
use crate::model::{
    JurySolution, Problem, Program, SHELL, Solution, Source, escaped, split_command,
};

/// The target may also name a program that is complete, as in `judge run gen.cpp`.
pub fn add_grader(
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

pub fn choose_language<'a>(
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
pub fn sources(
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

/// On Windows, `(`, `$` and `~` are common in paths and mean nothing to the shell.
const SHELL_SYNTAX: &[char] = match cfg!(windows) {
    true => &['|', '&', '<', '>', '%'],
    false => &['|', '&', ';', '<', '>', '(', '$', '`', '*', '~', '\n'],
};

const SHELL_COMMANDS: &[&str] =
    if cfg!(windows) { &["exit", "echo", "type"] } else { &["exit", "exec"] };

/// A shell runs the line only if it needs one, so that its start-up is not part of every measured time.
pub fn command(line: &str) -> Result<Solution> {
    let words = split_command(line).filter(|words| !words.is_empty());
    let words = words.context("--command is empty, or has a quote that is never closed")?;
    let needs_shell = line.contains(SHELL_SYNTAX)
        || words[0].contains('=')
        || SHELL_COMMANDS.contains(&words[0].as_str());
    let mut program = match needs_shell {
        true => Program::new(SHELL).with_arguments([line]),
        false => Program::new(words),
    };
    program.folder = Some(std::env::current_dir()?);
    Ok(Solution::Command { line: escaped(line), program })
}
