//! How many values an input has at given sizes, and the caps that make a large input smaller.

use super::shape::Cap;
use crate::spec::expr::Expr;
use crate::spec::model::{Dimensions, Model, Node, Role, Variable};
use crate::spec::range::Range;
use crate::spec::var_set::Var;

/// About how many values a layout prints, given its sizes.
pub fn volume(model: &Model, nodes: &[Node], size: &dyn Fn(&Expr) -> i128) -> u128 {
    let of_node = |node: &Node| match node {
        Node::Value(_) => 1,
        Node::Literal(..) => 0,
        Node::Line { forms, .. } => {
            forms.iter().map(|form| volume(model, form, size)).max().unwrap_or(0)
        }
        Node::Loop(id) => {
            let list = &model.loops[*id];
            let Dimensions { rows, count } = list.dimensions(size);
            (rows as u128 * count as u128).saturating_mul(volume(model, &list.body, size))
        }
    };
    nodes.iter().map(of_node).fold(0, u128::saturating_add)
}

/// About how many values an input prints, given the largest value of each size.
pub fn volume_at(model: &Model, sizes: &[i128]) -> u128 {
    volume(model, &model.layout, &|size| size.value(sizes))
}

/// Bounds that shrink all sizes by one ratio, so that the input is halved so many times.
pub fn halved_caps(model: &Model, largest: &[i128], halvings: u32) -> Vec<Cap> {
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
    size_caps(model, &sizes)
}

/// Bounds that keep an input to about this many values, given the largest that each size can be.
/// Sizes keep their proportions, but a small one, such as a number of colours, does not vanish.
pub fn reduced_caps(model: &Model, largest: &[i128], values: u64) -> Vec<Cap> {
    let top = model.sizes.iter().map(|size| largest[size]).max().unwrap_or(1).clamp(1, 1 << 60);
    let scaled = |level: i128| -> Vec<i128> {
        let size = |(&size, variable): (&i128, &Variable)| {
            let reduced = (size.saturating_mul(level) / top).max(level.isqrt());
            variable.range.nearest(reduced.min(size))
        };
        largest.iter().zip(&model.variables).map(size).collect()
    };
    let sizes = scaled(last_where(top, |level| volume_at(model, &scaled(level)) <= values.into()));
    size_caps(model, &sizes)
}

/// Where every input has the same length, the single values are halved instead.
pub fn value_caps(model: &Model, halvings: u32) -> Vec<Cap> {
    let halved = |value: i128| value >> halvings.min(127);
    let cap = |var: Var| {
        let Range { low, high } = model.variables[var].range;
        Cap { var, range: Range::new(halved(low).min(low.max(0)), halved(high)) }
    };
    let singles =
        model.select(|variable| variable.role == Role::Number && variable.scope.is_empty());
    (singles - model.sizes).iter().map(cap).collect()
}

fn size_caps(model: &Model, sizes: &[i128]) -> Vec<Cap> {
    model.sizes.iter().map(|var| Cap { var, range: Range::at_most(sizes[var]) }).collect()
}

/// The largest number from 0 to `top` that passes a test which all smaller ones pass.
pub fn last_where(top: i128, mut passes: impl FnMut(i128) -> bool) -> i128 {
    if passes(top) {
        return top;
    }
    let (mut good, mut bad) = (0, top);
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        if passes(middle) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    good
}
