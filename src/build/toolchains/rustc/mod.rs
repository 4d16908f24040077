//! rustc, with the edition and the crates of a `Cargo.toml`. Cargo builds only those crates.

mod build_script;
mod cargo;
mod crash;
mod crate_cache;
mod crates;
mod manifest;
mod missing_crate;
mod sysroot;
mod variables;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::build::arguments::{take_option, take_option_if};
use crate::build::build_inputs::{BuildInputs, DEPFILE, folder_of};
use crate::build::context::BuildContext;
use crate::build::environment::Variables;
use crate::build::recipe::Recipe;
use crate::build::toolchain::{CompilerRun, CrashReport, ForkMethod, Isolation, Toolchain};
use crate::build::tracking::{imports, linker};
use crate::disk::{self, Cache, CacheFolder, shown};
use crate::model::{Ending, ONLINE_JUDGE, Profile, Sandbox, Source};
use crate_cache::CrateCache;

pub use crates::Crates;

/// For code with no manifest. More judges offer it than any other.
const DEFAULT_EDITION: &str = "2021";

#[derive(Default)]
pub struct Rustc {
    known: CrateCache,
}

impl Toolchain for Rustc {
    fn name(&self) -> &'static str {
        "rustc"
    }

    fn has_program(&self, name: &str) -> bool {
        name == "rustc"
    }

    fn variables(&self) -> Variables {
        variables::OF_RUSTC
    }

    fn split_response_file(&self, text: &str) -> Option<Vec<String>> {
        Some(text.lines().map(String::from).collect())
    }

    fn prepare(&self, context: &BuildContext, recipe: &mut Recipe) -> Result<()> {
        check_cache_path(&context.cache)?;
        let source = recipe.source;
        let mut supply = |flag: &str, value: &str| {
            if !recipe.command.iter().any(|word| word.starts_with(flag)) {
                recipe.command.push(format!("{flag}={value}"));
            }
        };
        supply("--edition", &self.edition(context, source)?);
        // A file's name need not be a valid crate name.
        supply("--crate-name", "solution");
        if let Some(rustc) = recipe.tools.last() {
            recipe.sysroot =
                self.known.sysroots.get(context, rustc, &source.base, &recipe.environment)?;
        }

        if self.may_use_crates(context, source, recipe.text)? {
            let sandbox = recipe.environment.sandbox.clone();
            self.crates(context, source, recipe.profile, sandbox)?.add_to(recipe);
        }
        if recipe.profile == Profile::Incremental {
            let purpose =
                if recipe.environment.sandbox.is_some() { "sandbox" } else { "incremental" };
            let key = disk::key([purpose.as_bytes(), source.path.as_os_str().as_encoded_bytes()]);
            recipe.incremental_folder = Some(context.cache.path(CacheFolder::Builds, &key));
        }
        Ok(())
    }

    fn compile(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut BuildInputs,
    ) -> Result<CompilerRun> {
        let depfile = folder.join(DEPFILE);
        let mut command = recipe.compile_command(&recipe.main_file(), &[], folder);
        command.extend(last_arguments(recipe, &depfile));
        let mut run =
            linker::run_and_track(context, recipe, command, "-Clink-arg=", folder, inputs)?;
        if !run.succeeded {
            imports::add(recipe, inputs);
            // No manifest gives a bundle more crates than its judge has.
            if !recipe.source.language.isolated {
                let advice = missing_crate::advice(&run.messages(), recipe.source);
                run.stderr.extend(advice.into_bytes());
            }
        }
        Ok(CompilerRun { run, local_file: add_inputs(recipe, &depfile, inputs) })
    }

    fn fork_method(&self, _: &Recipe) -> Option<ForkMethod> {
        let options = ["level=3", "trace-pc", "trace-compares"];
        let options = options.map(|option| format!("-Cllvm-args=-sanitizer-coverage-{option}"));
        let coverage_flags = [&["-Cpasses=sancov-module".into()], &options[..]].concat();
        Some(ForkMethod::Native {
            c_compiler: "cc".into(),
            linker_prefix: "-Clink-arg=",
            coverage_flags,
        })
    }

    fn isolate(&self, Isolation { compile, base, macros, .. }: Isolation) {
        take_option(compile, &["--cfg", "--extern", "-L", "-l", "-A"]);
        take_option_if(compile, &["-C", "--codegen"], |option| {
            let names_a_library = |word: &str| {
                word.starts_with("-l") || word.starts_with("-L") || base.join(word).is_file()
            };
            option.starts_with("link-arg") && option.split(['=', ',', ' ']).any(names_a_library)
        });
        if macros.rust {
            compile.push(format!("--cfg={ONLINE_JUDGE}"));
        }
    }

    fn read_crash(&self, ending: Ending, stderr: &str) -> Option<CrashReport> {
        crash::read(ending, stderr)
    }
}

impl Rustc {
    /// The edition that a source is written in, unless its command says otherwise.
    pub fn edition(&self, context: &BuildContext, source: &Source) -> Result<String> {
        let manifest = self.known.manifests.of(context, source)?;
        let stated = manifest.and_then(|manifest| manifest.edition.clone());
        Ok(source.edition.clone().or(stated).unwrap_or_else(|| DEFAULT_EDITION.into()))
    }

    /// False only for code that certainly uses no crate, and so need not wait for Cargo.
    pub fn may_use_crates(
        &self,
        context: &BuildContext,
        source: &Source,
        text: &str,
    ) -> Result<bool> {
        let manifest = self.known.manifests.of(context, source)?;
        // A grader is like a module: another file, which may use any crate.
        let text = if source.grader.is_some() { "mod grader;" } else { text };
        Ok(manifest.is_some_and(|manifest| manifest.may_be_used_by(text)))
    }

    /// The crates of the source's manifest, built for this profile.
    pub fn crates(
        &self,
        context: &BuildContext,
        source: &Source,
        profile: Profile,
        sandbox: Option<Sandbox>,
    ) -> Result<Arc<Crates>> {
        check_cache_path(&context.cache)?;
        self.known.crates(context, source, profile, sandbox)
    }
}

/// rustc takes only UTF-8 arguments, and splits that of `--emit` at each comma.
fn check_cache_path(cache: &Cache) -> Result<()> {
    let builds = cache.path(CacheFolder::Builds, "");
    ensure!(
        builds.to_str().is_some_and(|path| !path.contains(',')),
        "rustc cannot build in the cache at {}, because that path has a comma or is not UTF-8; \
         set XDG_CACHE_HOME to another folder",
        shown(folder_of(&builds)),
    );
    Ok(())
}

/// Also gives a file that was read besides the source itself, if there is one.
fn add_inputs(recipe: &Recipe, depfile: &Path, inputs: &mut BuildInputs) -> Option<PathBuf> {
    inputs.tools.extend(recipe.sysroot.iter().map(|folder| sysroot::compiler_in(folder)));
    // The assembler reads that file, and does not list it.
    inputs.incomplete |= recipe.text.contains(".incbin");
    let mut read = inputs.read_depfile(depfile);
    read.retain(|file| inputs.base.join(file) != recipe.source.path);
    // A module with both of its possible files is an error.
    for file in read.iter().filter(|file| file.extension().is_some_and(|end| end == "rs")) {
        inputs.files.push(match file.ends_with("mod.rs") {
            true => folder_of(file).with_extension("rs"),
            false => file.with_extension("").join("mod.rs"),
        });
    }
    read.pop()
}

fn last_arguments(recipe: &Recipe, depfile: &Path) -> Vec<OsString> {
    let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
    let mut arguments =
        vec!["--color=always".into(), "--emit=link".into(), flag("--emit=dep-info=", depfile)];
    if let Some(folder) = &recipe.incremental_folder {
        arguments.extend([flag("-Cincremental=", folder), "-Copt-level=1".into()]);
    }
    arguments
}
