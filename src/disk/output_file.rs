//! A file that a flag names for writing. It replaces only an empty file or an earlier one of its
//! own kind, because in `judge test --junit a.cpp` that file is the solution.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::disk::{self, shown};
use crate::model::Data;

/// How much of a report is read to recognise it.
const OPENING: u64 = 64 << 10;

/// A kind of file that `judge` writes.
#[derive(Clone, Copy)]
pub struct OutputFile<'a> {
    name: &'a str,
    example: &'a str,
    /// Whether the file at a path may be replaced as an earlier one of this kind.
    recognises: &'a (dyn Fn(&Path) -> Result<bool> + Sync),
}

impl<'a> OutputFile<'a> {
    pub const fn new(
        name: &'a str,
        example: &'a str,
        recognises: &'a (dyn Fn(&Path) -> Result<bool> + Sync),
    ) -> Self {
        Self { name, example, recognises }
    }

    /// The start of a file, for `recognises` to look at.
    pub fn opening(path: &Path) -> Result<String> {
        Ok(String::from_utf8_lossy(&Data::File(path.into()).slice(0, OPENING)?).into_owned())
    }

    /// For a flag, so that a refusal comes before the work.
    pub fn parser(self) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
        move |name| match self.destination(name.as_ref()) {
            Ok(_) => Ok(name.into()),
            Err(error) => Err(format!("{error:#}")),
        }
    }

    /// Looks at the file again, since it may have been saved during the work.
    pub fn write(self, path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
        disk::write(&self.destination(path)?, contents)
    }

    /// The file that `path` leads to, if it may be written. A link stays a link.
    fn destination(self, path: &Path) -> Result<PathBuf> {
        let Self { name, example, recognises } = self;
        let unwritable = || format!("cannot write {}", shown(path));
        // With the folders made, `new/../a.cpp` would lead to a file that was never looked at.
        let is_roundabout = |part: &Path| part.ends_with("..") && !part.exists();
        ensure!(
            !path.ancestors().any(is_roundabout),
            "{} leads through a folder that is not there; correct the path",
            shown(path)
        );
        let found = match path.metadata() {
            Ok(found) => Some(found),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error).with_context(unwritable),
        };
        if found.as_ref().is_some_and(|found| !found.is_file()) {
            bail!("{} is not a file; name a file such as {example}", shown(path));
        }
        if let Ok(target) = fs::read_link(path) {
            return self.destination(&path.with_file_name(target));
        }
        ensure!(
            found.is_none_or(|found| found.len() == 0) || recognises(path)?,
            "cannot write {}: it is not an earlier {name}, so it is not overwritten; \
             name another file, such as {example}, or move this one away",
            shown(path)
        );
        Ok(path.into())
    }
}
