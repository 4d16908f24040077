//! `judge merge`: reading the JSON reports of shards back, and joining them only if together they
//! are complete.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::disk::{self, shown};
use crate::event::{Event, Events, FORMAT, JsonEvent};
use crate::model::{Shard, ShardInfo, Summary, Verdict, natural_order};

struct ShardReport {
    /// Of its file.
    name: String,
    info: ShardInfo,
    /// Without its summary.
    results: Vec<JsonEvent>,
}

pub fn run(files: &[PathBuf], events: &Events) -> Result<Summary> {
    let mut reports: Vec<ShardReport> =
        files.iter().map(|file| read(file)).collect::<Result<_>>()?;
    reports.sort_by_key(|report| report.info.shard.index);
    check_complete(&reports)?;
    let mut results: Vec<JsonEvent> = reports.into_iter().flat_map(|it| it.results).collect();
    // This is the order of a run with no shards.
    results.sort_by(|a, b| natural_order(a.problem(), b.problem()));
    let summary = add_up(&results);
    events.send(Event::Merged(results))?;
    events.send(Event::summary(summary))?;
    Ok(summary)
}

fn read(file: &Path) -> Result<ShardReport> {
    let (name, text) = (shown(file), disk::read_piped_text(file)?);
    let cut_short = || format!("{name} is cut short; run that shard again");
    let mut results = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str(line) {
            Ok(result) => results.push(result),
            Err(error) if error.is_eof() => bail!(cut_short()),
            Err(error) => bail!(
                "{name}:{number}:{}: this is not a line of `judge test --shard K/N --json`; \
                 save that command's stdout alone",
                error.column()
            ),
        }
    }
    let Some(JsonEvent::Summary { format, totals, shard }) = results.pop() else {
        bail!(cut_short())
    };
    ensure!(format <= FORMAT, "{name} has format {format}; upgrade judge to read it");
    ensure!(
        !results.iter().any(|result| matches!(result, JsonEvent::Summary { .. })),
        "{name} holds more than one report; give each shard a file of its own"
    );
    ensure!(
        Summary { errors: 0, ..add_up(&results) } == totals,
        "{name} has lost lines: its cases do not add up to its summary; run that shard again"
    );
    let info = shard.with_context(|| format!("{name} is no shard; make it with --shard K/N"))?;
    Ok(ShardReport { name, info, results })
}

/// `reports` are in the order of their shards.
fn check_complete(reports: &[ShardReport]) -> Result<()> {
    for [a, b] in reports.array_windows() {
        let (first, second, one, other) = (&a.name, &b.name, a.info.shard, b.info.shard);
        ensure!(
            one.count == other.count,
            "{first} is shard {one} but {second} is shard {other}; give every shard the same N"
        );
        ensure!(one != other, "shard {one} is repeated, in {first} and {second}; leave one out");
        ensure!(
            a.info.sources == b.info.sources,
            "{first} and {second} were made from different sources, cases or flags; \
             run every shard on the same checkout"
        );
    }
    let count = reports.first().map_or(0, |report| report.info.shard.count);
    let is_given = |index| reports.binary_search_by_key(&index, |it| it.info.shard.index).is_ok();
    if let Some(index) = (1..=count).find(|&index| !is_given(index)) {
        let (missing, given) = (Shard { index, count }, reports.len());
        bail!("shard {missing} is missing ({given} of {count} given); add its report");
    }
    Ok(())
}

fn add_up(results: &[JsonEvent]) -> Summary {
    let mut summary = Summary::default();
    for result in results {
        match result {
            JsonEvent::Case { verdict, .. } => summary.count(*verdict),
            JsonEvent::Build { ok: false, .. } => summary.count(Verdict::Ce),
            JsonEvent::Error { .. } => summary.errors += 1,
            _ => {}
        }
    }
    summary
}
