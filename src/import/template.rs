//! What a new solution starts as: the workspace's own template, or else the built-in one.

use std::path::Path;

use anyhow::Result;

use super::built_in_templates::built_in_templates;
use super::cargo_examples;
use crate::disk;
use crate::model::Language;
use crate::workspace::Workspace;

pub const FOLDER: &str = "templates";

pub struct Template {
    pub file_name: String,
    /// Empty for a language that has no template.
    pub contents: Vec<u8>,
}

impl Template {
    pub fn find(workspace: &Workspace, root: &Path, language: &Language) -> Result<Self> {
        let is_ours = |path: &Path| is_written_in(language, path);
        if let Some(path) =
            workspace.solutions_in(&root.join(FOLDER)).iter().find(|path| is_ours(path))
        {
            let contents = disk::read(path)?;
            let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            return Ok(Self { file_name, contents });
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
}

pub fn is_written_in(language: &Language, path: &Path) -> bool {
    language
        .extensions
        .iter()
        .any(|own| path.extension().is_some_and(|extension| extension == &**own))
}
