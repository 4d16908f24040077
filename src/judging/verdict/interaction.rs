//! Which side of an interaction decides its verdict.

use super::jury::{JuryExit, of_jury};
use super::message::{followed_by, shortened};
use super::weight::weighed;
use crate::model::{
    Cause, Ending, Judgement, Protocol, ScoreScale, Side, Stop, Transcript, Verdict,
    WRONG_ARGUMENTS, is_usage,
};
use crate::process::Interaction;

/// `failure` is what is wrong with the solution's run, and `exit` is the interactor's.
pub fn of_interaction(
    interaction: &Interaction,
    failure: Option<Judgement>,
    protocol: Protocol,
    exit: &JuryExit,
    scale: ScoreScale,
) -> Judgement {
    let interactor = of_jury("interactor", protocol, exit);
    let earns_points = interactor.score.is_some_and(|score| {
        score.points > 0.0 || weighed(interactor.clone(), scale).verdict == Verdict::Ac
    });
    let ignored_the_end = exit.ending == Ending::Stopped(Stop::Idle);
    match failure {
        _ if refused_its_arguments(interaction, exit) && interactor.verdict != Verdict::Je => {
            let what = "the interactor ended before it read anything".into();
            let message = followed_by(what, &shortened(&exit.message));
            Verdict::Je.because(message).with_hint(WRONG_ARGUMENTS)
        }
        // Points are earned only by a solution that also ends well.
        Some(failure) if earns_points => failure,
        _ if interaction.interactor_first && interactor.verdict != Verdict::Ac => interactor,
        _ if interaction.deadlock && ignored_the_end => interactor,
        _ if interaction.deadlock => of_deadlock(&interaction.transcript),
        Some(failure) => failure,
        None if interactor.verdict != Verdict::Je => interactor,
        // This is how a plain Python or Java interactor learns that the solution has ended too soon.
        None if exit.crash.as_ref().is_some_and(|crash| crash.cause == Cause::EndOfInput) => {
            Verdict::Wa.because("it ended while the interactor was waiting for more")
        }
        None => interactor.with_hint("the solution had ended first, perhaps too soon"),
    }
}

/// The solution and its partner have both waited for the other.
pub fn of_deadlock(transcript: &Transcript) -> Judgement {
    let hint = match transcript.turns.iter().rfind(|(side, _)| *side == Side::Solution) {
        Some((_, said)) if !said.ends_with(b"\n") => "the solution's last line has no line end",
        _ => "is a flush missing after the solution's last line?",
    };
    Verdict::Tle.because("idle: both sides are waiting to read").with_hint(hint)
}

/// Most programs do that with status 2, and one that has read nothing has no output to reject.
fn refused_its_arguments(interaction: &Interaction, exit: &JuryExit) -> bool {
    let is_usage = |said: &[u8]| is_usage(&String::from_utf8_lossy(said));
    let first_turn =
        interaction.transcript.turns.iter().find(|(side, _)| *side == Side::Interactor);
    is_usage(&exit.message)
        || interaction.never_listened
            && (interaction.interactor.ending == Ending::Exited(2)
                || first_turn.is_some_and(|(_, said)| is_usage(said)))
}
