//! A checker or an interactor that is built already, as contests often ship them.

use std::env::consts::EXE_SUFFIX;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::cases::Neighbours;
use super::problem_builder::ProblemBuilder;
use super::target::Target;
use crate::disk::{self, shown};
use crate::model::{Source, shell_quoted};

/// Takes the executables named `checker` and `interactor` among `files`, for the roles that are
/// still open. One that has a source beside it is only what a compiler has left there.
pub fn find(
    target: &Target,
    files: &[PathBuf],
    main: Option<&Path>,
    builder: &mut ProblemBuilder,
) -> Result<()> {
    let workspace = &target.workspace;
    let is_shared = || {
        !target.has_own_folder()
            && main.is_some_and(|it| !Neighbours::of(workspace, it, files).is_alone())
    };
    for (role, slot) in [("checker", &mut builder.checker), ("interactor", &mut builder.interactor)]
    {
        let Some(file) = files.iter().find(|file| file.ends_with(format!("{role}{EXE_SUFFIX}")))
        else {
            continue;
        };
        if slot.is_some() || !workspace.languages.files_named(role, files).is_empty() {
            continue;
        }
        let name = shown(file);
        let is_executable = file.is_file() && disk::find_program(file).is_some();
        let reason = if !file.exists() {
            "it is a link to a file that is not there; build that file".into()
        } else if !is_executable && is_program(file) {
            format!("it is not executable; run `chmod +x {}`", shell_quoted(&name))
        } else if !is_executable {
            continue;
        } else if is_shared() {
            format!("it could belong to any solution here; `--{role} {name}` uses it")
        } else {
            *slot = Some(workspace.source(file)?);
            continue;
        };
        builder.problem.warnings.push(format!("{name} is not used, because {reason}"));
    }
    Ok(())
}

/// By the first bytes of a script, or of an executable for Linux or macOS.
fn is_program(file: &Path) -> bool {
    let mut start = [0; 4];
    disk::open(file).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && matches!(&start, [b'#', b'!', ..] | b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// Only Cargo can build a program together with the library of its own package. `flag` named it.
pub fn refuse_cargo_program(source: &Source, flag: &str) -> Result<()> {
    let Some(manifest) = &source.manifest else { return Ok(()) };
    let package = manifest.parent().unwrap_or(manifest);
    let table: toml::Table = disk::read_text(manifest)?.parse().unwrap_or_default();
    let name_in = |section: &str| table.get(section)?.get("name")?.as_str();
    let Some(library) = name_in("lib").or(name_in("package")) else { return Ok(()) };
    let program = match source.path.strip_prefix(package.join("src/bin")) {
        Ok(rest) => rest.iter().next().and_then(|first| Path::new(first).file_stem()?.to_str()),
        Err(_) => name_in("package").filter(|_| source.path == package.join("src/main.rs")),
    };
    if let Some(program) = program
        && (package.join("src/lib.rs").is_file() || table.contains_key("lib"))
        && disk::read_text(&source.path)?.contains(&format!("{}::", library.replace('-', "_")))
    {
        bail!(
            "{} uses the library of its Cargo package, so judge cannot build it; run `cargo build \
             --release` in {}, and then use {flag} {}",
            shown(&source.path),
            shown(package),
            shell_quoted(&shown(
                &package.join("target/release").join(format!("{program}{EXE_SUFFIX}"))
            )),
        );
    }
    Ok(())
}
