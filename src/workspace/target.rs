//! What a TARGET on the command line stands for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::overrides::Overrides;
use super::package;
use super::root::{Workspace, root_above};
use super::short_names::{ShortNames, ambiguous_name};
use super::walk::files_in;
use crate::disk::{self, shown};
use crate::model::{did_you_mean, escaped};

/// A problem that has been located but not yet read.
#[derive(Clone)]
pub struct Target {
    pub workspace: Arc<Workspace>,
    pub id: String,
    pub folder: PathBuf,
    pub(super) kind: TargetKind,
    /// The solution, where the user named a file.
    pub file: Option<PathBuf>,
    /// The TARGET that names it from the current folder.
    pub argument: String,
    /// Whether the user named this problem, and not a folder above it.
    pub is_named: bool,
}

impl Target {
    /// If not, its folder may also hold the solutions of other problems.
    pub(super) fn has_own_folder(&self) -> bool {
        self.kind == TargetKind::Listed || self.workspace.is_problem(&self.folder)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TargetKind {
    /// `problems/ID`, with `cases/ID`.
    Listed,
    Package,
    Standalone,
}

/// With no names: the problem in the current folder, else every problem.
pub fn resolve(names: &[String], overrides: &Overrides) -> Result<Vec<Target>> {
    let here = disk::current_folder()?;
    let resolver = Resolver { home: Arc::new(Workspace::at(root_above(&here))?), here };
    let mut targets = if names.is_empty() { resolver.unnamed(overrides)? } else { Vec::new() };
    for name in names {
        targets.extend(resolver.named(&disk::slashed_text(name))?);
    }
    let mut seen = HashSet::new();
    targets.retain(|target| seen.insert((target.folder.clone(), target.file.clone())));
    Ok(targets)
}

/// For the commands that work on one problem.
pub fn resolve_one(name: Option<&str>, overrides: &Overrides) -> Result<Target> {
    let names = Vec::from_iter(name.map(String::from));
    match <[Target; 1]>::try_from(resolve(&names, overrides)?) {
        Ok([target]) => Ok(target),
        Err(all) => bail!("that is {} problems; name one, such as {}", all.len(), all[0].id),
    }
}

struct Resolver {
    here: PathBuf,
    home: Arc<Workspace>,
}

impl Resolver {
    fn unnamed(&self, overrides: &Overrides) -> Result<Vec<Target>> {
        if let Some(target) = self.enclosing(&self.home, &self.here) {
            return Ok(vec![target]);
        }
        let has_problems =
            self.home.root.as_ref().is_some_and(|root| root.join("problems").is_dir());
        if overrides.command.is_some() && (overrides.cases.is_some() || !has_problems) {
            return Ok(vec![self.target(&self.home, &self.here, TargetKind::Standalone)]);
        }
        match &self.home.root {
            Some(root) if has_problems => self.below(&self.home, &root.join("problems")),
            _ if self.home.is_problem(&self.here) => self.folder(&self.here),
            Some(root) => self.below(&self.home, root),
            None => bail!(
                "this folder is not in a workspace; name a source file, as in `judge test a.cpp`, or run `judge init`"
            ),
        }
    }

    fn named(&self, name: &str) -> Result<Vec<Target>> {
        let path = self.here.join(name);
        let is_plain = Path::new(name)
            .components()
            .all(|part| matches!(part, std::path::Component::Normal(_)));
        let listed = self.home.root.as_ref().filter(|_| is_plain).map(|root| {
            let below = |top| root.join(top).join(name.trim_end_matches('/'));
            ["problems", "cases"].map(below).map(disk::in_stored_case)
        });
        match listed {
            _ if path.is_file() && (self.home.languages.knows(&path) || name.contains('.')) => {
                self.file(&path)
            }
            Some([folder, _]) if folder.is_dir() => self.below(&self.home, &folder),
            _ if path.is_dir() => self.folder(&disk::real_path(&path)?),
            Some([file, _]) if file.is_file() => self.file(&file),
            Some([folder, cases]) if cases.is_dir() => {
                Ok(vec![self.target(&self.home, &folder, TargetKind::Listed)])
            }
            _ if path.is_file() => self.file(&path),
            _ => {
                disk::refuse_special(&path)?;
                self.shortened(name, is_plain)
            }
        }
    }

    /// For a name that is no whole ID and no path. `may_be_end` is false for one such as `./a`.
    fn shortened(&self, name: &str, may_be_end: bool) -> Result<Vec<Target>> {
        let names = self.home.short_names(&self.here);
        let problems = self.home.root.clone().unwrap_or_default().join("problems");
        let path = self.here.join(name);
        let mut beside = files_in(path.parent().unwrap_or(&path));
        beside.retain(|file| self.home.languages.can_run(file));

        let mut meanings = if may_be_end { meanings(&names, &problems, name) } else { Vec::new() };
        if meanings.is_empty() {
            let beside = beside.iter().map(|file| shown(file));
            let advice = did_you_mean(name, names.ids().iter().cloned().chain(beside));
            let fallback = if advice.is_empty() { "; `judge list` shows the problems" } else { "" };
            bail!("there is no problem or file `{}`{advice}{fallback}", escaped(name))
        }
        // Beside `a.cpp`, `a` is at least as likely to mean that file as some contest's problem.
        let namesakes = beside.iter().filter(|file| file.with_extension("") == path);
        meanings.splice(..0, namesakes.map(|file| shown(file)));
        match meanings.as_slice() {
            [only] if problems.join(only).is_file() => self.file(&problems.join(only)),
            [only] => self.below(&self.home, &problems.join(only)),
            all => bail!(ambiguous_name(name, all)),
        }
    }

    fn file(&self, path: &Path) -> Result<Vec<Target>> {
        let folder = disk::real_path(path.parent().context("a file has a folder")?)?;
        let file = disk::in_stored_case(folder.join(path.file_name().unwrap_or_default()));
        let workspace = self.workspace_around(&folder)?;
        let mut target = self.enclosing(&workspace, &folder).unwrap_or_else(|| Target {
            id: escaped(file.file_stem().unwrap_or_default().as_encoded_bytes()),
            ..self.target(&workspace, &folder, TargetKind::Standalone)
        });
        target.argument = self.argument_for(&file);
        target.file = Some(file);
        Ok(vec![target])
    }

    fn folder(&self, folder: &Path) -> Result<Vec<Target>> {
        let workspace = self.workspace_around(folder)?;
        match (self.enclosing(&workspace, folder), &workspace.root) {
            (Some(target), _) => Ok(vec![target]),
            (None, Some(root)) if root == folder && root.join("problems").is_dir() => {
                self.below(&workspace, &root.join("problems"))
            }
            (None, _) => self.below(&workspace, folder),
        }
    }

    fn below(&self, workspace: &Arc<Workspace>, top: &Path) -> Result<Vec<Target>> {
        let folders = workspace.problem_folders(top)?;
        if folders.is_empty()
            && let Some(target) = self.enclosing(workspace, top)
        {
            return Ok(vec![target]);
        }
        ensure!(
            !folders.is_empty(),
            "there is no problem in {}; start one with `judge new ID`, or name a source file",
            shown(top)
        );
        let targets = folders.iter().map(|folder| {
            let kind = match workspace.id_of(folder) {
                _ if package::is_package(folder) => TargetKind::Package,
                Some(_) => TargetKind::Listed,
                None => TargetKind::Standalone,
            };
            Target { is_named: folder == top, ..self.target(workspace, folder, kind) }
        });
        Ok(targets.collect())
    }

    /// The package or listed problem that `folder`, or its counterpart under `cases/`, is in.
    fn enclosing(&self, workspace: &Arc<Workspace>, folder: &Path) -> Option<Target> {
        if let Some(package) = folder.ancestors().find(|folder| package::is_package(folder)) {
            return Some(self.target(workspace, package, TargetKind::Package));
        }
        let root = workspace.root.as_ref()?;
        let id = ["problems", "cases"]
            .iter()
            .find_map(|top| folder.strip_prefix(root.join(top)).ok())?;
        let folder = root.join("problems").join(id);
        let mut listed = folder.ancestors().take_while(|folder| workspace.id_of(folder).is_some());
        // With cases and no problems below it, it is a problem even before it has a main file.
        let has_only_cases = || {
            workspace.id_of(&folder).is_some()
                && root.join("cases").join(id).is_dir()
                && workspace
                    .problem_folders(&folder)
                    .is_ok_and(|all| all.iter().all(|found| *found == folder))
        };
        let found = listed
            .find(|folder| workspace.is_problem(folder))
            .or(has_only_cases().then_some(&folder))?;
        Some(self.target(workspace, found, TargetKind::Listed))
    }

    fn target(&self, workspace: &Arc<Workspace>, folder: &Path, kind: TargetKind) -> Target {
        let listed = workspace.id_of(folder);
        let at_home = listed.clone().filter(|_| workspace.root == self.home.root);
        Target {
            workspace: workspace.clone(),
            id: escaped(listed.unwrap_or_else(|| {
                folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
            })),
            folder: folder.into(),
            kind,
            file: None,
            argument: at_home.unwrap_or_else(|| self.argument_for(folder)),
            is_named: true,
        }
    }

    /// A path that no ID is mistaken for.
    fn argument_for(&self, path: &Path) -> String {
        let path = disk::relative(path);
        let is_id = |root: &PathBuf| {
            ["problems", "cases"].iter().any(|top| root.join(top).join(&path).is_dir())
        };
        let is_hidden = path.is_relative() && path != *"." && self.home.root.iter().any(is_id);
        format!("{}{}", if is_hidden { "./" } else { "" }, path.to_string_lossy())
    }

    fn workspace_around(&self, folder: &Path) -> Result<Arc<Workspace>> {
        match root_above(folder) {
            root if root.is_none() || root == self.home.root.as_deref() => Ok(self.home.clone()),
            root => Workspace::at(root).map(Arc::new),
        }
    }
}

/// The paths below `problems` that end with `name`: IDs, or else files such as `1999/a/brute.py`.
fn meanings(names: &ShortNames, problems: &Path, name: &str) -> Vec<String> {
    let ids = names.meanings(name.trim_end_matches('/'));
    match name.rsplit_once('/') {
        Some((end, file)) if ids.is_empty() => {
            let files = names.meanings(end).into_iter().map(|id| format!("{id}/{file}"));
            files.filter(|file| problems.join(file).is_file()).collect()
        }
        _ => ids.into_iter().map(String::from).collect(),
    }
}
