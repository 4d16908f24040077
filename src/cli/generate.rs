//! `judge gen`.

use anyhow::Result;
use clap::Args;

use super::exit::Exit;
use super::flags::{SetFlag, SpecFlag};
use super::setting_flags::SandboxFlag;
use crate::event::Events;
use crate::generate::Generate;
use crate::model::InputSize;
use crate::report::diagnostics::Diagnostics;
use crate::workspace::Overrides;

/// Print one valid input, made from the problem's input.spec or gen.*
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A problem or a source file [default: the problem in the current folder]
    target: Option<String>,
    /// The same seed gives the same input [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make the input as large as the constraints allow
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
  judge gen a --seed 7                          print a small input
  judge gen a --set n=3 --set k=1..2
  judge gen a --max > big.in                    print the largest input
  judge gen --spec a.spec --max --shape star    use a spec without a problem";

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let generate = Generate {
            target: self.target,
            overrides: Overrides { spec: self.spec.spec, ..self.sandbox.overrides() },
            seed: self.seed,
            size: if self.max { InputSize::LARGEST } else { InputSize::OfSeed },
            shape: self.shape,
            set: self.set.set,
        };
        generate.run(&Events::new(Diagnostics)).map(|()| Exit::Passed)
    }
}
