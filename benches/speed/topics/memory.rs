//! The peak memory that `judge` reports, compared with the figure from GNU time.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::other_tools;
use crate::table::{Figure, Table};
use crate::workspace::Workspace;

const TOUCH_MEMORY: &str = include_str!("../programs/touch_memory.rs");
const ROUNDS: usize = 5;

pub fn measure(workspace: &Workspace, table: &mut Table) -> Result<()> {
    if other_tools::gnu_time().is_none() {
        return Ok(());
    }
    workspace.compile("solution", TOUCH_MEMORY)?;
    workspace.write("problems/a/main.rs", TOUCH_MEMORY)?;
    for mib in [0, 200] {
        table.heading(format!("Reported peak memory, touching {mib} MiB"));
        workspace.write("cases/a/1.in", format!("{mib}\n"))?;
        workspace.write("cases/a/1.ans", format!("{mib}\n"))?;
        let mut alone =
            workspace.timed_with_memory(&format!("./solution {mib}"))?.says(mib.to_string());
        let mut judge = workspace.timed("judge test a --json")?.says(r#""verdict":"AC""#);
        let (mut expected, mut reports) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            expected.push(alone.once()?.peak_mib.context("GNU time gave no figure")?);
            judge.once()?;
            reports.push(reported_mib(&judge.output()?).context("judge reported no memory")?);
        }
        let errors = expected.iter().zip(&reports).map(|(truth, report)| (truth - report).abs());
        let errors = Figure::of(errors, "MiB");
        table.plain("GNU time", &Figure::of(expected, "MiB"));
        table.plain("judge", &Figure::of(reports, "MiB"));
        table.bounded("difference", &errors, 2.0);
    }
    Ok(())
}

fn reported_mib(events: &str) -> Option<f64> {
    let mut events = events.lines().flat_map(serde_json::from_str::<Value>);
    Some(events.find_map(|event| event["memory_kib"].as_f64())? / 1024.0)
}
