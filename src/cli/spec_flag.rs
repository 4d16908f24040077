//! `--spec`, for the commands that make inputs.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::model::Problem;
use crate::report::terminal::quoted;

#[derive(Args, Clone, Default)]
pub struct SpecFlag {
    /// Make inputs from this file, not from the problem's input.spec or gen.*
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
}

impl SpecFlag {
    pub fn path(&self) -> Option<&Path> {
        self.spec.as_deref()
    }

    pub fn apply(&self, problem: &mut Problem) {
        if self.spec.is_some() {
            (problem.spec, problem.generator) = (self.spec.clone(), None);
        }
    }

    /// The flag again, with a space before it, for a command that is printed.
    pub fn spelled(&self) -> String {
        let spell = |path: &Path| format!(" --spec {}", quoted(&path.to_string_lossy()));
        self.path().map(spell).unwrap_or_default()
    }
}
