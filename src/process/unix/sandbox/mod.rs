//! Enforcing the sandbox.
//!
//! Landlock decides which files a program may open, and seccomp refuses what Landlock leaves open.
//! Neither needs root.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod native;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "unsupported.rs"]
mod native;

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

pub(super) use native::Sandboxes;
pub use native::check as check_sandbox;

/// Takes secrets out of the environment, and points programs to the one folder that they may write.
pub(super) fn set_environment(command: &mut Command, scratch: &Path) {
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_secret(name)) {
        command.env_remove(name);
    }
    command.env("TMPDIR", scratch).env("XDG_CACHE_HOME", scratch);
}

fn is_secret(name: &OsStr) -> bool {
    // The address of a proxy often holds a password.
    let signs =
        ["TOKEN", "SECRET", "PASS", "KEY", "AUTH", "CREDENTIAL", "SESSION", "COOKIE", "PROXY"];
    let name = name.to_string_lossy().to_uppercase();
    signs.iter().any(|sign| name.contains(sign))
}
