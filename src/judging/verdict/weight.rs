//! What a reported score means on one case: a full result, a partial one, or a mistake of the jury.

use crate::model::{CaseScore, Judgement, Points, ScoreScale, Verdict};

/// A checker may print a third as 0.333334, or add up to a little less than the whole.
const PRECISION: f64 = 1e-6;

/// `reported` is what the jury said. With a score it is AC, or WA if it is from testlib, which has
/// one exit status for all scores.
pub fn weighed(reported: Judgement, scale: ScoreScale) -> Judgement {
    let Some(score) = reported.score else {
        return match (reported.verdict, scale) {
            (Verdict::Ac, ScoreScale::Objective | ScoreScale::Unbounded) => {
                mistake(&reported, "the output was accepted, but got no score".into()).with_hint(
                    "this problem needs a checker, an interactor or a tester that gives one",
                )
            }
            _ => reported,
        };
    };
    let (CaseScore { points, out_of }, shown) = (score, Points(score.points));
    let without_score = |reported| Judgement { score: None, ..reported };
    match (scale, out_of) {
        (ScoreScale::Ignored, _) => without_score(reported),
        // With no points in the problem, `points 1` may as well be one of ten.
        (ScoreScale::Unstated, _) if reported.verdict == Verdict::Wa => {
            match CaseScore::out_of(points, out_of.unwrap_or(1.0)) {
                score if (0.0..1.0).contains(&score.value()) => reported.with_score(score),
                _ => without_score(reported),
            }
        }
        _ if !points.is_finite() => mistake(&reported, "the score is not a number".into()),
        (ScoreScale::Forbidden, _) => {
            mistake(&reported, format!("it got the score {shown}, but its group is pass-fail"))
        }
        (ScoreScale::Unbounded | ScoreScale::Graded, Some(_)) => mistake(
            &reported,
            format!("it got the multiplier {shown}, but the case has no maximum score"),
        ),
        (ScoreScale::Unbounded, _) if points < 0.0 => {
            mistake(&reported, format!("the score {shown} is negative"))
        }
        (ScoreScale::Objective | ScoreScale::Unbounded | ScoreScale::Graded, _)
        | (ScoreScale::Unstated, None) => {
            Judgement { verdict: Verdict::Ac, ..reported }.with_score(CaseScore::plain(points))
        }
        (_, Some(full)) | (ScoreScale::OutOf(full), None) => compared(reported, points, full),
        (ScoreScale::Fraction, None) if points == 0.0 => compared(reported, 0.0, 1.0),
        (ScoreScale::Fraction, None) => Verdict::Ran
            .because(format!("it got {shown} points, but its full score is not known"))
            .with_hint("give it a fraction of the full score instead, as in score_multiplier.txt"),
    }
}

fn compared(reported: Judgement, points: f64, full: f64) -> Judgement {
    let (shown, shown_full, slack) = (Points(points), Points(full), full * PRECISION);
    if !(0.0..=full + slack).contains(&points) {
        return mistake(&reported, format!("the score {shown} is not between 0 and {shown_full}"));
    }
    if points >= full - slack {
        return Judgement { verdict: Verdict::Ac, ..reported }
            .with_score(CaseScore::out_of(full, full));
    }
    let message = and_message(format!("partial score, {shown} of {shown_full}"), &reported);
    Verdict::Wa.because(message).with_score(CaseScore::out_of(points, full))
}

fn mistake(reported: &Judgement, what: String) -> Judgement {
    Verdict::Je
        .because(and_message(what, reported))
        .with_hint("correct the program that gives the score, or the points of the problem")
}

fn and_message(text: String, reported: &Judgement) -> String {
    if reported.message.is_empty() { text } else { format!("{text}; {}", reported.message) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ScoreScale::*;
    use Verdict::*;

    #[test]
    fn a_score_is_weighed_by_the_scale_of_its_case() {
        let (plain, of) = (CaseScore::plain, CaseScore::out_of);
        let table = [
            (Wa, plain(0.5), Unstated, Wa, Some(0.5)),
            (Wa, plain(1.0), Unstated, Wa, None),
            (Wa, plain(f64::NAN), Unstated, Wa, None),
            (Wa, plain(f64::NAN), OutOf(1.0), Je, None),
            (Wa, plain(1.0), OutOf(1.0), Ac, Some(1.0)),
            (Wa, plain(7.0), OutOf(1.0), Je, None),
            (Wa, plain(-7.0), Objective, Ac, Some(-7.0)),
            (Ac, plain(7.0), Unstated, Ac, Some(7.0)),
            (Ac, of(40.0, 100.0), Unstated, Wa, Some(0.4)),
            (Ac, of(-0.1, 1.0), OutOf(30.0), Je, None),
            (Ac, plain(15.0), OutOf(30.0), Wa, Some(0.5)),
            (Ac, plain(33.333334), OutOf(100.0 / 3.0), Ac, Some(1.0)),
            (Ac, plain(0.0), OutOf(0.0), Ac, Some(1.0)),
            (Ac, plain(15.0), Fraction, Ran, None),
            (Ac, of(0.5, 1.0), Fraction, Wa, Some(0.5)),
            (Ac, of(0.5, 1.0), Unbounded, Je, None),
            (Ac, plain(-1.0), Unbounded, Je, None),
            (Ac, plain(-1.0), Graded, Ac, Some(-1.0)),
            (Ac, plain(1.0), Forbidden, Je, None),
            (Ac, of(0.5, 1.0), Ignored, Ac, None),
        ];
        for (reported, score, scale, verdict, value) in table {
            let weighed = weighed(reported.because("").with_score(score), scale);
            let actual = (weighed.verdict, weighed.score.map(CaseScore::value));
            assert_eq!(actual, (verdict, value), "{score:?} on {scale:?}");
        }
        assert_eq!(weighed(Ac.because(""), Objective).verdict, Je);
    }
}
