//! What `--shape` takes: the names of features and mixes, joined by `+`.

use super::features::{Feature, SPARSE, features};
use super::mix;
use super::shape::{RANDOM, Shape};
use crate::spec::error::Diagnostic;
use crate::spec::model::Model;

const MIX: &str = "mix-";

/// `random`, and then a shape for each feature. Where extra edges can hide a path or a star, those
/// come without them too.
pub fn all_shapes(model: &Model) -> Vec<Shape> {
    let shape = |(name, feature): (String, Feature)| {
        let mut shape = Shape { name, ..Shape::random(model) };
        feature.add_to(&mut shape, model);
        shape
    };
    let bare = ["path", "star"].map(|tree| named_shape(model, &format!("{tree}+{SPARSE}")));
    let named = features(model).into_iter().map(shape).chain(bare.into_iter().flatten());
    [Shape::random(model)].into_iter().chain(named).collect()
}

/// A later part of the name overrides an earlier one.
pub fn named_shape(model: &Model, name: &str) -> Result<Shape, Diagnostic> {
    let (features, mut shape) = (features(model), Shape::random(model));
    let mut parts = Vec::new();
    for part in name.split('+').map(str::trim) {
        let lower = part.to_ascii_lowercase();
        let seed = lower.strip_prefix(MIX).and_then(|seed| seed.parse().ok());
        match (features.iter().find(|(name, _)| name.eq_ignore_ascii_case(part)), seed) {
            (Some((name, feature)), _) => {
                feature.add_to(&mut shape, model);
                parts.push(name.clone());
            }
            (None, Some(seed)) => {
                mix::add_to(&mut shape, model, &features, seed);
                parts.push(lower);
            }
            (None, None) if lower == RANDOM => {}
            (None, None) => {
                let names = [RANDOM].into_iter().chain(features.iter().map(|(name, _)| &**name));
                return Err(Diagnostic::without_span(format!(
                    "no shape is called `{part}`; this spec has {}, and {MIX}1, {MIX}2 and so on",
                    Vec::from_iter(names).join(", ")
                )));
            }
        }
    }
    if !parts.is_empty() {
        shape.name = parts.join("+");
    }
    Ok(shape)
}

/// The name of a shape that has the random changes of `seed` on top of another.
pub fn mixed_name(base: &str, seed: u64) -> String {
    if base == RANDOM { format!("{MIX}{seed}") } else { format!("{base}+{MIX}{seed}") }
}
