//! Whether a multi-pass case goes on.

use crate::judging::next_pass::NextPass;
use crate::model::{Judgement, Verdict};

/// What ends a case although the jury has left an input for another pass. `last` is the judgement
/// of the pass with this `number`.
pub fn of_next_pass(
    last: &Judgement,
    next: &NextPass,
    is_empty: bool,
    number: usize,
    passes: usize,
) -> Option<Judgement> {
    Some(match last.verdict {
        Verdict::Ac if number >= passes => Verdict::Je
            .because(format!("the jury asks for pass {}, but the limit is {passes}", number + 1))
            .with_hint("raise `passes`, or the `validation_passes` of a package"),
        Verdict::Ac if is_empty && !next.is_asked_for => {
            Verdict::Je.because("the jury wrote no input for the next pass").with_hint(
                "a checker prints it, and an interactor writes it to its output file; \
                 with protocol = \"icpc\", it is nextpass.in in the feedback folder",
            )
        }
        Verdict::Ac => return None,
        Verdict::Wa if next.is_asked_for => Verdict::Je
            .because(format!(
                "the jury rejects the output, but wrote nextpass.in; {}",
                last.message
            ))
            .with_hint("make it write that file only after it has accepted the pass"),
        // Only the last pass is scored.
        _ => Judgement { score: None, ..last.clone() },
    })
}
