//! A workspace: its root folder, its `judge.toml`, and which of its folders are problems.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::cases::is_named_like_a_case;
use super::languages::{LanguageChoice, Languages, file_type};
use super::owners::Owners;
use super::package;
use super::settings::Settings;
use super::short_names::ShortNames;
use super::walk::{WalkEntry, files_in, is_present, walk};
use crate::disk;
use crate::model::{Bytes, Language, Source, Syntax, natural_order};

/// The nearest folder that holds `problems/` or `judge.toml`, with what that file says.
pub struct Workspace {
    /// None outside any workspace, where standalone files still work.
    pub root: Option<PathBuf>,
    pub languages: Languages,
    /// The `[judges.NAME]` tables, which only the code for each judge understands.
    pub judges: BTreeMap<String, toml::Table>,
    pub cache_limit: Option<Bytes>,
    pub(super) defaults: Settings,
}

impl Workspace {
    /// For work in `folder` itself, such as starting a problem there.
    pub fn around(folder: &Path) -> Result<Self> {
        let workspace = Self::at(root_above(folder))?;
        // There is no solution, so the owner of the folder is trusted in its place.
        Owners::beside(folder).check_settings(workspace.root.as_deref())?;
        Ok(workspace)
    }

    pub(super) fn at(root: Option<&Path>) -> Result<Self> {
        let file = root.map(|root| root.join("judge.toml")).unwrap_or_default();
        let mut defaults = Settings::of_workspace(&file)?;
        Ok(Self {
            root: root.map(Path::to_owned),
            languages: Languages::new(std::mem::take(&mut defaults.languages), &file)?,
            judges: std::mem::take(&mut defaults.judges),
            cache_limit: defaults.cache_limit,
            defaults,
        })
    }

    /// The language of new problems, if `judge.toml` names one.
    pub fn default_language(&self) -> Option<&str> {
        self.defaults.default_language.as_deref()
    }

    /// What the `problem.toml` in `folder` says, with the workspace's protocol if it names none.
    pub fn settings_in(&self, folder: &Path) -> Result<Settings> {
        let own = Settings::of_problem(&folder.join("problem.toml"))?;
        Ok(Settings { protocol: own.protocol.or(self.defaults.protocol), ..own })
    }

    /// The language that runs a solution of the problem in `folder`, unless a flag chooses another.
    pub fn language_of(&self, folder: &Path, solution: &Path) -> Result<Arc<Language>> {
        let name = self.settings_in(folder)?.language.or_else(|| self.defaults.language.clone());
        let chosen = name.map(|name| self.languages.named(name.trim())).transpose()?;
        let mut source = self.source(solution)?;
        LanguageChoice { languages: &self.languages, chosen, is_typed: false }.apply(&mut source);
        Ok(source.language)
    }

    /// A file as a program's code, built the way that this workspace builds it.
    pub fn source(&self, path: &Path) -> Result<Source> {
        disk::refuse_special(path)?;
        let language = self.languages.of(path)?;
        let folder = path.parent().unwrap_or(path);
        let root = self.root.as_deref().filter(|root| path.starts_with(root));
        let file_type = file_type(path);
        let is_rust = file_type.syntax == Syntax::Rust;
        Ok(Source {
            name: crate::model::escaped(path.file_name().unwrap_or_default().as_encoded_bytes()),
            path: path.into(),
            companions: Vec::new(),
            folder_files: Vec::new(),
            base: root.unwrap_or(folder).into(),
            language,
            manifest: is_rust.then(|| self.manifest_for(folder)).flatten(),
            file_type,
            edition: self.languages.edition.clone(),
            filled: None,
            grader: None,
        })
    }

    /// The nearest manifest below the root, else the one in `problems/`. One at the root itself
    /// belongs to something else, unless the workspace is just a `judge.toml`.
    fn manifest_for(&self, folder: &Path) -> Option<PathBuf> {
        let problems =
            self.root.as_ref().map(|root| root.join("problems")).filter(|path| path.is_dir());
        let stop = problems.as_ref().and_then(|problems| problems.parent());
        let nearer = folder.ancestors().take_while(|folder| Some(*folder) != stop);
        nearer
            .chain(problems.as_deref())
            .map(|folder| folder.join("Cargo.toml"))
            .find(|path| path.is_file())
    }

    /// The ID of a folder below `problems/`.
    pub(super) fn id_of(&self, folder: &Path) -> Option<String> {
        let id = folder.strip_prefix(self.root.as_ref()?.join("problems")).ok()?;
        Some(disk::slashed(id).to_str()?.to_owned()).filter(|id| !id.is_empty())
    }

    /// The ID that a folder below `problems/` or `cases/` stands for.
    pub fn id_around(&self, folder: &Path) -> Option<String> {
        let root = self.root.as_ref()?;
        let mut ids =
            ["problems", "cases"].iter().flat_map(|top| folder.strip_prefix(root.join(top)));
        Some(disk::slashed(ids.next()?).to_str()?.to_owned())
    }

    /// Its IDs and their ends, for someone who is in the folder `here`.
    pub fn short_names(&self, here: &Path) -> ShortNames {
        let folders =
            self.root.iter().flat_map(|root| self.problem_folders(&root.join("problems")));
        let ids: Vec<String> = folders.flatten().filter_map(|folder| self.id_of(&folder)).collect();
        ShortNames::new(&ids, &self.id_around(here).unwrap_or_default())
    }

    /// `cases/ID` for `problems/ID`.
    pub(super) fn case_folder_of(&self, folder: &Path) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join("cases").join(self.id_of(folder)?))
    }

    /// Whether a file is a program's source, or a header that one may include.
    pub fn is_code(&self, path: &Path) -> bool {
        self.languages.is_code(path)
    }

    /// Whether a file is code, settings or a spec, which are what a user writes for a problem.
    pub fn is_code_or_settings(&self, path: &Path) -> bool {
        self.is_code(path) || path.extension().is_some_and(|end| end == "toml" || end == "spec")
    }

    /// The folders of the problems at or below `top`, in natural order.
    pub fn problem_folders(&self, top: &Path) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        let mut without_main: Vec<PathBuf> = Vec::new();
        let mut may_hold_problems = |folder: &Path| {
            if self.id_of(folder).is_none() && folder.ends_with("problems") {
                true
            } else if self.is_problem(folder) {
                folders.push(folder.to_owned());
                false
            } else if belongs_to_cargo(folder) {
                false
            } else {
                if self.has_code_and_cases(folder) {
                    without_main.push(folder.to_owned());
                }
                true
            }
        };
        if top.is_dir() && may_hold_problems(top) {
            walk(top, |path, entry| {
                Ok(matches!(entry, WalkEntry::Folder) && may_hold_problems(path))
            })?;
        }
        // Such a folder is a problem too, so that its lack of a `main` is reported.
        without_main.dedup_by(|below, above| below.starts_with(above));
        let parents: HashSet<&Path> =
            folders.iter().flat_map(|folder| folder.ancestors()).collect();
        without_main.retain(|folder| !parents.contains(folder.as_path()));
        folders.extend(without_main);
        folders.sort_by(|a, b| {
            natural_order(&disk::slashed(a).to_string_lossy(), &disk::slashed(b).to_string_lossy())
        });
        Ok(folders)
    }

    pub fn is_problem(&self, folder: &Path) -> bool {
        folder.join("problem.toml").exists()
            || package::is_package(folder)
            || self.has_solution(&files_in(folder))
    }

    /// A `main.js` alone may be a visualiser's, so one in a secondary language needs cases.
    fn has_solution(&self, files: &[PathBuf]) -> bool {
        let mains = self.languages.files_named("main", files);
        mains.iter().any(|main| self.languages.knows(main))
            || (!mains.is_empty() && files.iter().any(|file| is_named_like_a_case(file)))
    }

    fn has_code_and_cases(&self, folder: &Path) -> bool {
        self.case_folder_of(folder).is_some_and(|cases| cases.is_dir())
            && (files_in(folder).iter().any(|file| self.languages.knows(file))
                || !self.solutions_in(folder).is_empty())
    }

    /// A folder's `main.*`, in any language.
    pub fn solutions_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.programs_in(folder, "main")
    }

    /// A folder's sources whose name is `stem`, in any letter case and any language.
    pub fn programs_in(&self, folder: &Path, stem: &str) -> Vec<PathBuf> {
        self.languages.files_named(stem, &files_in(folder)).into_iter().cloned().collect()
    }

    /// The sources among `files` whose name is `stem`, in any letter case. None is in a secondary
    /// language.
    pub(super) fn programs_named<'a>(&self, stem: &str, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
        let mut named = self.languages.files_named(stem, files);
        named.retain(|path| self.languages.knows(path));
        named
    }
}

/// A library, or a folder of build products.
pub fn belongs_to_cargo(folder: &Path) -> bool {
    ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| folder.join(mark).exists())
}

pub fn root_above(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|folder| folder.join("problems").is_dir() || is_present(&folder.join("judge.toml")))
}
