//! Waiting for a save that matters, and ending the run that it has made stale.
//!
//! Folders are watched rather than files, because many editors save by renaming a new file over
//! the old one. So are the folders and links on the way to each file, since any of them may be
//! deleted, restored or pointed elsewhere.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::interest::Interest;
use crate::build::Builder;
use crate::disk::{self, Stamp, is_hidden, is_readable, is_writable, shown};
use crate::model::{Problem, locked};
use crate::process::CancelToken;
use crate::workspace::{Overrides, Target};

/// One save can be several writes. A build starts at the first and is cancelled by the next, and
/// no case runs until they have stopped for this long.
const QUIET: Duration = Duration::from_millis(50);
/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

pub struct FileWatcher {
    watcher: RecommendedWatcher,
    watched: HashMap<PathBuf, RecursiveMode>,
    /// Every file that was added, as it was spelled.
    added: HashSet<PathBuf>,
    /// The real path of each folder that has been followed in this run.
    followed: HashMap<PathBuf, PathBuf>,
    interest: Arc<Mutex<Interest>>,
    saves: Receiver<()>,
    sender: Sender<()>,
    /// When the current run began.
    began: SystemTime,
    has_missed_a_save: bool,
}

fn can_be_watched(folder: &Path) -> bool {
    folder.is_dir() && is_readable(folder)
}

impl FileWatcher {
    pub fn new() -> Result<Self> {
        let interest = Arc::new(Mutex::new(Interest::default()));
        let (sender, saves) = mpsc::channel();
        let (shared, on_save) = (interest.clone(), sender.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let interest = locked(&shared);
            if event.is_ok_and(|event| interest.covers(&event)) {
                interest.run.cancel();
                _ = on_save.send(());
            }
        };
        // Every program that starts opens files in the system's folders, which are watched too.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        // Links can multiply without end, so only those on the way to a known file are followed.
        let config = config.with_follow_symlinks(false);
        let watcher =
            RecommendedWatcher::new(on_event, config).context("cannot watch for saves")?;
        let began = SystemTime::now();
        Ok(Self {
            watcher,
            watched: HashMap::new(),
            added: HashSet::new(),
            followed: HashMap::new(),
            interest,
            saves,
            sender,
            began,
            has_missed_a_save: false,
        })
    }

    /// A function that has the effect of a save.
    pub fn waker(&self) -> impl Fn() + Send + use<> {
        let (interest, sender) = (self.interest.clone(), self.sender.clone());
        move || {
            let interest = locked(&interest);
            interest.run.cancel();
            _ = sender.send(());
        }
    }

    /// From now on, a save cancels `run`. So does one since the last wait.
    pub fn cancel_on_save(&mut self, run: &CancelToken) {
        let mut interest = locked(&self.interest);
        if interest.run.is_cancelled() {
            run.cancel();
        }
        interest.run = run.clone();
    }

    /// Since the last wait.
    pub fn has_seen_a_save(&self) -> bool {
        locked(&self.interest).run.is_cancelled()
    }

    pub fn quiet_from(&self) -> Instant {
        Instant::now() + QUIET.saturating_sub(self.began.elapsed().unwrap_or_default())
    }

    /// All that can be known without building anything.
    pub fn add_target(&mut self, target: &Target, overrides: &Overrides) -> Result<()> {
        let Target { workspace, folder, .. } = target;
        locked(&self.interest).code_folders.insert(folder.clone(), workspace.clone());
        let shared = workspace
            .root
            .iter()
            .flat_map(|root| ["judge.toml", "problems/Cargo.toml"].map(|name| root.join(name)));
        let own = ["problem.toml", "problem.yaml", "input.spec"].map(|name| folder.join(name));
        self.add_files(shared.chain(own).chain(target.file.clone()))?;
        // The run reports what is wrong with one that cannot be read.
        target.load(overrides).map_or(Ok(()), |subject| self.add_cases_of(&subject.problem))
    }

    /// The folders around the targets, and those in them that are no problem yet.
    pub fn add_places_for_new_problems(&mut self, targets: &[Target]) -> Result<()> {
        let parents: HashSet<&Path> = targets.iter().filter_map(|it| it.folder.parent()).collect();
        let known: HashSet<&PathBuf> = targets.iter().map(|target| &target.folder).collect();
        let mut folders = Vec::from_iter(parents.iter().flat_map(|parent| disk::children(parent)));
        folders.retain(|folder| folder.is_dir() && !is_hidden(folder) && !known.contains(folder));
        self.add_files(folders.into_iter().chain(parents.into_iter().map(Into::into)))
    }

    fn add_cases_of(&mut self, problem: &Problem) -> Result<()> {
        let files: Vec<PathBuf> = problem.case_files().map(PathBuf::from).collect();
        let folders = files.iter().filter_map(|file| file.parent()).chain([&*problem.folder]);
        let folders: HashSet<&Path> = folders.chain([&*problem.storage.folder]).collect();
        let real = folders.iter().filter_map(|folder| disk::real_path(folder).ok());
        let folders: Vec<PathBuf> = real.chain(folders.iter().map(PathBuf::from)).collect();
        locked(&self.interest).case_folders.extend(folders);

        // A standalone file's folder may be a whole home folder, so it is never watched in depth.
        match problem.storage.folder.ancestors().find(|folder| folder.is_dir()) {
            Some(folder)
                if folder == problem.storage.folder && !problem.folder.starts_with(folder) =>
            {
                self.add_folder(folder, RecursiveMode::Recursive)?;
            }
            Some(folder) => self.add_folder(folder, RecursiveMode::NonRecursive)?,
            None => {}
        }
        let stores = problem.storage.searched.iter().filter(|place| place.is_file()).cloned();
        self.add_files(files.into_iter().chain(stores))
    }

    /// What a build reads is known only after it, and may have changed before it was watched.
    pub fn add_builds(&mut self, builder: &Builder) -> Result<()> {
        let known = self.added.len();
        self.add_files(builder.files_read())?;
        self.has_missed_a_save |= self.added.len() > known && builder.is_stale();
        Ok(())
    }

    /// They need not exist yet. A folder among them stands for any new file in it.
    fn add_files(&mut self, files: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        for file in files {
            if !self.added.insert(file.clone()) {
                continue;
            }
            let real = self.add_file(&file)?;
            let Some(stamp) = Stamp::of(&real) else { continue };
            if real.is_dir() {
                self.add_folder(&real, RecursiveMode::NonRecursive)?;
                locked(&self.interest).whole_folders.insert(real);
            }
            // It may have been saved after it was read, and before it was watched.
            let during_the_run = self.began..SystemTime::now();
            self.has_missed_a_save |= during_the_run.contains(&stamp.changed());
        }
        Ok(())
    }

    /// Gives its real path, which is how events name it.
    fn add_file(&mut self, file: &Path) -> Result<PathBuf> {
        let real = self.follow(file, MOST_LINKS)?;
        locked(&self.interest).files.insert(real.clone());
        self.add_folder(real.parent().unwrap_or(&real), RecursiveMode::NonRecursive)?;
        Ok(real)
    }

    /// Like [`disk::real_path`], but for a path that need not exist, and watching each step.
    fn follow(&mut self, path: &Path, links_left: usize) -> Result<PathBuf> {
        let Some(parent) = path.parent() else { return Ok(path.into()) };
        let folder = match self.followed.get(parent) {
            Some(folder) => folder.clone(),
            None => {
                let folder = self.follow(parent, links_left)?;
                self.add_way(&folder)?;
                self.followed.insert(parent.into(), folder.clone());
                folder
            }
        };
        let Some(name) = path.file_name() else {
            return Ok(folder.parent().unwrap_or(&folder).into());
        };
        let step = folder.join(name);
        match step.read_link() {
            Ok(target) if links_left > 0 => {
                self.add_way(&step)?;
                self.follow(&folder.join(target), links_left - 1)
            }
            // Events have the letter case of the disk, which an `#include` need not have.
            _ => Ok(disk::in_stored_case(step)),
        }
    }

    /// The system's folders are left out: on macOS, watching one reports all that is below it.
    fn add_way(&mut self, step: &Path) -> Result<()> {
        locked(&self.interest).ways.insert(step.into());
        match step.parent().filter(|folder| is_writable(folder)) {
            Some(folder) => self.add_folder(folder, RecursiveMode::NonRecursive),
            None => Ok(()),
        }
    }

    fn add_folder(&mut self, folder: &Path, mode: RecursiveMode) -> Result<()> {
        let is_deep = |folder| self.watched.get(folder) == Some(&RecursiveMode::Recursive);
        if self.watched.get(folder) == Some(&mode)
            || folder.ancestors().any(is_deep)
            || !can_be_watched(folder)
        {
            return Ok(());
        }
        match self.watcher.watch(folder, mode) {
            Ok(()) => _ = self.watched.insert(folder.into(), mode),
            // It has just gone, which the folder above it reports.
            Err(notify::Error { kind: notify::ErrorKind::PathNotFound, .. }) => {}
            Err(error) => {
                return Err(error).with_context(|| format!("cannot watch {}", shown(folder)));
            }
        }
        Ok(())
    }

    /// Returns when there has been a save since the last call.
    pub fn wait(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.has_missed_a_save) {
            self.saves.recv()?;
        }
        self.begin_run()
    }

    /// Those so far, which includes any that are still on their way.
    pub fn forget_saves(&mut self) -> Result<()> {
        std::thread::sleep(QUIET);
        self.begin_run()
    }

    fn begin_run(&mut self) -> Result<()> {
        let mut interest = locked(&self.interest);
        while self.saves.try_recv().is_ok() {}
        interest.run = CancelToken::default();
        drop(interest);
        self.began = SystemTime::now();
        self.renew()
    }

    /// A folder that was replaced has lost its watch, and a link may lead elsewhere now. This must
    /// not wait for the next build, which may fail before it reaches them.
    fn renew(&mut self) -> Result<()> {
        self.followed.clear();
        let mut watched = Vec::from_iter(std::mem::take(&mut self.watched));
        watched.retain(|(_, mode)| *mode == RecursiveMode::Recursive);
        let whole = locked(&self.interest).whole_folders.clone();
        watched.extend(whole.into_iter().map(|folder| (folder, RecursiveMode::NonRecursive)));
        watched.iter().try_for_each(|(folder, mode)| self.add_folder(folder, *mode))?;
        self.added.clone().iter().try_for_each(|file| self.add_file(file).map(drop))
    }
}
