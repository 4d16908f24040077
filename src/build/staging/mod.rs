//! Putting a source together with what its problem adds: constants, a grader or included files.
//!
//! The user's files are never changed. What has to differ from them is a copy in the cache.

mod grader;
mod included;
mod solution_name;
mod staged;

use std::path::Path;

use anyhow::Result;

use super::context::BuildContext;
use crate::disk::Cache;
use crate::model::{ForLanguages, Grader, Source};

pub use staged::Staged;

pub fn stage(source: &Source, context: &BuildContext) -> Result<Staged> {
    let cache = &context.cache;
    context.memo.note(source.files());
    context.memo.note(source.grader.iter().flat_map(|grader| grader.files()));
    // An executable has no extension of its own, and is complete.
    match source.grader.as_deref().filter(|_| !source.language.extensions.is_empty()) {
        None => {}
        Some(Grader::Files(files)) => {
            return grader::stage(with_constants(source, cache)?, files, cache);
        }
        Some(Grader::Included { default, folders }) => {
            let own = ForLanguages::find(folders, &source.language);
            let folders = Vec::from_iter(default.iter().chain(own));
            if !folders.is_empty() {
                return included::stage(source, &folders, cache);
            }
        }
    }
    Ok(Staged::new(Source { grader: None, ..with_constants(source, cache)? }))
}

fn with_constants(source: &Source, cache: &Cache) -> Result<Source> {
    let Some(filled) = &source.filled else { return Ok(source.clone()) };
    let folder = staged::store(&filled.files, cache)?;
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
