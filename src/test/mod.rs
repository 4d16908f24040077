//! `judge test`: judging solutions on their cases, once or after every save.

mod history;
mod selection;
mod watcher;

use std::collections::BTreeMap;

use anyhow::Result;

use crate::event::{Event, Events};
use crate::explain::explain;
use crate::judging::{Harness, Schedule, judge_each};
use crate::model::{CaseResult, Job, Profile, Shard, ShardInfo, Summary, Verdict};
use crate::workspace::{self, Overrides, Target};
use history::HistoryRecorder;
use selection::Selection;
use watcher::FileWatcher;

pub struct Test {
    pub targets: Vec<String>,
    pub overrides: Overrides,
    /// The values of `--case`.
    pub case_patterns: Vec<String>,
    pub only_failed: bool,
    pub fail_fast: bool,
    pub debug: bool,
    /// Whether the report can show explanations. The setting `explain` may still turn them off.
    pub may_explain: bool,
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

    /// Returns only with an error.
    pub fn watch(&self, events: &Events) -> Result<Summary> {
        // A TARGET that is wrong from the start is not worth waiting on.
        workspace::resolve(&self.targets, &self.overrides)?;
        let mut watcher = FileWatcher::new()?;
        loop {
            events.send(Event::WatchRestarted)?;
            match self.run_watched(&mut watcher, events) {
                Err(_) if watcher.has_seen_a_save() => {}
                outcome => {
                    _ = outcome.inspect_err(|error| events.error(error));
                    events.send(Event::WatchWaiting)?;
                }
            }
            watcher.wait()?;
        }
    }

    /// Everything is read again, because a save may have changed any of it.
    fn run_watched(&self, watcher: &mut FileWatcher, events: &Events) -> Result<Summary> {
        let targets = workspace::resolve(&self.targets, &self.overrides)?;
        let harness = Harness::new(self.threads, events)?.in_workspace(&targets[0].workspace);
        watcher.cancel_on_save(harness.token());
        for target in &targets {
            watcher.add_target(target, &self.overrides)?;
        }
        let mut selection = self.select(&harness, &targets)?;
        selection.put_failed_first(&harness.cache);
        let not_before = Some(watcher.quiet_from());
        let schedule = Schedule { not_before, ..self.schedule(Profile::Incremental) };
        let summary = self.judge(&harness, selection, schedule, None);
        watcher.add_builds(&harness.builder)?;
        summary
    }

    fn schedule(&self, usual: Profile) -> Schedule {
        let profile = if self.debug { Profile::Debug } else { usual };
        Schedule { profile, fail_fast: self.fail_fast, not_before: None }
    }

    /// Of everything that the shards must have in common.
    fn digest(&self, targets: &[Target]) -> String {
        let debug = if self.debug { " --debug" } else { "" };
        workspace::digest(targets, &self.overrides, &format!("{debug} {:?}", self.case_patterns))
    }

    fn select(&self, harness: &Harness, targets: &[Target]) -> Result<Selection> {
        let mut selection =
            Selection::load(harness, targets, &self.overrides, self.shard.is_some())?;
        selection.keep_named(&self.case_patterns)?;
        if self.only_failed && !selection.keep_failed(&harness.cache) {
            harness
                .events
                .send(Event::Info("no case failed last time, so all of them run".into()))?;
        }
        Ok(selection)
    }

    fn judge(
        &self,
        harness: &Harness,
        Selection { jobs, errors, .. }: Selection,
        schedule: Schedule,
        shard: Option<ShardInfo>,
    ) -> Result<Summary> {
        let events = &harness.events;
        events.send(Event::TestStarted { jobs: jobs.clone(), profile: schedule.profile })?;
        for (problem, message) in &errors {
            events.problem_error(problem, message)?;
        }
        let recorded = harness.with_events(events.and(HistoryRecorder::new(&harness.cache)));
        let mut summary = Summary { errors: errors.len(), ..Summary::default() };
        let mut not_accepted: Vec<Vec<_>> = Vec::new();
        judge_each(&recorded, &jobs, schedule, &mut |result| {
            summary.add(&result);
            let cases = result.cases().iter().filter(|case| case.verdict() != Verdict::Ac);
            not_accepted.push(cases.cloned().collect());
        })?;
        events.send(Event::Summary { summary, shard })?;

        let mut results: Vec<(&Job, &CaseResult)> = Vec::new();
        for (job, cases) in jobs.iter().zip(&not_accepted) {
            results.extend(cases.iter().map(|case| (job, &**case)));
        }
        warn_of_unchecked(events, &results, summary);
        if self.may_explain {
            results.retain(|(_, result)| result.verdict().is_trouble());
            explain(harness, &results, schedule.profile)?;
        }
        Ok(summary)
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
    if none_was_checked && summary.unchecked > 0 && reasons.is_empty() {
        events.warn("nothing was checked: no case has an answer; put NAME.ans beside NAME.in");
    }
}
