//! `judge init`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::output;
use crate::import;
use crate::report::text;

/// Make a workspace, with the library, templates and editor settings
///
/// It needs no network, and never changes a file that exists.
#[derive(Args)]
#[command(after_help = "Examples:\n  judge init\n  judge init ~/contests")]
pub struct Arguments {
    /// Where to make it [default: the current folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let root = self.folder.filter(|folder| folder != Path::new(".")).unwrap_or_default();
        import::init(&root, &output::events(text::import::report))?;
        Ok(Exit::Passed)
    }
}
