//! The `limits` of `problem.yaml`, and DOMjudge's files for the time limit.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::disk::{self, shown};
use crate::model::{Bytes, Problem, TimeFactor, TimeRule, parse_duration};
use crate::workspace::parse;
use crate::workspace::walk::is_present;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LimitsYaml {
    time_limit: Option<f64>,
    time_multiplier: Option<f64>,
    time_multipliers: Multipliers,
    time_resolution: Option<f64>,
    validation_time: Option<f64>,
    validation_passes: Option<u64>,
    memory: Option<f64>,
    output: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
}

pub fn set_limits(problem: &mut Problem, limits: &LimitsYaml, is_legacy: bool) -> Result<()> {
    let seconds = |number: f64| parse_duration(&format!("{number}s")).map_err(anyhow::Error::msg);
    let size = |number: f64| format!("{number}MiB").parse::<Bytes>().map_err(anyhow::Error::msg);
    problem.limits.memory = size(limits.memory.unwrap_or(2048.0))?;
    problem.limits.output = size(limits.output.unwrap_or(8.0))?;
    problem.options.jury_time = seconds(limits.validation_time.unwrap_or(60.0))?;
    if let Some(stated) = limits.time_limit.or(domjudge_time_limit(&problem.folder)?) {
        problem.limits.time = seconds(stated)?;
        return Ok(());
    }
    let stated = limits.time_multipliers.ac_to_time_limit.or(limits.time_multiplier);
    let multiplier = stated.unwrap_or(if is_legacy { 5.0 } else { 2.0 });
    ensure!((1.0..=1000.0).contains(&multiplier), "the time multiplier must be between 1 and 1000");
    let resolution = limits.time_resolution.map_or(Ok(Duration::from_secs(1)), seconds)?;
    problem.time_rule = Some(TimeRule { multiplier, resolution, factor: TimeFactor::default() });
    Ok(())
}

/// Of a multi-pass problem.
pub fn passes(limits: &LimitsYaml) -> Result<usize> {
    parse::passes(&limits.validation_passes.unwrap_or(2).to_string()).map_err(anyhow::Error::msg)
}

fn domjudge_time_limit(folder: &Path) -> Result<Option<f64>> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let file = folder.join(name);
        let text = if is_present(&file) { disk::read_text(&file)? } else { continue };
        if let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
            let seconds = value.trim_matches([' ', '=', '"', '\'']).parse();
            return seconds
                .map(Some)
                .with_context(|| format!("{} must give the time limit in seconds", shown(&file)));
        }
    }
    Ok(None)
}
