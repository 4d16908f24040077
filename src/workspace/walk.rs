//! Walking through a folder and its links, in time that depends only on its real size.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, ensure};

use crate::disk::{FileId, is_link_loop, real_path, shown};

/// Groups and problems may share a folder through links. Only links inside such a folder multiply
/// the paths, so the entries behind those links are counted, up to this limit.
const MAX_REPEATS: usize = 20_000;

pub enum WalkEntry {
    File,
    Folder,
    /// A pipe, socket or device.
    Special,
    /// A link that leads nowhere.
    Broken,
    /// A link to itself, or to a folder above it.
    Circle,
    /// A folder that was entered, and cannot be listed.
    Unreadable(io::Error),
}

/// Shows `visit` all that is below `top` and not hidden, sorted by name. It enters a folder if
/// `visit` returns true.
pub fn walk(top: &Path, mut visit: impl FnMut(&Path, WalkEntry) -> Result<bool>) -> Result<()> {
    let mut walk = Walk { top, above: Vec::new(), listed: HashSet::new(), repeats: 0 };
    match FileId::of(top) {
        Ok(id) => walk.list(top, id, false, &mut visit),
        Err(error) => visit(top, WalkEntry::Unreadable(error)).map(drop),
    }
}

struct Walk<'a> {
    top: &'a Path,
    above: Vec<FileId>,
    listed: HashSet<FileId>,
    repeats: usize,
}

impl Walk<'_> {
    fn list(
        &mut self,
        folder: &Path,
        id: FileId,
        is_counted: bool,
        visit: &mut impl FnMut(&Path, WalkEntry) -> Result<bool>,
    ) -> Result<()> {
        let contents = match contents(folder) {
            Ok(contents) => contents,
            Err(error) => return visit(folder, WalkEntry::Unreadable(error)).map(drop),
        };
        let is_repeat = !self.listed.insert(id.clone());
        self.repeats += if is_counted { contents.len() + 1 } else { 0 };
        ensure!(
            self.repeats <= MAX_REPEATS,
            "the links in {} lead to the same folders again and again, such as {}; remove some",
            shown(self.top),
            shown(&real_path(folder).unwrap_or_else(|_| folder.into())),
        );
        self.above.push(id);
        for (path, kind) in contents {
            let entry = match Kind::of(&path, kind) {
                Ok(Kind::File) => WalkEntry::File,
                Ok(Kind::Special) => WalkEntry::Special,
                Ok(Kind::Folder(id)) if self.above.contains(&id) => WalkEntry::Circle,
                Ok(Kind::Folder(id)) => {
                    if visit(&path, WalkEntry::Folder)? {
                        let is_counted = is_counted || (is_repeat && kind.is_symlink());
                        self.list(&path, id, is_counted, visit)?;
                    }
                    continue;
                }
                Err(error) if is_link_loop(&error) => WalkEntry::Circle,
                Err(_) if kind.is_symlink() => WalkEntry::Broken,
                Err(error) => WalkEntry::Unreadable(error),
            };
            visit(&path, entry)?;
        }
        self.above.pop();
        Ok(())
    }
}

/// What an entry leads to.
enum Kind {
    File,
    Folder(FileId),
    Special,
}

impl Kind {
    fn of(path: &Path, listed: fs::FileType) -> io::Result<Self> {
        Ok(match if listed.is_symlink() { fs::metadata(path)?.file_type() } else { listed } {
            kind if kind.is_file() => Self::File,
            kind if kind.is_dir() => Self::Folder(FileId::of(path)?),
            _ => Self::Special,
        })
    }
}

fn contents(folder: &Path) -> io::Result<Vec<(PathBuf, fs::FileType)>> {
    let mut contents = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            contents.push((entry.path(), entry.file_type()?));
        }
    }
    contents.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    Ok(contents)
}

/// What is directly in a folder and not hidden, sorted; nothing if it cannot be listed.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    contents(folder).unwrap_or_default().into_iter().map(|(path, _)| path).collect()
}

/// Whether there is a file to read, or something in its place that reading it will report.
pub fn is_present(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_dir())
}
