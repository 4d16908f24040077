//! What has been submitted to a problem, kept in the user's state folder.
//!
//! A record is written before its request leaves, so that even a kill cannot hide a submission.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::disk::{self, FolderLock, UserFolders, shown};
use crate::event::Events;
use crate::model::{RemoteVerdict, SubmissionResult, escaped};
use crate::remote::{AnswerHint, RemoteProblem};

const FORMAT: u32 = 1;
const RECORD_FILE: &str = "record.json";

#[derive(Serialize, Deserialize)]
pub struct SubmissionRecord {
    #[serde(skip)]
    folder: PathBuf,
    format: u32,
    time: String,
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    pub state: SubmissionState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<RemoteVerdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<PuzzleAnswer>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SubmissionState {
    MaybeSent,
    Sent,
    NotSent,
    /// To the browser, or to the user's own command.
    HandedOver,
    Judged,
}

/// An answer to Advent of Code.
#[derive(Clone, Serialize, Deserialize)]
pub struct PuzzleAnswer {
    pub part: u8,
    pub text: String,
    /// A digest, since each account has an input and answers of its own.
    pub input: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<AnswerHint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_seconds: Option<u64>,
}

impl SubmissionRecord {
    /// Its copy of the file that was sent.
    pub fn file(&self) -> Option<PathBuf> {
        Some(self.folder.join(self.file.as_ref()?))
    }

    /// `None` if the clock has been set back since.
    pub fn age(&self) -> Option<Duration> {
        humantime::parse_rfc3339(&self.time).ok()?.elapsed().ok()
    }

    /// What happened to it, if the judge may have it: `was sent 5m ago (Accepted); see …`.
    pub fn describe_if_sent(&self) -> Option<String> {
        let verb = match self.state {
            SubmissionState::MaybeSent => "may have arrived",
            SubmissionState::Sent | SubmissionState::Judged => "was sent",
            SubmissionState::NotSent | SubmissionState::HandedOver => return None,
        };
        let verdict = self.message.as_ref().filter(|_| self.state == SubmissionState::Judged);
        let verdict = verdict.map(|message| format!(" ({message})")).unwrap_or_default();
        let place = self.link.as_ref().unwrap_or(&self.url);
        let age = Duration::from_secs(self.age().unwrap_or_default().as_secs());
        let age = humantime::format_duration(age).to_string();
        let roughly = age.split(' ').next().unwrap_or_default();
        Some(escaped(format!("{verb} {roughly} ago{verdict}; see {place}")))
    }

    pub fn set_result(&mut self, judgement: &SubmissionResult) {
        self.state = SubmissionState::Judged;
        self.verdict = Some(judgement.verdict);
        self.message = Some(judgement.summary.clone());
    }

    pub fn save(&self) -> Result<()> {
        disk::write(&self.folder.join(RECORD_FILE), serde_json::to_string(self)? + "\n")
    }

    fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(RECORD_FILE);
        let record = serde_json::from_str(&disk::read_text(&path)?)
            .with_context(|| format!("{} is damaged", shown(&path)))?;
        Ok(Self { folder: folder.into(), ..record })
    }
}

/// One problem's records. No other `judge submit` can open them until this is dropped.
pub struct SubmissionLog {
    /// The newest first.
    pub records: Vec<SubmissionRecord>,
    folder: PathBuf,
    url: String,
    next: u64,
    _lock: FolderLock,
}

impl SubmissionLog {
    pub fn open(remote: &RemoteProblem, events: &Events) -> Result<Self> {
        let folder = UserFolders::locate()?.state.join("submissions").join(remote.id());
        let unusable = || {
            format!(
                "cannot record the submission (set XDG_STATE_HOME elsewhere) in {}",
                shown(&folder)
            )
        };
        let lock = FolderLock::try_acquire(&folder).with_context(unusable)?.with_context(|| {
            format!("another `judge submit` of {} is running; finish that one first", remote.id())
        })?;

        let entries = fs::read_dir(&folder).with_context(unusable)?.flatten();
        let mut numbers: Vec<u32> =
            entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        numbers.sort_unstable();
        let folders = numbers.iter().rev().map(|number| folder.join(number.to_string()));
        let loaded = folders
            .filter(|one| one.join(RECORD_FILE).exists())
            .map(|one| SubmissionRecord::load(&one));
        let skip = |error: anyhow::Error| {
            events.warn(format!("an earlier submission is ignored: {error:#}"))
        };
        let records = loaded.filter_map(|record| record.map_err(skip).ok()).collect();
        let next = numbers.last().map_or(1, |&last| u64::from(last) + 1);
        Ok(Self { records, url: remote.url().to_string(), next, folder, _lock: lock })
    }

    /// Records a file, and releases the lock.
    pub fn add_file(
        self,
        state: SubmissionState,
        name: &str,
        source: &[u8],
    ) -> Result<(SubmissionRecord, PathBuf)> {
        let record = SubmissionRecord { file: Some(name.into()), ..self.new_record(state) };
        let copy = record.folder.join(name);
        disk::write(&copy, source)?;
        record.save()?;
        Ok((record, copy))
    }

    /// Records an answer that is about to be posted, and releases the lock.
    pub fn add_answer(self, answer: PuzzleAnswer) -> Result<SubmissionRecord> {
        let record = SubmissionRecord {
            answer: Some(answer),
            ..self.new_record(SubmissionState::MaybeSent)
        };
        record.save()?;
        Ok(record)
    }

    fn new_record(&self, state: SubmissionState) -> SubmissionRecord {
        SubmissionRecord {
            folder: self.folder.join(self.next.to_string()),
            format: FORMAT,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            url: self.url.clone(),
            file: None,
            state,
            link: None,
            verdict: None,
            message: None,
            answer: None,
        }
    }
}
