//! Drops tests, elements, rows, columns, edges and vertices, by lowering the size that counts them.

use super::cut::{Cut, Labels, first_label, labels_of};
use super::flat_input::FlatInput;
use super::rewrite::{formulas, rewrite};
use super::shrinker::Shrinker;
use crate::spec::model::Model;
use crate::spec::var_set::{Var, VarSet};

/// A cut is tried at this many places, and then a shorter one is tried.
const PLACES: i128 = 24;
/// The same for a large input, on which every run is slow.
const PLACES_WHEN_LARGE: i128 = 4;
/// An input with more values than this is large.
const LARGE_INPUT: usize = 5000;
/// Up to this size, a single element is tried at every place.
const MAX_EXHAUSTIVE: i128 = 200;
/// A removed vertex is tried merged into this many of its neighbours.
const MAX_NEIGHBOURS: usize = 3;

pub fn is_large(shrinker: &Shrinker) -> bool {
    shrinker.cells.values.len() > LARGE_INPUT
}

/// A size that must stay large can use up all the effort. So in a large input, each size is first
/// tried once at its minimum.
pub fn cut_whole_lists(shrinker: &mut Shrinker) {
    if !is_large(shrinker) {
        return;
    }
    for var in shrinker.model.sizes.iter() {
        let Some(cell) = shrinker.cells.first_cell_of(var) else { continue };
        let least = shrinker.ranges[var].low.max(0);
        let cut = Cut { cell, by: shrinker.cells.values[cell] - least, after: least, labels: None };
        if cut.by > 0 {
            try_cut(shrinker, cut, labels_of(shrinker.model, var));
        }
    }
}

pub fn cut_sizes(shrinker: &mut Shrinker) {
    let sizes = formulas(shrinker.model)
        .fold(shrinker.model.sizes, |sizes, (_, formula)| sizes | formula.vars());
    let mut cell = 0;
    while cell < shrinker.cells.values.len() && !shrinker.is_done() {
        if sizes.contains(shrinker.cells.vars[cell]) {
            cut_size(shrinker, cell);
        }
        cell += 1;
    }
}

fn cut_size(shrinker: &mut Shrinker, cell: usize) {
    let var = shrinker.cells.vars[cell];
    let least = shrinker.ranges[var].low.max(0);
    let labels = labels_of(shrinker.model, var);
    let mut by = shrinker.cells.values[cell] - least;
    while by > 0 && !shrinker.is_done() {
        let mut after = shrinker.cells.values[cell] - by;
        let mut misses = 0;
        let places = if is_large(shrinker) { PLACES_WHEN_LARGE } else { PLACES };
        while by <= shrinker.cells.values[cell] - least
            && (misses < places || shrinker.cells.values[cell] <= MAX_EXHAUSTIVE)
        {
            if !try_cut(shrinker, Cut { cell, by, after, labels: None }, labels) {
                misses += 1;
                if after == 0 {
                    break;
                }
            }
            // A short cut moves one element at a time, so that it misses no place.
            after = (after - if by <= 4 && after <= 16 { 1 } else { by })
                .clamp(0, shrinker.cells.values[cell] - by.min(shrinker.cells.values[cell]));
        }
        // Powers of two, and 3, also suit sizes that must be even, or a multiple of something.
        by = if by <= 4 { by - 1 } else { 1 << (by - 1).ilog2() };
    }
}

/// Tries a cut with the labels renumbered, and with them left as they are.
fn try_cut(shrinker: &mut Shrinker, cut: Cut, vars: VarSet) -> bool {
    let mut variants = Vec::new();
    if !vars.is_empty() {
        let first = first_label(shrinker.model, vars);
        let start = first + cut.after;
        let beside = [start - 1, start + cut.by].into_iter().filter(|&replacement| {
            (first..first + shrinker.cells.values[cut.cell]).contains(&replacement)
        });
        let neighbours =
            if cut.by == 1 { neighbours(shrinker, cut.cell, start) } else { Vec::new() };
        let replacements = neighbours.into_iter().chain(beside).chain([first]);
        variants.extend(
            replacements.map(|replacement| Cut {
                labels: Some(Labels { vars, first, replacement }),
                ..cut
            }),
        );
    }
    variants.push(cut);
    let next = shrinker.cells.vars.get(cut.cell + 1);
    let is_long = next.is_some_and(|&digit| shrinker.model.variables[digit].is_long_number);
    variants
        .into_iter()
        .any(|cut| shrinker.offer(&|model, cells| rewrite(model, &cells.values, Some(cut))))
        || is_long && shrinker.offer(&|model, cells| all_nines(model, cells, cut))
}

/// For a cut that shortens a long number, the largest number of the new length. From `1000`, dropping
/// digits would never reach `999`.
fn all_nines(model: &Model, cells: &FlatInput, cut: Cut) -> Option<FlatInput> {
    let mut shorter = rewrite(model, &cells.values, Some(cut))?;
    let length = usize::try_from(shorter.values[cut.cell]).ok()?;
    shorter.values.get_mut(cut.cell + 1..=cut.cell + length)?.fill(b'9'.into());
    Some(shorter)
}

/// The vertices that share an edge with `vertex`, in the graph that the size in `cell` measures.
fn neighbours(shrinker: &Shrinker, cell: usize, vertex: i128) -> Vec<i128> {
    let cells = &shrinker.cells;
    let size = cells.vars[cell];
    let Some(graph) = shrinker.model.graphs().find(|graph| graph.last_vertex.vars().contains(size))
    else {
        return Vec::new();
    };
    let values_of = |end: Var| {
        let later = (cell + 1..cells.vars.len()).take_while(|&later| cells.vars[later] != size);
        later.filter(move |&later| cells.vars[later] == end).map(|later| cells.values[later])
    };
    values_of(graph.u)
        .zip(values_of(graph.v))
        .filter(|&(u, v)| (u == vertex) != (v == vertex))
        .map(|(u, v)| if u == vertex { v } else { u })
        .take(MAX_NEIGHBOURS)
        .collect()
}
