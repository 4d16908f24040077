//! Walking through a folder and its links, in time that depends only on its real size.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, ensure};

use crate::disk::{FileId, is_link_loop, shown};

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
    match fs::metadata(top) {
        Ok(found) => walk.list(top, FileId::of(&found), false, &mut visit),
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
        let is_repeat = !self.listed.insert(id);
        self.repeats += if is_counted { contents.len() + 1 } else { 0 };
        ensure!(
            self.repeats <= MAX_REPEATS,
            "the links in {} lead to the same folders again and again, such as {}; remove some",
            shown(self.top),
            shown(&folder.canonicalize().unwrap_or_else(|_| folder.into())),
        );
        self.above.push(id);
        for (path, kind) in contents {
            let entry = match (!kind.is_file()).then(|| fs::metadata(&path)) {
                None => WalkEntry::File,
                Some(Ok(found)) if found.is_file() => WalkEntry::File,
                Some(Ok(found)) if !found.is_dir() => WalkEntry::Special,
                Some(Ok(found)) if self.above.contains(&FileId::of(&found)) => WalkEntry::Circle,
                Some(Ok(found)) => {
                    if visit(&path, WalkEntry::Folder)? {
                        let is_counted = is_counted || (is_repeat && kind.is_symlink());
                        self.list(&path, FileId::of(&found), is_counted, visit)?;
                    }
                    continue;
                }
                Some(Err(error)) if is_link_loop(&error) => WalkEntry::Circle,
                Some(Err(_)) if kind.is_symlink() => WalkEntry::Broken,
                Some(Err(error)) => WalkEntry::Unreadable(error),
            };
            visit(&path, entry)?;
        }
        self.above.pop();
        Ok(())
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
