//! The code that a judge adds to every solution of a problem, and the files of a package as they
//! are built.

use std::path::{Path, PathBuf};

use super::Language;

/// The files of a package's program or folder, with their constants filled in.
#[derive(Debug)]
pub struct Filled {
    /// The folder that they came from.
    pub folder: PathBuf,
    /// Each path from that folder, with its contents.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

impl Filled {
    fn origins(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|(path, _)| self.folder.join(path))
    }
}

/// It covers every language. A build takes the part for its own.
#[derive(Debug)]
pub enum Grader {
    /// The file that the setting `grader` names, and then those of its name in other languages.
    Files(Vec<ForLanguages<PathBuf>>),
    /// A package's `include/`, whose files are copied over the solution.
    Included { default: Option<Filled>, folders: Vec<ForLanguages<Filled>> },
}

#[derive(Debug)]
pub struct ForLanguages<T> {
    /// Their names.
    pub languages: Vec<String>,
    pub part: T,
}

impl<T> ForLanguages<T> {
    pub fn find<'a>(all: &'a [Self], language: &Language) -> Option<&'a T> {
        all.iter().find(|one| one.languages.contains(&language.name)).map(|one| &one.part)
    }
}

impl Grader {
    /// Its files, in all languages.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Files(files) => files.iter().map(|file| file.part.clone()).collect(),
            Self::Included { default, folders } => {
                let all = default.iter().chain(folders.iter().map(|folder| &folder.part));
                all.flat_map(Filled::origins).collect()
            }
        }
    }

    /// The folder in which its headers and modules are found, unless it has its own copies.
    pub fn shared_folder(&self) -> Option<&Path> {
        match self {
            Self::Files(files) => files.first()?.part.parent(),
            Self::Included { .. } => None,
        }
    }
}
