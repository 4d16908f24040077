//! Waiting for a save that matters, and ending the run that it has made stale.
//!
//! Folders are watched rather than files, because many editors save by renaming a new file over
//! the old one.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::event::{CreateKind, ModifyKind};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::disk::shown;
use crate::model::{Problem, locked};
use crate::process::Cancel;
use crate::workspace::{Choices, Target, Workspace, is_named_like_a_case};

/// One save can be several writes. A build starts at the first and is cancelled by the next, and
/// no case runs until they have stopped for this long.
const QUIET: Duration = Duration::from_millis(50);

pub struct Watch {
    watcher: RecommendedWatcher,
    watched: HashMap<PathBuf, RecursiveMode>,
    interest: Arc<Mutex<Interest>>,
    saves: Receiver<()>,
    /// When the current run began.
    began: SystemTime,
    has_missed_a_save: bool,
}

#[derive(Default)]
struct Interest {
    files: HashSet<PathBuf>,
    /// Where a new case may appear.
    case_folders: HashSet<PathBuf>,
    /// Where a checker or a module may appear, or be read without a compiler saying so.
    code_folders: HashMap<PathBuf, Arc<Workspace>>,
    run: Cancel,
}

impl Interest {
    fn covers(&self, event: &notify::Event) -> bool {
        let is_near_cases =
            |path: &Path| path.ancestors().any(|folder| self.case_folders.contains(folder));
        let leads_to_cases =
            |path: &Path| self.case_folders.iter().any(|folder| folder.starts_with(path));
        let may_be_folder = matches!(
            event.kind,
            EventKind::Create(CreateKind::Folder) | EventKind::Modify(ModifyKind::Name(_))
        );
        let is_code = |path: &Path| {
            let workspace = path.parent().and_then(|folder| self.code_folders.get(folder));
            workspace.is_some_and(|workspace| workspace.is_code(path) && !is_hidden(path))
        };
        let matters = |path: &PathBuf| {
            let is_new_folder = may_be_folder && path.is_dir() && !is_hidden(path);
            self.files.contains(path)
                || is_code(path)
                || (is_near_cases(path) && (is_named_like_a_case(path) || is_new_folder))
                || (is_new_folder && leads_to_cases(path))
        };
        !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(matters))
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

impl Watch {
    pub fn new() -> Result<Self> {
        let interest = Arc::new(Mutex::new(Interest::default()));
        let (sender, saves) = mpsc::channel();
        let shared = interest.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let interest = locked(&shared);
            if event.is_ok_and(|event| interest.covers(&event)) {
                interest.run.set(true);
                _ = sender.send(());
            }
        });
        let watcher = watcher.context("cannot watch for saves")?;
        let began = SystemTime::now();
        Ok(Self {
            watcher,
            watched: HashMap::new(),
            interest,
            saves,
            began,
            has_missed_a_save: false,
        })
    }

    /// From now on, a save sets `run`; and so does one since the last wait.
    pub fn cancels(&mut self, run: &Cancel) {
        let mut interest = locked(&self.interest);
        run.set(interest.run.check().is_err());
        interest.run = run.clone();
    }

    pub fn quiet_from(&self) -> Instant {
        Instant::now() + QUIET.saturating_sub(self.began.elapsed().unwrap_or_default())
    }

    /// All that can be known without building anything.
    pub fn add_target(&mut self, target: &Target, choices: &Choices) -> Result<()> {
        let Target { workspace, folder, .. } = target;
        locked(&self.interest).code_folders.insert(folder.clone(), workspace.clone());
        let shared = workspace
            .root
            .iter()
            .flat_map(|root| ["judge.toml", "problems/Cargo.toml"].map(|name| root.join(name)));
        let own = ["problem.toml", "problem.yaml", "input.spec"].map(|name| folder.join(name));
        self.add_files(shared.chain(own).chain(target.file.clone()))?;
        // The run reports what is wrong with one that cannot be read.
        target.load(choices).map_or(Ok(()), |subject| self.add_cases_of(&subject.problem))
    }

    fn add_cases_of(&mut self, problem: &Problem) -> Result<()> {
        let cases = problem.cases.iter().flat_map(|case| [Some(&case.input), case.answer.as_ref()]);
        let files: Vec<PathBuf> = cases.filter_map(|data| Some(data?.path()?.to_owned())).collect();
        let folders = files.iter().filter_map(|file| file.parent()).chain([&*problem.folder]);
        let folders = folders.chain([&*problem.case_folder]).map(Path::to_owned);
        locked(&self.interest).case_folders.extend(folders);

        // A loose file's folder may be a whole home folder, so it is never watched in depth.
        match problem.case_folder.ancestors().find(|folder| folder.is_dir()) {
            Some(folder)
                if folder == problem.case_folder && !problem.folder.starts_with(folder) =>
            {
                self.add_folder(folder, RecursiveMode::Recursive)?;
            }
            Some(folder) => self.add_folder(folder, RecursiveMode::NonRecursive)?,
            None => {}
        }
        let stores = problem.searched.iter().filter(|place| place.is_file()).cloned();
        self.add_files(files.into_iter().chain(stores))
    }

    /// They need not exist yet.
    pub fn add_files(&mut self, files: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        for file in files {
            // Events name a file as it really is, without links or `..`.
            let file = file.canonicalize().unwrap_or(file);
            if let Some(folder) = file.parent().filter(|folder| folder.is_dir()) {
                self.add_folder(folder, RecursiveMode::NonRecursive)?;
            }
            // What a build reads is known only after it, and may have been saved meanwhile.
            if locked(&self.interest).files.insert(file.clone()) {
                let saved = file.metadata().and_then(|metadata| metadata.modified());
                let during_the_run = self.began..SystemTime::now();
                self.has_missed_a_save |= saved.is_ok_and(|saved| during_the_run.contains(&saved));
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, mode: RecursiveMode) -> Result<()> {
        let is_deep = |folder| self.watched.get(folder) == Some(&RecursiveMode::Recursive);
        if self.watched.get(folder) == Some(&mode) || folder.ancestors().any(is_deep) {
            return Ok(());
        }
        self.watcher
            .watch(folder, mode)
            .with_context(|| format!("cannot watch {}", shown(folder)))?;
        self.watched.insert(folder.into(), mode);
        Ok(())
    }

    /// Returns when there has been a save since the last call.
    pub fn wait(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.has_missed_a_save) {
            self.saves.recv()?;
        }
        let mut interest = locked(&self.interest);
        while self.saves.try_recv().is_ok() {}
        interest.run = Cancel::default();
        // A folder that was replaced has lost its watch, so the next run adds them all again.
        self.watched.clear();
        self.began = SystemTime::now();
        Ok(())
    }
}
