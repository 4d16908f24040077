//! One run of `judge test`: choosing the cases, judging them, and a second look at the failures.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::selection::Selection;
use crate::event::{Event, Events};
use crate::explain::explain;
use crate::heuristic::Scoreboards;
use crate::judging::{Harness, HistoryRecorder, Schedule, judge_each};
use crate::model::{CaseResult, Detail, Job, Profile, Shard, ShardInfo, Summary, Verdict};
use crate::subtest;
use crate::workspace::{self, Overrides, Target};

/// In how many failures of one run it looks for the sub-test.
const SEARCHED_FAILURES: usize = 20;

/// Which failures the report can explain. The setting `explain` may still turn that off.
#[derive(Clone, Copy, PartialEq)]
pub enum Explaining {
    None,
    /// Those that have evidence.
    Shown,
    All,
}

pub struct Test {
    pub targets: Vec<String>,
    pub overrides: Overrides,
    /// The values of `--case`.
    pub case_patterns: Vec<String>,
    pub subtest: Option<usize>,
    pub only_failed: bool,
    pub fail_fast: bool,
    pub debug: bool,
    pub detail: Detail,
    pub explaining: Explaining,
    pub shard: Option<Shard>,
    pub threads: usize,
}

impl Test {
    pub fn run(&self, events: &Events) -> Result<Summary> {
        let harness = Harness::new(self.threads, events)?;
        // A supervisor takes longer to start than the workspace takes to read, so it goes first.
        harness.runners.warm_up();
        let mut targets = workspace::resolve(&self.targets, &self.overrides)?;
        let harness = harness.in_workspace(&targets[0].workspace);
        let shard = self.shard.map(|shard| ShardInfo { shard, sources: self.digest(&targets) });
        targets.retain(|target| self.shard.is_none_or(|shard| shard.holds(&target.id)));
        let selection = self.select(&harness, &targets)?;
        if let Some(shard) = self.shard
            && selection.jobs.is_empty()
            && selection.errors.is_empty()
        {
            events.warn(format!("shard {shard} has nothing to judge"));
        }
        self.judge(&harness, selection, self.schedule(Profile::Release), shard)
    }

    pub(super) fn schedule(&self, usual: Profile) -> Schedule {
        let profile = if self.debug { Profile::Debug } else { usual };
        Schedule { profile, fail_fast: self.fail_fast, detail: self.detail, not_before: None }
    }

    /// Of everything that the shards must have in common.
    fn digest(&self, targets: &[Target]) -> String {
        let debug = if self.debug { " --debug" } else { "" };
        workspace::digest(targets, &self.overrides, &format!("{debug} {:?}", self.case_patterns))
    }

    pub(super) fn select(&self, harness: &Harness, targets: &[Target]) -> Result<Selection> {
        let mut selection =
            Selection::load(harness, targets, &self.overrides, self.shard.is_some())?;
        selection.keep_named(&self.case_patterns)?;
        if self.only_failed && !selection.keep_failed(&harness.cache) {
            harness
                .events
                .send(Event::Info("no case failed last time, so all of them run".into()))?;
        }
        if let Some(index) = self.subtest {
            selection.keep_subtest(harness, index, self.schedule(Profile::Release).profile)?;
        }
        Ok(selection)
    }

    pub(super) fn judge(
        &self,
        harness: &Harness,
        Selection { mut jobs, errors, .. }: Selection,
        schedule: Schedule,
        shard: Option<ShardInfo>,
    ) -> Result<Summary> {
        let events = &harness.events;
        let Schedule { profile, detail, .. } = schedule;
        let mut scoreboards = Scoreboards::open(harness, &mut jobs, profile)?;
        events.send(Event::TestStarted { jobs: jobs.clone(), profile, detail })?;
        if jobs.len() == 1
            && let Some(scores) = scoreboards.best_scores()
        {
            events.send(Event::BestScores(scores))?;
        }
        for (problem, message) in &errors {
            events.problem_error(problem, message)?;
        }
        let recorded = harness.with_events(events.and(HistoryRecorder::new(&harness.cache)));
        let mut summary = Summary { errors: errors.len(), ..Summary::default() };
        let (mut not_accepted, mut in_order) = (Vec::new(), jobs.iter().enumerate());
        judge_each(&recorded, &jobs, schedule, &mut |result| {
            summary.add(&result);
            let Some((position, job)) = in_order.next() else { return };
            scoreboards.add(position, result.cases());
            let cases = result.cases().iter().filter(|case| case.verdict() != Verdict::Ac);
            not_accepted.extend(cases.map(|case| (job, case.clone())));
        })?;
        scoreboards.close(harness, &mut summary)?;
        // A valid output with too few points is no bug that a second look could find.
        not_accepted
            .retain(|(_, result)| result.judgement.score.is_none_or(|score| score.points == 0.0));
        self.find_subtests(harness, &not_accepted, profile)?;
        events.send(Event::Summary { summary, shard })?;

        let mut results =
            Vec::from_iter(not_accepted.iter().map(|(job, result)| (*job, &**result)));
        warn_of_unchecked(events, &results, summary);
        if self.explaining != Explaining::None {
            results.retain(|(_, result)| result.verdict().is_trouble());
            explain(harness, &results, profile)?;
        }
        events.send(Event::TestFinished)?;
        Ok(summary)
    }

    fn find_subtests(
        &self,
        harness: &Harness,
        results: &[(&Job, Arc<CaseResult>)],
        profile: Profile,
    ) -> Result<()> {
        let is_wanted = |(job, result): &&(&Job, Arc<CaseResult>)| match self.explaining {
            Explaining::None => false,
            _ if job.problem.options.passes > 1 => false,
            Explaining::Shown if result.evidence.is_none() => false,
            Explaining::Shown | Explaining::All => subtest::may_have_failing(job, result),
        };
        for (job, result) in results.iter().filter(is_wanted).take(SEARCHED_FAILURES) {
            if let Some(found) = subtest::find_failing(harness, job, result, profile) {
                let (job, result, found) = (Arc::new((*job).clone()), result.clone(), found.into());
                harness.events.send(Event::SubtestFound { job, result, found })?;
            }
            harness.token().check()?;
        }
        Ok(())
    }
}

fn warn_of_unchecked(events: &Events, results: &[(&Job, &CaseResult)], summary: Summary) {
    let mut reasons = BTreeMap::new();
    for (job, result) in results.iter().filter(|(_, result)| result.judgement.needs_fixing()) {
        reasons.entry(&job.problem.id).or_insert(&result.judgement);
    }
    for (problem, reason) in &reasons {
        events.warn(format!("{problem} was not checked: {reason}"));
    }
    let none_was_checked = summary.passed + summary.failed + summary.errors == 0;
    // A sub-test that has no answer has had a warning of its own.
    let is_whole = results.iter().all(|(_, result)| result.case.subtest.is_none());
    if none_was_checked && summary.unchecked > 0 && reasons.is_empty() && is_whole {
        events.warn("nothing was checked: no case has an answer; put NAME.ans beside NAME.in");
    }
}
