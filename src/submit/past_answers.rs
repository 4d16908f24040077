//! What Advent of Code has said about earlier answers, so that no useless answer is posted.

use std::time::Duration;

use super::records::{PuzzleAnswer, SubmissionRecord};
use crate::model::RemoteVerdict;
use crate::remote::AnswerHint;

pub struct PastAnswers<'a> {
    pub records: &'a [SubmissionRecord],
    /// The digest of the user's input.
    pub input: &'a str,
}

impl PastAnswers<'_> {
    fn answers(&self) -> impl Iterator<Item = (&SubmissionRecord, &PuzzleAnswer)> {
        let answers = self.records.iter().filter_map(|it| Some((it, it.answer.as_ref()?)));
        answers.filter(|(_, answer)| answer.input == self.input)
    }

    pub fn accepted(&self, part: u8) -> Option<&String> {
        let mut right =
            self.answers().filter(|(it, _)| it.verdict == Some(RemoteVerdict::Accepted));
        right.find(|(_, answer)| answer.part == part).map(|(_, answer)| &answer.text)
    }

    pub fn reason_not_to_send(&self, part: u8, text: &str) -> Option<String> {
        if let Some(right) = self.accepted(part) {
            return Some(format!("the answer to part {part} is {right}, not {text}"));
        }
        self.answers().filter(|(_, old)| old.part == part).find_map(|(record, old)| {
            let numbers = text.parse::<i128>().ok().zip(old.text.parse::<i128>().ok());
            let is_beyond = numbers.is_some_and(|(new, old_number)| match old.hint {
                Some(AnswerHint::TooHigh) => new > old_number,
                Some(AnswerHint::TooLow) => new < old_number,
                None => false,
            });
            let wrong = describe_wrong(old.hint);
            match record.verdict {
                Some(_) if old.text == text => Some(format!("{text} was {wrong} before")),
                Some(_) if is_beyond => Some(format!("{text} is {wrong}: even {} was", old.text)),
                None if old.text == text => Some(format!("{text} {}", record.describe_if_sent()?)),
                _ => None,
            }
        })
    }

    /// How long it is until the site takes another answer.
    pub fn remaining_wait(&self) -> Option<Duration> {
        let left = |(record, answer): (&SubmissionRecord, &PuzzleAnswer)| {
            answer.wait_seconds?.checked_sub(record.age()?.as_secs()).filter(|&left| left > 0)
        };
        self.answers().filter_map(left).max().map(Duration::from_secs)
    }
}

pub fn describe_wrong(hint: Option<AnswerHint>) -> &'static str {
    match hint {
        Some(AnswerHint::TooHigh) => "too high",
        Some(AnswerHint::TooLow) => "too low",
        None => "wrong",
    }
}
