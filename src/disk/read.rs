//! Reading a whole file, as bytes or as text in the encodings that editors save.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::os::{self, open};
use super::paths::shown;
use crate::model::Bytes;

/// No settings file, manifest or report that people really have comes near this.
const MAX_TEXT_SIZE: Bytes = Bytes::mib(256);

/// UTF-8 without a byte-order mark, whichever mark `reader` starts with.
pub fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// The bytes as they are saved.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", shown(path)))?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    text_of(open(path)?, path)
}

/// Like [`read_text`] for a path that the user gave, which may be `/dev/stdin` or `<(command)`.
pub fn read_piped_text(path: &Path) -> Result<String> {
    let file = os::open_stream(path)?;
    let is_pipe = os::is_pipe(&file);
    let text = text_of(file, path)?;
    ensure!(
        !(is_pipe && text.is_empty()),
        "{} is a pipe, and nothing was written to it",
        shown(path)
    );
    Ok(text)
}

fn text_of(file: File, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    decoded(file)
        .take(MAX_TEXT_SIZE.0 + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", shown(path)))?;
    ensure!(bytes.len() as u64 <= MAX_TEXT_SIZE.0, "{} is over {MAX_TEXT_SIZE}", shown(path));
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
