//! The YAML files of a package's groups and cases, each read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use serde::Deserialize;
use serde_norway::Value;

use super::constants::Constants;
use super::yaml_files::{Words, keyword, read_yaml};
use crate::workspace::walk::is_present;

const NAMES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// The keys of every version. Those about scores are checked only if the problem has scores.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GroupYaml {
    #[serde(skip)]
    pub file: PathBuf,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Value,
    pub args: Words,

    pub on_reject: Value,
    pub grading: Value,
    pub grader_flags: Value,
    pub accept_score: Value,
    pub reject_score: Value,
    pub range: Value,

    pub max_score: Value,
    pub score_aggregation: Value,
    pub require_pass: Words,
    pub static_validation_score: Value,
    /// Where the drafts of 2025-09 had those keys, as `score` and `aggregation`.
    pub scoring: Value,
}

pub struct GroupFiles<'a> {
    pub data: PathBuf,
    constants: &'a Constants,
    read: HashMap<PathBuf, Option<Rc<GroupYaml>>>,
}

impl<'a> GroupFiles<'a> {
    pub fn new(data: PathBuf, constants: &'a Constants) -> Self {
        Self { data, constants, read: HashMap::new() }
    }

    /// The folder's own file, if it has one.
    pub fn of_folder(&mut self, folder: &Path) -> Result<Option<Rc<GroupYaml>>> {
        Ok(self.files(NAMES.map(|name| folder.join(name)))?.into_iter().next())
    }

    /// Those of a folder and of the folders above it, nearest first.
    pub fn above(&mut self, folder: &Path) -> Result<Vec<Rc<GroupYaml>>> {
        let folders = folder.ancestors().take_while(|folder| folder.starts_with(&self.data));
        let paths = Vec::from_iter(folders.flat_map(|folder| NAMES.map(|name| folder.join(name))));
        self.files(paths)
    }

    /// The case's own file, and then those above it.
    pub fn of_case(&mut self, input: &Path) -> Result<Vec<Rc<GroupYaml>>> {
        let own = self.files([input.with_extension("yaml")])?;
        Ok([own, self.above(input.parent().unwrap_or(input))?].concat())
    }

    /// Whether any file that was read has a key for the graders of the legacy format.
    pub fn has_legacy_scoring(&self) -> bool {
        self.read.values().flatten().any(|it| {
            let keys = [&it.on_reject, &it.grading, &it.grader_flags, &it.accept_score, &it.range];
            keys.iter().any(|key| !key.is_null())
        })
    }

    /// The first file that was read and gives points for the code of a solution.
    pub fn with_static_validation(&self) -> Option<&Path> {
        let scored =
            self.read.values().flatten().filter(|it| !it.static_validation_score.is_null());
        scored.map(|yaml| yaml.file.as_path()).min()
    }

    /// Whether any file that was read asks for a custom grader.
    pub fn has_custom_grading(&self) -> bool {
        self.read.values().flatten().any(|yaml| keyword(&yaml.grading) == "custom")
    }

    fn files(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Result<Vec<Rc<GroupYaml>>> {
        let mut found = Vec::new();
        for file in paths {
            if !self.read.contains_key(&file) {
                let yaml =
                    is_present(&file).then(|| read_yaml(&file, self.constants)).transpose()?;
                let yaml = yaml.map(|yaml| Rc::new(GroupYaml { file: file.clone(), ..yaml }));
                self.read.insert(file.clone(), yaml);
            }
            found.extend(self.read[&file].clone());
        }
        Ok(found)
    }
}
