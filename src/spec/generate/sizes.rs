//! Chooses sizes: small ones at random, or the largest that a shape allows.

use super::Scale;
use super::pattern::ListPosition;
use super::shape::ShapeKind;
use super::walk::{Generator, Step};
use crate::spec::expr::{Expr, Var, members};
use crate::spec::model::{Model, Node};
use crate::spec::solve::{ActiveRules, Range};

/// After this many failed attempts, the sizes themselves are suspect.
pub const FULL_SIZE_RETRIES: u32 = 3;

impl<'a> Generator<'a> {
    /// The value to aim for.
    pub fn size(&mut self, var: Var, active: &ActiveRules<'a>) -> i128 {
        let range = self.solver.get(var);
        if range.is_point() {
            return range.low;
        }
        let setbacks = self.attempt.saturating_sub(FULL_SIZE_RETRIES);
        match self.scale {
            Scale::SmallValues(length) | Scale::AnyValues(length) => {
                self.small_size(var, u128::from(length) + u128::from(setbacks) + self.redo as u128)
            }
            Scale::Largest { .. } if setbacks > 0 => range.nth(self.random.up_to(
                range.width() >> (3 * setbacks - 3).min(range.width().ilog2().saturating_sub(2)),
            )),
            Scale::Largest { .. } => self.largest_size(var, active),
        }
    }

    /// At the largest scale, sizes are chosen before a single value that could hold them back.
    pub fn choose_sizes_beside(&mut self, var: Var, active: &ActiveRules<'a>) -> Step<'a> {
        let model = self.model;
        let is_beside = |&size: &Var| {
            model.variables[size].scope == model.variables[var].scope
                && model.variables[size].forms.is_none()
        };
        members(model.sizes)
            .filter(is_beside)
            .try_for_each(|size| self.choose(size, ListPosition::ALONE, active).map(drop))
    }

    fn small_size(&mut self, var: Var, length: u128) -> i128 {
        let (model, range) = (self.model, self.solver.get(var));
        let most = range.width().min(length);
        let holds_sizes = |inside| inside & model.sizes != 0;
        let is_outer =
            model.loops.iter().any(|list| list.count == Expr::Var(var) && holds_sizes(list.inside));
        let mut extra = match self.random.below(4) {
            0 | 1 if is_outer => self.random.up_to(most.min(2)),
            0 => most,
            1 => self.random.magnitude(most),
            _ => self.random.up_to(most),
        };
        // Nested sizes multiply, so the first to be chosen leave less to the rest.
        let allowed = 4 * length + 32;
        while extra > 1 {
            let mark = self.solver.mark();
            self.solver.set(var, Range::point(range.nth(extra)));
            let values = volume(model, &model.layout, &|size| self.solver.range(size).low);
            self.solver.undo(mark);
            if values <= allowed {
                break;
            }
            extra = extra * 2 / 3;
        }
        range.nth(extra)
    }

    fn largest_size(&mut self, var: Var, active: &ActiveRules<'a>) -> i128 {
        let model = self.model;
        let variable = &model.variables[var];
        match (self.fewest_tests(var), self.kind()) {
            // The very smallest tests can be too alike, as when words must differ.
            (Some(_), ShapeKind::ManyTests) if self.attempt > 0 => {
                return self.solver.get(var).high / 8;
            }
            (None, _) | (_, ShapeKind::ManyTests) => {}
            (Some(fewest), _) => return fewest,
        }
        let is_peer = |&peer: &Var| {
            model.variables[peer].scope == variable.scope && !self.solver.get(peer).is_point()
        };
        let peers: Vec<Var> = members(model.sizes).filter(is_peer).collect();
        let graphs = || {
            model
                .loops
                .iter()
                .filter_map(|list| Some((list.graph()?.0.last_vertex.vars(), list.count.vars())))
        };
        match self.kind() {
            ShapeKind::Most(size) if peers.contains(&size) => self.push(size, true, active),
            ShapeKind::Least(size) if peers.contains(&size) => self.push(size, false, active),
            ShapeKind::Dense => {
                for (vertices, edges) in graphs().filter(|(vertices, edges)| {
                    vertices & edges == 0 && (vertices | edges) >> var & 1 == 1
                }) {
                    members(edges).for_each(|edges| self.push(edges, true, active));
                    members(vertices).for_each(|vertices| self.push(vertices, false, active));
                }
            }
            _ => {}
        }
        if peers.len() > 1 {
            self.balance(&peers, active);
        }
        self.solver.get(var).high
    }

    fn push(&mut self, var: Var, upward: bool, active: &ActiveRules<'a>) {
        let range = self.solver.get(var);
        self.solver.assign(var, if upward { range.high } else { range.low }, active);
    }

    /// If `var` counts tests whose sizes have a bounded sum, the number of largest tests that fit.
    fn fewest_tests(&self, var: Var) -> Option<i128> {
        let loops = self.model.loops.iter().filter(|list| list.count == Expr::Var(var));
        let totals = loops
            .flat_map(|list| &list.totals)
            .filter(|total| !total.is_count && total.term.vars() & self.model.sizes != 0);
        totals
            .map(|total| {
                (self.solver.get(total.var).high / self.solver.get(total.part).high.max(1)).max(1)
            })
            .min()
    }

    /// Raises the least of the sizes as far as it goes, which makes a grid square.
    fn balance(&mut self, sizes: &[Var], active: &ActiveRules<'a>) {
        let highs: Vec<_> = sizes.iter().map(|&size| (size, self.solver.get(size).high)).collect();
        let floors = |level: i128| {
            highs.iter().map(move |&(size, high)| (size, Range::at_least(level.min(high))))
        };
        let top = highs.iter().map(|&(_, high)| high).max().unwrap_or(0);
        let level = last_where(top, |level| self.solver.allows(floors(level), active));
        floors(level).for_each(|(size, floor)| _ = self.solver.restrict(size, floor, active));
    }
}

/// The largest number from 0 to `top` that passes a test which all smaller ones pass.
fn last_where(top: i128, mut passes: impl FnMut(i128) -> bool) -> i128 {
    if passes(top) {
        return top;
    }
    let (mut good, mut bad) = (0, top);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if passes(middle) { &mut good } else { &mut bad }) = middle;
    }
    good
}

/// About how many values a layout prints, given its sizes.
fn volume(model: &Model, nodes: &[Node], size: &dyn Fn(&Expr) -> i128) -> u128 {
    let of_node = |node: &Node| match node {
        Node::Value(_) => 1,
        Node::Literal(..) => 0,
        Node::Line { forms, .. } => {
            forms.iter().map(|form| volume(model, form, size)).max().unwrap_or(0)
        }
        Node::Loop(id) => {
            let (rows, count) = model.loops[*id].dimensions(size);
            (rows as u128 * count as u128).saturating_mul(volume(
                model,
                &model.loops[*id].body,
                size,
            ))
        }
    };
    nodes.iter().map(of_node).fold(0, u128::saturating_add)
}

/// About how many values an input prints, given the largest value of each size.
pub fn volume_at(model: &Model, sizes: &[i128]) -> u128 {
    volume(model, &model.layout, &|size| size.value(sizes))
}

/// Bounds that shrink all sizes by one ratio, so that the input is halved so many times.
pub fn caps(model: &Model, largest: &[i128], halvings: u32) -> Vec<(Var, Range)> {
    const WHOLE: i128 = 1 << 40;
    let scaled = |ratio: i128| -> Vec<i128> {
        let sizes = largest.iter().zip(&model.variables);
        sizes
            .map(|(size, variable)| variable.range.nearest(size.saturating_mul(ratio) / WHOLE))
            .collect()
    };
    let volume_at = |ratio| volume_at(model, &scaled(ratio));
    let wanted = volume_at(WHOLE) >> halvings.min(127);
    let sizes = scaled(last_where(WHOLE, |ratio| volume_at(ratio) <= wanted));
    members(model.sizes).map(|var| (var, Range::at_most(sizes[var]))).collect()
}
