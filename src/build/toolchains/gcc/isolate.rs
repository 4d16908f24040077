//! A C or C++ command without the user's own headers, macros and libraries.

use std::path::{Path, PathBuf};

use crate::build::arguments::{self, take_option, take_option_if};
use crate::build::environment::Environment;
use crate::build::toolchain::{Isolation, JudgeMacros};
use crate::build::tracking::linker;
use crate::disk::real_path;
use crate::model::{ONLINE_JUDGE, Source, Syntax};

/// Searched by default, but only the user puts anything there.
const LOCAL_HEADERS: &str = "/usr/local/include";
/// Macros that some judge defines. A user who has one in a command probably knows the judge.
const JUDGE_MACROS: [&str; 4] = ["EVAL", "DOMJUDGE", "ATCODER", "BOJ"];

/// Options that allow code that a judge's compiler rejects, or may miscompile.
const LENIENT_OPTIONS: [&str; 3] = ["-fpermissive", "-fms-extensions", "-fwrapv"];

pub fn commands(mut isolation: Isolation) {
    isolation.compile.retain(|word| !LENIENT_OPTIONS.contains(&word.as_str()));
    keep_judges_macros(isolation.compile, isolation.macros);
    drop_linked(&mut isolation);
}

/// Removes the folders of the user's headers from a command, and gives them in the order of the
/// search. This also suits a script that passes its options on to the compiler.
///
/// A folder given by `-isystem` stays, since that is how a user says that the judge has it.
pub fn take_include_folders(
    compile: &mut Vec<String>,
    source: &Source,
    environment: &Environment,
) -> Vec<PathBuf> {
    // These only pass options on to the preprocessor.
    let passed = compile.iter().flat_map(|word| match word.strip_prefix("-Wp,") {
        Some(options) => options.split(',').collect(),
        None => vec![word.as_str()],
    });
    *compile = passed.filter(|word| *word != "-Xpreprocessor").map(String::from).collect();

    let is_c = source.file_type.syntax == Syntax::C
        && !compile.iter().take(2).any(|word| word.contains("++"));
    let mut take = |spellings| take_option(compile, spellings).into_iter().map(PathBuf::from);
    let mut folders: Vec<PathBuf> = take(&["-iquote"]).collect();
    folders.extend(take(&["-I", "--include-directory"]));
    folders.extend(environment.folders("CPATH"));
    folders.extend(environment.folders(if is_c { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" }));
    folders.push(LOCAL_HEADERS.into());
    folders.extend(take(&["-idirafter", "--include-directory-after"]));
    take_option(compile, &["-include-pch", "-include", "--include", "-imacros", "--imacros"]);

    let real = |folder: &Path| real_path(source.base.join(folder)).ok();
    let provided = arguments::values(compile, &["-isystem"]);
    let provided: Vec<_> = provided.iter().filter_map(|folder| real(folder.as_ref())).collect();
    let is_standard = |folder: &Path| {
        folder == Path::new("/usr/include")
            || ["/usr/include/c++", "/usr/lib/gcc"].iter().any(|own| folder.starts_with(own))
            || folder.join("sys/types.h").exists()
    };
    folders.retain(|it| real(it).is_some_and(|it| !provided.contains(&it) && !is_standard(&it)));
    folders.iter().map(|folder| source.base.join(folder)).collect()
}

fn keep_judges_macros(compile: &mut Vec<String>, macros: JudgeMacros) {
    let name = |definition: &str| definition.split('=').next().unwrap_or_default().to_owned();
    take_option(compile, &["-U", "--undefine-macro"]);
    take_option_if(compile, &["-D", "--define-macro"], |definition| {
        let name = name(definition);
        name != ONLINE_JUDGE && !(macros.c.is_none() && JUDGE_MACROS.contains(&name.as_str()))
    });
    if !arguments::values(compile, &["-D"]).iter().any(|it| name(it) == ONLINE_JUDGE) {
        compile.push(format!("-D{ONLINE_JUDGE}"));
    }
}

/// Drops the user's libraries, objects and further sources. A grader is the judge's own.
fn drop_linked(Isolation { compile, name_length, base, environment, .. }: &mut Isolation) {
    let mut folders = environment.folders("LIBRARY_PATH");
    folders.extend(take_option(compile, &["-L"]).into_iter().map(PathBuf::from));
    folders.push("/usr/local/lib".into());
    take_option_if(compile, &["-l"], |library| {
        let names = linker::file_names(library);
        let is_in = |folder: &Path| names.iter().any(|name| folder.join(name).is_file());
        let is_standard = ["m", "pthread", "stdc++", "c++"].contains(&library);
        !is_standard && folders.iter().any(|folder| is_in(&base.join(folder)))
    });
    take_option(compile, &["-T"]);
    let is_users = |word: &str| {
        let file = base.join(word);
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        file.is_file() && !name.contains("grader")
    };
    take_option_if(compile, &["-Xlinker"], is_users);
    let mut arguments = compile.split_off((*name_length).min(compile.len()));
    arguments.retain(|word| !word.split(',').any(is_users));
    compile.extend(arguments);
}
