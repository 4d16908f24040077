//! What compilers, and the programs that they make, may reach from inside the sandbox.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Result;

use super::Builder;
use crate::disk::CacheFolder;
use crate::model::Sandbox;
use crate::process::require_sandbox;

impl Builder {
    /// For a program whose code is in `folder`. An error if this system cannot enforce it.
    pub fn sandbox(&self, folder: &Path) -> Result<Sandbox> {
        require_sandbox()?;
        // A large input is on the scratch shelf, and a program may open its stdin again.
        let shelves =
            [CacheFolder::Builds, CacheFolder::Scratch].map(|folder| self.cache.path(folder, ""));
        let readable = shelves.into_iter().chain([folder.into()]).map(Into::into).collect();
        Ok(Sandbox { readable, writable: Vec::new() })
    }
}

/// A linker in the sandbox cannot do that itself.
pub fn make_executable(binary: &Path) -> Result<()> {
    if binary.symlink_metadata().is_ok_and(|file| file.is_file()) {
        fs::set_permissions(binary, Permissions::from_mode(0o755))?;
    }
    Ok(())
}
