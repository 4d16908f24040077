//! One solution to judge on a problem's cases, and the commands that repeat work on it.

use std::sync::Arc;

use super::{CommandLine, InputRecipe, InputSize, Problem, Profile, RepeatedFlags, Solution};

#[derive(Clone, Debug)]
pub struct Job {
    pub problem: Arc<Problem>,
    pub solution: Solution,
    /// The TARGET that names it on the command line.
    pub target: String,
    pub flags: Arc<RepeatedFlags>,
    /// Whether its remaining cases are skipped after a time-out.
    pub stops_at_timeout: bool,
}

impl Job {
    pub fn new(problem: Arc<Problem>, solution: Solution, target: String) -> Self {
        Self { problem, solution, target, flags: Arc::default(), stops_at_timeout: false }
    }

    /// The same on every run of this solution, so that its files in the cache are replaced.
    pub fn identity(&self) -> String {
        format!("{}\0{}", self.problem.folder.display(), self.solution.name())
    }

    pub fn test_command(&self, profile: Profile) -> CommandLine {
        let command = CommandLine::new("test", &self.target, &self.flags.test);
        if profile == Profile::Debug { command.switch("debug") } else { command }
    }

    pub fn stress_command(&self, seed: u64) -> CommandLine {
        CommandLine::new("stress", &self.target, &self.flags.stress).flag("seed", seed)
    }

    /// The command that prints this input.
    pub fn gen_command(&self, recipe: &InputRecipe) -> CommandLine {
        let mut command = CommandLine::new("gen", &self.target, &self.flags.generate);
        if recipe.size == InputSize::LARGEST {
            command = command.switch("max");
        }
        if let Some(shape) = &recipe.shape {
            command = command.flag("shape", shape);
        }
        command.flag("seed", recipe.seed)
    }
}
