//! What every step of a build works with: the cache, its memo, and a way to run tools.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::memo::Memo;
use super::recipe::Recipe;
use super::tool::{ToolRun, ToolRunner};
use crate::disk::{Cache, CacheFolder};
use crate::event::Events;
use crate::model::Sandbox;
use crate::process::{Runners, require_sandbox};

pub struct BuildContext {
    pub cache: Arc<Cache>,
    pub events: Events,
    pub memo: Memo,
    pub tools: ToolRunner,
}

impl BuildContext {
    pub fn new(cache: Arc<Cache>, runners: Runners, events: Events) -> Self {
        let tools = ToolRunner::new(cache.clone(), runners);
        Self { memo: Memo::new(cache.clone()), tools, cache, events }
    }

    /// Runs a command of the recipe's compiler, which may write to `folder`.
    pub fn run_compiler(
        &self,
        recipe: &Recipe,
        command: Vec<OsString>,
        folder: &Path,
    ) -> Result<ToolRun> {
        self.tools.run(command, &recipe.source.base, &recipe.environment.writing_to(folder))
    }

    /// What the compiler and the program may reach, for code that is in `folder`.
    pub fn sandbox(&self, folder: &Path) -> Result<Sandbox> {
        require_sandbox()?;
        // A large input is in the scratch folder, and a program may open its stdin again.
        let cached =
            [CacheFolder::Builds, CacheFolder::Scratch].map(|folder| self.cache.path(folder, ""));
        let readable = cached.into_iter().chain([folder.into()]).map(Into::into).collect();
        Ok(Sandbox { readable, writable: Vec::new() })
    }
}
