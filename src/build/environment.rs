//! Which environment variables can change a build, and which a judge would not have.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::family::Family;
use crate::model::{Language, Sandbox};

/// Read by GCC or Clang, and so by anything that links through them.
const LINKER: &str = "LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX LD_RUN_PATH LDEMULATION GNUTARGET \
    SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET CCC_OVERRIDE_OPTIONS NIX_LDFLAGS";
const PREPROCESSOR: &str =
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH SOURCE_DATE_EPOCH NIX_CFLAGS_COMPILE";
const RUSTC: &str = "RUSTUP_TOOLCHAIN RUSTUP_HOME RUSTC_BOOTSTRAP RUST_TARGET_PATH";
const JAVAC: &str = "CLASSPATH JDK_JAVAC_OPTIONS JAVA_TOOL_OPTIONS _JAVA_OPTIONS JAVA_HOME";
/// How the settings of other compilers are usually named.
const SETTING_ENDS: &str = "PATH LIB FLAGS OPT OPTS OPTIONS ROOT _HOME _VERSION";

/// The starts and ends of the names that a toolchain needs to find itself.
const TOOLCHAIN_STARTS: &str = "LC_ XDG_ RUSTUP_ RUST_MIN_STACK PYENV ASDF_ MISE_ CONDA NIX_ \
    CCACHE_ SCCACHE_ LD_LIBRARY_PATH DYLD_ COMPILER_PATH GCC_EXEC_PREFIX MACOSX_ VIRTUAL_ENV";
const TOOLCHAIN_ENDS: &str = "HOME ROOT DIR _VERSION";
const BASICS: &str = "PATH LANG USER LOGNAME SHELL TERM TZ";

/// The variables and files that the compiler and the program of one source see.
#[derive(Clone)]
pub struct Environment {
    seen: BTreeMap<String, OsString>,
    /// The user's variables that they must not see.
    pub hidden: Vec<String>,
    pub sandbox: Option<Sandbox>,
}

impl Environment {
    pub fn new(language: &Language, family: Family, sandbox: Option<Sandbox>) -> Self {
        let all =
            env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
        let (seen, hidden): (BTreeMap<_, _>, BTreeMap<_, _>) =
            all.partition(|(name, _)| !language.isolated || judge_has(name, family));
        Self { seen, hidden: hidden.into_keys().collect(), sandbox }
    }

    /// The same for a compiler that has to write the file or folder at `path`.
    pub fn writing_to(&self, path: &Path) -> Self {
        let mut environment = self.clone();
        environment.sandbox.iter_mut().for_each(|sandbox| sandbox.writable.push(path.into()));
        environment
    }

    /// The names and values of the variables that this compiler reads.
    pub fn read_by(&self, family: Family) -> Vec<&[u8]> {
        self.words(|name| match family {
            Family::Rustc => is_among(name, RUSTC) || is_among(name, LINKER),
            Family::Gcc => is_among(name, PREPROCESSOR) || is_among(name, LINKER),
            Family::Javac => is_among(name, JAVAC),
            Family::Python => is_among(name, "PYTHONPATH PYTHONHOME PYENV_VERSION VIRTUAL_ENV"),
            Family::Other => {
                starts(name, "GO CGO_") || (ends(name, SETTING_ENDS) && !name.starts_with("XDG_"))
            }
        })
    }

    pub fn read_by_cargo(&self) -> Vec<&[u8]> {
        self.words(|name| {
            let is_setting = starts(name, "RUSTC CARGO_BUILD_ CARGO_PROFILE_ CARGO_TARGET_");
            (is_setting && !ends(name, "_DIR _TMPDIR _JOBS"))
                || name.ends_with("RUSTFLAGS")
                || [RUSTC, LINKER].iter().any(|names| is_among(name, names))
        })
    }

    /// The folders in a variable such as `PYTHONPATH`.
    pub fn folders(&self, name: &str) -> Vec<PathBuf> {
        let value = self.seen.get(name).filter(|value| !value.is_empty());
        value.into_iter().flat_map(env::split_paths).collect()
    }

    fn words(&self, counts: impl Fn(&str) -> bool) -> Vec<&[u8]> {
        let chosen = self.seen.iter().filter(|(name, _)| counts(name));
        let words = chosen.flat_map(|(name, value)| [name.as_bytes(), value.as_encoded_bytes()]);
        // Builds in and out of the sandbox share nothing, because neither can trust the other's.
        words.chain(self.sandbox.as_ref().map(|_| &b"sandbox"[..])).collect()
    }
}

/// What an unknown toolchain needs cannot be told, so it loses only its search paths.
pub fn judge_has(name: &str, family: Family) -> bool {
    is_among(name, BASICS)
        || starts(name, TOOLCHAIN_STARTS)
        || ends(name, TOOLCHAIN_ENDS)
        || (family == Family::Other && !ends(name, "PATH LIB LOCAL"))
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

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn starts(name: &str, starts: &str) -> bool {
    starts.split(' ').any(|start| name.starts_with(start))
}

fn ends(name: &str, ends: &str) -> bool {
    ends.split(' ').any(|end| name.ends_with(end))
}
