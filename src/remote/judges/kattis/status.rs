//! A submission's status, which Kattis gives as a row of its table of submissions.

use serde::Deserialize;

use crate::model::RemoteVerdict;
use crate::remote::polling::SubmissionStatus;
use crate::remote::text;

#[derive(Deserialize)]
pub struct SubmissionRow {
    status_id: i64,
    testcase_index: Option<usize>,
    row_html: Option<String>,
    feedback_html: Option<String>,
}

impl SubmissionRow {
    pub fn status(&self) -> SubmissionStatus {
        let html = self.row_html.as_deref().unwrap_or_default();
        // The row has an icon for each test, and one for the verdict.
        let tests = html.matches("<i").count().saturating_sub(1);
        let reached = self.testcase_index.filter(|&index| index > 0 && tests > 0);
        let reached = reached.map(|index| format!("test {index} of {tests}"));
        let (verdict, name) = match self.status_id {
            0..=2 | 4 => return SubmissionStatus::Pending("In the queue".into()),
            3 => return SubmissionStatus::Pending("Compiling".into()),
            5 => {
                return SubmissionStatus::Pending(format!(
                    "Running {}",
                    reached.unwrap_or_default()
                ));
            }
            6 => (RemoteVerdict::JudgeError, "Judge Error"),
            8 => (RemoteVerdict::CompileError, "Compile Error"),
            9 => (RemoteVerdict::RuntimeError, "Run Time Error"),
            10 => (RemoteVerdict::MemoryLimit, "Memory Limit Exceeded"),
            11 => (RemoteVerdict::OutputLimit, "Output Limit Exceeded"),
            12 => (RemoteVerdict::TimeLimit, "Time Limit Exceeded"),
            13 => (RemoteVerdict::RuntimeError, "Illegal Function"),
            14 => (RemoteVerdict::WrongAnswer, "Wrong Answer"),
            16 => (RemoteVerdict::Accepted, "Accepted"),
            id => (RemoteVerdict::Unknown, &*format!("Status {id}")),
        };
        let cell = |kind: &str| text::element(html, &format!("data-type=\"{kind}\""), "</td");
        let score = cell("status").and_then(|status| {
            let score: f64 = status.split_once('(')?.1.split_once(')')?.0.parse().ok()?;
            Some(format!("score {score}"))
        });
        let feedback = self.feedback_html.as_deref().unwrap_or_default();
        SubmissionStatus::Judged {
            verdict,
            details: vec![
                Some(name.to_owned()),
                reached.filter(|_| verdict != RemoteVerdict::Accepted),
                score,
                cell("cpu").filter(|time| !time.trim().is_empty()),
            ],
            log: text::element(feedback, "<pre", "</pre").unwrap_or_default(),
        }
    }
}
