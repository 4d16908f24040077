//! What the compiler gets in place of a source, and the folder in the cache that holds its copies.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::build::java_class::java_main_class;
use crate::bundle::GraderFiles;
use crate::disk::{self, Cache, CacheFolder};
use crate::model::{Filled, Source};

const PYTHON_PATH: &str = "PYTHONPATH";

pub struct Staged {
    /// Its path still leads to the solution's own code, and its companions include the grader's.
    pub source: Source,
    /// The grader's file that the program starts from, if the solution's is only a part of it.
    pub entry: Option<PathBuf>,
    /// More places for `#include "…"`.
    pub header_folders: Vec<PathBuf>,
    /// What each run finds in its working folder.
    pub working_files: Option<Arc<Filled>>,
    pub grader_files: GraderFiles,
    /// Each path that the user does not know, and how messages should spell it.
    spellings: Vec<(String, String)>,
}

impl Staged {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            entry: None,
            header_folders: Vec::new(),
            working_files: None,
            grader_files: GraderFiles::default(),
            spellings: Vec::new(),
        }
    }

    /// Messages show `original` where the compiler names `copy`.
    pub fn spell(&mut self, copy: &Path, original: &Path) {
        let short = |path| disk::relative_to(&self.source.base, path).display().to_string();
        self.spellings
            .extend([copy.display().to_string(), short(copy)].map(|it| (it, short(original))));
    }

    pub fn respelled(&self, messages: String) -> String {
        self.spellings.iter().fold(messages, |text, (copy, original)| text.replace(copy, original))
    }

    /// For Java. Nothing changes if this code has no `main`.
    pub fn start_class_of(&mut self, text: &str) {
        let Some(class) = java_main_class(text) else { return };
        Arc::make_mut(&mut self.source.language).set_main_class(&class);
    }

    /// For Python, which looks only beside the file that it starts.
    pub fn import_from(&mut self, folders: &[&Path]) -> Result<()> {
        let language = Arc::make_mut(&mut self.source.language);
        let users = env::var_os(PYTHON_PATH).filter(|path| !path.is_empty() && !language.isolated);
        let own = folders.iter().map(PathBuf::from);
        let path = env::join_paths(own.chain(users.iter().flat_map(env::split_paths)));
        let path = path.ok().and_then(|path| path.into_string().ok()).with_context(|| {
            format!(
                "Python cannot import from the folder of {}, because its path has a colon or is \
                 not UTF-8; rename the folder",
                self.source.name
            )
        })?;
        language.environment.push((PYTHON_PATH.into(), path));
        Ok(())
    }
}

/// Gives a folder that holds just these files. It is named after them, so it never changes.
pub fn store(files: &[(PathBuf, Vec<u8>)], cache: &Cache) -> Result<PathBuf> {
    let parts = files.iter().flat_map(|(path, text)| [path.as_os_str().as_encoded_bytes(), text]);
    let key = disk::key(parts);
    let folder = cache.folder(CacheFolder::Builds)?.join(format!("staged-{key}"));
    for (path, text) in files {
        if fs::read(folder.join(path)).ok().as_ref() != Some(text) {
            disk::write(&folder.join(path), text)?;
        }
    }
    disk::mark_used(&folder);
    Ok(folder)
}
