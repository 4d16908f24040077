//! Building a package's program: with its constants filled in, and in the first of its languages
//! that takes it.

use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::Harness;
use crate::build::{Announce, Built};
use crate::disk::{self, CacheFolder};
use crate::model::{Filled, Problem, Profile, Program, Source};

impl Harness {
    /// Any other source is built as it is.
    pub(super) fn build_source(
        &self,
        problem: &Problem,
        source: &Source,
        profile: Profile,
        announce: Announce,
    ) -> Result<Built> {
        self.refuse_hidden_code(problem, source)?;
        let copy = source.filled.as_ref().map(|filled| self.copy(source, filled)).transpose()?;
        let source = copy.as_ref().unwrap_or(source);
        let build = |source: &Source| {
            let slowness = source.language.slowness.map(String::from);
            let built = self.builder.build(source, profile, problem.rules.sandbox, announce)?;
            anyhow::Ok(built.map(|program| Program { slowness, ..program }))
        };
        let (errors, language) = match (build(source)?, &source.language.fallback) {
            (Err(errors), Some(fallback)) => (errors, fallback.clone()),
            (built, _) => return Ok(built),
        };
        // A first line about the standard itself comes from a compiler that does not know it.
        let first = errors.lines().next().unwrap_or_default();
        let is_about_code = !first.contains("-std=");
        let built = build(&Source { language, ..source.clone() })?;
        Ok(built.map_err(|later| if is_about_code { errors } else { later }))
    }

    /// The same source, in a folder of the cache that holds the filled files.
    fn copy(&self, source: &Source, filled: &Filled) -> Result<Source> {
        let parts = filled.files.iter();
        let key =
            disk::key(parts.flat_map(|(path, text)| [path.as_os_str().as_encoded_bytes(), text]));
        let folder = self.cache.folder(CacheFolder::Builds)?.join(format!("filled-{key}"));
        for (path, text) in &filled.files {
            if std::fs::read(folder.join(path)).ok().as_ref() != Some(text) {
                disk::write(&folder.join(path), text)?;
            }
        }
        // The cache spares what was used lately.
        _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
        let moved = |path: &Path| {
            path.strip_prefix(&filled.folder).map_or(path.into(), |rest| folder.join(rest))
        };
        Ok(Source {
            path: moved(&source.path),
            companions: source.companions.iter().map(|path| moved(path)).collect(),
            base: moved(&source.base),
            ..source.clone()
        })
    }
}
