//! Whether an input is legal, by the problem's `input.spec` and its validator.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::Harness;
use crate::build::Announce;
use crate::disk::{self, shown};
use crate::model::{Bytes, Data, Ending, Problem, Program, Rules};
use crate::spec::Spec;

/// An input is checked in memory.
const LARGEST_INPUT: Bytes = Bytes::mib(1024);

pub struct Constraints {
    pub spec: Option<Spec>,
    validator: Option<(String, Program)>,
    rules: Rules,
}

impl Constraints {
    pub fn of(harness: &Harness, problem: &Problem, announce: Announce) -> Result<Self> {
        harness.refuse_hidden_cases(problem)?;
        let read =
            |path: &Path| anyhow::Ok(Spec::parse(&shown(path), &disk::read_piped_text(path)?)?);
        let validator = problem.validator.as_ref().map(|source| {
            anyhow::Ok((
                source.name.clone(),
                harness.build_jury(problem, source, "validator", announce)?,
            ))
        });
        Ok(Self {
            spec: problem.spec.as_deref().map(read).transpose()?,
            validator: validator.transpose()?,
            rules: problem.rules.clone(),
        })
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
        self.objection(harness, &input)
    }

    /// What the validator alone has against `input`. A failed assertion is a usual way to object.
    pub fn objection(&self, harness: &Harness, input: &Data) -> Result<Option<String>> {
        let Some((name, validator)) = &self.validator else { return Ok(None) };
        let reply = harness.consult(validator, &self.rules, Some(input))?;
        match reply.ending {
            Ending::Exited(0 | 42) => Ok(None),
            Ending::Stopped(_) => bail!("the validator {name} {}", reply.describe_failure()),
            Ending::Exited(_) | Ending::Crashed(_) => {
                Ok(Some(format!("{name} {}", reply.describe_failure())))
            }
        }
    }
}
