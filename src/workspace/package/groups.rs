//! The flags that a package gives its output validator for each case.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::group_files::GroupFiles;
use super::yaml_files::Words;
use crate::disk::shown;
use crate::model::{Case, Comparison, Data, Problem, Spacing, escaped};
use crate::workspace::parse;

/// Gives each case the flags of the nearest group that sets some, after those of the problem.
/// Returns the validator's arguments for a case that is added later.
pub fn apply(
    problem: &mut Problem,
    shared: &Words,
    files: &mut GroupFiles,
    is_custom: bool,
) -> Result<Vec<String>> {
    let description = problem.folder.join("problem.yaml");
    // Stands for the cases that are generated or added later.
    let mut new = Case::new("new", Data::File(problem.storage.folder.join(".new.in")), None);
    for case in problem.cases.iter_mut().chain([&mut new]) {
        let input = case.input.path().context("a package's cases are files")?;
        let groups = files.of_case(input)?;
        if groups.iter().any(|it| !it.args.0.is_empty()) || input.with_extension("files").is_dir() {
            problem.unsupported = Some(format!(
                "arguments and files for the solution ({}) are not supported",
                shown(input)
            ));
        }
        let nearest =
            groups.iter().find_map(|it| Some((it.output_validator_args.as_ref()?, &it.file)));
        let (own, file) = nearest.map_or((&[][..], &description), |(own, file)| (&own.0, file));
        let flags = [&shared.0, own].concat();
        if is_custom {
            case.jury_arguments = Some(flags);
        } else {
            case.comparison = Some(comparison(&flags, file)?);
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
