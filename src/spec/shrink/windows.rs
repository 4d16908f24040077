//! Keeps only a short part of a long list. A brute force cannot judge half of a large input, so
//! halving would never start.

use super::cut::{Cut, Labels, first_label, labels_of};
use super::rewrite::rewrite;
use super::shrinker::Shrinker;
use super::sizes::is_large;

const MAX_WINDOWS: usize = 2000;

pub fn keep_windows(shrinker: &mut Shrinker) {
    // One size may have to be small before a part of another can be judged.
    let sizes = shrinker.model.sizes;
    for var in sizes.iter().chain(sizes.iter()) {
        if is_large(shrinker)
            && let Some(cell) = shrinker.cells.first_cell_of(var)
            && let Some(width) = widest_window(shrinker, cell)
        {
            // They overlap, so that a failure of neighbouring elements is inside one of them.
            let last = shrinker.cells.values[cell] - width;
            let starts = (0..last).step_by((width - width / 4) as usize).take(MAX_WINDOWS);
            [last].into_iter().chain(starts).any(|start| keep(shrinker, cell, start, width));
        }
    }
}

/// Tries longer and longer starts of the list. Gives a width that can be judged quickly, if none of
/// them fails and one is too large.
fn widest_window(shrinker: &mut Shrinker, cell: usize) -> Option<i128> {
    let (least, refusals) =
        (shrinker.ranges[shrinker.cells.vars[cell]].low.max(2), shrinker.refusals);
    let mut width = least;
    while 2 * width < shrinker.cells.values[cell] && !keep(shrinker, cell, 0, width) {
        if shrinker.refusals > refusals {
            return (width > least).then(|| least.max(width / 4));
        }
        width *= 2;
    }
    None
}

/// Positions and vertices outside the window become its first or last.
fn keep(shrinker: &mut Shrinker, cell: usize, start: i128, width: i128) -> bool {
    let vars = labels_of(shrinker.model, shrinker.cells.vars[cell]);
    let first = first_label(shrinker.model, vars);
    let cut = |after, by, nearest| Cut {
        cell,
        by,
        after,
        labels: Some(Labels { vars, first, replacement: first + nearest }),
    };
    let end = start + width;
    let (tail, head) = (cut(end, shrinker.cells.values[cell] - end, end - 1), cut(0, start, start));
    shrinker.offer_without_effort(&|model, cells| {
        rewrite(model, &rewrite(model, &cells.values, Some(tail))?.values, Some(head))
    })
}
