//! Reading the JSON reports of shards back, and joining them only if together they are whole.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::console::{self, DIM, paint};
use super::json::{FORMAT, Record, Stamp};
use super::phrases::{label, totals};
use crate::disk::{self, shown};
use crate::model::{Shard, Summary, Time, Verdict, escaped, natural_order, truncated};

const LISTED_FAILURES: usize = 5;

pub struct Merged {
    /// In the order of a run with no shards, and without summaries.
    pub records: Vec<Record>,
    pub summary: Summary,
}

impl Merged {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut records = Vec::new();
        let mut stamps = Vec::new();
        for file in files {
            let (own, stamp) = read_shard(file)?;
            records.extend(own);
            stamps.push((stamp, shown(file)));
        }
        check_the_set(&mut stamps)?;
        records.sort_by(|a, b| natural_order(a.problem(), b.problem()));
        Ok(Self { summary: add_up(&records), records })
    }

    pub fn print(&self) -> Result<()> {
        let jobs = self.records.chunk_by(|_, next| matches!(next, Record::Case { .. }));
        let rows: Vec<_> = jobs.flat_map(rows_of).collect();
        console::print(&format!("{}\n{}\n", console::table(&rows), totals(self.summary)))
    }
}

fn read_shard(file: &Path) -> Result<(Vec<Record>, Stamp)> {
    let (name, text) = (shown(file), disk::read_piped_text(file)?);
    let cut_short = || format!("{name} is cut short; run that shard again");
    let mut records = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str(line) {
            Ok(record) => records.push(record),
            Err(error) if error.is_eof() => bail!(cut_short()),
            Err(error) => bail!(
                "{name}:{number}:{}: this is not a line of `judge test --shard K/N --json`; \
                 save that command's stdout alone",
                error.column()
            ),
        }
    }
    let Some(Record::Summary { format, totals, shard }) = records.pop() else { bail!(cut_short()) };
    ensure!(format <= FORMAT, "{name} has format {format}; upgrade judge to read it");
    ensure!(
        !records.iter().any(|record| matches!(record, Record::Summary { .. })),
        "{name} holds more than one report; give each shard a file of its own"
    );
    ensure!(
        Summary { errors: 0, ..add_up(&records) } == totals,
        "{name} has lost lines: its cases do not add up to its summary; run that shard again"
    );
    let stamp = shard.with_context(|| format!("{name} is no shard; make it with --shard K/N"))?;
    Ok((records, stamp))
}

fn check_the_set(stamps: &mut [(Stamp, String)]) -> Result<()> {
    stamps.sort_by_key(|(stamp, _)| stamp.shard.index);
    for [(a, first), (b, second)] in stamps.array_windows() {
        let (one, other) = (a.shard, b.shard);
        ensure!(
            one.count == other.count,
            "{first} is shard {one} but {second} is shard {other}; give every shard the same N"
        );
        ensure!(one != other, "shard {one} is repeated, in {first} and {second}; leave one out");
        ensure!(
            a.sources == b.sources,
            "{first} and {second} were made from different sources, cases or flags; \
             run every shard on the same checkout"
        );
    }
    let count = stamps.first().map_or(0, |(stamp, _)| stamp.shard.count);
    let is_given =
        |index| stamps.binary_search_by_key(&index, |(stamp, _)| stamp.shard.index).is_ok();
    if let Some(index) = (1..=count).find(|&index| !is_given(index)) {
        let given = stamps.len();
        bail!(
            "shard {} is missing ({given} of {count} given); add its report",
            Shard { index, count }
        );
    }
    Ok(())
}

fn add_up(records: &[Record]) -> Summary {
    let mut summary = Summary::default();
    for record in records {
        match record {
            Record::Case { verdict, .. } => summary.count(*verdict),
            Record::Build { ok: false, .. } => summary.count(Verdict::Ce),
            Record::Error { .. } => summary.errors += 1,
            Record::Build { .. } | Record::Summary { .. } => {}
        }
    }
    summary
}

/// A line for one solution, then its first failures. A report is a file, so none of it is trusted.
fn rows_of(job: &[Record]) -> Vec<Vec<String>> {
    let gist = |message: &str| {
        paint(DIM, truncated(&escaped(message.lines().next().unwrap_or_default()), 100))
    };
    let name = escaped(job[0].problem());
    let (mut verdicts, mut slowest, mut failures) = (Vec::new(), Duration::ZERO, Vec::new());
    for record in job {
        match record {
            Record::Error { message, .. } => {
                return vec![vec![label(Verdict::Je), name, gist(message)]];
            }
            Record::Build { ok: false, message, .. } => {
                return vec![vec![label(Verdict::Ce), name, gist(message)]];
            }
            Record::Case { case, verdict, cpu_ms, message, .. } => {
                verdicts.push(*verdict);
                slowest =
                    slowest.max(Duration::try_from_secs_f64(cpu_ms / 1000.0).unwrap_or_default());
                if verdict.is_trouble() {
                    let case = format!("{} {}", label(*verdict), escaped(case));
                    failures.push(vec![String::new(), case, gist(message)]);
                }
            }
            Record::Build { .. } | Record::Summary { .. } => {}
        }
    }
    let Some(verdict) = Verdict::of_group(verdicts.iter().copied()) else { return Vec::new() };
    let passed = verdicts.iter().filter(|verdict| **verdict == Verdict::Ac).count();
    let figures = format!("{:>7}  {:>6}", format!("{passed}/{}", verdicts.len()), Time(slowest));
    let more = failures.len().saturating_sub(LISTED_FAILURES);
    let mut rows = vec![vec![label(verdict), name, figures]];
    rows.extend(failures.into_iter().take(LISTED_FAILURES));
    rows.extend((more > 0).then(|| vec![String::new(), paint(DIM, format!("and {more} more"))]));
    rows
}
