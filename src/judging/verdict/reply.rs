//! The score in what a checker or interactor prints or writes, by its protocol. What that score
//! means for the case is for `weight` to say.

use super::message;
use crate::judging::remarks::is_rejection;
use crate::judging::score_line::ScoreLine;
use crate::model::{
    CaseScore, Judgement, Protocol, TESTLIB_POINTS, Verdict, escaped, parse_score, partial_score,
    truncated,
};

/// What a checker or interactor has left, besides its exit status.
#[derive(Default)]
pub struct Reply {
    pub status: Option<i32>,
    /// Of a checker.
    pub stdout: String,
    pub stderr: String,
    /// From the feedback folder.
    pub score_file: Option<String>,
    pub multiplier_file: Option<String>,
    /// Whether those two are a mistake after a rejection.
    pub is_strict: bool,
}

impl Reply {
    /// `by_status` is AC or WA, as the exit status alone would have it.
    pub fn read(&self, role: &str, protocol: Protocol, by_status: Judgement) -> Judgement {
        let read = match protocol {
            Protocol::Oj => Ok(by_status),
            Protocol::Testlib => Ok(self.of_testlib(by_status)),
            Protocol::Icpc => self.of_icpc(by_status),
            Protocol::Cms => self.of_cms(role),
            Protocol::Sinol => self.of_sinol(role),
            Protocol::Scorer if by_status.verdict == Verdict::Wa => Ok(by_status),
            Protocol::Scorer => self.of_scorer(role),
        };
        read.unwrap_or_else(|mistake| {
            let hint =
                format!("correct the {role}, or its protocol, which is \"{}\"", protocol.name());
            Verdict::Je.because(format!("the {role} {mistake}")).with_hint(hint)
        })
    }

    /// `points 0.5 …` or `partially correct (50) …`, which is a percentage.
    fn of_testlib(&self, by_status: Judgement) -> Judgement {
        let printed = self.printed();
        let points =
            |line: &str| parse_score(line.strip_prefix("points ")?.split_whitespace().next()?);
        let status = self.status.filter(|_| by_status.verdict == Verdict::Wa);
        let score = status.and_then(|status| match partial_score(status, &printed) {
            Some(percentage) => Some(CaseScore::out_of(percentage.into(), 100.0)),
            // Whether a missing number is a mistake depends on whether the problem has points.
            None if status == TESTLIB_POINTS => {
                Some(CaseScore::plain(printed.lines().find_map(points).unwrap_or(f64::NAN)))
            }
            None => None,
        });
        Judgement { score, ..by_status }
    }

    fn of_icpc(&self, by_status: Judgement) -> Result<Judgement, String> {
        let (name, text, out_of) = match (&self.score_file, &self.multiplier_file) {
            (None, None) => return Ok(by_status),
            _ if by_status.verdict == Verdict::Wa && !self.is_strict => return Ok(by_status),
            _ if by_status.verdict == Verdict::Wa => {
                return Err("wrote a score for an output that it rejects".into());
            }
            (Some(_), Some(_)) => return Err("wrote score.txt and score_multiplier.txt".into()),
            (Some(text), None) => ("score.txt", text, None),
            (None, Some(text)) => ("score_multiplier.txt", text, Some(1.0)),
        };
        let points = parse_score(text)
            .ok_or_else(|| format!("wrote {} in {name}, which is not a number", quoted(text)))?;
        Ok(by_status.with_score(CaseScore { points, out_of }))
    }

    /// A fraction on stdout, and a message on stderr.
    fn of_cms(&self, role: &str) -> Result<Judgement, String> {
        let line = self.stdout.trim().lines().next().unwrap_or_default();
        let fraction = parse_score(line).ok_or_else(|| not_a_score(line))?;
        let message = match self.stderr.trim() {
            "translate:success" => "",
            "translate:partial" => "the output is partly correct",
            "translate:wrong" => "the output is not correct",
            message => message,
        };
        Ok(scored(role, message, CaseScore::out_of(fraction, 1.0)))
    }

    /// `OK` or anything else, a message, and a percentage that may be a ratio such as `100/3`.
    fn of_sinol(&self, role: &str) -> Result<Judgement, String> {
        let mut lines = self.stdout.trim_start().lines().map(str::trim);
        let [word, message, number] = [(); 3].map(|()| lines.next().unwrap_or_default());
        let percentage = match (word, number.split_once('/')) {
            ("", _) => return Err("printed nothing, instead of OK or WRONG".into()),
            ("OK", _) if number.is_empty() => Some(100.0),
            ("OK", None) => parse_score(number),
            ("OK", Some((a, b))) => parse_score(a).zip(parse_score(b)).map(|(a, b)| a / b),
            _ => return Ok(rejected(role, if message.is_empty() { word } else { message })),
        };
        let percentage = percentage.ok_or_else(|| not_a_score(number))?;
        Ok(scored(role, message, CaseScore::out_of(percentage, 100.0)))
    }

    fn printed(&self) -> String {
        format!("{}\n{}", self.stderr, self.stdout)
    }

    fn of_scorer(&self, role: &str) -> Result<Judgement, String> {
        let printed = self.printed();
        let line = ScoreLine::find(&printed);
        let rest = line.as_ref().map_or(&printed, |line| &line.rest);
        match &line {
            _ if rest.lines().any(is_rejection) => Ok(rejected(role, rest)),
            None => Err(format!("printed no line like `Score = 123`, but {}", quoted(&printed))),
            Some(ScoreLine { score: Err(text), .. }) => Err(not_a_score(text)),
            Some(line @ ScoreLine { score: Ok(score), .. }) if line.is_rejection() => {
                let bare = format!("Score = {score}, which marks an output that is not valid");
                Ok(rejected(role, if rest.trim().is_empty() { &bare } else { rest }))
            }
            Some(ScoreLine { score: Ok(score), .. }) => {
                Ok(scored(role, rest, CaseScore::plain(*score)))
            }
        }
    }
}

fn scored(role: &str, text: &str, score: CaseScore) -> Judgement {
    if score.points == 0.0 {
        return rejected(role, text);
    }
    message::accepted(role, text.trim().as_bytes()).with_score(score)
}

fn rejected(role: &str, text: &str) -> Judgement {
    message::rejected(role, text.trim().as_bytes())
}

fn not_a_score(text: &str) -> String {
    format!("printed {} as the score, which is not a number", quoted(text))
}

fn quoted(text: &str) -> String {
    match text.trim() {
        "" => "nothing".into(),
        text => format!("`{}`", truncated(&escaped(text), 200)),
    }
}
