//! The list of all that a result was made from, and the files in which compilers report it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::disk;

/// Where a compiler lists the files that it read.
pub const DEPFILE: &str = "depfile";

/// Paths are spelled as the compiler was given them. A relative one starts from `base`, so equal
/// folders share their results.
pub struct BuildInputs {
    pub base: PathBuf,
    /// Compared by their contents. One that does not exist must stay absent.
    pub files: Vec<PathBuf>,
    /// Compilers and the like, which are not the user's to edit.
    pub tools: Vec<PathBuf>,
    pub listings: Vec<Listing>,
    pub variables: Vec<String>,
    /// Some input is unknown, so the result is used only once.
    pub incomplete: bool,
}

/// A folder in which a new file changes the result.
pub struct Listing {
    pub folder: PathBuf,
    /// If there is one, only the files that have it count.
    pub extension: Option<OsString>,
}

impl BuildInputs {
    pub fn new(base: &Path) -> Self {
        Self {
            base: base.into(),
            files: Vec::new(),
            tools: Vec::new(),
            listings: Vec::new(),
            variables: Vec::new(),
            incomplete: false,
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.base.join(path).is_file()
    }

    /// Adds a file that a compiler says it has read. If there is no such file, it was deleted
    /// meanwhile or its name was garbled.
    pub fn add_read(&mut self, file: PathBuf) {
        self.incomplete |= !self.base.join(&file).exists();
        self.files.push(file);
    }

    /// Adds and returns the files of the Makefile rules in which a compiler lists what it read.
    pub fn read_depfile(&mut self, depfile: &Path) -> Vec<PathBuf> {
        let Ok(rules) = fs::read(depfile) else {
            self.incomplete = true;
            return Vec::new();
        };
        let mut read = Vec::new();
        for line in logical_lines(&rules) {
            if let Some(variable) = line.strip_prefix(b"# env-dep:") {
                let variable = String::from_utf8_lossy(variable);
                self.variables.extend(variable.split('=').next().map(String::from));
            } else if let Some(colon) = memchr::memmem::find(&line, b": ")
                && !line.starts_with(b"# ")
            {
                read.extend(words(&line[colon + 2..]).into_iter().map(|word| self.spelled(word)));
            }
        }
        read.sort();
        read.dedup();
        for file in &read {
            self.add_read(file.clone());
        }
        read
    }

    /// GCC doubles a dollar sign, and rustc does not.
    pub fn spelled(&self, word: Vec<u8>) -> PathBuf {
        let mut single = word.clone();
        single.dedup_by(|a, b| (*a, *b) == (b'$', b'$'));
        let as_written = path_of(word);
        if self.base.join(&as_written).exists() { as_written } else { path_of(single) }
    }

    /// Adds everything below a folder, and whatever may appear there.
    pub fn add_folder(&mut self, folder: &Path) {
        let real = self.base.join(folder);
        let walk = WalkDir::new(&real).follow_links(true).into_iter();
        let walk = walk.filter_entry(|entry| entry.depth() == 0 || is_listed(entry.path()));
        for (count, entry) in walk.flatten().enumerate() {
            if count == MAX_FOLDER_ENTRIES {
                self.incomplete = true;
                return;
            }
            let path = folder.join(entry.path().strip_prefix(&real).unwrap_or(entry.path()));
            if entry.file_type().is_dir() {
                self.listings.push(Listing { folder: path, extension: None });
            } else {
                self.files.push(path);
            }
        }
    }
}

/// Links can make a small tree of folders take very long to walk.
const MAX_FOLDER_ENTRIES: usize = 20_000;

/// False for an editor's hidden files and for Cargo's output, which change without an edit.
pub fn is_listed(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_output = name == "target" && path.join("CACHEDIR.TAG").exists();
    !disk::is_hidden(path) && !is_output
}

pub fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| !entry.file_type().is_dir()).map(|entry| entry.into_path())
}

pub fn path_of(bytes: impl Into<Vec<u8>>) -> PathBuf {
    disk::path_from_bytes(bytes.into())
}

/// The folder of a file; empty for one that is named without any.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Lines, with each that ends in a backslash joined to the next.
pub fn logical_lines(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let mut lines = text.split(|&byte| byte == b'\n');
    std::iter::from_fn(move || {
        let mut joined = Vec::new();
        loop {
            let line = lines.next()?;
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            joined.extend_from_slice(line.strip_suffix(b"\\").unwrap_or(line));
            if !line.ends_with(b"\\") {
                return Some(joined);
            }
        }
    })
}

/// The names in a Makefile's list of files.
pub fn words(list: &[u8]) -> Vec<Vec<u8>> {
    let mut words = vec![Vec::new()];
    let mut bytes = list.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        let escaped = bytes.next_if(|next| byte == b'\\' && b" \t#:".contains(next));
        match words.last_mut() {
            Some(word) if byte != b' ' => word.push(escaped.unwrap_or(byte)),
            _ => words.push(Vec::new()),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_listed_file_that_is_gone_makes_the_list_incomplete() {
        let folder = tempfile::tempdir().unwrap();
        let depfile = folder.path().join("d");
        fs::write(folder.path().join("a $b.h"), "").unwrap();
        for (rule, incomplete) in [("x: \\\n a\\ $$b.h\n", false), ("x: gone.h\n", true)] {
            let mut inputs = BuildInputs::new(folder.path());
            fs::write(&depfile, rule).unwrap();
            assert_eq!(inputs.read_depfile(&depfile).len(), 1);
            assert_eq!(inputs.incomplete, incomplete, "{rule}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn escaped_names_are_read_back(names in prop::collection::vec("[a-cé #./]{1,6}", 0..5)) {
            let escaped = names.iter().map(|name| name.replace(' ', "\\ ").replace('#', "\\#"));
            let list = escaped.collect::<Vec<_>>().join("  ");
            let expected: Vec<&[u8]> = names.iter().map(String::as_bytes).collect();
            prop_assert_eq!(words(list.as_bytes()), expected);
        }
    }
}
