//! `--junit`: a suite for each solution, for CI systems to display.

use std::path::PathBuf;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::json;
use crate::disk::OutputFile;
use crate::event::{Event, JsonEvent, Reporter};
use crate::model::Verdict;

pub struct JunitReporter {
    path: PathBuf,
    results: Vec<JsonEvent>,
}

impl JunitReporter {
    pub fn new(path: PathBuf) -> Self {
        Self { path, results: Vec::new() }
    }
}

impl Reporter for JunitReporter {
    fn report(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::TestStarted { .. } => self.results.clear(),
            Event::Summary { .. } => JUNIT.write(&self.path, to_xml(&self.results)?)?,
            _ => self.results.extend(json::objects(event)),
        }
        Ok(())
    }
}

pub const JUNIT: OutputFile = OutputFile::new("JUnit report", "report.xml", &|path| {
    Ok(is_report(&OutputFile::opening(path)?))
});

/// Whether a file that starts like this is a JUnit report, by its root element.
fn is_report(opening: &str) -> bool {
    let text = opening.trim_start_matches('\u{feff}');
    let declared = text.strip_prefix("<?xml").and_then(|rest| rest.split_once("?>"));
    let root = declared.map_or(text, |(_, rest)| rest).trim_start();
    let name = root.split(|c: char| c.is_whitespace() || "/>".contains(c)).next();
    matches!(name, Some("<testsuites" | "<testsuite"))
}

fn to_xml(results: &[JsonEvent]) -> Result<String> {
    let mut suites: Vec<TestSuite> = Vec::new();
    for result in results {
        let case = match result {
            JsonEvent::Build { problem, solution, ok, message } => {
                suites.push(TestSuite::new(format!("{problem}/{solution}")));
                (!ok).then(|| test_case(problem, "build", Verdict::Ce, message))
            }
            JsonEvent::Error { problem, message } => {
                suites.push(TestSuite::new(problem));
                Some(test_case(problem, "setup", Verdict::Je, message))
            }
            JsonEvent::Case { problem, case, verdict, cpu_ms, message, .. } => {
                let mut case = test_case(problem, case, *verdict, message);
                case.set_time((*cpu_ms).into());
                Some(case)
            }
            _ => None,
        };
        if let Some((suite, case)) = suites.last_mut().zip(case) {
            suite.add_test_case(case);
        }
    }
    let mut report = Report::new("judge");
    report.add_test_suites(suites);
    Ok(report.to_string()?)
}

fn test_case(problem: &str, name: &str, verdict: Verdict, message: &str) -> TestCase {
    let mut status = match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Ran => TestCaseStatus::skipped(),
        Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let first_line = message.lines().next().unwrap_or_default();
    status
        .set_type(verdict.to_string())
        .set_message(format!("{verdict}: {first_line}"))
        .set_description(message);
    let mut case = TestCase::new(name, status);
    case.set_classname(problem);
    case
}
