//! `judge gen` and `judge spec`: printing one input, or a draft of their description.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, bail};

use crate::event::{Event, Events};
use crate::inputs::{self, InputSource};
use crate::judging::Harness;
use crate::model::{InputRecipe, InputSize, Problem, escaped};
use crate::workspace::{self, Overrides};

pub struct Generate {
    pub target: Option<String>,
    pub overrides: Overrides,
    /// None for a random one.
    pub seed: Option<u64>,
    pub size: InputSize,
    pub shape: Option<String>,
    /// The values of `--set`.
    pub set: Vec<String>,
}

impl Generate {
    pub fn run(self, events: &Events) -> Result<()> {
        let (harness, problem) = self.load(events)?;
        let source = InputSource::build(&harness, &problem, &self.set)?;
        events.idle();
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        let input =
            source.make(&harness, &InputRecipe { seed, size: self.size, shape: self.shape })?;
        let shortfall = input.shortfall();
        events.send(Event::Output(input.text))?;
        if let Some(shortfall) = shortfall {
            events.warn(shortfall);
        }
        if self.seed.is_none() {
            events.send(Event::SeedChosen(seed))?;
        }
        Ok(())
    }

    /// `--spec` needs no problem. But if the current folder is one, its validator is used.
    fn load(&self, events: &Events) -> Result<(Harness, Problem)> {
        if let Some(name) = self.target.as_ref().filter(|name| name.ends_with(".spec")) {
            bail!("a spec is not a TARGET; write `judge gen --spec {}`", escaped(name));
        }
        if self.target.is_none() && self.overrides.spec.is_some() {
            let around = workspace::resolve(&[], &self.overrides).unwrap_or_default();
            if !around.iter().any(|target| target.is_named) {
                let mut problem = Problem::default();
                problem.testing.spec.clone_from(&self.overrides.spec);
                return Ok((Harness::new(1, events)?, problem));
            }
        }
        let target = workspace::resolve_one(self.target.as_deref(), &self.overrides)?;
        let harness = Harness::new(1, events)?.in_workspace(&target.workspace);
        Ok((harness, target.load(&self.overrides)?.problem))
    }
}

pub fn print_draft(target: Option<&str>, overrides: &Overrides, events: &Events) -> Result<()> {
    let target = workspace::resolve_one(target, overrides)?;
    let harness = Harness::new(1, events)?.in_workspace(&target.workspace);
    let draft = inputs::draft(&target.load(overrides)?.problem, &harness.cache)?;
    events.send(Event::Output(draft.into_bytes()))
}
