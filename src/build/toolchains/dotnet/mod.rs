//! C# on .NET. The SDK's compiler is started directly, because `dotnet build` needs a project and
//! takes several times as long.

mod crash;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::build::build_inputs::{BuildInputs, Listing, folder_of};
use crate::build::context::BuildContext;
use crate::build::environment::{Variables, is_among};
use crate::build::recipe::{BINARY, Recipe};
use crate::build::toolchain::{CompilerRun, CrashReport, Toolchain};
use crate::disk::{self, shown};
use crate::model::{Ending, natural_order};

/// In a compile command, this word stands for the compiler of the newest SDK.
const COMPILER: &str = "csc.dll";
const FRAMEWORK: &str = "Microsoft.NETCore.App";

pub struct Dotnet;

impl Toolchain for Dotnet {
    fn name(&self) -> &'static str {
        "dotnet"
    }

    fn variables(&self) -> Variables {
        Variables::reading(|name| is_among(name, "DOTNET_ROOT LIB"))
    }

    fn compile(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        folder: &Path,
        inputs: &mut BuildInputs,
    ) -> Result<CompilerRun> {
        let source = recipe.source;
        // The compiler needs the program's settings too, such as to run without ICU.
        let mut environment = recipe.environment.writing_to(folder);
        let settings = source.language.environment.iter().filter(|(_, value)| !value.contains('{'));
        environment.added.extend(settings.cloned());
        let run = |command| context.tools.run(command, &source.base, &environment);

        let mut command = recipe.compile_command(&recipe.main_file(), &source.companions, folder);
        if let Some(at) = command.iter().position(|word| word == COMPILER) {
            let listed = run(vec![command[0].clone(), "--list-sdks".into()])?;
            let sdk = Sdk::newest(&String::from_utf8_lossy(&listed.stdout)).with_context(|| {
                let file = shown(&source.path);
                format!(
                    "{file} needs the .NET SDK, but `dotnet --list-sdks` shows none; install it"
                )
            })?;
            command[at] = sdk.compiler.clone().into();
            command.extend(sdk.references(inputs));
            disk::write(
                &folder.join(format!("{BINARY}.runtimeconfig.json")),
                sdk.runtime_config(),
            )?;
        }
        // Options such as `-r:library.dll` name the user's other inputs.
        let values = recipe.command.iter().filter_map(|word| Some(word.split_once(':')?.1));
        let named = values.flat_map(|value| value.split([',', ';'])).map(PathBuf::from);
        inputs.files.extend(named.filter(|file| source.base.join(file).is_file()));
        Ok(CompilerRun { run: run(command)?, local_file: None })
    }

    fn read_crash(&self, ending: Ending, stderr: &str) -> Option<CrashReport> {
        crash::read(ending, stderr)
    }

    /// All the bounds checks of an optimised method jump to one place.
    fn blurs_place(&self, report: &CrashReport) -> bool {
        report.what.starts_with("IndexOutOfRangeException")
    }
}

struct Sdk {
    /// It holds every version of the SDK.
    folder: PathBuf,
    compiler: PathBuf,
    /// The standard library to compile against, in a folder such as `net8.0`.
    library: PathBuf,
}

impl Sdk {
    /// `listed` has lines such as `8.0.408 [/usr/lib/dotnet/sdk]`, with the newest last.
    fn newest(listed: &str) -> Option<Self> {
        let (version, folder) = listed.trim_end().lines().last()?.split_once(" [")?;
        let folder = PathBuf::from(folder.strip_suffix(']')?);
        let last = |folder: PathBuf| {
            disk::children(&folder)
                .max_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()))
        };
        let pack = last(folder_of(&folder).join(format!("packs/{FRAMEWORK}.Ref")))?;
        let compiler = folder.join(version).join("Roslyn/bincore").join(COMPILER);
        Some(Self { compiler, library: last(pack.join("ref"))?, folder })
    }

    /// The options that give the compiler the standard library.
    fn references(&self, inputs: &mut BuildInputs) -> impl Iterator<Item = OsString> {
        inputs.listings.push(Listing { folder: self.folder.clone(), extension: None });
        inputs.tools.extend([self.compiler.clone(), self.library.clone()]);
        let files = disk::children(&self.library);
        let assemblies = files.filter(|file| file.extension().is_some_and(|end| end == "dll"));
        assemblies.map(|file| OsString::from_iter(["-r:".into(), file.into_os_string()]))
    }

    /// The file that tells `dotnet` which runtime starts the program.
    fn runtime_config(&self) -> String {
        let name = self.library.file_name().unwrap_or_default().to_string_lossy();
        let version = format!("{}.0", name.trim_start_matches("net"));
        let framework = serde_json::json!({ "name": FRAMEWORK, "version": version });
        serde_json::json!({ "runtimeOptions": { "framework": framework, "rollForward": "Major" } })
            .to_string()
    }
}
