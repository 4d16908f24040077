//! Which environment variables can change a build, and which a judge would not have.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::{Language, Sandbox};

/// The starts and ends of the names that a toolchain needs to find itself.
const TOOLCHAIN_STARTS: &str = "LC_ XDG_ RUSTUP_ RUST_MIN_STACK PYENV ASDF_ MISE_ CONDA NIX_ \
    CCACHE_ SCCACHE_ LD_LIBRARY_PATH DYLD_ COMPILER_PATH GCC_EXEC_PREFIX MACOSX_ VIRTUAL_ENV";
const TOOLCHAIN_ENDS: &str = "HOME ROOT DIR _VERSION";
const BASICS: &str = "PATH LANG USER LOGNAME SHELL TERM TZ";
/// The starts of the names without which Windows or Microsoft's linker does not work.
const WINDOWS_STARTS: &str = "SYSTEM PROGRAM COMMONPROGRAM PROCESSOR_ NUMBER_OF_ USER HOME APPDATA \
    LOCALAPPDATA COMSPEC PATHEXT TEMP TMP LIB VS VC";

/// What one toolchain does with environment variables, by their names.
#[derive(Clone, Copy)]
pub struct Variables {
    /// Whether it can change a build.
    pub is_read: fn(&str) -> bool,
    /// Whether the build of a bundle keeps it.
    pub is_on_judge: fn(&str) -> bool,
}

impl Variables {
    /// For a toolchain that needs only the usual variables to start.
    pub const fn reading(is_read: fn(&str) -> bool) -> Self {
        Self { is_read, is_on_judge }
    }
}

/// The variables and files that the compiler and the program of one source see.
#[derive(Clone)]
pub struct Environment {
    seen: BTreeMap<String, OsString>,
    is_read: fn(&str) -> bool,
    /// The user's variables that they must not see.
    pub hidden: Vec<String>,
    /// Variables of our own, for the compiler.
    pub added: Vec<(String, String)>,
    pub sandbox: Option<Sandbox>,
}

impl Environment {
    pub fn new(language: &Language, variables: Variables, sandbox: Option<Sandbox>) -> Self {
        // Letter case does not count on Windows, which has `Path`.
        let spelled = |name: OsString| if cfg!(windows) { name.to_ascii_uppercase() } else { name };
        let all = env::vars_os()
            .filter_map(|(name, value)| Some((spelled(name).into_string().ok()?, value)));
        let (seen, hidden): (BTreeMap<_, _>, BTreeMap<_, _>) =
            all.partition(|(name, _)| !language.isolated || (variables.is_on_judge)(name));
        let hidden = hidden.into_keys().collect();
        Self { seen, is_read: variables.is_read, hidden, added: Vec::new(), sandbox }
    }

    /// The same for a compiler that has to write the file or folder at `path`.
    pub fn writing_to(&self, path: &Path) -> Self {
        let mut environment = self.clone();
        if let Some(sandbox) = &mut environment.sandbox {
            sandbox.writable.push(path.into());
        }
        environment
    }

    /// For a key of the cache: the names and values of the variables that the toolchain reads.
    pub fn key_parts(&self) -> Vec<&[u8]> {
        self.key_parts_of(self.is_read)
    }

    /// The same for another tool.
    pub fn key_parts_of(&self, is_read: fn(&str) -> bool) -> Vec<&[u8]> {
        let read = self.seen.iter().filter(|(name, _)| is_read(name));
        let mut parts: Vec<&[u8]> =
            read.flat_map(|(name, value)| [name.as_bytes(), value.as_encoded_bytes()]).collect();
        // Builds in and out of the sandbox share nothing, because neither can trust the other's.
        if self.sandbox.is_some() {
            parts.push(b"sandbox");
        }
        parts
    }

    /// The folders in a variable such as `PYTHONPATH`.
    pub fn folders(&self, name: &str) -> Vec<PathBuf> {
        let value = self.seen.get(name).filter(|value| !value.is_empty());
        value.into_iter().flat_map(env::split_paths).collect()
    }
}

fn is_on_judge(name: &str) -> bool {
    is_among(name, BASICS)
        || starts(name, TOOLCHAIN_STARTS)
        || ends(name, TOOLCHAIN_ENDS)
        || (cfg!(windows) && starts(name, WINDOWS_STARTS) && name != "LIBRARY_PATH")
}

/// We cannot tell what an unknown tool needs, so it loses only its search paths.
pub fn may_be_on_judge(name: &str) -> bool {
    is_on_judge(name) || !ends(name, "PATH LIB LOCAL")
}

/// The variables that a script may read: each word after a dollar sign.
pub fn named_in(script: &str) -> impl Iterator<Item = String> {
    let names = script.split('$').skip(1).filter_map(|rest| {
        rest.trim_start_matches('{')
            .split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
            .next()
    });
    let is_setting = |name: &&str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && !is_among(name, "PWD OLDPWD SHLVL")
    };
    names.filter(is_setting).map(String::from)
}

/// Here and below, the second argument is a list with spaces between its entries.
pub fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|known| known == name)
}

pub fn starts(name: &str, starts: &str) -> bool {
    starts.split_ascii_whitespace().any(|start| name.starts_with(start))
}

pub fn ends(name: &str, ends: &str) -> bool {
    ends.split_ascii_whitespace().any(|end| name.ends_with(end))
}
