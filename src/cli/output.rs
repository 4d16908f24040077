//! Choosing the reporters of a command. A new report format gets its flag here.

use std::path::PathBuf;

use clap::Args;

use crate::event::{Events, Reporter};
use crate::report::diagnostics::Diagnostics;
use crate::report::json;
use crate::report::junit::{JUNIT, JunitReporter};

/// For a command that has only one format.
pub fn events(reporter: impl Reporter) -> Events {
    Events::new(Diagnostics).and(reporter)
}

#[derive(Args, Clone, Copy)]
pub struct JsonFlag {
    /// Print one JSON object per line
    #[arg(long)]
    pub json: bool,
}

impl JsonFlag {
    /// `for_people` is used unless the flag is given.
    pub fn events(self, for_people: impl Reporter) -> Events {
        if self.json { events(json::report) } else { events(for_people) }
    }
}

/// For the commands whose results are cases.
#[derive(Args)]
pub struct ReportFlags {
    #[command(flatten)]
    pub format: JsonFlag,
    /// Also write a JUnit report to this file
    #[arg(long, value_name = "FILE", value_parser = JUNIT.parser())]
    junit: Option<PathBuf>,
}

impl ReportFlags {
    pub fn events(self, for_people: impl Reporter) -> Events {
        let events = self.format.events(for_people);
        self.with_files(events)
    }

    /// Adds the reports that go to files.
    pub fn with_files(self, events: Events) -> Events {
        match self.junit {
            Some(path) => events.and(JunitReporter::new(path)),
            None => events,
        }
    }
}
