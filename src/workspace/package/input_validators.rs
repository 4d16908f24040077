//! A package's input validators, with the arguments that each case gives them.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use serde_norway::Value;

use super::group_files::GroupFiles;
use super::programs::{Programs, is_note};
use super::yaml_files::Words;
use crate::model::{InputValidator, Problem, escaped};
use crate::workspace::walk::files_in;

pub fn list(
    programs: &Programs,
    problem: &Problem,
    files: &mut GroupFiles,
) -> Result<Vec<InputValidator>> {
    let folders = ["input_validators", "input_format_validators"].map(|it| problem.folder.join(it));
    let is_other_file = |path: &Path| {
        is_note(path)
            || (programs.workspace.is_code(path) && !programs.workspace.languages.can_run(path))
    };
    let mut validators = Vec::new();
    for path in folders.iter().flat_map(|folder| files_in(folder)).filter(|it| !is_other_file(it)) {
        let mut arguments = HashMap::new();
        for (case, input) in problem.cases.iter().filter_map(|it| Some((it, it.input.path()?))) {
            let groups = files.of_case(input)?;
            let nearest = groups.iter().map(|it| &it.input_validator_args).find(|it| !it.is_null());
            arguments.extend(nearest.map(|value| (case.name.clone(), arguments_for(&path, value))));
        }
        let name = escaped(path.file_name().unwrap_or_default().as_encoded_bytes());
        validators.push(InputValidator { name, source: programs.jury_program(&path), arguments });
    }
    Ok(validators)
}

/// `value` has the arguments of all validators, or names those that it is for.
fn arguments_for(validator: &Path, value: &Value) -> Vec<String> {
    let names = [validator.file_name(), validator.file_stem()].map(|name| name?.to_str());
    let mut names = names.into_iter().flatten();
    let own = match (value.get("name"), value.get("flags")) {
        (Some(name), Some(flags)) => names.any(|own| name == own).then_some(flags),
        _ if value.is_mapping() => names.find_map(|own| value.get(own)),
        _ => Some(value),
    };
    own.map(|own| Words::from(own.clone()).0).unwrap_or_default()
}
