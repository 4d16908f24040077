//! Shortest distances where every step costs the same.

use std::ops::IndexMut;

/// Searches from all `sources` at once, and writes each node's fewest steps from one of them into
/// `distances`. Returns the nodes that it reached, nearest first.
///
/// `distances` is a `Vec<Option<u32>>` for numbered nodes, or a `Grid<Option<u32>>` for cells. A
/// node that already has a distance is neither entered nor changed, so searching from each node in
/// turn with the same `distances` returns every connected component once.
///
/// Takes O(nodes + edges) of those reached, and calls `neighbours` once for each such node.
///
/// # Panics
/// If `distances` has no place for a node.
///
/// ```
/// use algo::search::breadth_first;
///
/// let edges = [vec![1], vec![0, 2], vec![], vec![0]];
/// let mut distances = vec![None; edges.len()];
/// let reached = breadth_first(&mut distances, [0], |node| edges[node].iter().copied());
/// assert_eq!(reached, [0, 1, 2]);
/// assert_eq!(distances, [Some(0), Some(1), Some(2), None]);
/// ```
pub fn breadth_first<Node: Copy, Neighbours: IntoIterator<Item = Node>>(
    distances: &mut (impl IndexMut<Node, Output = Option<u32>> + ?Sized),
    sources: impl IntoIterator<Item = Node>,
    mut neighbours: impl FnMut(Node) -> Neighbours,
) -> Vec<Node> {
    let mut reach = |node: Node, distance: u32, reached: &mut Vec<Node>| {
        let known = &mut distances[node];
        if known.is_none() {
            *known = Some(distance);
            reached.push(node);
        }
    };
    let mut reached = Vec::new();
    for source in sources {
        reach(source, 0, &mut reached);
    }
    let (mut layer_start, mut distance) = (0, 0);
    while layer_start < reached.len() {
        let layer = layer_start..reached.len();
        layer_start = layer.end;
        distance += 1;
        for index in layer {
            for next in neighbours(reached[index]) {
                reach(next, distance, &mut reached);
            }
        }
    }
    reached
}
