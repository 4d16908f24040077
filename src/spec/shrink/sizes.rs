//! Drops tests, elements, rows, columns, edges and vertices, by lowering the size that counts them.

use super::Shrinker;
use super::rewrite::{Cut, Labels, formulas, rewrite};
use crate::spec::expr::{Expr, Var, Vars, members, set_of};
use crate::spec::model::{Model, RuleKind, StructureKind};

/// A stretch is tried at no more places than this before a shorter one is.
const PLACES: i128 = 24;
/// The same for an input of over so many values, whose every run is slow.
const PLACES_WHEN_LARGE: i128 = 4;
const LARGE_INPUT: usize = 5000;
/// Up to this size, a single element is tried at every place.
const MAX_EXHAUSTIVE: i128 = 200;

impl Shrinker<'_> {
    /// A size that must stay large can use up all the effort. So first, each other size and each
    /// list of values gets one try at going altogether.
    pub(super) fn cut_whole_lists(&mut self) {
        if self.cells.values.len() <= LARGE_INPUT {
            return;
        }
        for var in members(self.model.sizes) {
            let Some(cell) = self.cells.vars.iter().position(|&own| own == var) else { continue };
            let least = self.ranges[var].low.max(0);
            let cut = Cut { cell, by: self.cells.values[cell] - least, after: least, labels: None };
            if cut.by > 0 {
                self.cut(cut, labels_of(self.model, var));
            }
        }
        if self.cells.values.len() > LARGE_INPUT {
            self.clear_variables();
        }
    }

    pub(super) fn cut_sizes(&mut self) {
        let sizes = formulas(self.model)
            .fold(self.model.sizes, |sizes, (_, formula)| sizes | formula.vars());
        let mut cell = 0;
        while cell < self.cells.values.len() && !self.is_done() {
            if sizes >> self.cells.vars[cell] & 1 == 1 {
                self.cut_size(cell);
            }
            cell += 1;
        }
    }

    fn cut_size(&mut self, cell: usize) {
        let var = self.cells.vars[cell];
        let least = self.ranges[var].low.max(0);
        let labels = labels_of(self.model, var);
        let mut by = self.cells.values[cell] - least;
        while by > 0 && !self.is_done() {
            let mut after = self.cells.values[cell] - by;
            let mut misses = 0;
            let places =
                if self.cells.values.len() > LARGE_INPUT { PLACES_WHEN_LARGE } else { PLACES };
            while by <= self.cells.values[cell] - least
                && (misses < places || self.cells.values[cell] <= MAX_EXHAUSTIVE)
            {
                if !self.cut(Cut { cell, by, after, labels: None }, labels) {
                    misses += 1;
                    if after == 0 {
                        break;
                    }
                }
                // A short stretch slides, so that it finds any run that can go.
                after = (after - if by <= 4 && after <= 16 { 1 } else { by })
                    .clamp(0, self.cells.values[cell] - by.min(self.cells.values[cell]));
            }
            // Powers of two, and 3, also suit sizes that must be even, or a multiple of something.
            by = if by <= 4 { by - 1 } else { 1 << (by - 1).ilog2() };
        }
    }

    /// Tries a cut with the labels renumbered, and with them left as they are.
    fn cut(&mut self, cut: Cut, vars: Vars) -> bool {
        let mut variants = Vec::new();
        if vars != 0 {
            let first = members(vars)
                .map(|var| self.model.variables[var].range.low)
                .min()
                .unwrap_or(1)
                .clamp(0, 1);
            let start = first + cut.after;
            let beside = [start - 1, start + cut.by].into_iter().filter(|&replacement| {
                (first..first + self.cells.values[cut.cell]).contains(&replacement)
            });
            let replacements = self
                .neighbours(cut.cell, start)
                .take(if cut.by == 1 { 3 } else { 0 })
                .chain(beside)
                .chain([first]);
            variants.extend(replacements.map(|replacement| Cut {
                labels: Some(Labels { vars, first, replacement }),
                ..cut
            }));
        }
        variants.push(cut);
        variants
            .into_iter()
            .any(|cut| self.offer(|model, cells| rewrite(model, &cells.values, Some(cut))))
    }

    /// The vertices that share an edge with `vertex`, in the graph that the size in `cell` measures.
    fn neighbours(&self, cell: usize, vertex: i128) -> impl Iterator<Item = i128> {
        let size = self.cells.vars[cell];
        let graph = self
            .model
            .loops
            .iter()
            .filter_map(|list| list.graph())
            .find(|(graph, ..)| graph.last_vertex.vars() >> size & 1 == 1);
        let ends = move |end: Option<Var>| {
            let later = self.cells.vars.iter().zip(&self.cells.values).skip(cell + 1);
            later
                .take_while(move |(var, _)| end.is_some() && **var != size)
                .filter(move |(var, _)| Some(**var) == end)
                .map(|(_, value)| *value)
        };
        let edges = ends(graph.map(|graph| graph.1)).zip(ends(graph.map(|graph| graph.2)));
        edges
            .filter(move |&(u, v)| (u == vertex) != (v == vertex))
            .map(move |(u, v)| if u == vertex { v } else { u })
    }
}

/// The values that a size bounds from above, directly or through others: positions and vertices.
fn labels_of(model: &Model, size: Var) -> Vars {
    let mut bounded: Vars = 1 << size;
    let rules = model.rules.iter().filter(|rule| !matches!(rule.kind, RuleKind::Overall(_)));
    for _ in &model.variables {
        for (small, large, _) in rules.clone().filter_map(|rule| rule.holds.as_order()) {
            if let Expr::Var(var) = small
                && large.vars() & bounded != 0
                && !model.is_size(*var)
            {
                bounded |= 1 << var;
            }
        }
    }
    let structures = model.loops.iter().flat_map(|list| &list.structures);
    let permutations =
        structures.filter(|structure| matches!(structure.kind, StructureKind::Permutation));
    bounded & !(1 << size) & !set_of(permutations.map(|permutation| permutation.vars[0]))
}
