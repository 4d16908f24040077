//! `judge gen`.

use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;

use anyhow::{Result, bail};
use clap::Args;

use super::Exit;
use super::flags::SandboxFlag;
use super::select::one_target;
use super::spec_flag::{SetFlag, SpecFlag, spec_for};
use crate::judging::{Harness, Inputs};
use crate::model::{Problem, escaped};
use crate::report::console::{self, DIM, Progress, paint};
use crate::spec::{InputRequest, Scale};
use crate::workspace;

/// Print one valid input, made from the problem's input.spec or gen.*
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// The same seed gives the same input [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make it as large as the constraints allow
    #[arg(long)]
    max: bool,
    #[command(flatten)]
    set: SetFlag,
    /// One of the shapes that `judge bench` times, such as sorted or star
    #[arg(long, value_name = "NAME")]
    shape: Option<String>,
    #[command(flatten)]
    spec: SpecFlag,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

const EXAMPLES: &str = "\
Examples:
  judge gen standpipe --seed 7                 a small input
  judge gen standpipe --set rows=3 --set cols=5
  judge gen standpipe --max > big.in           the largest
  judge gen --spec a.spec --max --shape star   no problem needed";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (harness, mut problem) = self.problem()?;
        self.spec.apply(&mut problem);
        let progress = Progress::default();
        let inputs = Inputs::of(&harness, &problem, &|what| progress.doing(what))?;
        drop(progress);

        let settings = self.set.settings(&inputs)?;
        let shape = |name| anyhow::Ok(spec_for("--shape", &inputs)?.shape(name)?);
        let shape = self.shape.as_deref().map(shape).transpose()?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        let scale = if self.max { Scale::Largest { halvings: 0 } } else { Scale::of_seed(seed) };
        let request = InputRequest { seed, scale, shape: shape.as_ref(), fixed: &settings };
        let input = inputs.make(&harness, &request)?;
        console::print_bytes(&input.text)?;
        input.shortfall().inspect(|shortfall| console::warn(shortfall));
        if self.seed.is_none() && std::io::stderr().is_terminal() {
            console::remark(&paint(DIM, format!("--seed {seed} makes this again")));
        }
        Ok(Exit::Passed)
    }

    /// A spec of its own needs no problem, but one in the current folder lends its validator.
    fn problem(&self) -> Result<(Harness, Problem)> {
        let overrides = self.sandbox.overrides();
        if let Some(name) = self.target.as_ref().filter(|name| name.ends_with(".spec")) {
            bail!("a spec is not a TARGET; write `judge gen --spec {}`", escaped(name));
        }
        if self.target.is_none() && self.spec.path().is_some() {
            let around = workspace::resolve(&[], &overrides).unwrap_or_default();
            if !around.iter().any(|target| target.is_named) {
                return Ok((Harness::new(None)?, Problem::default()));
            }
        }
        let target = one_target(self.target.as_deref(), &overrides)?;
        Ok((Harness::new(target.workspace.cache_limit)?, target.load(&overrides)?.problem))
    }
}
