//! Which cases no longer count, because a group of a legacy package stops at its first rejection.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crate::model::{Case, CaseResult, Member, Problem, Verdict};

/// Threads share it.
pub struct Rejections<'a> {
    /// For each case of such a group: the group, and the case's place in it.
    places: HashMap<&'a str, (usize, usize)>,
    /// For each group, the place of the first case that is known to be rejected.
    first: Vec<AtomicUsize>,
}

impl<'a> Rejections<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let groups = problem.scoring.as_ref().map_or(&[][..], |scoring| &scoring.groups);
        let mut places = HashMap::new();
        for (index, group) in groups.iter().enumerate() {
            let stops = group.legacy.as_ref().is_some_and(|grading| grading.stops_at_rejection);
            for (place, member) in group.members.iter().enumerate().filter(|_| stops) {
                if let Member::Case { name, .. } = member {
                    places.insert(name.as_str(), (index, place));
                }
            }
        }
        Self { places, first: groups.iter().map(|_| usize::MAX.into()).collect() }
    }

    pub fn add(&self, result: &CaseResult) {
        if Verdict::FAILURES.contains(&result.judgement.verdict_in_package())
            && let Some(&(group, place)) = self.places.get(result.case.name.as_str())
        {
            self.first[group].fetch_min(place, SeqCst);
        }
    }

    pub fn counts(&self, case: &Case) -> bool {
        let place = self.places.get(case.name.as_str());
        place.is_none_or(|&(group, place)| place <= self.first[group].load(SeqCst))
    }
}
