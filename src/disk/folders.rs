//! The folders in which programs keep a user's settings, records and caches.

use std::env;
use std::path::PathBuf;

use etcetera::BaseStrategy;

/// Except for `home`, each is the subfolder for `judge`.
pub struct UserFolders {
    pub home: PathBuf,
    pub cache: PathBuf,
    pub config: PathBuf,
    pub state: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no home folder; set {}", if cfg!(windows) { "USERPROFILE" } else { "HOME" })]
pub struct NoHome;

impl UserFolders {
    /// The variables of XDG move them on every system, so that one piece of advice suits all.
    pub fn locate() -> Result<Self, NoHome> {
        let usual = etcetera::choose_base_strategy().map_err(|_| NoHome)?;
        let folder = |variable: &str, usual: PathBuf| {
            let chosen = env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
            chosen.unwrap_or(usual).join("judge")
        };
        Ok(Self {
            home: usual.home_dir().into(),
            cache: folder("XDG_CACHE_HOME", usual.cache_dir()),
            config: folder("XDG_CONFIG_HOME", usual.config_dir()),
            state: folder("XDG_STATE_HOME", usual.state_dir().unwrap_or_else(|| usual.data_dir())),
        })
    }
}
