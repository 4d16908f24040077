//! The solutions that come with a problem, and the verdicts and scores that are expected of them.

use std::collections::BTreeSet;

use super::{Case, Judgement, Source, Verdict};

#[derive(Clone, Debug)]
pub struct JurySolution {
    pub name: String,
    /// Its code, or why it cannot be judged.
    pub source: Result<Source, String>,
    pub expectation: Expectation,
}

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// All of them must hold.
    pub requirements: Vec<Requirement>,
    /// With one of these as its overall verdict, it need not meet them.
    pub overall: &'static [Verdict],
    pub scores: Vec<ExpectedScore>,
    /// Whether a partial score counts as AC, as it does in an ICPC package.
    pub accepts_partial: bool,
    pub skipping: Skipping,
}

/// Which cases of a job are not run, because they could not change its result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Skipping {
    #[default]
    None,
    /// All those after a time-out.
    AfterTimeout,
    /// The rest of a group that stops at its first rejected case.
    AfterRejection,
}

#[derive(Clone, Debug)]
pub struct ExpectedScore {
    /// None for the total.
    pub group: Option<String>,
    pub wanted: Wanted,
}

#[derive(Clone, Debug)]
pub enum Wanted {
    /// Both ends are included.
    Between(f64, f64),
    /// Accepted, but not with the best score.
    Partial,
    /// One of these, for the whole group.
    Verdict(&'static [Verdict]),
}

impl Expectation {
    pub fn new(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let requirement = Requirement {
            cases: None,
            permitted: permitted.into(),
            required: required.into(),
            sets_time_limit: permitted == [Verdict::Ac],
        };
        Self { requirements: vec![requirement], ..Self::default() }
    }

    /// The verdict that its requirements see.
    pub fn verdict_of(&self, judgement: &Judgement) -> Verdict {
        if self.accepts_partial { judgement.verdict_in_package() } else { judgement.verdict }
    }

    /// Whether it asks for AC on every case.
    pub fn is_accepted(&self) -> bool {
        self.requirements.iter().any(|one| one.cases.is_none() && one.permitted == [Verdict::Ac])
    }
}

#[derive(Clone, Debug)]
pub struct Requirement {
    /// The names of the cases that it covers. None means all.
    pub cases: Option<BTreeSet<String>>,
    /// Each case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Some case gets one of these, unless there are none.
    pub required: Vec<Verdict>,
    /// Whether a derived time limit must leave room for the runs that it covers.
    pub sets_time_limit: bool,
}

impl Requirement {
    pub fn covers(&self, case: &Case) -> bool {
        self.cases.as_ref().is_none_or(|names| names.contains(&case.name))
    }
}
