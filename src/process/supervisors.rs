//! A runner's supervisors: one for ordinary runs, and one for each forked program.
//!
//! A supervisor measures and ends every process below it, so a fork server that waits for its next
//! run cannot share one with another program.

use std::path::Path;

use anyhow::Result;

use super::coverage_log::CoverageLog;
use super::os::Supervisor;
use crate::disk;
use crate::model::{Coverage, Program};

/// A solution, a reference, a checker, an interactor, a validator and a generator. Beyond this, the
/// program that was used longest ago loses its server.
const MOST_FORKED: usize = 6;

pub struct Supervisors {
    ordinary: Supervisor,
    /// The one that was used last comes last.
    forked: Vec<Forked>,
    is_forking: bool,
}

struct Forked {
    build: String,
    supervisor: Supervisor,
    log: CoverageLog,
}

impl Supervisors {
    pub fn spawn(scratch: &Path) -> Result<Self> {
        Ok(Self { ordinary: Supervisor::spawn(scratch)?, forked: Vec::new(), is_forking: false })
    }

    /// Gets ready for a run of `program`.
    pub fn choose(&mut self, program: &Program, scratch: &Path) -> Result<&Supervisor> {
        for (name, contents) in program.working_files.iter().flat_map(|all| &all.files) {
            disk::create(&scratch.join(name), contents)?;
        }
        self.is_forking = program.forking.is_some();
        if self.is_forking {
            let mut forked = match self.forked.iter().position(|it| it.build == program.build) {
                Some(known) => self.forked.remove(known),
                None if self.forked.len() == MOST_FORKED => self.forked.remove(0),
                None => {
                    let (supervisor, log) = (Supervisor::spawn(scratch)?, CoverageLog::new()?);
                    Forked { build: String::new(), supervisor: supervisor.with_log(&log.0)?, log }
                }
            };
            forked.build.clone_from(&program.build);
            if program.has_coverage() {
                forked.log.clear()?;
            }
            self.forked.push(forked);
        }
        Ok(self.current())
    }

    /// The one that was chosen last.
    pub fn current(&self) -> &Supervisor {
        let forked = self.forked.last().filter(|_| self.is_forking);
        forked.map_or(&self.ordinary, |forked| &forked.supervisor)
    }

    /// Of the last run, which was one of `program`.
    pub fn coverage(&mut self, program: &Program) -> Option<Coverage> {
        self.forked.last_mut().filter(|_| program.has_coverage())?.log.read().ok()
    }
}
