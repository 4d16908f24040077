//! What one attempt at an input aims for, and the pattern that this gives each variable.

use super::pattern::{Pattern, Spread};
use super::request::{InputRequest, Scale};
use super::rng::Rng;
use super::shape::{self, Shape, ShapeKind};
use crate::spec::model::{Model, Role};
use crate::spec::var_set::Var;

pub struct Strategy {
    pub scale: Scale,
    /// How many attempts failed before this one.
    pub attempt: u32,
    /// With none, patterns and structures are picked at random.
    shape: Option<Shape>,
}

impl Strategy {
    pub fn new(request: &InputRequest, attempt: u32) -> Self {
        let shape = match request.shape {
            Some(shape) if attempt < 2 || !shape.is_random() => Some(shape.clone()),
            _ if request.scale.is_largest() && attempt < 8 => Some(Shape::random()),
            _ => None,
        };
        Self { scale: request.scale, attempt, shape }
    }

    pub fn has_shape(&self) -> bool {
        self.shape.is_some()
    }

    pub fn shape_kind(&self) -> ShapeKind {
        self.shape.as_ref().map_or(ShapeKind::Plain, |shape| shape.kind)
    }

    /// One pattern for each variable.
    pub fn patterns(&self, model: &Model, rng: &mut Rng) -> Vec<Pattern> {
        let Some(shape) = &self.shape else {
            return self.random_patterns(model, rng);
        };
        let ends = shape::range_ends(model);
        let is_choice = |var: Var| model.variables[var].role == Role::Choice;
        let pattern = |var: Var| match shape.kind {
            ShapeKind::Form(form) if is_choice(var) => Pattern::window(form, 0),
            _ if is_choice(var) => Pattern::UNIFORM,
            ShapeKind::LongRanges if ends.upper.contains(var) => Pattern::HIGHEST,
            ShapeKind::LongRanges if ends.lower.contains(var) => Pattern::LOWEST,
            _ if shape::is_element(model, var) => shape.elements,
            _ => shape.singles,
        };
        (0..model.variables.len()).map(pattern).collect()
    }

    /// Variables often share a pattern, so that their values coincide: a query then finds an
    /// element, and two lists have values in common.
    fn random_patterns(&self, model: &Model, rng: &mut Rng) -> Vec<Pattern> {
        use Spread::{Ascending, Descending, Uniform};
        let (shared, sharing) = (self.random_pattern(rng), rng.below(3));
        let mut patterns = Vec::new();
        for variable in &model.variables {
            let is_shared = rng.below(2) < sharing;
            patterns.push(if variable.role == Role::Choice {
                Pattern::whole(rng.pick(&[Uniform, Uniform, Uniform, Ascending, Descending]))
            } else if is_shared {
                shared
            } else {
                self.random_pattern(rng)
            });
        }
        patterns
    }

    pub fn random_pattern(&self, rng: &mut Rng) -> Pattern {
        match self.scale {
            Scale::SmallValues(length) => Pattern::random(rng, length, self.attempt < 4),
            Scale::AnyValues(length) => Pattern::random(rng, length, false),
            Scale::Largest { .. } => Pattern::random(rng, 100, false),
        }
    }
}
