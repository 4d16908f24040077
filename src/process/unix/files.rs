//! The files and folders that a program is given.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::disk::children;

const PRIVATE: u32 = 0o700;

pub fn empty_file() -> io::Result<File> {
    File::open("/dev/null")
}

/// A folder with a new name, which only this user can open.
pub fn create_private_folder(parent: &Path) -> io::Result<PathBuf> {
    let permissions = Permissions::from_mode(PRIVATE);
    Ok(tempfile::Builder::new().permissions(permissions).tempdir_in(parent)?.keep())
}

/// False for a link to one.
pub fn is_private_folder(path: &Path) -> bool {
    path.symlink_metadata()
        .is_ok_and(|folder| folder.is_dir() && folder.permissions().mode() & 0o777 == PRIVATE)
}

/// Removes a file, or a folder with its read-only parts too. It follows no link.
pub fn force_remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).or_else(|_| {
        let mut pending = vec![path.to_owned()];
        while let Some(path) = pending.pop() {
            if path.symlink_metadata()?.is_dir() {
                fs::set_permissions(&path, Permissions::from_mode(PRIVATE))?;
                pending.extend(children(&path));
            }
        }
        fs::remove_dir_all(path)
    })
}
