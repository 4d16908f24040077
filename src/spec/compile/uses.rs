//! Applies a constraint to each use of a name that the layout has more than once.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::builder::ModelBuilder;
use crate::spec::model::Role;
use crate::spec::syntax::Name;
use crate::spec::var_set::{Var, VarSet};

/// The ways to read the names of one comparison.
///
/// There is one for each use of the most deeply repeated name, and each other name is then its
/// nearest use. If some of these readings have all their values at hand, the others are left out.
pub fn readings(builder: &ModelBuilder, names: &[Name]) -> Vec<HashMap<String, Var>> {
    let model = &builder.model;
    let uses: Vec<(&Name, VarSet)> = names
        .iter()
        .filter_map(|name| Some((name, builder.uses(&name.text, name.span).ok()?)))
        .collect();
    let weight = |uses: &VarSet| {
        let depth = uses.iter().map(|var| model.variables[var].loops_around().len()).max();
        (depth, uses.iter().all(|var| model.variables[var].role != Role::Index), uses.len())
    };
    let Some(anchors) = uses.iter().map(|&(_, uses)| uses).max_by_key(weight) else {
        return vec![HashMap::new()];
    };
    let (mut whole, mut others) = (Vec::new(), Vec::new());
    for anchor in anchors.iter() {
        let is_at_hand = |var: Var| {
            model.variables[anchor].loops_around().starts_with(model.variables[var].loops_around())
        };
        let nearness = |&var: &Var| {
            let [own, line] = [var, anchor].map(|var| model.variables[var].span.line);
            (var == anchor, is_at_hand(var), own <= line, Reverse(own.abs_diff(line)))
        };
        let reading: HashMap<_, _> = uses
            .iter()
            .filter_map(|(name, uses)| Some((name.text.clone(), uses.iter().max_by_key(nearness)?)))
            .collect();
        if reading.values().all(|&var| is_at_hand(var)) { &mut whole } else { &mut others }
            .push(reading);
    }
    if whole.is_empty() { others } else { whole }
}
