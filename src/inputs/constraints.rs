//! Whether an input is valid, by the problem's `input.spec` and its validator.

use std::path::Path;
use std::sync::OnceLock;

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
    forked_validator: OnceLock<InputProgram>,
}

impl Constraints {
    pub fn build(harness: &Harness, problem: &Problem) -> Result<Self> {
        refuse_hidden_cases(problem, &harness.cache)?;
        let build = |source| InputProgram::build(harness, problem, source, "validator");
        let validator = problem.testing.validator.as_ref().map(build);
        let spec = read_spec(problem)?;
        Ok(Self { spec, validator: validator.transpose()?, forked_validator: OnceLock::new() })
    }

    /// From now on a forked validator is asked. Gives a note if it cannot be forked.
    pub fn fork_validator(&self, harness: &Harness, problem: &Problem) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if let Some(source) = &problem.testing.validator
            && let Some(forked) =
                InputProgram::build_forked(harness, problem, source, "validator", &mut notes)?
        {
            _ = self.forked_validator.set(forked);
        }
        Ok(notes)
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
        self.ask_validator(harness, &input)
    }

    /// The same for an input that the spec has made, which only the validator can reject.
    pub fn validator_violation(&self, harness: &Harness, input: &[u8]) -> Result<Option<String>> {
        match self.validator {
            Some(_) => self.ask_validator(harness, &Data::Memory(input.into())),
            None => Ok(None),
        }
    }

    /// What the ordinary validator says about an input that the forked one has accepted.
    pub fn confirmed_violation(&self, harness: &Harness, input: &[u8]) -> Result<Option<String>> {
        let validator = self.validator.as_ref().filter(|_| self.forked_validator.get().is_some());
        validator.map_or(Ok(None), |it| validate(harness, it, &Data::Memory(input.into())))
    }

    pub fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    /// Only the ordinary validator can be blamed for an error, such as a hang.
    fn ask_validator(&self, harness: &Harness, input: &Data) -> Result<Option<String>> {
        let ask = |validator| validate(harness, validator, input);
        match self.forked_validator.get().map(ask) {
            Some(Ok(violation)) => Ok(violation),
            _ => self.validator.as_ref().map_or(Ok(None), ask),
        }
    }
}

pub fn read_spec(problem: &Problem) -> Result<Option<Spec>> {
    let read = |path: &Path| Ok(Spec::parse(&shown(path), &disk::read_piped_text(path)?)?);
    problem.testing.spec.as_deref().map(read).transpose()
}

/// Where a message tells the user to write the spec.
pub fn shown_spec_path(problem: &Problem) -> String {
    shown(&problem.folder.join("input.spec"))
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
