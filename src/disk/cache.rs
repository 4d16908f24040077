//! The cache folder: where things go in it, and keeping it under its size limit.
//!
//! Anything in it may be deleted or damaged between runs, which costs only time.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{UserFolders, os, shown};
use crate::model::Bytes;

const DEFAULT_LIMIT: Bytes = Bytes::mib(2048);
/// Another run may be using anything that was touched more recently than this.
const IN_USE: Duration = Duration::from_secs(30 * 60);

/// A subfolder of the cache. Each thing directly inside one is kept or deleted whole.
#[derive(Clone, Copy, PartialEq)]
pub enum CacheFolder {
    /// Programs, precompiled headers, and what Cargo built.
    Builds,
    /// Outputs and inputs kept for a person to look at.
    Outputs,
    /// Which cases failed last time, and which checkers accept any output.
    History,
    /// Copies of large cases, for programs to read.
    Copies,
    /// Files that last for one run, unless it is killed.
    Scratch,
}

impl CacheFolder {
    const ALL: [Self; 5] =
        [Self::Builds, Self::Outputs, Self::History, Self::Copies, Self::Scratch];

    fn name(self) -> &'static str {
        match self {
            Self::Builds => "builds",
            Self::Outputs => "outputs",
            Self::History => "history",
            Self::Copies => "copies",
            Self::Scratch => "scratch",
        }
    }
}

pub struct Cache {
    root: PathBuf,
    limit: OnceLock<Bytes>,
    opened: SystemTime,
    grew: AtomicBool,
    /// The size of the copies that this run has wanted to add.
    copied: AtomicU64,
}

impl Cache {
    pub fn open() -> Result<Self> {
        Ok(Self {
            root: os::spelled_for_compilers(UserFolders::locate()?.cache),
            limit: OnceLock::new(),
            opened: SystemTime::now(),
            grew: AtomicBool::new(false),
            copied: AtomicU64::new(0),
        })
    }

    pub fn set_limit(&self, limit: Bytes) {
        _ = self.limit.set(limit);
    }

    fn limit(&self) -> Bytes {
        self.limit.get().copied().unwrap_or(DEFAULT_LIMIT)
    }

    /// Where `name` would be, for reading.
    pub fn path(&self, kind: CacheFolder, name: &str) -> PathBuf {
        self.root.join(kind.name()).join(name)
    }

    /// The folder, made ready for writing.
    pub fn folder(&self, kind: CacheFolder) -> Result<PathBuf> {
        let folder = self.root.join(kind.name());
        fs::create_dir_all(&folder).with_context(|| self.unwritable())?;
        self.grew.fetch_or(
            !matches!(kind, CacheFolder::History | CacheFolder::Scratch),
            Ordering::Relaxed,
        );
        Ok(folder)
    }

    /// The cache is trimmed only after a run, so one with many large cases must not keep them all.
    pub(super) fn has_room_for_copy(&self, size: u64) -> bool {
        self.copied.fetch_add(size, Ordering::Relaxed) + size <= self.limit().0 / 2
    }

    pub fn unwritable(&self) -> String {
        let root = shown(&self.root);
        format!("cannot write to the cache (free some space, or set XDG_CACHE_HOME) at {root}")
    }

    /// Deletes what was used longest ago until the rest fits. Copies go first, as the cheapest to
    /// make again.
    fn trim(&self) {
        let mut total = 0;
        let mut spare = Vec::new();
        for kind in CacheFolder::ALL {
            let protected_from = match kind {
                CacheFolder::Outputs => self.opened - Duration::from_secs(1),
                CacheFolder::Copies => SystemTime::now() + IN_USE,
                _ => self.opened - IN_USE,
            };
            for item in fs::read_dir(self.root.join(kind.name())).into_iter().flatten().flatten() {
                let size = total_size(&item.path());
                total += size;
                match item.metadata().and_then(|metadata| metadata.modified()) {
                    Ok(used) if used < protected_from => {
                        spare.push((kind != CacheFolder::Copies, used, size, item.path()))
                    }
                    _ => {}
                }
            }
        }
        spare.sort();
        for (_, _, size, path) in spare {
            if total <= self.limit().0 {
                break;
            }
            if fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path)).is_ok() {
                total -= size;
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.grew.get_mut() {
            self.trim();
        }
    }
}

/// Keeps something in the cache from being deleted as unused.
pub fn mark_used(path: &Path) {
    _ = os::set_modified(path, SystemTime::now());
}

fn total_size(path: &Path) -> u64 {
    let entries = WalkDir::new(path).into_iter().flatten();
    entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}

/// A file name that stands for these parts, and for no other list of parts.
pub fn key(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize().to_hex()[..24].to_owned()
}
