//! The sandbox on Linux.

mod files;
mod system_calls;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

use crate::model::Sandbox;
use files::FileRules;

/// A supervisor runs only a few different programs at a time, and each set of rules is an open file.
const RULES_KEPT: usize = 8;

pub fn check() -> Result<(), String> {
    files::check()?;
    system_calls::check()
}

/// Keeps the rules from one run to the next, because making them takes longer than a small case.
#[derive(Default)]
pub struct Sandboxes {
    /// By the sandbox and the program's first word.
    rules: HashMap<(Sandbox, OsString), FileRules>,
}

impl Sandboxes {
    /// Only for the supervisor, which has one thread.
    pub fn confine(
        &mut self,
        command: &mut Command,
        sandbox: &Sandbox,
        scratch: &Path,
    ) -> io::Result<()> {
        let key = (sandbox.clone(), command.get_program().to_owned());
        if !self.rules.get(&key).is_some_and(FileRules::is_current) {
            if self.rules.len() == RULES_KEPT {
                self.rules.clear();
            }
            self.rules.insert(key.clone(), FileRules::new(sandbox, key.1.as_ref(), scratch)?);
        }
        let mut enforce_file_rules = self.rules[&key].enforcer()?;
        let filter = system_calls::Filter::new();
        let enter = move || {
            enforce_file_rules()?;
            drop_privileges()?;
            close_inherited_files()?;
            filter.enforce()
        };
        // SAFETY: this process has one thread, so the child may do anything before `exec`.
        unsafe { command.pre_exec(enter) };
        Ok(())
    }
}

/// Root could otherwise read other processes' environments, and much more. It keeps only its access
/// to other users' files, of which the workspace may be one.
fn drop_privileges() -> io::Result<()> {
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(set_capabilities(None, sets)?)
}

/// The user's shell may have left a file or a socket open.
fn close_inherited_files() -> io::Result<()> {
    // SAFETY: the call takes only numbers, and closes nothing before `exec`.
    match unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
