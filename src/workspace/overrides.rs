//! What the command line says about a problem.

use std::path::PathBuf;
use std::sync::Arc;

use super::settings::Settings;
use crate::model::RepeatedFlags;

/// These override every file.
#[derive(Clone, Default)]
pub struct Overrides {
    pub settings: Settings,
    pub cases: Option<PathBuf>,
    pub command: Option<String>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// It replaces both the problem's spec and its generator.
    pub spec: Option<PathBuf>,
    /// Whether the command obeys the setting `local`. Those that stand in for a judge do not.
    pub honours_local: bool,
    pub flags: Arc<RepeatedFlags>,
}
