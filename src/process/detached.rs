//! Starting a process that must outlive Ctrl-C.

use std::ffi::OsStr;
use std::process::Command;

use super::os;
use crate::model::credential_variables;

/// A command that Ctrl-C does not reach, and whose environment has no judge's credentials.
pub fn detached_command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for name in credential_variables() {
        command.env_remove(name);
    }
    os::detach(&mut command);
    command
}
