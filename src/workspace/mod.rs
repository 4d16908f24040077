//! From what the user names on the command line to problems with their cases and settings.

mod cases;
mod digest;
mod foreign;
mod languages;
mod layout;
mod loose;
mod package;
mod plain;
mod polygon;
mod problem;
mod settings;
mod suite;
mod target;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use crate::model::{Bytes, Source};

pub use cases::{find as find_cases, is_named_like_a_case};
pub use digest::digest;
pub use languages::Languages;
pub use problem::{Choices, Subject};
pub use settings::{Settings, parse};
pub use target::{Target, resolve};

/// The nearest folder that holds `problems/` or `judge.toml`, with what that file says.
pub struct Workspace {
    /// None outside any workspace, where loose files still work.
    pub root: Option<PathBuf>,
    pub languages: Languages,
    /// The `[judges.NAME]` tables, which only the code for each judge understands.
    pub judges: BTreeMap<String, toml::Table>,
    pub cache_limit: Option<Bytes>,
    defaults: Settings,
}

impl Workspace {
    pub fn around(folder: &Path) -> Result<Self> {
        Self::at(root_above(folder))
    }

    fn at(root: Option<&Path>) -> Result<Self> {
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

    /// A file as a program's code, built the way that this workspace builds it.
    pub fn source(&self, path: &Path) -> Result<Source> {
        let (language, edition) = self.languages.of(path)?;
        let folder = path.parent().unwrap_or(path);
        let root = self.root.as_deref().filter(|root| path.starts_with(root));
        let is_rust = path.extension().is_some_and(|extension| extension == "rs");
        Ok(Source {
            name: crate::model::visible(path.file_name().unwrap_or_default().as_encoded_bytes()),
            path: path.into(),
            companions: Vec::new(),
            base: root.unwrap_or(folder).into(),
            language,
            manifest: is_rust.then(|| self.manifest_for(folder)).flatten(),
            edition,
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
    fn id_of(&self, folder: &Path) -> Option<String> {
        let id = folder.strip_prefix(self.root.as_ref()?.join("problems")).ok()?;
        Some(id.to_str()?.to_owned()).filter(|id| !id.is_empty())
    }

    /// `cases/ID` for `problems/ID`.
    fn case_folder_of(&self, folder: &Path) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join("cases").join(self.id_of(folder)?))
    }

    /// Whether a file is a program's source, or a header that one may include.
    pub fn is_code(&self, path: &Path) -> bool {
        let is_header =
            |extension: &OsStr| ["h", "hh", "hpp", "hxx"].iter().any(|one| extension == *one);
        self.languages.knows(path) || path.extension().is_some_and(is_header)
    }

    /// The folders of the problems at or below `top`, in natural order.
    pub fn problem_folders(&self, top: &Path) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        let mut without_main: Vec<PathBuf> = Vec::new();
        let mut walk = WalkDir::new(top).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
                continue;
            };
            if self.id_of(entry.path()).is_none() && entry.path().ends_with("problems") {
                continue;
            }
            let is_other = |path: &Path| {
                ["Cargo.toml", "CACHEDIR.TAG"].iter().any(|mark| path.join(mark).exists())
            };
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if entry.depth() > 0 && is_hidden {
                walk.skip_current_dir();
            } else if self.is_problem(entry.path()) {
                folders.push(entry.into_path());
                walk.skip_current_dir();
            } else if is_other(entry.path()) {
                walk.skip_current_dir();
            } else if self.case_folder_of(entry.path()).is_some_and(|cases| cases.is_dir())
                && !without_main.iter().any(|above| entry.path().starts_with(above))
                && files_in(entry.path()).iter().any(|file| self.languages.knows(file))
            {
                without_main.push(entry.into_path());
            }
        }
        // One with code and cases but no `main` is a problem too, so that its lack is reported.
        without_main.retain(|above| !folders.iter().any(|folder| folder.starts_with(above)));
        folders.extend(without_main);
        folders.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        folders
    }

    pub fn is_problem(&self, folder: &Path) -> bool {
        folder.join("problem.toml").exists()
            || package::is_package(folder)
            || !self.solutions_in(folder).is_empty()
    }

    /// A folder's `main.*`, in any language.
    pub fn solutions_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.programs_named("main", &files_in(folder)).into_iter().cloned().collect()
    }

    /// The sources among `files` whose name is `stem`, in any letter case and any language.
    fn programs_named<'a>(&self, stem: &str, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
        let is_named =
            |path: &Path| path.file_stem().is_some_and(|name| name.eq_ignore_ascii_case(stem));
        files.iter().filter(|path| is_named(path) && self.languages.knows(path)).collect()
    }
}

fn root_above(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|folder| folder.join("problems").is_dir() || folder.join("judge.toml").is_file())
}

/// What is directly in a folder and not hidden, sorted; nothing if it cannot be listed.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
    files.sort();
    files
}

/// `2` before `10`, folder by folder.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    /// Runs of digits compare as numbers of any length; everything else as text.
    fn runs(name: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| match run {
            [b'0'..=b'9', ..] => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (true, digits.len(), digits)
            }
            [b'/'] => (false, 0, run),
            _ => (true, usize::MAX, run),
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}
