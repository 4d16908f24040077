//! `judge listen`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::flags::LanguageFlag;
use super::output;
use crate::import::{self, Importer};
use crate::report::text;

/// Receive problems and contests from the Competitive Companion browser extension
///
/// It listens on this machine only, and refuses requests from web pages. Importing a problem again
/// replaces its samples, but does not change your solution, your settings or your own cases.
#[derive(Args)]
#[command(after_help = "Examples:\n  judge listen\n  judge listen --once --lang cpp")]
pub struct Arguments {
    /// The port to try before Companion's default ports; 0 means any free port
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Stop after one problem or contest
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    language: LanguageFlag,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let events = output::events(text::import::report);
        let importer = Importer::here(self.language.lang.as_deref())?;
        Ok(import::listen(&importer, self.port, self.once, &events)?.into())
    }
}
