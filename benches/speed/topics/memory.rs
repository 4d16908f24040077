//! The peak memory that `judge` reports, against what GNU time says of the same program.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::lab::Lab;
use crate::peers;
use crate::table::{Figure, Table};

const TOUCH: &str = include_str!("../programs/touch.rs");
const ROUNDS: usize = 5;

pub fn measure(lab: &Lab, table: &mut Table) -> Result<()> {
    if peers::gnu_time().is_none() {
        return Ok(());
    }
    lab.compile("solution", TOUCH)?;
    lab.write("problems/a/main.rs", TOUCH)?;
    for mib in [0, 200] {
        table.heading(format!("Reported peak memory, touching {mib} MiB"));
        lab.write("cases/a/1.in", format!("{mib}\n"))?;
        lab.write("cases/a/1.ans", format!("{mib}\n"))?;
        let mut alone = lab.weigh(&format!("./solution {mib}"))?.says(mib.to_string());
        let mut judge = lab.run("judge test a --json")?.says(r#""verdict":"AC""#);
        let (mut truths, mut reports) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            truths.push(alone.once()?.peak_mib.context("GNU time gave no figure")?);
            judge.once()?;
            reports.push(reported_mib(&judge.said()?).context("judge reported no memory")?);
        }
        let errors = truths.iter().zip(&reports).map(|(truth, report)| (truth - report).abs());
        let errors = Figure::of(errors, "MiB");
        table.plain("GNU time", &Figure::of(truths, "MiB"));
        table.plain("judge", &Figure::of(reports, "MiB"));
        table.bounded("difference", &errors, 2.0);
    }
    Ok(())
}

fn reported_mib(events: &str) -> Option<f64> {
    let mut events = events.lines().flat_map(serde_json::from_str::<Value>);
    Some(events.find_map(|event| event["memory_kib"].as_f64())? / 1024.0)
}
