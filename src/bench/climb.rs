//! Climbing toward more work at one small size, by changing either shapes or values.

use std::sync::Arc;

use anyhow::Result;

use super::champions::{Candidate, Champions};
use super::meter::{Meter, Work};
use crate::inputs::{Draw, InputSource};
use crate::judging::{Harness, map_in_parallel};
use crate::spec::{EditRequest, GeneratedInput, Rng, Scale, mixed_name};

/// The seed of every shape, so that `judge gen --seed 1` prints it.
pub const SEED: u64 = 1;
/// A longer name of a shape is not extended.
const MAX_PARTS: usize = 6;

pub struct Climb {
    pub kind: ClimbKind,
    /// About how many values its inputs have.
    pub values: u64,
    pub champions: Champions,
    /// Inputs to start from, or to go on from.
    pub waiting: Vec<Attempt>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClimbKind {
    /// Adds a mix to a shape, which can then be made at any size.
    Mix,
    /// Edits the values, which can find a structure that no shape has.
    Edit,
}

pub enum Attempt {
    Shape(String),
    Text(Vec<u8>),
    Edit { seed: u64, parent: Arc<Candidate>, other: Arc<Candidate> },
}

/// What a climb needs to make and measure its inputs.
#[derive(Clone, Copy)]
pub struct ClimbContext<'a> {
    pub harness: &'a Harness,
    pub source: &'a InputSource,
    pub meter: &'a Meter,
    pub shapes: &'a [String],
}

/// A small input on which the solution may fail.
pub struct Suspect(pub GeneratedInput);

impl Climb {
    pub fn new(kind: ClimbKind, values: u64, waiting: Vec<Attempt>) -> Self {
        Self { kind, values, champions: Champions::default(), waiting }
    }

    /// Measures `count` more inputs. Times are measured one at a time, and steps in parallel.
    pub fn advance(
        &mut self,
        context: ClimbContext,
        count: usize,
        rng: &mut Rng,
    ) -> Result<Option<Suspect>> {
        let attempts = Vec::from_iter((0..count).map(|_| self.next_attempt(context.shapes, rng)));
        let threads = if context.meter.is_exact { context.harness.threads } else { 1 };
        let measured = map_in_parallel(&attempts, threads, |it| context.measure(it, self.values))?;
        let mut suspect = None;
        for (candidate, work) in measured.into_iter().flatten() {
            if work.may_fail {
                suspect =
                    Some(Suspect(GeneratedInput::new(candidate.text.clone(), candidate.size)));
            }
            self.champions.offer(candidate, &work);
        }
        Ok(suspect)
    }

    fn next_attempt(&mut self, shapes: &[String], rng: &mut Rng) -> Attempt {
        if let Some(attempt) = self.waiting.pop() {
            return attempt;
        }
        // A fresh start now and then keeps the climb from staying at a local maximum.
        let is_fresh = rng.one_in(if self.kind == ClimbKind::Mix { 3 } else { 16 });
        match (self.kind, self.champions.pick(rng).filter(|_| !is_fresh)) {
            (ClimbKind::Edit, Some(parent)) => {
                let other = self.champions.pick(rng).unwrap_or_else(|| parent.clone());
                Attempt::Edit { seed: rng.next(), parent, other }
            }
            (_, parent) => Attempt::Shape(mixed(parent.as_ref().map(|it| &*it.shape), shapes, rng)),
        }
    }
}

/// A mix on top of `base`, or else of any shape.
pub fn mixed(base: Option<&str>, shapes: &[String], rng: &mut Rng) -> String {
    let base = base.unwrap_or_else(|| &shapes[rng.below(shapes.len())]);
    let base = match base.rsplit_once('+') {
        Some((shorter, _)) if base.split('+').count() >= MAX_PARTS => shorter,
        _ => base,
    };
    mixed_name(base, rng.next() % 100_000)
}

impl ClimbContext<'_> {
    /// The name of a shape, without the parts that add almost no work.
    pub fn simplified(&self, shape: &str, values: u64) -> Result<String> {
        let work = |parts: &[&str]| {
            let measured = self.measure(&Attempt::Shape(parts.join("+")), values)?;
            anyhow::Ok(measured.map_or(0, |(_, work)| work.total))
        };
        let mut parts = Vec::from_iter(shape.split('+'));
        let enough = work(&parts)? / 50 * 49;
        for at in (0..parts.len()).rev() {
            let fewer = [&parts[..at], &parts[at + 1..]].concat();
            if !fewer.is_empty() && work(&fewer)? > enough {
                parts = fewer;
            }
        }
        Ok(parts.join("+"))
    }

    /// None if the attempt gives no valid input.
    pub fn measure(&self, attempt: &Attempt, values: u64) -> Result<Option<(Candidate, Work)>> {
        let Self { harness, source, meter, shapes } = *self;
        let (shape, draw) = match attempt {
            Attempt::Shape(shape) => {
                (shape, source.draw_once(harness, SEED, Scale::Reduced { values }, Some(shape))?)
            }
            Attempt::Text(text) => {
                (&shapes[0], source.checked(harness, GeneratedInput::of_text(text.clone()))?)
            }
            Attempt::Edit { seed, parent, other } => {
                let request = EditRequest {
                    seed: *seed,
                    input: &parent.text,
                    other: &other.text,
                    constants: &parent.constants,
                    max_values: values as usize + 8,
                    has_small_values: false,
                    fixed: &[],
                };
                let edited = source.editing_spec().and_then(|spec| spec.edit(&request));
                let Some(input) = edited else { return Ok(None) };
                (&parent.shape, source.checked(harness, input)?)
            }
        };
        let Draw::Valid(GeneratedInput { text, size, .. }) = draw else { return Ok(None) };
        let work = meter.measure(harness, &text)?;
        let constants = work.constants.clone();
        Ok(Some((Candidate { shape: shape.clone(), text, size, constants }, work)))
    }
}
