//! The files that hold the user's credentials for online judges.

use std::path::PathBuf;

use super::folders::{NoHome, UserFolders};

/// Credentials are read from these files and no others.
pub struct CredentialFiles {
    /// Our own `credentials.toml`.
    pub own: PathBuf,
    pub netrc: PathBuf,
    pub kattisrc: PathBuf,
    /// Contest machines keep Kattis's addresses here, and sometimes the team's token too.
    pub system_kattisrc: PathBuf,
    /// Where the official CSES client keeps its token.
    pub cses_cli: PathBuf,
}

impl CredentialFiles {
    pub fn locate() -> Result<Self, NoHome> {
        let UserFolders { home, config, .. } = UserFolders::locate()?;
        Ok(Self {
            own: config.join("credentials.toml"),
            netrc: home.join(".netrc"),
            kattisrc: home.join(".kattisrc"),
            system_kattisrc: "/usr/local/etc/kattisrc".into(),
            cses_cli: home.join(".config/cses-cli/filestorage.json"),
        })
    }
}

/// Every one of the [`CredentialFiles`], whether or not it exists. A user without a home folder
/// has none that are read.
pub fn credential_paths() -> Vec<PathBuf> {
    match CredentialFiles::locate() {
        Ok(CredentialFiles { own, netrc, kattisrc, system_kattisrc, cses_cli }) => {
            vec![own, netrc, kattisrc, system_kattisrc, cses_cli]
        }
        Err(_) => Vec::new(),
    }
}
