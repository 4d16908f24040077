//! From what the user names on the command line to problems with their cases and settings.

mod cases;
mod digest;
mod discovery;
mod foreign;
mod languages;
mod loose;
mod naming;
mod neighbours;
mod owners;
mod package;
mod pairing;
mod plain;
mod polygon;
mod problem;
mod sandbox;
mod settings;
mod sites;
mod suite;
mod target;
mod walk;
mod yaml;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::disk;
use crate::model::{Bytes, Source};
use walk::files_in;

pub use cases::{find_given as find_cases, is_named_like_a_case, passed_over};
pub use digest::digest;
pub use languages::Languages;
pub use package::owning_cases as package_owning_cases;
pub use problem::{LoadedTarget, Overrides};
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
    /// For work in `folder` itself, such as starting a problem there.
    pub fn around(folder: &Path) -> Result<Self> {
        let workspace = Self::at(root_above(folder))?;
        owners::check_settings(&workspace, folder)?;
        Ok(workspace)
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
        disk::refuse_special(path)?;
        let (language, edition) = self.languages.of(path)?;
        let folder = path.parent().unwrap_or(path);
        let root = self.root.as_deref().filter(|root| path.starts_with(root));
        let is_rust = path.extension().is_some_and(|extension| extension == "rs");
        Ok(Source {
            name: crate::model::escaped(path.file_name().unwrap_or_default().as_encoded_bytes()),
            path: path.into(),
            companions: Vec::new(),
            base: root.unwrap_or(folder).into(),
            language,
            manifest: is_rust.then(|| self.manifest_for(folder)).flatten(),
            edition,
            filled: None,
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
}

fn root_above(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|folder| folder.join("problems").is_dir() || is_there(&folder.join("judge.toml")))
}

/// Whether there is a file to read, or something in its place that reading it will report.
fn is_there(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_dir())
}
