//! Unpacks a zip of cases, within limits and never outside the folder that it is given.

use std::io::{self, BufReader, Read};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::staging::StagingFolder;
use crate::disk;
use crate::model::{Bytes, escaped, truncated};

const MAX_ENTRIES: usize = 100_000;
const MAX_UNPACKED_SIZE: Bytes = Bytes::mib(4096);
const MAX_DEPTH: usize = 32;

/// Unpacks the files of `zip` into `folder` in the staging folder. Returns warnings.
pub fn unpack(zip: &Path, stage: &StagingFolder, folder: &str) -> Result<Vec<String>> {
    let mut archive = ZipArchive::new(BufReader::new(disk::open(zip)?))
        .context("it is damaged, or not a zip; download it again")?;
    let advice = "unpack it yourself, and add the folder";
    ensure!(archive.len() <= MAX_ENTRIES, "it has over {MAX_ENTRIES} entries; {advice}");
    let mut total = 0_u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index)?.size());
    }
    ensure!(total <= MAX_UNPACKED_SIZE.0, "it unpacks to over {MAX_UNPACKED_SIZE}; {advice}");

    let mut warnings = Vec::new();
    for index in 0..archive.len() {
        let mut entry =
            archive.by_index(index).with_context(|| format!("it cannot be read here; {advice}"))?;
        // Some Windows tools write backslashes, against the format's rule.
        let name = entry.name()?.replace('\\', "/");
        let quoted = truncated(&escaped(&name), 80);
        let parts = Path::new(&name).components();
        let is_inside =
            parts.clone().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure!(is_inside, "its entry `{quoted}` leads outside it; get the cases from elsewhere");
        ensure!(
            parts.clone().all(|part| {
                part == Component::CurDir
                    || disk::is_allowed_name(&part.as_os_str().to_string_lossy())
            }),
            "this system does not allow the name of its entry `{quoted}`; {advice}"
        );
        ensure!(
            parts.count() <= MAX_DEPTH,
            "its entry `{quoted}` is over {MAX_DEPTH} folders deep; {advice}"
        );
        if entry.is_symlink() {
            warnings.push(format!("skipped {quoted}: it is a link"));
        } else if !name.ends_with('/') {
            let stated = entry.size();
            let mut contents =
                TrackedReader { reader: (&mut entry).take(stated + 1), failed: false };
            let written = stage.write(Path::new(folder).join(&name), &mut contents);
            let is_whole = !contents.failed && written? == stated;
            ensure!(is_whole, "its entry `{quoted}` is damaged; download it again");
        }
    }
    Ok(warnings)
}

/// Notes a failed read, so that a damaged entry is not reported as a full disk.
struct TrackedReader<R> {
    reader: R,
    failed: bool,
}

impl<R: Read> Read for TrackedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect_err(|_| self.failed = true)
    }
}
