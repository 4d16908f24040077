//! Unpacking a zip of cases, within limits and never outside the folder that it is given.

use std::io::{self, BufReader, Read};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::staging::Stage;
use crate::disk;
use crate::model::{Bytes, escaped, truncated};

const MOST_ENTRIES: usize = 100_000;
const MOST_UNPACKED: Bytes = Bytes::mib(4096);
const DEEPEST: usize = 32;

/// Unpacks the files of `zip` into `folder` on the stage. Returns warnings.
pub fn unpack(zip: &Path, stage: &Stage, folder: &str) -> Result<Vec<String>> {
    let mut archive = ZipArchive::new(BufReader::new(disk::open(zip)?))
        .context("it is damaged, or not a zip; download it again")?;
    let advice = "unpack it yourself, and add the folder";
    ensure!(archive.len() <= MOST_ENTRIES, "it has over {MOST_ENTRIES} entries; {advice}");
    let mut total = 0_u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index)?.size());
    }
    ensure!(total <= MOST_UNPACKED.0, "it unpacks to over {MOST_UNPACKED}; {advice}");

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
            parts.count() <= DEEPEST,
            "its entry `{quoted}` is over {DEEPEST} folders deep; {advice}"
        );
        if entry.is_symlink() {
            warnings.push(format!("skipped {quoted}: it is a link"));
        } else if !name.ends_with('/') {
            let stated = entry.size();
            let mut contents = Faults { reader: (&mut entry).take(stated + 1), failed: false };
            let written = stage.write(Path::new(folder).join(&name), &mut contents);
            let is_whole = !contents.failed && written? == stated;
            ensure!(is_whole, "its entry `{quoted}` is damaged; download it again");
        }
    }
    Ok(warnings)
}

/// Notes a failed read, so that a damaged entry is not reported as a full disk.
struct Faults<R> {
    reader: R,
    failed: bool,
}

impl<R: Read> Read for Faults<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect_err(|_| self.failed = true)
    }
}
