//! Writing a file completely or not at all.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::os;
use super::paths::shown;

/// Writes a file whole or not at all, making its folder.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    draft(path, contents.as_ref())
        .and_then(|draft| publish(draft, path))
        .with_context(|| format!("cannot write {}", shown(path)))
}

/// Like [`write`], but leaves an existing file alone and says whether it wrote.
pub fn create(path: &Path, contents: impl AsRef<[u8]>) -> Result<bool> {
    match draft(path, contents.as_ref()).and_then(|draft| Ok(draft.persist_noclobber(path)?)) {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists && path.exists() => {
            Ok(false)
        }
        Err(error) => Err(error).with_context(|| format!("cannot write {}", shown(path))),
    }
}

/// A hidden file beside `path`, so that renaming it is atomic and a leftover is never a case.
pub(super) fn draft(path: &Path, contents: &[u8]) -> std::io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = os::temp_file_in(folder)?;
    draft.as_file_mut().write_all(contents)?;
    Ok(draft)
}

/// Puts a draft in the place of `path`.
pub(super) fn publish(draft: NamedTempFile, path: &Path) -> std::io::Result<()> {
    let mut draft = draft.into_temp_path();
    os::rename(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}
