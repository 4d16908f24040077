//! The settings that a package gives its groups and cases, and the default validator's flags.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::constants::Constants;
use super::yaml_files::{Words, read_yaml};
use crate::disk::shown;
use crate::model::{Case, Comparison, Data, Problem, Spacing, escaped};
use crate::workspace::parse;

#[derive(Default, Deserialize)]
#[serde(default)]
struct GroupYaml {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    grading: Option<String>,
    args: Words,
}

/// Gives each case the flags of the nearest group that sets some, after those of the problem.
/// Returns the validator's arguments for a case that is added later.
pub fn apply(
    problem: &mut Problem,
    shared: &Words,
    constants: &Constants,
    is_custom: bool,
) -> Result<Vec<String>> {
    let data = problem.folder.join("data");
    let description = problem.folder.join("problem.yaml");
    let mut groups: HashMap<PathBuf, GroupYaml> = HashMap::new();
    // Stands for the cases that are generated or added later.
    let mut new = Case::new("new", Data::File(problem.storage.folder.join(".new.in")), None);
    for case in problem.cases.iter_mut().chain([&mut new]) {
        let input = case.input.path().context("a package's cases are files")?;
        let folders = input.ancestors().skip(1).take_while(|folder| folder.starts_with(&data));
        let files = folders
            .flat_map(|folder| ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name)));
        let mut nearest = None;
        for file in std::iter::once(input.with_extension("yaml")).chain(files) {
            if !groups.contains_key(&file) {
                groups.insert(file.clone(), read_yaml(&file, constants)?);
            }
            let group = &groups[&file];
            if group.grading.as_deref() == Some("custom") {
                problem.unsupported =
                    Some(format!("custom graders ({}) are not supported", shown(&file)));
            }
            if !group.args.0.is_empty() || input.with_extension("files").is_dir() {
                problem.unsupported = Some(format!(
                    "arguments and files for the solution ({}) are not supported",
                    shown(input)
                ));
            }
            nearest = nearest.or(group.output_validator_args.clone().map(|flags| (flags.0, file)));
        }
        let (own, file) = nearest.unwrap_or((Vec::new(), description.clone()));
        let flags = [shared.0.clone(), own].concat();
        if is_custom {
            case.jury_arguments = Some(flags);
        } else {
            case.comparison = Some(comparison(&flags, &file)?);
        }
    }
    problem.options.comparison = new.comparison.unwrap_or(problem.options.comparison);
    Ok(new.jury_arguments.unwrap_or_default())
}

/// What the default validator does when given these flags.
fn comparison(flags: &[String], file: &Path) -> Result<Comparison> {
    let mut comparison =
        Comparison { spacing: Spacing::Tokens, ignore_case: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || {
            let number = flags.next().and_then(|text| parse::tolerance(text).ok());
            number.map(Some).with_context(|| {
                format!("{}: `{flag}` needs a number after it, such as 1e-6", shown(file))
            })
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.spacing = Spacing::Exact,
            "float_absolute_tolerance" => comparison.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => comparison.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                comparison.absolute_tolerance = tolerance()?;
                comparison.relative_tolerance = comparison.absolute_tolerance;
            }
            _ => bail!(
                "{}: the default validator has no flag `{}`; correct it, or add a custom validator",
                shown(file),
                escaped(flag)
            ),
        }
    }
    Ok(comparison)
}
