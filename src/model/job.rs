//! One solution to judge on a problem's cases, and the commands that repeat work on it.

use std::path::PathBuf;
use std::sync::Arc;

use super::{
    Case, CommandLine, InputRecipe, InputSize, Problem, Profile, RepeatedFlags, Skipping, Solution,
    case_name_as_path,
};

#[derive(Clone, Debug)]
pub struct Job {
    pub problem: Arc<Problem>,
    pub solution: Solution,
    /// The TARGET that names it on the command line.
    pub target: String,
    pub flags: Arc<RepeatedFlags>,
    pub skipping: Skipping,
    /// The folder in which each of its outputs is kept.
    pub outputs: Option<PathBuf>,
}

impl Job {
    pub fn new(problem: Arc<Problem>, solution: Solution, target: String) -> Self {
        let (flags, skipping, outputs) = Default::default();
        Self { problem, solution, target, flags, skipping, outputs }
    }

    /// The same on every run of this solution, so that its files in the cache are replaced.
    pub fn identity(&self) -> String {
        format!("{}\0{}", self.problem.folder.display(), self.solution.name())
    }

    /// Its name has no folders, so that it cannot be taken for a case.
    pub fn output_file(&self, case: &Case) -> Option<PathBuf> {
        let folder = self.outputs.as_ref()?;
        Some(folder.join(case_name_as_path(&case.name).replace(['/', '\\'], "-") + ".txt"))
    }

    /// Another command for the same solution, with those of the user's flags that it has too.
    pub fn command(&self, name: &str) -> CommandLine {
        CommandLine::new(name, &self.target, self.flags.0.get(name).map_or(&[], Vec::as_slice))
    }

    pub fn test_command(&self, profile: Profile) -> CommandLine {
        let command = self.command("test");
        if profile == Profile::Debug { command.switch("debug") } else { command }
    }

    /// The command that runs this case again.
    pub fn rerun_command(&self, profile: Profile, case: &Case) -> CommandLine {
        let command = self.test_command(profile).flag("case", &case.name);
        match case.subtest {
            Some(subtest) => command.flag("subtest", subtest.index),
            None => command,
        }
    }

    /// The command that prints this input.
    pub fn gen_command(&self, recipe: &InputRecipe) -> CommandLine {
        let mut command = self.command("gen");
        if recipe.size == InputSize::LARGEST {
            command = command.switch("max");
        }
        if let Some(shape) = &recipe.shape {
            command = command.flag("shape", shape);
        }
        command.flag("seed", recipe.seed)
    }
}
