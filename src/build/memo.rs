//! The build cache's one mechanism: a result stays valid while every file that went into it is
//! unchanged.
//!
//! A key names a folder that holds a record and the products that it points to. Products get a
//! fresh subfolder each time and never change, and the record is replaced atomically, so a reader
//! needs no lock and a build that is killed leaves nothing that could be mistaken for a result.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::disk::{self, Cache, Shelf};

/// Marking an entry as used is a write, so it is done no more often than this.
const USE_MARK_INTERVAL: Duration = Duration::from_secs(5 * 60);
/// A run that started before a rebuild may still be using the old products.
const OLD_PRODUCTS_KEPT: Duration = Duration::from_secs(60 * 60);

/// What a result was made from. A file that does not exist counts too: it must stay absent.
#[derive(Default)]
pub struct Inputs {
    /// Judged by their contents.
    pub files: Vec<PathBuf>,
    /// Compilers and the like: too large to read, and never edited in place.
    pub tools: Vec<PathBuf>,
    pub variables: Vec<String>,
}

impl Inputs {
    /// Reads the Makefile rule in which a compiler lists what it read.
    pub fn read_depfile(&mut self, depfile: &Path, base: &Path) -> Result<()> {
        let text = disk::read_text(depfile)?.replace("\\\n", " ");
        for line in text.lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                self.variables.extend(variable.split('=').next().map(String::from));
            } else if let Some((_, files)) =
                line.split_once(": ").filter(|_| !line.starts_with('#'))
            {
                let files = files.replace("\\ ", "\0").replace("\\#", "#");
                for file in files.split(' ').filter(|file| !file.is_empty()) {
                    let file = file.replace('\0', " ");
                    // GCC doubles a dollar sign, and rustc does not.
                    self.files.extend([base.join(file.replace("$$", "$")), base.join(file)]);
                }
            }
        }
        Ok(())
    }

    pub fn add_folder(&mut self, folder: &Path) {
        self.files.extend(files_below(folder));
    }
}

pub fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| !entry.file_type().is_dir()).map(|entry| entry.into_path())
}

#[derive(Serialize, Deserialize)]
struct Record<T> {
    value: T,
    files: Vec<Witness>,
    variables: Vec<(String, Option<String>)>,
}

/// The valid result for `key`, made now if there is none. A refusal from `make` is not kept.
/// Files below `base` are recorded relative to it, so equal folders share their results.
pub fn recall<T: Serialize + DeserializeOwned, E>(
    cache: &Cache,
    key: &str,
    base: &Path,
    make: impl FnOnce(&Path, &mut Inputs) -> Result<Result<T, E>>,
) -> Result<Result<T, E>> {
    let entry = cache.path(Shelf::Builds, key);
    if let Some(value) = valid(&entry, base) {
        return Ok(Ok(value));
    }
    cache.shelf(Shelf::Builds)?;
    let _lock = lock(&entry).with_context(|| cache.unwritable())?;
    if let Some(value) = valid(&entry, base) {
        return Ok(Ok(value));
    }

    remove_old_products(&entry);
    let products = tempfile::Builder::new()
        .prefix("")
        .tempdir_in(&entry)
        .with_context(|| cache.unwritable())?;
    let started = SystemTime::now();
    let mut inputs = Inputs::default();
    let value = match make(products.path(), &mut inputs)? {
        Ok(value) => value,
        refusal => return Ok(refusal),
    };
    inputs.tools.extend(files_below(&products.keep()));
    inputs.files.sort();
    inputs.files.dedup();

    let by_contents = inputs.files.iter().map(|path| Witness::by_contents(path, base));
    let record = Record {
        value,
        files: by_contents
            .chain(inputs.tools.iter().map(|path| Witness::by_stamp(path, base)))
            .collect(),
        variables: inputs
            .variables
            .into_iter()
            .map(|name| (name.clone(), std::env::var(name).ok()))
            .collect(),
    };
    // Checked after hashing: a file saved since the start may not be what the compiler read.
    let during = started..=SystemTime::now();
    if !inputs
        .files
        .iter()
        .filter_map(|path| Stamp::of(path))
        .any(|stamp| during.contains(&stamp.changed()))
    {
        disk::write(&entry.join("record"), serde_json::to_vec(&record)?)
            .with_context(|| cache.unwritable())?;
    }
    Ok(Ok(record.value))
}

fn valid<T: DeserializeOwned>(entry: &Path, base: &Path) -> Option<T> {
    let record: Record<T> = serde_json::from_slice(&fs::read(entry.join("record")).ok()?).ok()?;
    let unchanged = record.variables.iter().all(|(name, value)| std::env::var(name).ok() == *value)
        && record.files.iter().all(|witness| witness.holds(base));
    if unchanged && is_older(entry, USE_MARK_INTERVAL) {
        _ = File::open(entry).and_then(|entry| entry.set_modified(SystemTime::now()));
    }
    unchanged.then_some(record.value)
}

/// Whoever comes second waits, and then finds the result of the first.
pub fn lock(entry: &Path) -> std::io::Result<File> {
    fs::create_dir_all(entry)?;
    let folder = File::open(entry)?;
    folder.lock()?;
    Ok(folder)
}

fn remove_old_products(entry: &Path) {
    for old in fs::read_dir(entry).into_iter().flatten().flatten() {
        if is_older(&old.path(), OLD_PRODUCTS_KEPT) {
            _ = fs::remove_dir_all(old.path());
        }
    }
}

fn is_older(path: &Path, age: Duration) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// How one file was. With neither a stamp nor a digest, it was absent.
#[derive(Serialize, Deserialize)]
struct Witness {
    path: PathBuf,
    stamp: Option<Stamp>,
    digest: Option<String>,
}

impl Witness {
    fn by_stamp(path: &Path, base: &Path) -> Self {
        Self {
            path: path.strip_prefix(base).unwrap_or(path).into(),
            stamp: Stamp::of(path),
            digest: None,
        }
    }

    /// The stamp only saves reading the file, and is left out where a second write could share it.
    fn by_contents(path: &Path, base: &Path) -> Self {
        let stamped = Self::by_stamp(path, base);
        Self {
            stamp: stamped.stamp.filter(Stamp::is_settled),
            digest: digest(path),
            path: stamped.path,
        }
    }

    fn holds(&self, base: &Path) -> bool {
        let path = base.join(&self.path);
        match (Stamp::of(&path), &self.digest) {
            (Some(now), _) if Some(&now) == self.stamp.as_ref() => true,
            (now, None) => now.is_none() && self.stamp.is_none(),
            (_, Some(_)) => digest(&path) == self.digest,
        }
    }
}

fn digest(path: &Path) -> Option<String> {
    let mut hasher = blake3::Hasher::new();
    Some(hasher.update_reader(File::open(path).ok()?).ok()?.finalize().to_hex()[..32].to_owned())
}

/// Inode, size, and time of the last change, which unlike the modification time cannot be set.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp(u64, u64, i64, i64);

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        Some(Self(file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
    }

    fn changed(&self) -> SystemTime {
        UNIX_EPOCH + Duration::new(self.2.max(0) as u64, self.3 as u32)
    }

    /// Whether the file system's clock has moved on since. Some count in steps of two seconds.
    fn is_settled(&self) -> bool {
        let step = Duration::from_millis(if self.3 == 0 { 2000 } else { 20 });
        self.changed().elapsed().is_ok_and(|elapsed| elapsed > step)
    }
}
