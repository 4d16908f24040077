//! A language's commands and environment, without what the user has and a judge does not.

use std::path::{Path, PathBuf};

use super::arguments::{self, take_option, take_option_if};
use super::environment::{Environment, judge_has};
use super::family::Family;
use super::{javac, linker};
use crate::model::{Language, Source};

const ONLINE_JUDGE: &str = "ONLINE_JUDGE";
/// Searched by default, but only the user puts anything there.
const LOCAL_HEADERS: &str = "/usr/local/include";
/// Macros that some judge defines. A user who has one in a command is taken to know the judge.
const JUDGE_MACROS: [&str; 4] = ["EVAL", "DOMJUDGE", "ATCODER", "BOJ"];

/// Options that let through what a judge's compiler refuses, or may miscompile.
const LENIENT_OPTIONS: [&str; 3] = ["-fpermissive", "-fms-extensions", "-fwrapv"];

/// How a judge tells a program where it is.
#[derive(Clone, Copy)]
pub struct Macros {
    /// What it defines in C and C++ besides `ONLINE_JUDGE`, if that is known.
    pub c: Option<&'static [&'static str]>,
    /// Whether `ONLINE_JUDGE` is a `cfg` in Rust, and a property in Java.
    pub rust: bool,
    pub java: bool,
}

pub struct JudgeLike {
    pub language: Language,
    /// Where the user's own headers are, in the order of the search.
    pub include_dirs: Vec<PathBuf>,
    macros: Macros,
}

impl JudgeLike {
    /// `is_c` holds for C++ too, whichever compiler or script builds it.
    pub fn new(source: &Source, is_c: bool, macros: Macros) -> Self {
        let own = Language::clone(&source.language);
        let mut language = Language { debug: Vec::new(), fallback: None, isolated: true, ..own };
        let Language { compile, run, .. } = &mut language;
        *compile = arguments::expanded(compile, &source.base).0;
        let family = Family::of(if compile.is_empty() { run } else { compile });
        let environment = Environment::new(&source.language, family, None);
        let include_dirs =
            if is_c { take_include_dirs(compile, source, &environment) } else { Vec::new() };
        match family {
            Family::Gcc => {
                compile.retain(|word| !LENIENT_OPTIONS.contains(&word.as_str()));
                keep_judges_macros(compile, macros);
                drop_linked(compile, source, &environment);
            }
            Family::Rustc => {
                take_option(compile, &["--cfg", "--extern", "-L", "-l"]);
                take_option_if(compile, &["-C", "--codegen"], |option| {
                    let names_a_library = |word: &str| {
                        word.starts_with("-l")
                            || word.starts_with("-L")
                            || source.base.join(word).is_file()
                    };
                    option.starts_with("link-arg")
                        && option.split(['=', ',', ' ']).any(names_a_library)
                });
                compile.extend(macros.rust.then(|| format!("--cfg={ONLINE_JUDGE}")));
            }
            Family::Javac => isolate_java(compile, run, macros),
            Family::Python | Family::Other => {}
        }
        for command in [compile, run] {
            if command.first().is_some_and(|name| Path::new(name).ends_with("env")) {
                command.retain(|word| {
                    let name = word.split_once('=').map(|(name, _)| name);
                    name.is_none_or(|name| name.starts_with('-') || judge_has(name, Family::Other))
                });
            }
        }
        Self { language, include_dirs, macros }
    }

    /// The language for one text. Each set of macros needs its own precompiled header, so the
    /// judge's rarer ones are defined only for a text that names them.
    pub fn for_text(&self, text: &str) -> Language {
        let mut language = self.language.clone();
        if Family::of(&language.compile) == Family::Gcc {
            let named =
                self.macros.c.unwrap_or_default().iter().filter(|name| text.contains(**name));
            language.compile.extend(named.map(|name| format!("-D{name}")));
        }
        language
    }
}

/// A folder given by `-isystem` stays, since that is how a user says that the judge has it.
fn take_include_dirs(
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

    let is_c = source.path.extension().is_some_and(|end| end == "c")
        && !compile.iter().take(2).any(|word| word.contains("++"));
    let mut take = |spellings| take_option(compile, spellings).into_iter().map(PathBuf::from);
    let mut folders: Vec<PathBuf> = take(&["-iquote"]).collect();
    folders.extend(take(&["-I", "--include-directory"]));
    folders.extend(environment.folders("CPATH"));
    folders.extend(environment.folders(if is_c { "C_INCLUDE_PATH" } else { "CPLUS_INCLUDE_PATH" }));
    folders.push(LOCAL_HEADERS.into());
    folders.extend(take(&["-idirafter", "--include-directory-after"]));
    take_option(compile, &["-include-pch", "-include", "--include", "-imacros", "--imacros"]);

    let real = |folder: &Path| source.base.join(folder).canonicalize().ok();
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

fn keep_judges_macros(compile: &mut Vec<String>, macros: Macros) {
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
fn drop_linked(compile: &mut Vec<String>, source: &Source, environment: &Environment) {
    let mut folders = environment.folders("LIBRARY_PATH");
    folders.extend(take_option(compile, &["-L"]).into_iter().map(PathBuf::from));
    folders.push("/usr/local/lib".into());
    take_option_if(compile, &["-l"], |library| {
        let names = linker::file_names(library);
        let is_in = |folder: &Path| names.iter().any(|name| folder.join(name).is_file());
        let is_standard = ["m", "pthread", "stdc++", "c++"].contains(&library);
        !is_standard && folders.iter().any(|folder| is_in(&source.base.join(folder)))
    });
    take_option(compile, &["-T"]);
    let is_users = |word: &str| {
        let file = source.base.join(word);
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        file.is_file() && !name.contains("grader")
    };
    take_option_if(compile, &["-Xlinker"], is_users);
    let mut arguments = compile.split_off(Family::name_length(compile));
    arguments.retain(|word| !word.split(',').any(is_users));
    compile.extend(arguments);
}

fn isolate_java(compile: &mut Vec<String>, run: &mut Vec<String>, macros: Macros) {
    take_option(compile, &javac::SOURCE_PATH);
    take_option(compile, &javac::CLASS_PATH);
    compile.extend(["-cp".into(), "{folder}".into()]);
    compile.retain(|word| !word.ends_with(".java"));

    let Some(java) = run.iter().position(|word| Path::new(word).ends_with("java")) else { return };
    let mut options = run.split_off(java + 1);
    for path in take_option(&mut options, &javac::CLASS_PATH).pop().iter() {
        let own: Vec<&str> = path.split(':').filter(|part| part.contains('{')).collect();
        run.extend(["-cp".into(), own.join(":")]);
    }
    // The names of Java's own properties have dots.
    take_option_if(&mut options, &["-D"], |property| {
        !property.split('=').next().unwrap_or_default().contains('.')
    });
    run.extend(macros.java.then(|| format!("-D{ONLINE_JUDGE}=true")));
    run.extend(options);
}
