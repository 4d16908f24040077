//! Whether an input is valid, by the problem's `input.spec` and its validator.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::program::InputProgram;
use crate::disk::{self, shown};
use crate::judging::{Harness, refuse_hidden_cases};
use crate::model::{Bytes, Data, Ending, Problem};
use crate::spec::Spec;

/// An input is checked in memory.
const LARGEST_INPUT: Bytes = Bytes::mib(1024);

pub struct Constraints {
    pub spec: Option<Spec>,
    validator: Option<InputProgram>,
}

impl Constraints {
    pub fn build(harness: &Harness, problem: &Problem) -> Result<Self> {
        refuse_hidden_cases(problem, &harness.cache)?;
        let build = |source| InputProgram::build(harness, problem, source, "validator");
        let validator = problem.testing.validator.as_ref().map(build);
        let spec = read_spec(problem)?;
        Ok(Self { spec, validator: validator.transpose()? })
    }

    /// How `input` breaks them, if it does.
    pub fn violation(&self, harness: &Harness, input: &Data) -> Result<Option<String>> {
        if self.spec.is_none() && self.validator.is_none() {
            return Ok(None);
        }
        let input = input.cleaned(&harness.cache)?;
        if let Some(spec) = &self.spec {
            ensure!(
                input.size()? <= LARGEST_INPUT.0,
                "an input over {LARGEST_INPUT} is not checked against input.spec"
            );
            if let Err(violation) = spec.validate(&input.slice(0, LARGEST_INPUT.0)?) {
                return Ok(Some(violation.to_string()));
            }
        }
        self.validator.as_ref().map_or(Ok(None), |validator| validate(harness, validator, &input))
    }

    /// The same for an input that the spec has made, which only the validator can reject.
    pub fn validator_violation(&self, harness: &Harness, input: &[u8]) -> Result<Option<String>> {
        let ask = |validator| validate(harness, validator, &Data::Memory(input.into()));
        self.validator.as_ref().map_or(Ok(None), ask)
    }
}

pub fn read_spec(problem: &Problem) -> Result<Option<Spec>> {
    let read = |path: &Path| Ok(Spec::parse(&shown(path), &disk::read_piped_text(path)?)?);
    problem.testing.spec.as_deref().map(read).transpose()
}

/// A failed assertion is a usual way to reject an input.
fn validate(harness: &Harness, validator: &InputProgram, input: &Data) -> Result<Option<String>> {
    let (exit, _) = validator.run(harness, &[], Some(input))?;
    let failure = || format!("{} {}", validator.name, exit.describe_failure());
    match exit.ending {
        Ending::Exited(0 | 42) => Ok(None),
        Ending::Stopped(_) => bail!("the validator {}", failure()),
        Ending::Exited(_) | Ending::Crashed(_) => Ok(Some(failure())),
    }
}
