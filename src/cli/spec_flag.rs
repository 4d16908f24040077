//! `--spec` and `--set`, for the commands that make inputs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use crate::judging::Inputs;
use crate::model::Problem;
use crate::report::phrases::quoted;
use crate::spec::{FixedValue, Spec};

#[derive(Args, Clone, Default)]
pub struct SpecFlag {
    /// Make inputs from this file, not from the problem's input.spec or gen.*
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
}

impl SpecFlag {
    pub fn path(&self) -> Option<&Path> {
        self.spec.as_deref()
    }

    pub fn apply(&self, problem: &mut Problem) {
        if self.spec.is_some() {
            (problem.spec, problem.generator) = (self.spec.clone(), None);
        }
    }

    /// The flag again, with a space before it, for a command that is printed.
    pub fn spelled(&self) -> String {
        let spell = |path: &Path| format!(" --spec {}", quoted(&path.to_string_lossy()));
        self.path().map(spell).unwrap_or_default()
    }
}

#[derive(Args, Clone, Default)]
pub struct SetFlag {
    /// Fix a value, or each element of a list, to a number or to LOW..HIGH; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

impl SetFlag {
    pub fn settings(&self, inputs: &Inputs) -> Result<Vec<FixedValue>> {
        self.set.iter().map(|text| Ok(spec_for("--set", inputs)?.fixed_value(text)?)).collect()
    }

    pub fn spelled(&self) -> String {
        self.set.iter().map(|text| format!(" --set {}", quoted(text))).collect()
    }
}

pub fn spec_for<'a>(flag: &str, inputs: &'a Inputs) -> Result<&'a Spec> {
    let spec = inputs.constraints.spec.as_ref();
    spec.with_context(|| {
        format!("{flag} needs an input.spec; a gen.* takes only a seed and a size")
    })
}
