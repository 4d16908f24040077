//! Checks the constraints on a directed graph, once all its edges are known.

use crate::spec::model::Direction;
use crate::spec::range::Range;

/// The ends of the edges are counted from the first vertex.
pub fn check(direction: Direction, vertices: Range, edges: &[(u128, u128)]) -> Result<(), String> {
    // Only the vertices with an edge get a number, because the others may be very many.
    let mut used: Vec<_> = edges.iter().flat_map(|&(u, v)| [u, v]).chain([0]).collect();
    used.sort_unstable();
    used.dedup();
    let number = |vertex| used.partition_point(|&own| own < vertex);
    let (mut forward, mut backward) = (vec![Vec::new(); used.len()], vec![Vec::new(); used.len()]);
    for &(u, v) in edges {
        forward[number(u)].push(number(v));
        backward[number(v)].push(number(u));
    }
    let first = vertices.low;
    if direction == Direction::Acyclic {
        return match on_cycle(&forward, &backward) {
            Some(vertex) => Err(format!("vertex {} is on a cycle", vertices.nth(used[vertex]))),
            None => Ok(()),
        };
    }
    let unreached = |next: &[Vec<usize>]| {
        let reached = reached_from_first(next);
        let count = (0..used.len()).take_while(|&at| reached[at] && used[at] == at as u128).count();
        Some(vertices.nth(count as u128)).filter(|&vertex| vertices.contains(vertex))
    };
    if let Some(vertex) = unreached(&forward) {
        return Err(format!("vertex {vertex} cannot be reached from vertex {first}"));
    }
    if direction == Direction::StronglyConnected
        && let Some(vertex) = unreached(&backward)
    {
        return Err(format!("vertex {first} cannot be reached from vertex {vertex}"));
    }
    Ok(())
}

fn reached_from_first(next: &[Vec<usize>]) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; next.len()], vec![0]);
    while let Some(vertex) = stack.pop() {
        if !std::mem::replace(&mut reached[vertex], true) {
            stack.extend(&next[vertex]);
        }
    }
    reached
}

/// Removes the vertices that no edge enters, while there are any. Walking backwards through those
/// that are left then ends on a cycle.
fn on_cycle(forward: &[Vec<usize>], backward: &[Vec<usize>]) -> Option<usize> {
    let mut entering: Vec<_> = backward.iter().map(Vec::len).collect();
    let mut free: Vec<_> = (0..entering.len()).filter(|&vertex| entering[vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for &next in &forward[vertex] {
            entering[next] -= 1;
            if entering[next] == 0 {
                free.push(next);
            }
        }
    }
    let mut vertex = entering.iter().position(|&count| count > 0)?;
    let mut seen = vec![false; entering.len()];
    while !std::mem::replace(&mut seen[vertex], true) {
        vertex = *backward[vertex].iter().find(|&&earlier| entering[earlier] > 0)?;
    }
    Some(vertex)
}
