//! Asks a Python solution's interpreter which modules the solution imports.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::build::{Build, missing_tool};
use crate::bundle::{GraderFiles, PYTHON_FINDER, Pruning, PythonModules};
use crate::disk::{self, CacheFolder, shown};
use crate::judging::{Harness, LimitedProgram, request_for};
use crate::model::{Ending, Language, Problem, Profile, Source, escaped};
use crate::process::{Streams, Tail};

/// If the interpreter cannot tell, there are none. The cases of `submit` still show a missing one.
pub fn find(
    harness: &Harness,
    problem: &Problem,
    solution: &Source,
    grader: &GraderFiles,
    pruning: Pruning,
) -> Result<PythonModules> {
    let language = Language { compile: Vec::new(), ..Language::clone(&solution.language) };
    let mut finder = Source {
        companions: Vec::new(),
        language: Arc::new(language),
        filled: None,
        grader: None,
        ..solution.clone()
    };
    // The user's commands may compile Python to a binary.
    let is_interpreted = finder.language.is_interpreted();
    let may_import = disk::read_text(&solution.path)?.contains("import");
    if !is_interpreted || !may_import || missing_tool(&finder).is_some() {
        return Ok(PythonModules::default());
    }
    let name = format!("finder-{}", &disk::key(PYTHON_FINDER.map(|(_, text)| text))[..16]);
    let folder = harness.cache.folder(CacheFolder::Builds)?.join(name);
    for (name, text) in PYTHON_FINDER.iter().filter(|(name, _)| !folder.join(name).exists()) {
        disk::write(&folder.join(name), text)?;
    }
    finder.path = folder.join(PYTHON_FINDER[0].0);

    let built = harness.builder.build(&finder, request_for(problem, Profile::Release))?;
    let Build::Ready(program) = built else { return Ok(PythonModules::default()) };
    let LimitedProgram { program, hard_limits, .. } = LimitedProgram::jury(&program, problem);
    let which = if pruning == Pruning::Nothing { "all" } else { "required" };
    let program = program.with_arguments([solution.path.as_os_str(), which.as_ref()]);
    let modules = grader.names.iter().filter(|name| name.extension() == Some("py".as_ref()));
    let tops = modules.filter_map(|name| Path::new(name.iter().next()?).file_stem());
    let program = program.with_arguments(tops);
    let (mut stdout, mut stderr) = (Vec::new(), Tail::default());
    let streams = Streams { stdin: None, stdout: &mut stdout, stderr: &mut stderr };
    let ending = harness.runners.with(|runner| runner.run(&program, hard_limits, streams))?.ending;

    let report = last_line(&stdout).filter(|_| ending == Ending::CLEAN);
    let modules = report.and_then(|line| serde_json::from_slice(line).ok());
    Ok(modules.unwrap_or_else(|| {
        harness.events.warn(format!(
            "the imports of {} were not followed, so the bundle has none of your modules; that \
             needs a `run` command that starts Python 3.8 or later, and this one says: {}",
            shown(&solution.path),
            escaped(last_line(&stderr.into_bytes()).unwrap_or(b"nothing")),
        ));
        PythonModules::default()
    }))
}

fn last_line(output: &[u8]) -> Option<&[u8]> {
    output.rsplit(|&byte| byte == b'\n').find(|line| !line.is_empty())
}
