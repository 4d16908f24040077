//! What one attempt at an input aims for, and the pattern that this gives each variable.

use super::pattern::Pattern;
use super::request::{InputRequest, Scale};
use super::rng::Rng;
use super::shape::{self, Shape};
use super::spread::Spread;
use crate::spec::model::{LoopId, Model, Role};
use crate::spec::read::{self, TestLoop};
use crate::spec::var_set::Var;

/// The most values that any input may have.
pub const MAX_VALUES: usize = 50_000_000;

pub struct Strategy {
    pub scale: Scale,
    /// How many attempts failed before this one.
    pub attempt: u32,
    pub max_values: usize,
    /// With none, patterns and structures are picked at random.
    shape: Option<Shape>,
    packed: Option<TestLoop>,
}

impl Strategy {
    pub fn new(model: &Model, request: &InputRequest, attempt: u32) -> Self {
        let shape = match request.shape {
            Some(shape) if attempt < 2 || !shape.is_random() => Some(shape.clone()),
            _ if request.scale.is_largest() && attempt < 8 => Some(Shape::random(model)),
            _ => None,
        };
        let is_packed = matches!(request.scale, Scale::Packed { .. });
        let packed = is_packed.then(|| read::test_loop(model)).flatten();
        Self { scale: request.scale, attempt, max_values: MAX_VALUES, shape, packed }
    }

    pub fn with_max_values(self, max_values: usize) -> Self {
        Self { max_values: max_values.min(MAX_VALUES), ..self }
    }

    pub fn shape(&self) -> Option<&Shape> {
        self.shape.as_ref()
    }

    pub fn has_shape(&self) -> bool {
        self.shape.is_some()
    }

    /// Whether this is the loop over the tests of a packed input.
    pub fn packs(&self, id: LoopId) -> bool {
        self.packed.as_ref().is_some_and(|tests| tests.id == id)
    }

    pub fn counts_packed_tests(&self, model: &Model, var: Var) -> bool {
        self.packed.as_ref().is_some_and(|tests| model.loops[tests.id].count.vars().contains(var))
    }

    /// One pattern for each variable. Without a shape, variables often share a pattern, so that
    /// their values coincide: a query then finds an element, and two lists have values in common.
    pub fn patterns(&self, model: &Model, rng: &mut Rng) -> Vec<Pattern> {
        if let Some(shape) = &self.shape {
            return shape.patterns.clone();
        }
        let is_small = self.has_small_values(rng);
        let shared = match is_small {
            true => Pattern::near_zero(rng, self.scale.length()),
            false => Pattern::for_elements(rng, self.scale.length()),
        };
        let sharing = rng.pick(&[0, 0, 1, 2]);
        let pattern = |var: Var| {
            let variable = &model.variables[var];
            let may_share = is_small || shape::is_element(model, var);
            if variable.role != Role::Choice && may_share && rng.below(2) < sharing {
                shared.with_places(variable.places, rng)
            } else {
                random_pattern(model, var, self.scale.length(), is_small, rng)
            }
        };
        (0..model.variables.len()).map(pattern).collect()
    }

    pub fn random_pattern(&self, model: &Model, var: Var, rng: &mut Rng) -> Pattern {
        random_pattern(model, var, self.scale.length(), self.has_small_values(rng), rng)
    }

    /// Small values may break a rule, so later attempts give them up.
    fn has_small_values(&self, rng: &mut Rng) -> bool {
        self.attempt < 4
            && match self.scale {
                Scale::SmallValues(_) => true,
                Scale::Packed { has_small_values, .. } => has_small_values || rng.one_in(2),
                _ => false,
            }
    }
}

/// For lists of about `length` values. With `is_small`, the values stay near zero.
pub fn random_pattern(
    model: &Model,
    var: Var,
    length: u64,
    is_small: bool,
    rng: &mut Rng,
) -> Pattern {
    use Spread::{Ascending, Descending, Uniform};
    let variable = &model.variables[var];
    let pattern = if variable.role == Role::Choice {
        let (low, high) = (Spread::MOSTLY_LOW, Spread::MOSTLY_HIGH);
        Pattern::whole(rng.pick(&[Uniform, Uniform, Uniform, Ascending, Descending, low, high]))
    } else if is_small {
        Pattern::near_zero(rng, length)
    } else if shape::is_element(model, var) {
        Pattern::for_elements(rng, length)
    } else {
        Pattern::for_single(rng, length)
    };
    pattern.with_places(variable.places, rng)
}
