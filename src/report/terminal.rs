//! A test run as a person sees it: a line a case for one solution, a line a problem for many,
//! and then the failures in full.

use std::time::Duration;

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use super::console::{self, BAD, DIM, Progress, gauge, padded, paint};
use super::failure;
use super::phrases::{compile_error, heading, label, rerun, title, totals};
use crate::model::{
    Bytes, Case, CaseResult, Event, Evidence, Job, Summary, Time, Verdict, counted, share,
    truncated,
};

/// Among many problems: how many cases of one are listed, and how many problems shown in full.
const LISTED_FAILURES: usize = 5;
const DETAILED_PROBLEMS: usize = 10;

pub struct Terminal {
    progress: Progress,
    is_single: bool,
    name_width: usize,
    /// The flags that a rerun has to repeat, each with a space before it.
    rerun_flags: String,
    current: Tally,
    failures: Vec<String>,
    /// The share of its time limit, and its name.
    slowest: Option<(f64, String)>,
    /// The cases that have no verdict yet.
    unjudged: usize,
}

#[derive(Default)]
struct Tally {
    verdicts: Vec<(String, Verdict)>,
    cpu: Duration,
    /// The largest share of its time limit that a case took.
    used: f64,
    memory: Bytes,
    /// The lines of the cases that did not pass.
    troubles: Vec<String>,
    /// One failure of each kind, in full: more would push the first off the screen.
    views: Vec<View>,
}

struct View {
    verdict: Verdict,
    input_size: u64,
    text: String,
}

impl Terminal {
    pub fn new(jobs: &[Job], rerun_flags: String) -> Self {
        let widest = match jobs {
            [job] => job.problem.cases.iter().map(|case| case.name.width()).max(),
            _ => jobs.iter().map(|job| title(job).width()).max(),
        };
        Self {
            progress: Progress::default(),
            is_single: jobs.len() == 1,
            name_width: widest.unwrap_or(0).min(36),
            rerun_flags,
            current: Tally::default(),
            failures: Vec::new(),
            slowest: None,
            unjudged: jobs.iter().map(|job| job.problem.cases.len()).sum(),
        }
    }

    pub fn observe(&mut self, event: Event) -> Result<()> {
        self.progress.observe(event);
        let text = match event {
            Event::Built { job, errors: Some(errors) } => {
                self.failures.push(compile_error(job, errors) + "\n");
                if self.is_single {
                    heading(job)
                } else {
                    format!("{}  {}\n", paint(BAD, "CE "), title(job))
                }
            }
            Event::Built { job, .. } if self.is_single => heading(job),
            Event::Judged { job, case, result } => self.judged(job, case, result),
            Event::Finished(job) => self.finished(job),
            _ => String::new(),
        };
        if text.is_empty() { Ok(()) } else { self.progress.above(|| console::print(&text)) }
    }

    fn judged(&mut self, job: &Job, case: &Case, result: &CaseResult) -> String {
        self.unjudged -= 1;
        let (verdict, run) = (result.judgement.verdict, result.execution);
        let used = share(run.cpu, result.time_limit);
        if self.slowest.as_ref().is_none_or(|(most, _)| used > *most) && verdict != Verdict::Je {
            let name = if self.is_single {
                case.name.clone()
            } else {
                format!("{} {}", title(job), case.name)
            };
            self.slowest = Some((used, name));
        }
        let tally = &mut self.current;
        tally.verdicts.push((case.group().to_owned(), verdict));
        tally.used = tally.used.max(used);
        (tally.cpu, tally.memory) = (tally.cpu.max(run.cpu), tally.memory.max(run.memory));

        if result.evidence.is_some() || verdict == Verdict::Je {
            self.consider_in_full(job, case, result);
        }

        let width =
            if self.is_single { self.name_width } else { self.name_width.saturating_sub(2) };
        let mut line = format!(
            "  {}  {}  {}",
            label(verdict),
            padded(&case.name, width),
            figures(run.cpu, run.memory, used)
        );
        let room = console::width().saturating_sub(console::plain(&line).width() + 3);
        if let Some(reason) = result.judgement.message.lines().next().filter(|_| room > 12) {
            line += &format!("  {}", paint(DIM, truncated(reason, room)));
        }
        line.push('\n');
        if self.is_single {
            return line;
        }
        self.current.troubles.extend(verdict.is_trouble().then_some(line));
        String::new()
    }

    fn consider_in_full(&mut self, job: &Job, case: &Case, result: &CaseResult) {
        let verdict = result.judgement.verdict;
        let input_size = result.evidence.as_ref().map_or(0, |evidence| evidence.input.size.0);
        let views = &mut self.current.views;
        let rival =
            views.iter().position(|view| view.verdict == verdict && verdict != Verdict::Ran);
        let is_wanted = match rival {
            Some(rival) => Evidence::is_clearer(input_size, views[rival].input_size),
            None => self.is_single || (views.is_empty() && verdict.is_trouble()),
        };
        if !is_wanted {
            return;
        }
        let mut text = failure::headline(&format!("{} {}", title(job), case.name), result);
        text.extend(
            result.evidence.iter().map(|evidence| failure::details(evidence, console::width())),
        );
        if verdict.is_trouble() {
            text += &format!("  {}\n", rerun(&job.target, &self.rerun_flags, Some(&case.name)));
        }
        let view = View { verdict, input_size, text };
        match rival {
            Some(rival) => views[rival] = view,
            None => views.push(view),
        }
    }

    fn finished(&mut self, job: &Job) -> String {
        let tally = std::mem::take(&mut self.current);
        self.failures.extend(tally.views.into_iter().map(|view| view.text));
        if self.is_single {
            return groups(&tally.verdicts);
        }
        let verdicts = || tally.verdicts.iter().map(|(_, verdict)| *verdict);
        let Some(verdict) = Verdict::of_group(verdicts()) else { return String::new() };
        let passed = format!(
            "{}/{}",
            verdicts().filter(|verdict| *verdict == Verdict::Ac).count(),
            tally.verdicts.len()
        );
        let figures = figures(tally.cpu, tally.memory, tally.used);
        let mut text = format!(
            "{}  {}  {passed:>7}  {figures}\n",
            label(verdict),
            padded(&title(job), self.name_width)
        );
        text.extend(tally.troubles.iter().take(LISTED_FAILURES).map(String::as_str));
        if tally.troubles.len() > LISTED_FAILURES {
            text += &paint(DIM, format!("  and {} more\n", tally.troubles.len() - LISTED_FAILURES));
        }
        text
    }

    pub fn finish(self, summary: Summary) -> Result<()> {
        drop(self.progress);
        if summary.passed + summary.failed + summary.unchecked == 0 {
            return Ok(());
        }
        let mut text: String =
            self.failures.iter().take(DETAILED_PROBLEMS).map(|view| format!("\n{view}")).collect();
        if self.failures.len() > DETAILED_PROBLEMS {
            text += &format!(
                "\n{} not shown in full\n",
                counted(self.failures.len() - DETAILED_PROBLEMS, "more failure")
            );
        }
        text += &format!("\n{}", totals(summary));
        text.extend(
            (self.unjudged > 0).then(|| format!(", {} not run", counted(self.unjudged, "case"))),
        );
        text.extend(self.slowest.map(|(used, name)| {
            format!("; slowest {name}, {:.0}% of the time limit", used * 100.0)
        }));
        console::print(&(text + "\n"))
    }
}

fn figures(cpu: Duration, memory: Bytes, used: f64) -> String {
    format!(
        "{:>6}  {:>5.1} MiB  {}",
        Time(cpu),
        memory.0 as f64 / Bytes::mib(1).0 as f64,
        gauge(used)
    )
}

/// A verdict for each group, if there is more than one.
fn groups(verdicts: &[(String, Verdict)]) -> String {
    let mut groups: Vec<(&str, Vec<Verdict>)> = Vec::new();
    for (name, verdict) in verdicts {
        match groups.iter_mut().rfind(|(group, _)| group == name) {
            Some((_, members)) => members.push(*verdict),
            None => groups.push((name, vec![*verdict])),
        }
    }
    let row = |(name, members): &(&str, Vec<Verdict>)| {
        let passed = members.iter().filter(|verdict| **verdict == Verdict::Ac).count();
        let verdict = Verdict::of_group(members.iter().copied())?;
        Some(vec![
            format!("  {}", label(verdict)),
            format!("{}/", if name.is_empty() { "." } else { name }),
            format!("{passed} of {}", members.len()),
        ])
    };
    match groups.len() {
        0 | 1 => String::new(),
        _ => format!(
            "{}\n{}",
            paint(DIM, "by group"),
            console::table(&groups.iter().filter_map(row).collect::<Vec<_>>())
        ),
    }
}
