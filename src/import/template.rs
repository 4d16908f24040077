//! What a new file starts as. For a solution, that is the workspace's own template, or else the
//! built-in one.

use std::path::Path;

use anyhow::Result;
use memchr::memmem;

use super::built_in_templates::built_in_templates;
use super::cargo_examples;
use super::placeholders::{self, Placeholders};
use crate::disk;
use crate::event::StarterFile;
use crate::model::{Language, escaped};
use crate::workspace::Workspace;

pub const FOLDER: &str = "templates";

pub struct Template {
    pub file_name: String,
    /// Empty for a language that has no template.
    pub contents: Vec<u8>,
}

impl Template {
    pub fn find(workspace: &Workspace, root: &Path, language: &Language) -> Result<Self> {
        let is_ours = |path: &Path| language.has_extension_of(path);
        if let Some(path) =
            workspace.solutions_in(&root.join(FOLDER)).iter().find(|path| is_ours(path))
        {
            return Self::read(path);
        }
        let mut built_in =
            built_in_templates(cargo_examples::has_algo(&root.join("problems"))).into_iter();
        Ok(match built_in.find(|(name, _)| is_ours(Path::new(name))) {
            Some((name, text)) => Self { file_name: name.into(), contents: text.into() },
            None => {
                Self { file_name: format!("main.{}", language.extensions[0]), contents: Vec::new() }
            }
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { file_name, contents: disk::read(path)? })
    }

    /// A file of its name that is there already is kept.
    pub fn write_in(
        &self,
        folder: &Path,
        placeholders: &Placeholders,
        notes: &mut Vec<String>,
    ) -> Result<StarterFile> {
        let (path, contents) = (folder.join(&self.file_name), placeholders.fill(&self.contents));
        if memmem::find(&contents, placeholders::START.as_bytes()).is_some() {
            notes.push(format!(
                "the template of {} has an unknown placeholder; use {}",
                escaped(&self.file_name),
                placeholders.choices()
            ));
        }
        Ok(StarterFile { is_new: disk::create(&path, contents)?, path })
    }
}
