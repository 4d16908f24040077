//! `--svg`: the plots of `bench`, and of `test` on a problem with an objective.

mod canvas;
mod growth;
mod scores;

use std::path::PathBuf;

use anyhow::Result;

use super::console;
use crate::disk::{OutputFile, shown};
use crate::event::{BenchEvent, Event, Reporter};

pub const PLOT: OutputFile =
    OutputFile::new("plot", "plot.svg", &|path| Ok(canvas::is_plot(&OutputFile::opening(path)?)));

pub struct SvgReporter(pub PathBuf);

impl Reporter for SvgReporter {
    fn report(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Bench(BenchEvent::Finished(result)) => PLOT.write(&self.0, growth::draw(result)),
            Event::Ranked(standings) => PLOT.write(&self.0, scores::draw(standings)),
            Event::TestStarted { jobs, .. } => {
                if jobs.iter().all(|job| job.problem.options.objective.is_none()) {
                    let file = shown(&self.0);
                    console::warn(&format!(
                        "{file} is not written, because only a problem with an objective has a plot"
                    ));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
