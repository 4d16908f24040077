//! `judge test` for a person: one line per case for one solution, one line per solution for many,
//! and then the failures in full.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use super::case_line::{case_line, score_cells};
use super::{failure, groups, standings, warnings};
use crate::event::{Event, Reporter};
use crate::model::{
    Case, CaseResult, Colours, Detail, Evidence, FailingSubtest, Job, Profile, Scorecard, Summary,
    Time, Verdict, counted,
};
use crate::report::console::{self, DIM, padded, paint};
use crate::report::phrases::{self, LISTED_FAILURES, label, memory_and_gauge, title};

/// Among many problems, how many are shown in full.
const DETAILED_PROBLEMS: usize = 10;

#[derive(Default)]
pub struct TestReporter {
    is_single: bool,
    profile: Profile,
    detail: Detail,
    name_width: usize,
    /// Of the job that is being reported.
    results: Vec<Arc<CaseResult>>,
    scorecard: Option<Arc<Scorecard>>,
    best_scores: HashMap<String, f64>,
    /// They follow the failures, because they are what the run is for.
    standings: String,
    /// They are shown at the end.
    failures: Vec<Failure>,
    slowest: Option<SlowestCase>,
    /// How many cases have no verdict yet.
    unjudged: usize,
}

enum Failure {
    CompileError(String),
    Case { job: Arc<Job>, result: Arc<CaseResult>, subtest: Option<Box<FailingSubtest>> },
}

struct SlowestCase {
    name: String,
    time_used: f64,
}

impl Reporter for TestReporter {
    fn report(&mut self, event: &Event) -> Result<()> {
        warnings::show_new(event);
        let text = match event {
            Event::WatchRestarted => return console::clear(),
            Event::TestStarted { jobs, profile, detail } => {
                *self = Self::new(jobs, *profile, *detail);
                return Ok(());
            }
            Event::Built { job, compile_error, .. } => self.built(job, compile_error.as_deref()),
            Event::CaseJudged { job, result } => self.case_judged(job, result),
            Event::BestScores(scores) => {
                self.best_scores.clone_from(scores);
                return Ok(());
            }
            Event::Scored { scorecard, .. } => {
                self.scorecard = Some(scorecard.clone());
                return Ok(());
            }
            Event::Ranked(standings) => {
                self.standings += &standings::describe(standings);
                return Ok(());
            }
            Event::JobFinished(job) => return self.job_finished(job),
            Event::SubtestFound { result, found, .. } => {
                self.subtest_found(result, found);
                return Ok(());
            }
            Event::Summary { summary, .. } if summary.total() > 0 => {
                self.show_failures()?;
                std::mem::take(&mut self.standings) + &self.totals(*summary)
            }
            Event::Explanation { text, .. } => phrases::note(text),
            _ => return Ok(()),
        };
        console::print(&text)
    }
}

impl TestReporter {
    fn new(jobs: &[Job], profile: Profile, detail: Detail) -> Self {
        let widest = match jobs {
            [job] => job.problem.cases.iter().map(|case| case.name.width()).max(),
            _ => jobs.iter().map(|job| title(job).width()).max(),
        };
        Self {
            is_single: jobs.len() == 1,
            profile,
            detail,
            name_width: widest.unwrap_or(0).min(36),
            unjudged: jobs.iter().map(|job| job.problem.cases.len()).sum(),
            ..Self::default()
        }
    }

    fn built(&mut self, job: &Job, compile_error: Option<&str>) -> String {
        if let Some(messages) = compile_error {
            self.failures.push(Failure::CompileError(phrases::compile_error(job, messages)));
        }
        match compile_error {
            _ if self.is_single => {
                let mut conditions = phrases::conditions(&job.problem, true);
                let subtest = job.problem.cases.first().and_then(|case| case.subtest);
                conditions.extend(subtest.map(|subtest| format!("only {subtest}")));
                phrases::heading(&title(job), &conditions)
            }
            Some(_) => format!("{}  {}\n", label(Verdict::Ce), title(job)),
            None => String::new(),
        }
    }

    fn case_judged(&mut self, job: &Job, result: &Arc<CaseResult>) -> String {
        self.unjudged -= 1;
        self.results.push(result.clone());
        let (case, time_used) = (&result.case.name, result.time_used());
        if result.verdict() != Verdict::Je
            && self.slowest.as_ref().is_none_or(|slowest| time_used > slowest.time_used)
        {
            let name = if self.is_single { case.clone() } else { format!("{} {case}", title(job)) };
            self.slowest = Some(SlowestCase { name, time_used });
        }
        match self.is_single {
            true => {
                case_line(result, self.name_width, &score_cells(job, result, &self.best_scores))
            }
            false => String::new(),
        }
    }

    /// In full, the cases that passed come before the failures, which stay nearest to the prompt.
    fn job_finished(&mut self, job: &Arc<Job>) -> Result<()> {
        let results = std::mem::take(&mut self.results);
        let scorecard = self.scorecard.take();
        console::print(&match self.is_single {
            true => groups::table(job, &results, scorecard.as_deref()),
            false => self.job_lines(job, &results, scorecard.as_deref()),
        })?;
        let is_full = self.detail == Detail::Full;
        for result in if is_full { results } else { self.worth_showing(results) } {
            if is_full && !result.verdict().is_trouble() {
                console::print_with(Colours::Any, &format!("\n{}", failure::view(job, &result)))?;
            } else {
                self.failures.push(Failure::Case { job: job.clone(), result, subtest: None });
            }
        }
        Ok(())
    }

    fn subtest_found(&mut self, of: &Arc<CaseResult>, found: &FailingSubtest) {
        for failure in &mut self.failures {
            if let Failure::Case { result, subtest, .. } = failure
                && Arc::ptr_eq(result, of)
            {
                *subtest = Some(found.clone().into());
            }
        }
    }

    /// One failure of each verdict, because more would push the first off the screen. Among many
    /// solutions, only one of each solution.
    fn worth_showing(&self, results: Vec<Arc<CaseResult>>) -> Vec<Arc<CaseResult>> {
        let size = |result: &CaseResult| result.evidence.as_ref().map_or(0, |it| it.input.size.0);
        let mut shown: Vec<Arc<CaseResult>> = Vec::new();
        for result in results {
            let verdict = result.verdict();
            if result.evidence.is_none() && verdict != Verdict::Je {
                continue;
            }
            match shown.iter().position(|it| it.verdict() == verdict && verdict != Verdict::Ran) {
                Some(same) if Evidence::is_clearer(size(&result), size(&shown[same])) => {
                    shown[same] = result;
                }
                None if self.is_single || (shown.is_empty() && verdict.is_trouble()) => {
                    shown.push(result);
                }
                _ => {}
            }
        }
        shown
    }

    /// One line for the whole job, and then its first failing cases.
    fn job_lines(
        &self,
        job: &Job,
        results: &[Arc<CaseResult>],
        scorecard: Option<&Scorecard>,
    ) -> String {
        let verdicts = || results.iter().map(|result| result.verdict());
        let Some(verdict) = Verdict::of_group(verdicts()) else { return String::new() };
        let passed = format!("{}/{}", Summary::of(verdicts()).passed, results.len());
        let cpu = results.iter().map(|result| result.execution.cpu).max().unwrap_or_default();
        let memory = results.iter().map(|result| result.execution.memory).max().unwrap_or_default();
        let time_used = results.iter().map(|result| result.time_used()).fold(0.0, f64::max);
        let total = scorecard.map(|scorecard| &scorecard.total);
        let mut text = format!(
            "{}  {}  {passed:>7}  {:>6}  {}{}\n",
            label(verdict),
            padded(&title(job), self.name_width),
            Time(cpu),
            memory_and_gauge(memory, time_used),
            total
                .map(|it| format!("  score {}", phrases::points(it.score, it.max)))
                .unwrap_or_default(),
        );
        let mut failures = results.iter().filter(|result| result.verdict().is_trouble());
        for result in failures.by_ref().take(LISTED_FAILURES) {
            text += &case_line(result, self.name_width.saturating_sub(2), "");
        }
        if let more @ 1.. = failures.count() {
            text += &paint(DIM, format!("  and {more} more\n"));
        }
        text
    }

    fn show_failures(&self) -> Result<()> {
        let mut failures = self.failures.iter();
        let most = if self.detail == Detail::Full { usize::MAX } else { DETAILED_PROBLEMS };
        for failure in failures.by_ref().take(most) {
            match failure {
                Failure::CompileError(text) => console::print(&format!("\n{text}"))?,
                Failure::Case { job, result, subtest } => {
                    let subtest = subtest.as_deref();
                    let view = failure::view_with(job, result, subtest);
                    let rerun = self.rerun_line(job, result, subtest);
                    console::print_with(Colours::Any, &format!("\n{view}{rerun}"))?;
                }
            }
        }
        match failures.count() {
            0 => Ok(()),
            more => {
                console::print(&format!("\n{} not shown in full\n", counted(more, "more failure")))
            }
        }
    }

    fn rerun_line(&self, job: &Job, result: &CaseResult, found: Option<&FailingSubtest>) -> String {
        if !result.verdict().is_trouble() {
            return String::new();
        }
        let alone = found.filter(|found| found.fails_alone).map(|found| found.subtest);
        let case = Case { subtest: alone.or(result.case.subtest), ..result.case.clone() };
        phrases::field("rerun", job.rerun_command(self.profile, &case))
    }

    fn totals(&self, summary: Summary) -> String {
        let mut text = format!("\n{}", phrases::totals(summary));
        if self.unjudged > 0 {
            text += &format!(", {} not run", counted(self.unjudged, "case"));
        }
        if let Some(SlowestCase { name, time_used }) = &self.slowest {
            text += &format!("; slowest {name}, {:.0}% of the time limit", time_used * 100.0);
        }
        text + "\n"
    }
}
