//! How the inputs of a result were when it was made, in a form that is quick to compare with now.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize, Serializer};

use super::build_inputs::{BuildInputs, Listing, is_listed, path_of};
use crate::disk::{self, Stamp};
use crate::model::Bytes;

/// A larger file, such as a system library, is known by its stamp alone.
const MAX_HASHED_SIZE: Bytes = Bytes::mib(1);

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    files: Vec<FileState>,
    /// Without digests.
    tools: Vec<FileState>,
    missing: Vec<MissingNames>,
    listings: Vec<ListingState>,
    /// A digest of each value, since a value may be a secret.
    variables: BTreeMap<String, Option<String>>,
}

/// How one file was. With neither a stamp nor a digest, it was a link that led nowhere.
#[derive(Deserialize)]
struct FileState {
    path: StoredPath,
    stamp: Option<Stamp>,
    digest: Option<String>,
}

/// The names that a folder must not get. There are hundreds for each folder of an include path,
/// and none needs a look while the folder's stamp is the same.
#[derive(Serialize, Deserialize)]
struct MissingNames {
    folder: StoredPath,
    stamp: Option<Stamp>,
    /// Joined by slashes.
    names: StoredPath,
}

#[derive(Serialize, Deserialize)]
struct ListingState {
    folder: StoredPath,
    extension: Option<StoredPath>,
    /// Of the names in the folder.
    digest: String,
}

impl Snapshot {
    pub fn of(inputs: &BuildInputs) -> Self {
        let base = &inputs.base;
        let mut files = Vec::new();
        let mut absent: BTreeMap<&Path, BTreeSet<&[u8]>> = BTreeMap::new();
        for file in BTreeSet::from_iter(&inputs.files) {
            let missing = file.ancestors().take_while(|path| !is_present(&base.join(path))).last();
            let place = missing.and_then(|path| path.parent().zip(path.file_name()));
            match place {
                Some((folder, name)) => {
                    absent.entry(folder).or_default().insert(name.as_encoded_bytes());
                }
                None => files.push(FileState::of(file, base)),
            }
        }
        let missing = absent.into_iter().map(|(folder, names)| MissingNames {
            folder: StoredPath::of(folder),
            stamp: Stamp::of(&base.join(folder)).filter(Stamp::is_settled),
            names: StoredPath::of(path_of(Vec::from_iter(names).join(&b'/'))),
        });
        let listings = inputs.listings.iter().map(|Listing { folder, extension }| ListingState {
            folder: StoredPath::of(folder),
            extension: extension.as_ref().map(StoredPath::of),
            digest: listing(&base.join(folder), extension.as_ref().map(Path::new)),
        });
        let tools = inputs.tools.iter().map(|tool| FileState {
            path: StoredPath::of(tool),
            stamp: Stamp::of(&base.join(tool)),
            digest: None,
        });
        Self {
            files,
            tools: tools.collect(),
            missing: missing.collect(),
            listings: listings.collect(),
            variables: inputs.variables.iter().map(|name| (name.clone(), variable(name))).collect(),
        }
    }

    /// Whether every input is still as it was.
    pub fn holds(&self, base: &Path) -> bool {
        self.variables.iter().all(|(name, value)| variable(name) == *value)
            && self.tools.iter().chain(&self.files).all(|file| file.holds(base))
            && self.missing.iter().all(|missing| missing.holds(base))
            && self.listings.iter().all(|listing| listing.holds(base))
    }

    /// Whether an input changed in this time, and so may not be what the compiler read.
    pub fn changed_during(&self, time: &RangeInclusive<SystemTime>, base: &Path) -> bool {
        let files: Vec<PathBuf> =
            self.files.iter().map(|file| base.join(file.path.to_path())).collect();
        let on_the_way = BTreeSet::from_iter(files.iter().flat_map(|file| file.ancestors()));
        let changes = files.iter().filter_map(|file| Some(Stamp::of(file)?.changed()));
        changes
            .chain(on_the_way.into_iter().filter_map(disk::replaced_at))
            .any(|it| time.contains(&it))
    }

    /// Where a save would make the result stale. Any new file in a folder among them would.
    pub fn paths(&self, base: &Path) -> Vec<PathBuf> {
        let files = self.files.iter().map(|file| file.path.to_path());
        let whole = self.listings.iter().filter(|listing| listing.extension.is_none());
        let present = files.chain(whole.map(|listing| listing.folder.to_path()));
        let absent = self.missing.iter().flat_map(|missing| missing.paths(base));
        present.map(|path| base.join(path)).chain(absent).collect()
    }
}

impl FileState {
    /// The stamp saves reading the file, and is left out where a second write could share it.
    fn of(file: &Path, base: &Path) -> Self {
        let path = base.join(file);
        let stamp = Stamp::of(&path).filter(Stamp::is_settled);
        let is_large = stamp.as_ref().is_some_and(|stamp| stamp.size() > MAX_HASHED_SIZE);
        Self {
            path: StoredPath::of(file),
            stamp,
            digest: if is_large { None } else { digest(&path) },
        }
    }

    fn holds(&self, base: &Path) -> bool {
        let path = base.join(self.path.to_path());
        match (Stamp::of(&path), &self.digest) {
            (Some(now), _) if Some(&now) == self.stamp.as_ref() => true,
            (now, None) => now.is_none() && self.stamp.is_none(),
            (_, Some(_)) => digest(&path) == self.digest,
        }
    }
}

/// Without the names of the fields, because a cached run reads hundreds of these.
impl Serialize for FileState {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (&self.path, &self.stamp, &self.digest).serialize(to)
    }
}

impl ListingState {
    fn holds(&self, base: &Path) -> bool {
        let extension = self.extension.as_ref().map(StoredPath::to_path);
        listing(&base.join(self.folder.to_path()), extension.as_deref()) == self.digest
    }
}

impl MissingNames {
    fn holds(&self, base: &Path) -> bool {
        (self.stamp.is_some() && Stamp::of(&base.join(self.folder.to_path())) == self.stamp)
            || !self.paths(base).iter().any(|path| is_present(path))
    }

    fn paths(&self, base: &Path) -> Vec<PathBuf> {
        let folder = base.join(self.folder.to_path());
        self.names.to_path().iter().map(|name| folder.join(name)).collect()
    }
}

fn is_present(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

fn digest(path: &Path) -> Option<String> {
    let mut hasher = blake3::Hasher::new();
    Some(hasher.update_reader(disk::open(path).ok()?).ok()?.finalize().to_hex()[..32].to_owned())
}

fn listing(folder: &Path, extension: Option<&Path>) -> String {
    let counts = |path: &PathBuf| {
        is_listed(path) && extension.is_none_or(|it| path.extension() == Some(it.as_os_str()))
    };
    let names =
        disk::children(folder).filter(counts).filter_map(|path| Some(path.file_name()?.to_owned()));
    disk::key(BTreeSet::from_iter(names).iter().map(|name| name.as_encoded_bytes()))
}

fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).map(|value| disk::key([value.as_encoded_bytes()]))
}

/// A path with one character for each byte, because JSON holds only Unicode.
#[derive(Serialize, Deserialize)]
pub struct StoredPath(String);

impl StoredPath {
    pub fn of(path: impl AsRef<Path>) -> Self {
        let bytes = path.as_ref().as_os_str().as_encoded_bytes();
        Self(encoding_rs::mem::decode_latin1(bytes).into_owned())
    }

    pub fn to_path(&self) -> PathBuf {
        path_of(self.0.chars().map(|character| character as u8).collect::<Vec<_>>())
    }
}
