//! `--watch`: judging again after every save. On a terminal it is also the screen of a contest: it
//! follows the problem that was saved last, and single keys run the other commands.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result};

use super::keys::{Key, Keys};
use super::last_subtests::LastSubtests;
use super::run::Test;
use super::watcher::FileWatcher;
use crate::build::Builder;
use crate::disk::{self, is_hidden};
use crate::event::{Event, Events};
use crate::judging::{Harness, Schedule};
use crate::model::{Detail, Job, Profile};
use crate::process::Keyboard;
use crate::workspace::{self, Target};

/// Returns when the user quits. `is_for_people` is false for a report that a program reads.
pub fn watch(mut test: Test, is_for_people: bool, events: &Events) -> Result<()> {
    // A TARGET that is wrong from the start is not worth waiting on.
    let targets = workspace::resolve(&test.targets, &test.overrides)?;
    // The end of an ID may get a second meaning when another contest is imported.
    if !test.targets.is_empty() && targets.iter().all(|target| target.is_named) {
        test.targets = targets.iter().map(|target| target.argument.clone()).collect();
    }
    let watcher = FileWatcher::new()?;
    let is_on_folder = targets.iter().any(|target| !target.is_named);
    let keys = Keys::new(is_on_folder, test.overrides.command.is_none());
    let controls = if is_for_people { Controls::open(keys, &watcher)? } else { None };
    let follows = is_on_folder && controls.is_some();
    let subtests = LastSubtests::default();
    let events = &events.and(subtests.clone());
    Watch { test, events, watcher, controls, follows, subtests, builder: None }.repeat()
}

struct Controls {
    keys: Keys,
    keyboard: Keyboard,
    pressed: Receiver<Key>,
}

impl Controls {
    /// None without a terminal. A key ends the run that is in progress, as a save does.
    fn open(keys: Keys, watcher: &FileWatcher) -> Result<Option<Self>> {
        let ((sender, pressed), wake, known) = (mpsc::channel(), watcher.waker(), keys.clone());
        let keyboard = Keyboard::open(move |typed| {
            if known.find(typed).is_some_and(|key| sender.send(key).is_ok()) {
                wake();
            }
        })?;
        Ok(keyboard.map(|keyboard| Self { keys, keyboard, pressed }))
    }
}

struct Watch<'a> {
    test: Test,
    events: &'a Events,
    watcher: FileWatcher,
    controls: Option<Controls>,
    /// Whether only the problem that was saved last is judged.
    follows: bool,
    subtests: LastSubtests,
    /// Of the last run.
    builder: Option<Arc<Builder>>,
}

impl Watch<'_> {
    fn repeat(mut self) -> Result<()> {
        self.events.send(Event::WatchRestarted)?;
        self.run_once()?;
        loop {
            self.watcher.wait()?;
            let mut command = None;
            for key in self.controls.iter().flat_map(|controls| controls.pressed.try_iter()) {
                match key {
                    Key::Rerun => {}
                    Key::Verbose if self.test.detail == Detail::Full => {
                        self.test.detail = Detail::Brief
                    }
                    Key::Verbose => self.test.detail = Detail::Full,
                    Key::All => self.follows = !self.follows,
                    Key::Command(name) => command = command.or(Some(name)),
                    Key::Quit => return Ok(()),
                }
            }
            let Some(name) = command else {
                self.events.send(Event::WatchRestarted)?;
                self.run_once()?;
                continue;
            };
            _ = self.run_command(name).inspect_err(|error| self.events.error(error));
            // Its report stays on the screen, even if it has saved a case.
            self.watcher.forget_saves()?;
            match self.builder.as_ref().is_some_and(|builder| builder.is_stale()) {
                true => self.run_once()?,
                false => self.announce_waiting()?,
            }
        }
    }

    fn run_once(&mut self) -> Result<()> {
        match self.judge() {
            Err(_) if self.watcher.has_seen_a_save() => Ok(()),
            outcome => {
                _ = outcome.inspect_err(|error| self.events.error(error));
                self.announce_waiting()
            }
        }
    }

    fn announce_waiting(&self) -> Result<()> {
        let keys = self.controls.as_ref().map(|controls| controls.keys.legend());
        self.events.send(Event::WatchWaiting { keys: keys.unwrap_or_default() })
    }

    /// Everything is read again, because a save may have changed any of it.
    fn judge(&mut self) -> Result<()> {
        let Self { test, watcher, .. } = self;
        let mut targets = workspace::resolve(&test.targets, &test.overrides)?;
        let harness = Harness::new(test.threads, self.events)?.in_workspace(&targets[0].workspace);
        self.builder = Some(harness.builder.clone());
        watcher.cancel_on_save(harness.token());
        for target in &targets {
            watcher.add_target(target, &test.overrides)?;
        }
        if self.follows {
            watcher.add_places_for_new_problems(&targets)?;
            targets = Vec::from_iter(last_saved(targets, test));
        }
        let mut selection = test.select(&harness, &targets)?;
        selection.put_failed_first(&harness.cache);
        let not_before = Some(watcher.quiet_from());
        let schedule = Schedule { not_before, ..test.schedule(Profile::Incremental) };
        let summary = test.judge(&harness, selection, schedule, None);
        watcher.add_builds(&harness.builder)?;
        summary.map(drop)
    }

    /// It runs as if the user had typed it, so it can ask a question, and Ctrl-C ends only it.
    fn run_command(&self, name: &str) -> Result<()> {
        let Some(Controls { keyboard, pressed, .. }) = &self.controls else { return Ok(()) };
        let targets = workspace::resolve(&self.test.targets, &self.test.overrides)?;
        let target = last_saved(targets, &self.test).context("there is no problem")?;
        let jobs = target.load(&self.test.overrides)?.into_jobs()?.into_iter();
        let saved_at = |job: &Job| job.solution.source().map(|source| disk::modified(&source.path));
        let job = jobs.max_by_key(saved_at).context("there is no solution")?;
        let command = match name {
            "debug" => self.subtests.narrow(job.command(name), &job),
            _ => job.command(name),
        };
        self.events.send(Event::WatchCommand(command.to_string()))?;
        let outcome = keyboard.run_own_command(&command.0[1..]);
        pressed.try_iter().for_each(drop);
        outcome
    }
}

/// By its own files and its cases. A save of a library that several share changes nothing.
fn last_saved(targets: Vec<Target>, test: &Test) -> Option<Target> {
    let saved_at = |target: &Target| {
        let mut files = match &target.file {
            Some(file) => vec![file.clone()],
            None => disk::children(&target.folder).collect(),
        };
        files.retain(|file| target.workspace.is_code_or_settings(file) && !is_hidden(file));
        if let Ok(loaded) = target.load(&test.overrides) {
            files.extend(loaded.problem.case_files().map(Into::into));
        }
        files.iter().filter_map(|file| disk::modified(file)).max()
    };
    // Among equals, the first.
    targets.into_iter().rev().max_by_key(saved_at)
}
