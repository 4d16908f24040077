//! Reads samples out of a zip archive, and packs a source file into one.

use std::io::{Cursor, Read, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Result, Sample, failed, text};
use crate::model::{Bytes, natural_order};

const MAX_UNPACKED_SIZE: Bytes = Bytes::mib(256);
const MAX_ENTRIES: usize = 10_000;

/// The `.in` files whose names `wanted` accepts, each with its `.ans` or `.out`, in natural order.
pub(super) fn samples(zip: &[u8], wanted: impl Fn(&str) -> bool) -> Result<Vec<Sample>> {
    unpack(zip, wanted, MAX_UNPACKED_SIZE).map_err(|error| {
        failed!("cannot use the judge's archive of samples: {}", text::line(&error.to_string()))
    })
}

fn unpack(zip: &[u8], wanted: impl Fn(&str) -> bool, limit: Bytes) -> anyhow::Result<Vec<Sample>> {
    let mut archive = ZipArchive::new(Cursor::new(zip))?;
    anyhow::ensure!(archive.len() <= MAX_ENTRIES, "it has over {MAX_ENTRIES} files");
    let mut stems = Vec::new();
    for name in archive.file_names() {
        let name = name?;
        if let Some(stem) = name.strip_suffix(".in")
            && wanted(&name)
        {
            stems.push(stem.to_owned());
        }
    }
    stems.sort_by(|a, b| natural_order(a, b));

    // Bytes are counted as they come, since an archive can lie about its sizes.
    let mut remaining = limit.0;
    let mut read = |name: String| {
        let Some(index) = archive.index_for_name(&name) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        let size = archive.by_index(index)?.take(remaining + 1).read_to_end(&mut bytes)? as u64;
        anyhow::ensure!(size <= remaining, "it unpacks to over {limit}");
        remaining -= size;
        Ok(Some(bytes))
    };
    let mut samples = Vec::new();
    for stem in stems {
        let answer = match read(format!("{stem}.ans"))? {
            None => read(format!("{stem}.out"))?,
            answer => answer,
        };
        if let (Some(input), Some(answer)) = (read(format!("{stem}.in"))?, answer) {
            samples.push(Sample { input, answer });
        }
    }
    Ok(samples)
}

pub(super) fn pack(files: &[(&str, impl AsRef<[u8]>)]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default())?;
        zip.write_all(content.as_ref())?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_are_paired_in_natural_order() {
        let names =
            ["A/10.in", "A/10.out", "A/2.in", "A/2.out", "A/2.ans", "A/3.in", "B/1.in", "B/1.ans"];
        let zip = pack(&names.map(|name| (name, name))).unwrap();
        let sample =
            |input: &str, answer: &str| Sample { input: input.into(), answer: answer.into() };
        assert_eq!(
            samples(&zip, |name| name.starts_with("A/")).unwrap(),
            [sample("A/2.in", "A/2.ans"), sample("A/10.in", "A/10.out")]
        );
    }

    #[test]
    fn a_broken_or_oversized_archive_is_refused() {
        assert!(samples(b"PK", |_| true).is_err());
        let half = "0".repeat(600_000);
        let zip = pack(&[("1.in", &half), ("1.ans", &half)]).unwrap();
        let error = unpack(&zip, |_| true, Bytes::mib(1)).unwrap_err();
        assert_eq!(error.to_string(), "it unpacks to over 1 MiB");
    }
}
