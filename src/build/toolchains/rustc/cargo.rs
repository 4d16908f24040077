//! Running Cargo on a manifest, and listing all that its libraries were made from.

mod libraries;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Artifact, Message, Metadata, Package, PackageId};
use walkdir::WalkDir;

use super::build_script;
use super::crates::{Crates, is_library, library, wanted};
use crate::build::build_inputs::{BuildInputs, files_below, folder_of};
use crate::build::context::BuildContext;
use crate::build::environment::Environment;
use crate::build::messages::keeping_colours;
use crate::build::tool::{self, ToolRun};
use crate::disk::{self, shown};
use crate::model::Source;
use libraries::{Built, describe};

pub struct Cargo<'a> {
    pub context: &'a BuildContext,
    pub source: &'a Source,
    pub manifest: &'a Path,
    pub flags: &'a [&'a str],
    pub environment: &'a Environment,
    pub target_folder: PathBuf,
}

/// What Cargo has reported so far.
#[derive(Default)]
struct CargoOutput {
    /// Where the relative paths in its reports start.
    root: PathBuf,
    built: Built,
    native_folders: Vec<String>,
    errors: String,
}

impl Cargo<'_> {
    pub fn build(&self, inputs: &mut BuildInputs) -> Result<Crates> {
        let asked = self.run(&["metadata", "--format-version=1"], &[])?;
        if !asked.succeeded {
            // Any of the manifests may be the one to fix.
            let near = WalkDir::new(folder_of(self.manifest)).max_depth(3).into_iter().flatten();
            let near = near.map(|entry| entry.into_path());
            inputs.files.extend(near.filter(|file| file.ends_with("Cargo.toml")));
            return self.fail(&asked);
        }
        let metadata: Metadata =
            serde_json::from_slice(&asked.stdout).context("cannot read Cargo's metadata")?;
        let wanted = wanted(&metadata);
        let local: Vec<&Package> =
            metadata.packages.iter().filter(|package| package.source.is_none()).collect();

        let root = metadata.workspace_root.as_std_path();
        let own = local.iter().filter(|package| package.manifest_path != self.manifest);
        let libraries: Vec<&Package> = own.copied().collect();
        self.add_settings(&libraries, inputs);
        // Cargo itself writes the lock file, which must not look like an edit during the build.
        inputs.tools.push(root.join("Cargo.lock"));

        // Cargo goes by modification times, and would miss a file replaced by an older one.
        self.run(
            &["clean", "--release"],
            &local.iter().map(|package| &package.id).collect::<Vec<_>>(),
        )?;
        let mut output = CargoOutput { root: root.into(), ..CargoOutput::default() };
        // Members first: building one builds its dependencies with the features that it asks for.
        let members = &metadata.workspace_members;
        let first = Vec::from_iter(members.iter().filter(|id| library(&metadata[id]).is_some()));
        self.compile(&first, &libraries, &mut output, inputs)?;
        let mut rest = Vec::from_iter(wanted.iter().map(|(_, id)| *id));
        rest.retain(|id| !output.built.files.contains_key(*id) && !members.contains(id));
        self.compile(&rest, &libraries, &mut output, inputs)?;
        let CargoOutput { built, native_folders, errors, .. } = output;

        let mut crates = Crates {
            errors: Some(keeping_colours(errors.as_bytes())),
            native_folders,
            libraries: describe(&libraries, &metadata, &built),
            ..Crates::default()
        };
        for (name, id) in wanted {
            match built.files.get(id) {
                Some(file) => _ = crates.externs.insert(name, PathBuf::clone(file)),
                None => crates.missing.push(name),
            }
        }
        crates.search_folder = Some(self.target_folder.join("release/deps"));
        let local_files = libraries.iter().filter_map(|package| built.files.get(&package.id));
        crates.local_files.extend(local_files.cloned());
        inputs.tools.extend(crates.externs.values().cloned());
        Ok(crates)
    }

    fn compile(
        &self,
        packages: &[&PackageId],
        libraries: &[&Package],
        output: &mut CargoOutput,
        inputs: &mut BuildInputs,
    ) -> Result<()> {
        if packages.is_empty() {
            return Ok(());
        }
        let folder = |id: &PackageId| {
            let package = libraries.iter().find(|package| package.id == *id)?;
            Some(folder_of(package.manifest_path.as_std_path()))
        };
        let format = "--message-format=json-diagnostic-rendered-ansi";
        let run = self.run(&["build", "--release", "--lib", "--keep-going", format], packages)?;
        for message in Message::parse_stream(run.stdout.as_slice()).flatten() {
            if let Message::CompilerArtifact(artifact) = &message
                && folder(&artifact.package_id).is_some()
            {
                let depfiles = depfiles(artifact);
                let mut own = BuildInputs::new(&output.root);
                let read = depfiles.iter().flat_map(|depfile| own.read_depfile(depfile));
                inputs.files.extend(read.map(|file| output.root.join(file)));
                inputs.variables.extend(own.variables);
                inputs.incomplete |= own.incomplete || depfiles.is_empty();
            }
            match message {
                Message::BuildScriptExecuted(script) => {
                    if let Some(package) = folder(&script.package_id) {
                        build_script::add_inputs(&script, package, inputs);
                    }
                    let native = script.linked_paths.iter().map(ToString::to_string);
                    output.native_folders.extend(native);
                    output.built.scripts.insert(script.package_id.clone(), script);
                }
                Message::CompilerArtifact(artifact) if is_library(&artifact.target) => {
                    output.built.add(artifact);
                }
                Message::CompilerMessage(report)
                    if report.message.level
                        == cargo_metadata::diagnostic::DiagnosticLevel::Error =>
                {
                    output.errors.extend(report.message.rendered);
                }
                _ => {}
            }
        }
        // What a build script generates follows from its own inputs.
        inputs.files.retain(|file| !file.starts_with(&self.target_folder));
        if !run.succeeded {
            // Nothing says what a failed build has read.
            for folder in libraries.iter().filter_map(|package| folder(&package.id)) {
                inputs.add_folder(folder);
            }
            if output.errors.is_empty() {
                return self.fail(&run);
            }
        }
        Ok(())
    }

    fn add_settings(&self, libraries: &[&Package], inputs: &mut BuildInputs) {
        for manifest in libraries.iter().map(|package| package.manifest_path.as_std_path()) {
            // A library may inherit from the manifest of a workspace of its own.
            let above = manifest.ancestors().skip(1).map(|folder| folder.join("Cargo.toml"));
            inputs.files.extend(above.filter(|file| file != self.manifest));
            inputs.files.push(manifest.with_file_name("build.rs"));
        }
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let above = self.source.base.ancestors().map(|folder| folder.join(".cargo"));
        for folder in above.chain(home) {
            inputs.files.extend(["config", "config.toml"].map(|name| folder.join(name)));
        }
    }

    fn run(&self, arguments: &[&str], packages: &[&PackageId]) -> Result<ToolRun> {
        let mut command: Vec<OsString> = vec![tool::locate("cargo", self.source)?.into()];
        command.extend(arguments.iter().map(OsString::from));
        command.extend(["--manifest-path".into(), self.manifest.into()]);
        if !packages.is_empty() {
            command.extend(["--target-dir".into(), self.target_folder.clone().into()]);
            command.extend(self.flags.iter().map(OsString::from));
            command.extend(packages.iter().map(|id| format!("--package={id}").into()));
        }
        let environment = match self.environment.sandbox {
            Some(_) => {
                command.push("--offline".into());
                self.sandboxed_environment()?
            }
            None => self.environment.clone(),
        };
        // From where rustc will run, so that rustup picks the same toolchain for both.
        self.context.tools.run(command, &self.source.base, &environment)
    }

    /// In the sandbox, Cargo may write its target folder and the lock file, which must both exist.
    fn sandboxed_environment(&self) -> Result<Environment> {
        fs::create_dir_all(&self.target_folder).with_context(|| self.context.cache.unwritable())?;
        let environment = self.environment.writing_to(&self.target_folder);
        let lock = self.manifest.with_file_name("Cargo.lock");
        // Where this fails, Cargo says whether it needed the file.
        _ = disk::create(&lock, "version = 3\n");
        let is_file = lock.symlink_metadata().is_ok_and(|found| found.is_file());
        Ok(if is_file { environment.writing_to(&lock) } else { environment })
    }

    fn fail<T>(&self, run: &ToolRun) -> Result<T> {
        let advice = self.environment.sandbox.as_ref().map_or("", |_| {
            " in the sandbox, where it cannot download; if a crate is missing, run `cargo fetch` on it"
        });
        bail!(
            "Cargo cannot build {}{advice}:\n{}",
            shown(self.manifest),
            keeping_colours(&run.stderr).trim_end()
        )
    }
}

/// Where rustc listed what it read for a library or a build script.
fn depfiles(artifact: &Artifact) -> Vec<PathBuf> {
    let files = artifact.filenames.iter().map(|file| file.as_std_path());
    if artifact.target.is_custom_build() {
        let beside = files.flat_map(|file| files_below(folder_of(file)));
        return beside.filter(|file| file.extension().is_some_and(|end| end == "d")).collect();
    }
    let depfile = |file: &Path| {
        let stem = file.file_stem()?.to_str()?;
        Some(file.with_file_name(stem.strip_prefix("lib").unwrap_or(stem)).with_extension("d"))
    };
    files.filter(|file| folder_of(file).ends_with("deps")).filter_map(depfile).take(1).collect()
}
