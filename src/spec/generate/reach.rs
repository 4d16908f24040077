//! Gives a graph the edges that it needs to be connected, and orders the vertices of one that must
//! have no cycle.

use std::cmp::Reverse;

use super::edges::{Edge, Needs};
use super::rng::Rng;
use crate::spec::disjoint_sets::DisjointSets;

/// Adds the edges that a sketch needs to be connected.
pub fn connect(slots: &mut Vec<Option<Edge>>, needs: Needs, rng: &mut Rng) {
    let mut components = DisjointSets::new(needs.vertices);
    let mut is_needed: Vec<_> =
        slots.iter().map(|slot| slot.is_some_and(|(a, b)| components.join(a, b))).collect();
    // All earlier vertices are connected by then.
    let apart = (1..needs.vertices).filter(|&vertex| components.join(0, vertex));
    slots.extend(apart.map(|vertex| Some((rng.below(vertex), vertex))));
    is_needed.resize(slots.len(), true);
    make_room(slots, &is_needed, needs.length, rng);
}

/// Adds the edges that a directed graph needs. They lead forward in `ranks`, if it has those.
pub fn reach_all(slots: &mut Vec<Option<Edge>>, needs: Needs, ranks: &[usize], rng: &mut Rng) {
    let (mut order, mut is_needed) = (Vec::from_iter(0..needs.vertices), vec![false; slots.len()]);
    order.sort_by_key(|&vertex| ranks.get(vertex));
    extend_reach(slots, &mut is_needed, &order, false, rng);
    if needs.returning {
        // The last vertices come first, because an edge from one serves the whole path to it.
        let ranks = self::ranks(slots, needs.vertices, true, rng);
        order[1..].sort_by_key(|&vertex| Reverse(ranks[vertex]));
        extend_reach(slots, &mut is_needed, &order, true, rng);
    }
    make_room(slots, &is_needed, needs.length, rng);
}

/// Removes edges that are not needed, while there are more than `length`.
fn make_room(slots: &mut [Option<Edge>], is_needed: &[bool], length: usize, rng: &mut Rng) {
    let mut spare: Vec<_> =
        (0..slots.len()).filter(|&at| slots[at].is_some() && !is_needed[at]).collect();
    rng.shuffle(&mut spare);
    for &at in spare.iter().take(slots.iter().flatten().count().saturating_sub(length)) {
        slots[at] = None;
    }
}

/// The strongly connected graph with the fewest edges.
pub fn cycle(vertices: usize, rng: &mut Rng) -> Vec<Option<Edge>> {
    let mut order = Vec::from_iter(0..vertices);
    rng.shuffle(&mut order);
    (0..vertices).map(|at| Some((order[at], order[(at + 1) % vertices]))).collect()
}

/// An order of the vertices in which the edges lead forward, as far as they allow. If
/// `zero_first`, it starts with vertex 0.
pub fn ranks(
    slots: &[Option<Edge>],
    vertices: usize,
    zero_first: bool,
    rng: &mut Rng,
) -> Vec<usize> {
    let next = successors(slots, vertices, false);
    let mut entering = vec![0usize; vertices];
    slots.iter().flatten().for_each(|&(_, to)| entering[to] += 1);
    let mut free: Vec<_> = (0..vertices).filter(|&vertex| entering[vertex] == 0).collect();
    let (mut ranks, mut unranked) = (vec![usize::MAX; vertices], 0);
    let mut rank = 0;
    while rank < vertices {
        // On a cycle no vertex is free, and then any will do.
        let vertex = if free.is_empty() || zero_first && rank == 0 {
            unranked += 1;
            unranked - 1
        } else {
            free.swap_remove(rng.below(free.len()))
        };
        if ranks[vertex] == usize::MAX {
            (ranks[vertex], rank) = (rank, rank + 1);
            for &(_, to) in &next[vertex] {
                entering[to] -= 1;
                free.extend((entering[to] == 0).then_some(to));
            }
        }
    }
    ranks
}

/// For each vertex, the number of each edge that leaves it, and the edge's other end.
fn successors(
    slots: &[Option<Edge>],
    vertices: usize,
    is_reversed: bool,
) -> Vec<Vec<(usize, usize)>> {
    let mut next = vec![Vec::new(); vertices];
    for (at, &(from, to)) in
        slots.iter().enumerate().filter_map(|(at, slot)| Some((at, slot.as_ref()?)))
    {
        let (from, to) = if is_reversed { (to, from) } else { (from, to) };
        next[from].push((at, to));
    }
    next
}

/// Adds edges after the slots until vertex 0 reaches every vertex, or every vertex reaches it if
/// `is_reversed`. They lead forward in `order`. Marks the edges on which that depends.
fn extend_reach(
    slots: &mut Vec<Option<Edge>>,
    is_needed: &mut Vec<bool>,
    order: &[usize],
    is_reversed: bool,
    rng: &mut Rng,
) {
    let next = successors(slots, order.len(), is_reversed);
    let mut is_reached = vec![false; order.len()];
    for at in 0..order.len() {
        let start = order[at];
        if std::mem::replace(&mut is_reached[start], true) {
            continue;
        }
        if at > 0 {
            let earlier = order[rng.below(at)];
            slots.push(Some(if is_reversed { (start, earlier) } else { (earlier, start) }));
            is_needed.push(true);
        }
        let mut stack = vec![start];
        while let Some(vertex) = stack.pop() {
            for &(edge, to) in &next[vertex] {
                if !std::mem::replace(&mut is_reached[to], true) {
                    is_needed[edge] = true;
                    stack.push(to);
                }
            }
        }
    }
}
