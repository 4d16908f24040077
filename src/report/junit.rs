//! `--junit`: a suite for each solution, for CI systems to display.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::json;
use crate::disk::OutputFile;
use crate::event::{Event, JsonEvent, JsonScore, Reporter};
use crate::model::{Verdict, sanitized};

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
            Event::Summary { .. } => JUNIT.write(&self.path, to_xml(&suites(&self.results)))?,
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

struct Suite<'a> {
    name: String,
    problem: &'a str,
    cases: Vec<TestCase<'a>>,
    properties: Vec<Property>,
}

/// A score, with its name.
type Property = (String, JsonScore);

struct TestCase<'a> {
    name: &'a str,
    verdict: Verdict,
    message: &'a str,
    cpu: Option<Duration>,
    score: Option<JsonScore>,
}

impl TestCase<'_> {
    /// The element that says why it did not pass.
    fn element(&self) -> Option<&'static str> {
        match self.verdict {
            Verdict::Ac => None,
            Verdict::Ran => Some("skipped"),
            Verdict::Je => Some("error"),
            _ => Some("failure"),
        }
    }
}

fn suites(results: &[JsonEvent]) -> Vec<Suite<'_>> {
    let mut suites = Vec::new();
    let suite = |name, problem| Suite { name, problem, cases: Vec::new(), properties: Vec::new() };
    let step = |name, verdict, message| TestCase { name, verdict, message, cpu: None, score: None };
    for result in results {
        let case = match result {
            JsonEvent::Build { problem, solution, ok, message, .. } => {
                suites.push(suite(format!("{problem}/{solution}"), problem));
                (!ok).then(|| step("build", Verdict::Ce, message))
            }
            JsonEvent::Error { problem, message } => {
                suites.push(suite(problem.clone(), problem));
                Some(step("setup", Verdict::Je, message))
            }
            JsonEvent::Case { case, verdict, cpu_ms, message, score, .. } => Some(TestCase {
                cpu: Some((*cpu_ms).into()),
                score: *score,
                ..step(case, *verdict, message)
            }),
            _ => None,
        };
        if let Some(suite) = suites.last_mut() {
            suite.cases.extend(case);
            suite.properties.extend(scores(result));
        }
    }
    suites
}

fn scores(result: &JsonEvent) -> Vec<Property> {
    let (prefix, score, max) = match result {
        JsonEvent::Group { group, score, max, .. } => (format!("group.{group}."), score, max),
        JsonEvent::Score { score, max, .. } => (String::new(), score, max),
        _ => return Vec::new(),
    };
    let max = max.map(|max| (format!("{prefix}max"), max));
    [(format!("{prefix}score"), *score)].into_iter().chain(max).collect()
}

fn properties_xml(properties: &[Property], indent: &str) -> String {
    let line = |(name, score): &Property| {
        let (name, value) = (encoded(name), serde_json::json!(score));
        format!("{indent}    <property name=\"{name}\" value=\"{value}\"/>\n")
    };
    match properties.iter().map(line).collect::<String>() {
        lines if lines.is_empty() => lines,
        lines => format!("{indent}<properties>\n{lines}{indent}</properties>\n"),
    }
}

fn to_xml(suites: &[Suite]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let all = suites.iter().flat_map(|suite| &suite.cases);
    xml += &format!("<testsuites name=\"judge\" {}>\n", counts(all));
    for Suite { name, problem, cases, properties } in suites {
        xml += &format!("    <testsuite name=\"{}\" {}>\n", encoded(name), counts(cases.iter()));
        xml += &properties_xml(properties, "        ");
        xml.extend(cases.iter().map(|case| case_xml(problem, case)));
        xml += "    </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts<'a>(cases: impl Iterator<Item = &'a TestCase<'a>>) -> String {
    let elements: Vec<_> = cases.map(TestCase::element).collect();
    let count = |name| elements.iter().filter(|element| **element == Some(name)).count();
    let [skipped, failures, errors] = ["skipped", "failure", "error"].map(count);
    let tests = elements.len();
    format!(r#"tests="{tests}" skipped="{skipped}" failures="{failures}" errors="{errors}""#)
}

fn case_xml(problem: &str, case: &TestCase) -> String {
    let (name, problem) = (encoded(case.name), encoded(problem));
    let mut xml = format!(r#"        <testcase name="{name}" classname="{problem}""#);
    xml.extend(case.cpu.map(|cpu| format!(r#" time="{:.3}""#, cpu.as_secs_f64())));
    let score = Vec::from_iter(case.score.map(|score| ("score".to_owned(), score)));
    let mut inside = properties_xml(&score, "            ");
    if let Some(element) = case.element() {
        let (verdict, message) = (case.verdict, encoded(case.message));
        let first_line = message.lines().next().unwrap_or_default();
        let attributes = format!(r#"message="{verdict}: {first_line}" type="{verdict}""#);
        inside += &format!("            <{element} {attributes}>{message}</{element}>\n");
    }
    if inside.is_empty() { xml + "/>\n" } else { format!("{xml}>\n{inside}        </testcase>\n") }
}

/// XML has no way to write most control characters.
fn encoded(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&sanitized(text, false)).into_owned()
}
