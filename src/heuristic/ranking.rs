//! From the results of one run to its standings, and to what the history keeps of them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use super::comparison::compare;
use super::history::{Best, InputKey, ScoreHistory};
use crate::disk;
use crate::event::{JsonScore, RunSummary, ScoreComparison, Standing, Standings};
use crate::model::{CaseResult, Job, Objective};

/// How many earlier runs are shown beside that of one solution.
const EARLIER_RUNS: usize = 4;

/// One solution's part in a run.
pub struct Entry {
    /// Of its job among all.
    pub position: usize,
    pub name: String,
    pub job: Arc<Job>,
    pub results: Vec<Arc<CaseResult>>,
}

/// One case, with the score of each entry.
struct Row<'a> {
    case: &'a str,
    input: &'a InputKey,
    scores: Vec<Option<f64>>,
    /// Before this run.
    earlier_best: Option<f64>,
}

/// It also adds the run to `history`. None if no case was checked for all the entries.
pub fn rank(
    objective: Objective,
    inputs: &HashMap<String, InputKey>,
    entries: &[Entry],
    history: &mut ScoreHistory,
) -> Option<Standings> {
    let rows = rows(inputs, entries, history);
    rows.first()?;
    let standings = Standings {
        objective,
        cases: rows.iter().map(|row| row.case.into()).collect(),
        solutions: entries
            .iter()
            .enumerate()
            .map(|(column, entry)| standing(objective, entry, &rows, column))
            .collect(),
        comparisons: comparisons(objective, entries, &rows, history),
        earlier: match entries {
            [_] => earlier_runs(history, &digest(&rows)),
            _ => Vec::new(),
        },
    };
    for (Standing { job, summary, scores, .. }, entry) in standings.solutions.iter().zip(entries) {
        history.runs.push(summary.clone());
        for (row, score) in
            rows.iter().zip(scores).filter_map(|(row, score)| Some((row, JsonScore((*score)?))))
        {
            history.offer(
                row.input,
                Best { case: row.case.into(), score, solution: entry.name.clone() },
            );
        }
        // A look at a few cases must not replace what the next whole run is compared with.
        if job.problem.other_cases.is_empty() && rows.len() == job.problem.cases.len() {
            let last = rows
                .iter()
                .zip(scores)
                .map(|(row, score)| (row.input.clone(), score.map(JsonScore)));
            history.last.insert(entry.name.clone(), last.collect());
        }
    }
    Some(standings)
}

fn rows<'a>(
    inputs: &'a HashMap<String, InputKey>,
    entries: &'a [Entry],
    history: &ScoreHistory,
) -> Vec<Row<'a>> {
    let by_case = |entry: &'a Entry| -> HashMap<&str, Option<f64>> {
        let checked = entry.results.iter().filter(|result| result.verdict().is_checked());
        checked
            .map(|it| (it.case.name.as_str(), it.judgement.score.map(|score| score.points)))
            .collect()
    };
    let columns = Vec::from_iter(entries.iter().map(by_case));
    let row = |result: &'a Arc<CaseResult>| {
        let (case, input) = inputs.get_key_value(&result.case.name)?;
        let scores = columns
            .iter()
            .map(|column| column.get(case.as_str()).copied())
            .collect::<Option<_>>()?;
        Some(Row { case, input, scores, earlier_best: history.best_of(input) })
    };
    entries[0].results.iter().filter_map(row).collect()
}

/// A case that had no best score yet is measured against the best of this run.
fn standing(objective: Objective, entry: &Entry, rows: &[Row], column: usize) -> Standing {
    let better = |a: f64, b: f64| if objective.is_better(a, b) { a } else { b };
    let relative = |row: &Row| {
        let best = row.earlier_best.or_else(|| row.scores.iter().flatten().copied().reduce(better));
        row.scores[column].zip(best).map_or(0.0, |(score, best)| objective.relative(score, best))
    };
    let is_record = |row: &&Row| {
        row.scores[column]
            .zip(row.earlier_best)
            .is_some_and(|(score, best)| objective.is_better(score, best))
    };
    let scores = Vec::from_iter(rows.iter().map(|row| row.scores[column]));
    let relative = Vec::from_iter(rows.iter().map(relative));
    // JSON has no infinity, and the history must stay readable.
    let sum = |all: &mut dyn Iterator<Item = &f64>| {
        all.fold(0.0, |sum, it| sum + it).clamp(f64::MIN, f64::MAX)
    };
    let summary = RunSummary {
        time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        solution: entry.name.clone(),
        cases: rows.len(),
        inputs: digest(rows),
        accepted: scores.iter().flatten().count(),
        sum: sum(&mut scores.iter().flatten()),
        relative: sum(&mut relative.iter()) / rows.len() as f64,
    };
    let (job, records) = (entry.job.clone(), rows.iter().filter(is_record).count());
    Standing { job, summary, scores, relative, records }
}

fn comparisons(
    objective: Objective,
    entries: &[Entry],
    rows: &[Row],
    history: &ScoreHistory,
) -> Vec<ScoreComparison> {
    let first = &entries[0].name;
    if entries.len() == 1 {
        let Some(last) = history.last.get(first) else { return Vec::new() };
        let pairs = rows
            .iter()
            .filter_map(|row| Some((row.case, row.scores[0], last.get(row.input)?.map(|it| it.0))));
        return Vec::from_iter(
            Some(compare(objective, first, None, pairs)).filter(|it| !it.gains.is_empty()),
        );
    }
    let with_first = |(column, entry): (usize, &Entry)| {
        let pairs = rows.iter().map(|row| (row.case, row.scores[column], row.scores[0]));
        compare(objective, &entry.name, Some(first), pairs)
    };
    entries.iter().enumerate().skip(1).map(with_first).collect()
}

/// The same in any order of the cases.
fn digest(rows: &[Row]) -> String {
    let mut inputs = Vec::from_iter(rows.iter().map(|row| row.input));
    inputs.sort();
    disk::key(inputs)[..16].into()
}

/// Only a run on the same inputs has a sum to compare with.
fn earlier_runs(history: &ScoreHistory, inputs: &str) -> Vec<RunSummary> {
    let mut runs = Vec::from_iter(
        history.runs.iter().rev().filter(|run| run.inputs == inputs).take(EARLIER_RUNS).cloned(),
    );
    runs.reverse();
    runs
}
