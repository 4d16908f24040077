//! `judge stress` for a person.

use anyhow::Result;

use super::blocks::caption;
use super::{failure, warnings};
use crate::disk::shown;
use crate::event::{Counterexample, Event, StressEvent};
use crate::model::{Colours, Profile};
use crate::report::console::{self, GOOD, NOTABLE, paint};
use crate::report::phrases::{self, field};

pub fn report(event: &Event) -> Result<()> {
    warnings::show_new(event);
    let text = match event {
        Event::Built { job, compile_error: Some(messages), .. } => {
            phrases::compile_error(job, messages)
        }
        Event::Stress(StressEvent::Started { job, profile, reference, generator }) => {
            let mut conditions = phrases::conditions(&job.problem, true);
            if *profile == Profile::Debug {
                conditions.push("debug build".into());
            }
            if let Some(name) = reference {
                conditions.push(format!("against {name}"));
            }
            if let Some(name) = generator {
                conditions.push(format!("inputs from {name}"));
            }
            phrases::heading(&phrases::title(job), &conditions)
        }
        Event::Stress(StressEvent::Failed { origin, verdict, progress }) => {
            format!("  {}  {origin}, after {progress}\n", phrases::label(*verdict))
        }
        Event::Stress(StressEvent::Counterexample(found)) => {
            return console::print_with(Colours::Any, &describe(found));
        }
        Event::Stress(StressEvent::NoFailure { progress, all_were_checked }) => {
            let (style, what) =
                if *all_were_checked { (GOOD, "no failure") } else { (NOTABLE, "no crash") };
            format!("{} in {progress}\n", paint(style, what))
        }
        Event::Stress(StressEvent::DraftUsed(draft)) => {
            let lines = draft.lines().filter(|line| !line.starts_with('#'));
            let lines: String = lines.map(|line| format!("    {line}\n")).collect();
            format!("{}{lines}", caption("the drafted spec"))
        }
        Event::Note(text) | Event::Explanation { text, .. } => phrases::note(text),
        _ => return Ok(()),
    };
    console::print(&text)
}

fn describe(found: &Counterexample) -> String {
    let Counterexample { job, origin, result, size, original_size, .. } = found;
    let mut text = format!("\n{}", failure::view_with(job, result, found.subtest.as_ref()));
    let saved = result.case.input.path();
    if let Some(path) = saved {
        let mut place = shown(path);
        if result.case.answer.is_some() {
            place += " and .ans";
        }
        if size < original_size {
            place += &format!(", down from {original_size} to {size}");
        }
        let is_new = size < original_size || found.seed.is_some();
        text += &field(if is_new { "saved" } else { "case" }, place);
    }
    if let Some(recipe) = origin.recipe().filter(|it| it.shape.is_some() && !found.is_from_draft) {
        text += &field("shape", format!("{recipe}, from {}", job.gen_command(recipe)));
    }
    if let Some(seed) = found.seed {
        let command = job.command("stress").flag("seed", seed);
        text +=
            &field("found", found.runs.into_iter().fold(command, |it, runs| it.flag("runs", runs)));
    }
    if saved.is_some() {
        let mut command = job.test_command(found.profile);
        if let Some(folder) = &found.other_folder {
            command = command.flag("cases", shown(folder));
        }
        text += &field("rerun", command.flag("case", &result.case.name));
    }
    text
}
