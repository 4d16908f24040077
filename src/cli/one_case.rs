//! What `judge run` and `judge debug` share: one solution on one case, on the user's terminal.

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::flags::{CasesFolderFlag, JobsFlag, SubtestFlag};
use super::setting_flags::LocalFlag;
use super::{output, typed_flags};
use crate::judging::SingleJob;
use crate::report::text;
use crate::subtest::CaseChoice;
use crate::workspace::Overrides;

/// Each command describes its own `--case`.
#[derive(Args)]
pub struct OneCaseFlags {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    #[command(flatten)]
    subtest: SubtestFlag,
    #[command(flatten)]
    folder: CasesFolderFlag,
    #[command(flatten)]
    local: LocalFlag,
}

impl OneCaseFlags {
    pub fn load(
        self,
        case: Option<String>,
        overrides: Overrides,
        matches: &ArgMatches,
    ) -> Result<(SingleJob, CaseChoice)> {
        let events = output::events(text::run::report);
        let (cases, flags) = (self.folder.cases, typed_flags::repeated(matches));
        let mut overrides = Overrides { cases, flags, ..overrides };
        self.local.apply(&mut overrides);
        let threads = JobsFlag::default().threads(&events);
        let single = SingleJob::load(self.target.as_deref(), overrides, threads, &events)?;
        Ok((single, CaseChoice { name: case, subtest: self.subtest.subtest }))
    }
}
