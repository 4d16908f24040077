//! What the command line says about a problem.

use std::path::PathBuf;

use super::settings::Settings;

/// These override every file.
#[derive(Clone, Default)]
pub struct Overrides {
    pub settings: Settings,
    pub cases: Option<PathBuf>,
    pub command: Option<String>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
}
