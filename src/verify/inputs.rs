//! Checking a problem's inputs against its constraints, and against a package's input validators.

use anyhow::{Result, bail};

use crate::event::InvalidInput;
use crate::inputs::{Constraints, InputProgram};
use crate::judging::{Harness, map_in_parallel};
use crate::model::{Case, Ending, InputValidator, Problem};

/// What a package's validator exits with if the input is valid.
const VALID: i32 = 42;

/// None if there is nothing to check them with.
pub fn invalid(harness: &Harness, problem: &Problem) -> Result<Option<Vec<InvalidInput>>> {
    let validators = build_validators(harness, problem)?;
    if problem.testing.spec.is_none()
        && problem.testing.validator.is_none()
        && validators.is_empty()
    {
        return Ok(None);
    }
    let constraints = Constraints::build(harness, problem)?;
    harness.events.status("checking the inputs");
    let found = map_in_parallel(&problem.cases, harness.threads, |case| {
        let mut reason = constraints.violation(harness, &case.input)?;
        for (validator, program) in &validators {
            if reason.is_none() {
                reason = ask(harness, validator, program, case)?;
            }
        }
        Ok(reason.map(|reason| InvalidInput { case: case.name.clone(), reason }))
    });
    harness.events.idle();
    Ok(Some(found?.into_iter().flatten().collect()))
}

/// One that cannot be built gets a warning, because the submissions can be judged without it.
fn build_validators<'a>(
    harness: &Harness,
    problem: &'a Problem,
) -> Result<Vec<(&'a InputValidator, InputProgram)>> {
    let mut built = Vec::new();
    for validator in problem.testing.input_validators.iter() {
        let source = validator.source.clone().map_err(anyhow::Error::msg);
        match source.and_then(|it| InputProgram::build(harness, problem, &it, "input validator")) {
            Ok(program) => built.push((validator, program)),
            Err(error) => {
                harness.token().check()?;
                let (id, name) = (&problem.id, &validator.name);
                harness
                    .events
                    .warn(format!("the input validator {name} of {id} is not run: {error:#}"));
            }
        }
    }
    Ok(built)
}

fn ask(
    harness: &Harness,
    validator: &InputValidator,
    program: &InputProgram,
    case: &Case,
) -> Result<Option<String>> {
    let arguments = validator.arguments.get(&case.name).map_or(&[][..], Vec::as_slice);
    let input = case.input.cleaned(&harness.cache)?;
    let (exit, _) = program.run(harness, arguments, Some(&input))?;
    let failure = || format!("{} {}", validator.name, exit.describe_failure());
    match exit.ending {
        Ending::Exited(VALID) => Ok(None),
        Ending::Exited(0) => {
            Ok(Some(format!("{} exited with 0, but only {VALID} accepts", validator.name)))
        }
        Ending::Stopped(_) => bail!("on {}, the input validator {}", case.name, failure()),
        Ending::Exited(_) | Ending::Crashed(_) => Ok(Some(failure())),
    }
}
