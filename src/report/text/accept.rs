//! `judge accept` for a person.

use anyhow::Result;

use super::{failure, warnings};
use crate::disk::shown;
use crate::event::{AnswerChange, Event};
use crate::model::{CaseResult, Colours, Job};
use crate::report::console::{self, BOLD, paint};
use crate::report::phrases::{self, field};

pub fn report(event: &Event) -> Result<()> {
    warnings::show_new(event);
    match event {
        Event::Built { job, compile_error: Some(messages), .. } => {
            console::print(&phrases::compile_error(job, messages))
        }
        Event::Accepted { job, result, change } => {
            console::print_with(Colours::Any, &describe(job, result, change))
        }
        _ => Ok(()),
    }
}

fn describe(job: &Job, result: &CaseResult, change: &AnswerChange) -> String {
    let name = paint(BOLD, &result.case.name);
    match change {
        AnswerChange::Refused => {
            failure::view(job, result)
                + &phrases::note("the run failed, so the answer is not changed")
        }
        AnswerChange::Unchanged => format!("{name} has this output as its answer already\n"),
        AnswerChange::Written { path, old_answer } => {
            let mut text = format!("{name} now has this output as its answer\n");
            text.extend(result.evidence.as_deref().map(failure::details));
            text += &field("answer", shown(path));
            text.extend(old_answer.as_ref().map(|path| field("old answer", shown(path))));
            text
        }
    }
}
