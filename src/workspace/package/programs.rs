//! A package's programs, each of which is a file or a folder of files.

use std::path::{Path, PathBuf};

use crate::disk;
use crate::model::{Source, visible};
use crate::workspace::{Workspace, files_in};

/// The one validator in `place`, which holds either its files or its folder.
pub fn validator(workspace: &Workspace, place: &Path) -> Result<Source, String> {
    match files_in(place).as_slice() {
        [only] => program(workspace, only),
        _ if place.ends_with("output_validator") => program(workspace, place),
        several
            if several
                .iter()
                .filter(|path| path.is_dir() || workspace.languages.knows(path))
                .count()
                == 1 =>
        {
            program(
                workspace,
                several.iter().find(|path| path.is_dir()).map_or(place, PathBuf::as_path),
            )
        }
        _ => Err("there are several".into()),
    }
}

/// The code at `path`, or why it cannot be built here.
pub fn program(workspace: &Workspace, path: &Path) -> Result<Source, String> {
    let files = if path.is_dir() { files_in(path) } else { vec![path.to_owned()] };
    if files.iter().any(|file| file.ends_with("build") || file.ends_with("run")) {
        return Err("build and run scripts are not supported".into());
    }
    let code: Vec<&PathBuf> = files.iter().filter(|file| workspace.languages.knows(file)).collect();
    let text = |file: &Path| disk::read_text(file).unwrap_or_default();
    let is_named_main = |file: &Path| {
        file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
    };
    let main = code
        .iter()
        .find(|file| is_named_main(file))
        .or(code.iter().find(|file| text(file).contains(" main(")));
    let Some(main) = main.or(code.first().filter(|_| code.len() == 1)) else {
        let extension = files.first().and_then(|file| file.extension()).unwrap_or_default();
        return Err(match code.len() {
            0 => format!(
                "no language is set up for .{} files",
                visible(extension.as_encoded_bytes())
            ),
            _ => "none of its files is named main".into(),
        });
    };

    let mut source = workspace.source(main).map_err(|error| error.to_string())?;
    source.base = main.parent().unwrap_or(path).into();
    source.manifest = None;
    source.companions =
        code.iter().filter(|file| *file != main).map(|file| PathBuf::clone(file)).collect();
    if source.language.name == "python" && is_python_2(&text(main)) {
        let language = workspace
            .languages
            .named("python2")
            .map_err(|_| "it is Python 2, for which no language is set up")?;
        source.language = language.clone();
    }
    let tools = [&source.language.compile, &source.language.run]
        .into_iter()
        .filter_map(|command| command.first());
    let missing = tools.filter(|tool| !tool.contains('{')).find(|tool| which::which(tool).is_err());
    missing.map(|tool| format!("`{}` is not installed", visible(tool))).map_or(Ok(source), Err)
}

/// By its first line, or by what only Python 2 has: old packages often say nothing.
fn is_python_2(text: &str) -> bool {
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    // Only what is surely code: outside long strings, and before any quote or comment.
    let outside = text.split("\"\"\"").step_by(2).flat_map(|part| part.split("'''").step_by(2));
    let mut code = outside.flat_map(str::lines).map(|line| {
        line.find(['#', '"', '\''])
            .map_or(line, |at| &line[..at + usize::from(!line[at..].starts_with('#'))])
    });
    let is_old = |line: &str| {
        let printed = line
            .rsplit(": ")
            .next()
            .into_iter()
            .chain([line])
            .find_map(|part| part.trim().strip_prefix("print "));
        printed.is_some_and(|rest| !rest.trim_start().starts_with(['(', '=']))
            || ["raw_input", "xrange"].iter().any(|name| {
                line.contains(&format!("{name}(")) && !text.contains(&format!("{name} ="))
            })
    };
    shebang.contains("python2") || (!shebang.contains("python3") && code.any(is_old))
}
