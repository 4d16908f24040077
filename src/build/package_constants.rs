//! A copy in the cache of a package's program, with its `{{constants}}` filled in.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use crate::disk::{self, Cache, CacheFolder};
use crate::model::Source;

/// The source to build instead of this one. Nothing if it has no constants.
pub fn filled_copy(source: &Source, cache: &Cache) -> Result<Option<Source>> {
    let Some(filled) = &source.filled else { return Ok(None) };
    let parts = filled.files.iter();
    let key = disk::key(parts.flat_map(|(path, text)| [path.as_os_str().as_encoded_bytes(), text]));
    let folder = cache.folder(CacheFolder::Builds)?.join(format!("filled-{key}"));
    for (path, text) in &filled.files {
        if fs::read(folder.join(path)).ok().as_ref() != Some(text) {
            disk::write(&folder.join(path), text)?;
        }
    }
    // The cache keeps what was used recently.
    _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
    let moved = |path: &Path| {
        path.strip_prefix(&filled.folder).map_or(path.into(), |rest| folder.join(rest))
    };
    Ok(Some(Source {
        path: moved(&source.path),
        companions: source.companions.iter().map(|path| moved(path)).collect(),
        base: moved(&source.base),
        ..source.clone()
    }))
}
