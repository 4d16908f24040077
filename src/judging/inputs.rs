//! Where fresh inputs come from: the problem's `gen.*`, or else its `input.spec`.
//!
//! An input depends on its request alone, so `judge gen` can print whatever another command tried.

use anyhow::{Result, bail, ensure};

use super::{Constraints, Judge};
use crate::build::Announce;
use crate::disk::shown;
use crate::model::{Data, Ending, Problem, Program, Rules};
use crate::spec::{Generated, Request, Scale};

/// How many of a spec's inputs the validator may refuse for one request.
const SMALL_DRAWS: u64 = 200;
const LARGEST_DRAWS: u64 = 10;
/// Far from any seed that a person would type or that a search would reach.
const REDRAW_STRIDE: u64 = 1 << 40;

pub struct Inputs {
    pub constraints: Constraints,
    generator: Option<(String, Program)>,
    has_validator: bool,
    rules: Rules,
}

/// An input that is legal, or why the last that was drawn is not.
pub type Drawn = Result<Generated, String>;

impl Inputs {
    pub fn of(judge: &Judge, problem: &Problem, announce: Announce) -> Result<Self> {
        ensure!(
            problem.spec.is_some() || problem.generator.is_some(),
            "nothing describes the inputs of {}. Write {}, or name such a file with --spec:\n\n{EXAMPLE}",
            problem.id,
            shown(&problem.folder.join("input.spec")),
        );
        let constraints = Constraints::of(judge, problem, announce)?;
        let generator = problem.generator.as_ref().map(|source| {
            anyhow::Ok((source.name.clone(), judge.build_jury(source, "generator", announce)?))
        });
        Ok(Self {
            constraints,
            generator: generator.transpose()?,
            has_validator: problem.validator.is_some(),
            rules: problem.rules.clone(),
        })
    }

    /// The name of the `gen.*`, if there is one.
    pub fn generator(&self) -> Option<&str> {
        self.generator.as_ref().map(|(name, _)| name.as_str())
    }

    /// Like [`Self::draw`], for a caller that has no other request to try.
    pub fn make(&self, judge: &Judge, request: &Request) -> Result<Generated> {
        self.draw(judge, request)?.or_else(|why| bail!("seed {}: {why}", request.seed))
    }

    /// A shape or a setting means something only to the spec, so they go past the `gen.*`.
    pub fn draw(&self, judge: &Judge, request: &Request) -> Result<Drawn> {
        let is_plain = request.shape.is_none() && request.settings.is_empty();
        match (&self.generator, &self.constraints.spec) {
            (Some((name, program)), spec) if is_plain || spec.is_none() => {
                self.run_generator(judge, name, program, request)
            }
            (_, Some(spec)) => {
                let is_largest = matches!(request.scale, Scale::Largest { .. });
                let draws = if is_largest { LARGEST_DRAWS } else { SMALL_DRAWS };
                let mut objection = String::new();
                for draw in 0..draws {
                    let seed = request.seed.wrapping_add(draw * REDRAW_STRIDE);
                    let input = spec.generate(&Request { seed, ..*request })?;
                    let copy = self.has_validator.then(|| input.text.clone().into());
                    let Some(copy) = copy else { return Ok(Ok(input)) };
                    let found = self.constraints.objection(judge, &copy)?;
                    let Some(why) = found else { return Ok(Ok(input)) };
                    objection = why;
                }
                Ok(Err(format!(
                    "the validator refused {draws} of the spec's inputs in a row; tighten the spec, or write a gen.*. On the last, {objection}"
                )))
            }
            _ => unreachable!("there is a spec or a generator"),
        }
    }

    fn run_generator(
        &self,
        judge: &Judge,
        name: &str,
        program: &Program,
        request: &Request,
    ) -> Result<Drawn> {
        let (seed, size) = (request.seed, generator_size(request.scale));
        let program = program.with_arguments([seed.to_string(), size.to_string()]);
        let reply = judge.consult(&program, &self.rules, None)?;
        ensure!(
            reply.ending == Ending::CLEAN,
            "with seed {seed} and size {size}, the generator {name} {}",
            reply.misfortune()
        );
        let input: Data = reply.stdout.cleaned(&judge.cache)?.unwrap_or(reply.stdout);
        if let Some(why) = self.constraints.violation(judge, &input)? {
            return Ok(Err(format!("what {name} printed at size {size} is not legal: {why}")));
        }
        let text = input.slice(0, u64::MAX)?;
        Ok(Ok(Generated { size: text.len() as u128, text }))
    }
}

const EXAMPLE: &str = "    n k
    a[n]
    where
    1 <= k <= n <= 2*10^5
    -10^9 <= a <= 10^9

A gen.* there also serves: it takes a seed and a size from 1 to 100, and prints an input";

/// The second argument of a `gen.*`.
fn generator_size(scale: Scale) -> u64 {
    match scale {
        Scale::Gentle(length) | Scale::UpTo(length) => length.clamp(1, 100),
        Scale::Largest { halvings } => 100u64.checked_shr(halvings).unwrap_or(0).max(1),
    }
}
