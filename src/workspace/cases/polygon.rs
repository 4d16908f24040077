//! A Polygon package, as its `problem.xml` describes it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use super::polygon_points::{self, case_name};
use super::suite::Suite;
use crate::disk::{self, shown};
use crate::model::{Case, Data, Protocol, counted, parse_duration};
use crate::workspace::walk::is_present;
use crate::workspace::{Settings, parse};

const MAX_TESTS: usize = 100_000;
/// The parser compares each attribute of a tag with the others, and each namespace likewise.
const MAX_ATTRIBUTES: usize = 1000;

pub fn read(folder: &Path) -> Result<Option<Suite>> {
    let file = folder.join("problem.xml");
    let suite = is_present(&file).then(|| describe(folder, &disk::read_text(&file)?));
    suite.transpose().with_context(|| format!("cannot use {}", shown(&file)))
}

fn describe(folder: &Path, xml: &str) -> Result<Suite> {
    ensure!(
        xml.split('<').all(|tag| tag.matches('=').count() <= MAX_ATTRIBUTES)
            && xml.matches("xmlns").count() <= MAX_ATTRIBUTES,
        "it has over {MAX_ATTRIBUTES} attributes in one tag, or as many namespaces; download it again"
    );
    let document = Document::parse(xml)?;
    let root = document.root();
    let is_main =
        |node: &Node| node.has_tag_name("testset") && node.attribute("name") == Some("tests");
    let tests = root
        .descendants()
        .find(is_main)
        .or(first(root, "testset"))
        .context("it has no <testset>")?;
    let text = |tag| {
        first(tests, tag)
            .and_then(|node| node.text())
            .map(str::trim)
            .with_context(|| format!("it has no <{tag}>"))
    };
    let named_file = |key| {
        parse::file_name(first(root, "judging")?.attribute(key)?)
            .ok()
            .filter(|name| !name.starts_with("std"))
    };
    let program = |role| Some(folder.join(first(first(root, role)?, "source")?.attribute("path")?));

    let settings = Settings {
        time_limit: text("time-limit")
            .ok()
            .and_then(|millis| parse_duration(&format!("{millis}ms")).ok()),
        memory_limit: text("memory-limit").ok().and_then(|bytes| format!("{bytes}B").parse().ok()),
        protocol: Some(Protocol::Testlib),
        input_file: named_file("input-file"),
        output_file: named_file("output-file"),
        ..Settings::default()
    };
    let judging = |key| first(root, "judging").and_then(|judging| judging.attribute(key));
    let passes = judging("run-count").map(parse::passes).transpose();
    let passes = passes.map_err(anyhow::Error::msg).context("cannot use run-count")?;
    let interactive_runs = interactive_runs(root);
    let is_supported = matches!(
        (passes.unwrap_or(1), interactive_runs.as_deref()),
        (1, _) | (2, Some(["1"] | ["1", "2"]))
    );
    let settings = Settings { passes: passes.filter(|passes| *passes > 1), ..settings };
    let mut suite = Suite {
        unsupported: (!is_supported).then(|| {
            "a run-count above 1 is supported only if it is 2, and the first run has an interactor".into()
        }),
        interacts_once: passes == Some(2) && interactive_runs.is_some_and(|runs| runs == ["1"]),
        settings: vec![settings],
        checker: program("checker"),
        interactor: program("interactor"),
        ..Suite::default()
    };

    let count: usize = text("test-count")?.parse().context("<test-count> is not a number")?;
    ensure!(count <= MAX_TESTS, "it has more than {MAX_TESTS} tests");
    let (inputs, answers) = (text("input-path-pattern")?, text("answer-path-pattern")?);
    for number in 1..=count {
        let [input, answer] = [inputs, answers].map(|pattern| {
            Some(folder.join(numbered(pattern, number))).filter(|path| path.is_file())
        });
        let case = input
            .map(|input| Case::new(case_name(number), Data::File(input), answer.map(Data::File)));
        suite.found.cases.extend(case);
    }
    let is_percent = judging("treat-points-from-checker-as-percent") == Some("true");
    let scoring = polygon_points::scoring(tests, is_percent, &mut suite.found.cases);
    let unusable = || format!("cannot use the points of {}", shown(&folder.join("problem.xml")));
    suite.scoring = scoring.with_context(unusable).transpose();
    let missing = count - suite.found.cases.len();
    if missing > 0 {
        suite.found.warnings.push(format!(
            "{} is missing {}; download the full package",
            shown(folder),
            counted(missing, "generated test")
        ));
    }
    Ok(suite)
}

/// The numbers of the runs that have an interactor. None if there is no interactor.
fn interactive_runs<'a>(root: Node<'a, '_>) -> Option<Vec<&'a str>> {
    let runs = first(root, "interactor")?.descendants().filter(|node| node.has_tag_name("run"));
    let runs = Vec::from_iter(runs.filter_map(|run| run.text()).map(str::trim));
    Some(if runs.is_empty() { vec!["1"] } else { runs })
}

fn first<'a, 'input>(below: Node<'a, 'input>, tag: &str) -> Option<Node<'a, 'input>> {
    below.descendants().find(|node| node.has_tag_name(tag))
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> String {
    let (before, rest) = pattern.split_once('%').unwrap_or((pattern, ""));
    let (width, after) = rest.split_once('d').unwrap_or_default();
    format!(
        "{before}{number:0width$}{after}",
        width = usize::from(width.parse::<u8>().unwrap_or(0))
    )
}
