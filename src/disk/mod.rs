//! Files as the product needs them: text as users save it, writes that are all or nothing, and
//! the cache. Every error names its file.

mod cache;
mod copy;
mod credentials;
mod data;
mod line_ends;
mod open;
mod output_file;
mod spool;
mod stamp;

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::NamedTempFile;

use crate::model::{Bytes, escaped};

pub use cache::{Cache, CacheFolder, key};
pub use copy::{LARGE, PrivateCopy};
pub use credentials::{CredentialFiles, credential_paths};
pub use data::for_each_block;
pub use line_ends::LineEnds;
pub use open::{open, refuse_special};
pub use output_file::OutputFile;
pub use spool::Spool;
pub use stamp::Stamp;

/// No settings file, manifest or report that people really have comes near this.
const LARGEST_TEXT: Bytes = Bytes::mib(256);

/// A path as short as the user would type it, and safe to print.
pub fn shown(path: &Path) -> String {
    escaped(relative(path).as_os_str().as_encoded_bytes())
}

/// A path from the current folder, if it lies below it.
pub fn relative(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(rest) if rest.as_os_str().is_empty() => ".".into(),
        Ok(rest) => rest.into(),
        Err(_) => path.into(),
    }
}

/// All that is directly in a folder, in no order; nothing if it cannot be listed.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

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
    let file = open::open_stream(path)?;
    let is_pipe = file.metadata().is_ok_and(|found| found.file_type().is_fifo());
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
        .take(LARGEST_TEXT.0 + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", shown(path)))?;
    ensure!(bytes.len() as u64 <= LARGEST_TEXT.0, "{} is over {LARGEST_TEXT}", shown(path));
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Writes a file whole or not at all, making its folder.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    draft(path, contents.as_ref())
        .and_then(|draft| Ok(draft.persist(path).map(drop)?))
        .with_context(|| format!("cannot write {}", shown(path)))
}

/// Like [`write`], but leaves an existing file alone and says whether it wrote.
pub fn create(path: &Path, contents: impl AsRef<[u8]>) -> Result<bool> {
    match draft(path, contents.as_ref()).and_then(|draft| Ok(draft.persist_noclobber(path)?)) {
        Ok(_) => Ok(true),
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists && path.exists() => {
            Ok(false)
        }
        Err(error) => Err(error).with_context(|| format!("cannot write {}", shown(path))),
    }
}

/// A hidden file beside `path`, so that renaming it is atomic and a leftover is never a case.
fn draft(path: &Path, contents: &[u8]) -> std::io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    draft.as_file_mut().write_all(contents)?;
    Ok(draft)
}
