//! The build cache's one mechanism: a result stays valid while every file that went into it is
//! unchanged.
//!
//! A key names a folder that holds a record and the products that it points to. Products get a
//! fresh subfolder each time and never change, and the record is replaced atomically, so a reader
//! needs no lock and a build that is killed leaves nothing that could be mistaken for a result.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::build_inputs::{BuildInputs, files_below};
use super::snapshot::Snapshot;
use crate::disk::{self, Cache, CacheFolder, FolderLock};
use crate::model::locked;

/// Marking an entry as used is a write, so it is done no more often than this.
const USE_MARK_INTERVAL: Duration = Duration::from_secs(5 * 60);
/// A run that started before a rebuild may still be using the old products.
const OLD_PRODUCTS_KEPT: Duration = Duration::from_secs(60 * 60);

pub struct Memo {
    cache: Arc<Cache>,
    /// The entries that this run has used, each with its base, and with its inputs if no record
    /// lists them, as after a failed build.
    used: Mutex<HashMap<(PathBuf, PathBuf), Option<Snapshot>>>,
    /// Files that were read to make a key.
    noted: Mutex<HashSet<PathBuf>>,
}

#[derive(Serialize, Deserialize)]
struct MemoRecord<T> {
    value: T,
    inputs: Snapshot,
}

impl Memo {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self { cache, used: Mutex::default(), noted: Mutex::default() }
    }

    /// Computes a value once, and again only when `key` or one of `files` changes.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        files: Vec<PathBuf>,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.recall(key, Path::new("/"), |_, inputs| {
            inputs.files = files;
            compute()
        })
    }

    /// The valid result for `key`. If there is none, `make` gets a folder for its products, and
    /// lists its inputs.
    pub fn recall<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        base: &Path,
        make: impl FnOnce(&Path, &mut BuildInputs) -> Result<T>,
    ) -> Result<T> {
        self.recall_if(key, base, |_| true, make)
    }

    /// Like [`Self::recall`], but a result that is no success is not kept.
    pub fn recall_if<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        base: &Path,
        is_success: fn(&T) -> bool,
        make: impl FnOnce(&Path, &mut BuildInputs) -> Result<T>,
    ) -> Result<T> {
        let entry = self.cache.path(CacheFolder::Builds, key);
        let used = |unrecorded| locked(&self.used).insert((entry.clone(), base.into()), unrecorded);
        used(None);
        if let Some(value) = valid(&entry, base) {
            return Ok(value);
        }
        let unwritable = || self.cache.unwritable();
        self.cache.folder(CacheFolder::Builds)?;
        // A second build of the same entry waits, and then finds the result of the first.
        let _lock = FolderLock::acquire(&entry).with_context(unwritable)?;
        if let Some(value) = valid(&entry, base) {
            return Ok(value);
        }

        remove_old_products(&entry);
        let products = tempfile::Builder::new().prefix("").tempdir_in(&entry);
        let products = products.with_context(unwritable)?;
        let started = SystemTime::now();
        let mut inputs = BuildInputs::new(base);
        let made = make(products.path(), &mut inputs);
        inputs.files.retain(|file| !file.starts_with(products.path()));
        let value = match made {
            Ok(value) if is_success(&value) => value,
            failure => {
                used(Some(Snapshot::of(&inputs)));
                return failure;
            }
        };
        inputs.tools.extend(files_below(&products.keep()));

        let record = MemoRecord { value, inputs: Snapshot::of(&inputs) };
        let is_doubtful = record.inputs.changed_during(&(started..=SystemTime::now()), base);
        match serde_json::to_vec(&record) {
            Ok(text) if !is_doubtful && !inputs.incomplete => {
                disk::write(&entry.join("record"), text).with_context(unwritable)?;
            }
            _ => _ = used(Some(record.inputs)),
        }
        Ok(record.value)
    }

    /// The key for one of a family of large results, of which at most `most` are kept. None if
    /// that many others are in use.
    pub fn rationed(&self, family: &str, key: &str, most: usize) -> Option<String> {
        let (start, key) = (format!("{family}-"), format!("{family}-{key}"));
        if self.cache.path(CacheFolder::Builds, &key).exists() {
            return Some(key);
        }
        // Each of them counts before another thread looks.
        let builds = self.cache.folder(CacheFolder::Builds).ok()?;
        let _lock = FolderLock::acquire(&builds.join(family)).ok()?;
        let is_member = |entry: &PathBuf| {
            entry
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(start.as_bytes()))
        };
        let members: Vec<PathBuf> = disk::children(&builds).filter(is_member).collect();
        if members.len() >= most {
            let oldest = members.iter().min_by_key(|entry| disk::modified(entry));
            fs::remove_dir_all(oldest.filter(|entry| is_older(entry, OLD_PRODUCTS_KEPT))?).ok()?;
        }
        fs::create_dir_all(builds.join(&key)).ok().map(|()| key)
    }

    /// Adds to [`Self::paths`].
    pub fn note(&self, paths: impl IntoIterator<Item = PathBuf>) {
        locked(&self.noted).extend(paths);
    }

    /// Every place outside the cache that the results so far depend on.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = locked(&self.noted).clone();
        self.for_each_used(|inputs, base| paths.extend(inputs.paths(base)));
        let own =
            [CacheFolder::Builds, CacheFolder::Scratch].map(|folder| self.cache.path(folder, ""));
        paths.into_iter().filter(|path| !own.iter().any(|own| path.starts_with(own))).collect()
    }

    /// Whether an input of one of the results so far has changed since.
    pub fn is_stale(&self) -> bool {
        let mut is_stale = false;
        self.for_each_used(|inputs, base| is_stale |= !inputs.holds(base));
        is_stale
    }

    fn for_each_used(&self, mut visit: impl FnMut(&Snapshot, &Path)) {
        for ((entry, base), unrecorded) in locked(&self.used).iter() {
            match unrecorded {
                Some(inputs) => visit(inputs, base),
                None => {
                    if let Some(record) = read::<IgnoredAny>(entry) {
                        visit(&record.inputs, base);
                    }
                }
            }
        }
    }
}

fn read<T: DeserializeOwned>(entry: &Path) -> Option<MemoRecord<T>> {
    serde_json::from_slice(&fs::read(entry.join("record")).ok()?).ok()
}

fn valid<T: DeserializeOwned>(entry: &Path, base: &Path) -> Option<T> {
    let record = read::<T>(entry).filter(|record| record.inputs.holds(base))?;
    if is_older(entry, USE_MARK_INTERVAL) {
        disk::mark_used(entry);
    }
    Some(record.value)
}

fn remove_old_products(entry: &Path) {
    for old in disk::children(entry) {
        if is_older(&old, OLD_PRODUCTS_KEPT) {
            _ = fs::remove_dir_all(old);
        }
    }
}

fn is_older(path: &Path, age: Duration) -> bool {
    disk::modified(path).is_some_and(|used| used.elapsed().is_ok_and(|elapsed| elapsed > age))
}
