//! The known toolchains, and which of them a command belongs to.
//!
//! A new one is a file that implements [`Toolchain`], and an entry in [`Toolchains::named`].

mod dotnet;
mod gcc;
mod generic;
mod go;
mod javac;
mod kotlinc;
mod node;
mod python;
mod rustc;

use super::arguments::CompileCommand;
use super::toolchain::Toolchain;
use crate::model::{Language, Profile, Source, program_name};
use dotnet::Dotnet;
use gcc::Gcc;
use generic::Generic;
use go::Go;
use javac::Javac;
use kotlinc::Kotlinc;
use node::Node;
use python::Python;
use rustc::Rustc;

pub use gcc::take_include_folders;
pub use rustc::Crates;

/// A toolchain is a field if it remembers something from one build to the next.
#[derive(Default)]
pub struct Toolchains {
    pub rustc: Rustc,
}

/// What builds one source in one profile.
pub struct Compiler<'a> {
    pub toolchain: &'a dyn Toolchain,
    pub command: CompileCommand,
}

impl Toolchains {
    /// Those that a user's command is searched for, in the order in which they are asked about a
    /// crash of an unknown program. The others serve only the languages that name them.
    pub fn recognised(&self) -> [&dyn Toolchain; 4] {
        [&self.rustc, &Gcc, &Python, &Javac]
    }

    pub fn named(&self, name: &str) -> Option<&dyn Toolchain> {
        let others: [&dyn Toolchain; 4] = [&Go, &Kotlinc, &Dotnet, &Node];
        self.recognised().into_iter().chain(others).find(|toolchain| toolchain.name() == name)
    }

    /// The toolchain that the language names, or else the one whose program the command starts.
    pub fn of(&self, language: &Language, command: &[String]) -> &dyn Toolchain {
        let toolchain = match &language.toolchain {
            Some(name) => self.named(name),
            None => self.in_command(command).map(|(_, toolchain)| toolchain),
        };
        toolchain.unwrap_or(&Generic)
    }

    pub fn compiler(&self, source: &Source, profile: Profile) -> Compiler<'_> {
        let language = &source.language;
        let words = language.compile_command(profile);
        let split = |text: &str| self.of(language, words).split_response_file(text);
        let mut command = CompileCommand::expand(words, &source.base, split);
        let main = if command.words.is_empty() { &language.run } else { &command.words };
        let toolchain = self.of(language, main);
        command.name_length = self.in_command(main).map_or(1, |(at, _)| at + 1).min(main.len());
        Compiler { toolchain, command }
    }

    /// The name of the toolchain whose runtime the program has. It is unknown where the two
    /// commands disagree, as when a Python script compiles C++.
    pub fn runtime(&self, language: &Language, compiler: &dyn Toolchain) -> Option<&'static str> {
        let commands_agree = match self.in_command(&language.run) {
            Some((_, runner)) => runner.name() == compiler.name(),
            None => !compiler.is_interpreter(),
        };
        self.named(compiler.name()).filter(|_| commands_agree).map(Toolchain::name)
    }

    /// With the index of the word that names it, which is 1 after a wrapper such as `ccache`.
    fn in_command(&self, command: &[String]) -> Option<(usize, &dyn Toolchain)> {
        let mut names =
            command.iter().take(2).enumerate().filter(|(_, word)| !word.starts_with('-'));
        names.find_map(|(index, word)| {
            let mut parts = program_name(word).split('-');
            let owner = |part| self.recognised().into_iter().find(|it| it.has_program(part));
            Some((index, parts.find_map(owner)?))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::Workspace;

    /// The toolchain, the words that name the compiler, and the runtime, of a file in a workspace.
    fn chosen(settings: &str, file: &str, profile: Profile) -> (&'static str, usize, &'static str) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("judge.toml"), settings).unwrap();
        let workspace = Workspace::around(folder.path()).unwrap();
        let source = workspace.source(&folder.path().join(file)).unwrap();
        let toolchains = Toolchains::default();
        let Compiler { toolchain, command } = toolchains.compiler(&source, profile);
        let runtime = toolchains.runtime(&source.language, toolchain);
        (toolchain.name(), command.name_length, runtime.unwrap_or("unknown"))
    }

    #[test]
    fn a_built_in_language_has_the_toolchain_that_it_names() {
        let files = ["a.rs", "a.cpp", "a.c", "a.py", "a.java"];
        for (file, name) in files.into_iter().zip(["rustc", "gcc", "gcc", "python", "javac"]) {
            assert_eq!(chosen("", file, Profile::Release), (name, 1, name));
        }
    }

    #[test]
    fn the_users_commands_decide_the_toolchain() {
        let table = [
            ("cpp.compile = 'clang++-18 {source}'", "a.cpp", ("gcc", 1, "gcc")),
            ("cpp.compile = 'ccache g++ {source}'", "a.cpp", ("gcc", 2, "gcc")),
            ("cpp.compile = './build {source}'", "a.cpp", ("generic", 1, "unknown")),
            ("cpp.compile = 'python3 build.py {source}'", "a.cpp", ("python", 1, "unknown")),
            ("cpp.run = 'python3 start.py {binary}'", "a.cpp", ("gcc", 1, "unknown")),
            ("python.run = '/opt/pypy3.10 {source}'", "a.py", ("python", 1, "python")),
            (
                "x = { extensions = ['x'], run = 'python2 {source}' }",
                "a.x",
                ("python", 1, "python"),
            ),
            (
                "x = { extensions = ['x'], run = 'go run {source}' }",
                "a.x",
                ("generic", 1, "unknown"),
            ),
        ];
        for (line, file, expected) in table {
            let settings = format!("[languages]\n{line}");
            assert_eq!(chosen(&settings, file, Profile::Release), expected, "{line}");
        }
        let settings = "languages.cpp.debug = './build {source}'";
        assert_eq!(chosen(settings, "a.cpp", Profile::Release).0, "gcc");
        assert_eq!(chosen(settings, "a.cpp", Profile::Debug).0, "generic");
    }
}
