//! Which files a sandboxed program may read: all of them, except where credentials are kept.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use crate::disk::{children, credential_paths, is_hidden, real_path};

/// Private places in the home folder, beside those whose names start with a dot. The ones that are
/// below such a name stay hidden when a toolchain is installed around them.
const IN_HOME: [&str; 5] =
    ["snap", ".local/share", ".local/state", ".cargo/credentials", ".cargo/credentials.toml"];
const HIDDEN_BY_VARIABLE: [&str; 5] =
    ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "NETRC", "GNUPGHOME"];
/// Terminals and disks are in `/dev`.
const HIDDEN: [&str; 3] = ["/dev", "/run/secrets", "/run/user"];

/// What toolchains read in the home folder, other than their own installations.
const TOOLCHAINS_IN_HOME: [&str; 6] =
    [".rustup", ".cargo", ".local/lib", ".python-version", ".tool-versions", ".pyenv"];
const TOOLCHAINS_BY_VARIABLE: [&str; 14] = [
    "PATH",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "RUSTUP_HOME",
    "CARGO_HOME",
    "JAVA_HOME",
    "CLASSPATH",
    "PYTHONPATH",
    "PYENV_ROOT",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
];

/// Folders and files by their real paths. The nearest one above a file decides for it, and `/` is
/// readable.
pub struct Visibility {
    pub(in crate::process) hidden: BTreeSet<PathBuf>,
    pub(in crate::process) readable: BTreeSet<PathBuf>,
}

impl Visibility {
    /// `needed` are readable wherever they are. Only the user's own choices may go there, never the
    /// words of a command, which can come from someone else's `judge.toml`.
    pub fn new(needed: impl IntoIterator<Item = PathBuf>) -> Self {
        let home = env::home_dir().unwrap_or_default();
        let mut hidden = credential_paths();
        hidden.extend(children(&home).filter(|path| is_hidden(path)));
        hidden.extend(IN_HOME.map(|name| home.join(name)));
        hidden.extend(HIDDEN_BY_VARIABLE.into_iter().flat_map(listed_in));
        hidden.extend(HIDDEN.map(PathBuf::from));
        for cargo in listed_in("CARGO_HOME") {
            hidden.extend(["credentials", "credentials.toml"].map(|name| cargo.join(name)));
        }

        let mut readable: Vec<PathBuf> = needed.into_iter().collect();
        readable.extend(TOOLCHAINS_IN_HOME.map(|name| home.join(name)));
        readable.extend(TOOLCHAINS_BY_VARIABLE.into_iter().flat_map(listed_in));
        Self { hidden: real(hidden), readable: real(readable) }
    }

    /// Also shows the installation of a command that is on the user's `PATH`, such as `PREFIX/lib`
    /// for `PREFIX/bin/java`, and the one that the command is a link into.
    #[cfg(target_os = "linux")]
    pub(in crate::process) fn allow_command(&mut self, command: &Path) {
        let is_on_path =
            |found: &PathBuf| listed_in("PATH").any(|bin| found.parent() == Some(&bin));
        let Some(found) = which::which(command).ok().filter(is_on_path) else { return };
        let places = real_path(&found).into_iter().chain([found]);
        let prefixes = places.filter_map(|place| Some(place.parent()?.parent()?.to_owned()));
        self.readable.extend(real(prefixes.collect()));
    }

    /// Whether the file that `path` leads to is out of a program's reach.
    pub fn hides(&self, path: &Path) -> bool {
        let Ok(path) = real_path(path) else { return false };
        let mut decisions = path.ancestors().filter_map(|place| {
            let is_readable = self.readable.contains(place);
            (is_readable || self.hidden.contains(place)).then_some(!is_readable)
        });
        decisions.next() == Some(true)
    }
}

fn listed_in(variable: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|path| path.is_absolute()).collect::<Vec<_>>().into_iter()
}

fn real(paths: Vec<PathBuf>) -> BTreeSet<PathBuf> {
    paths.iter().filter_map(|path| real_path(path).ok()).collect()
}
