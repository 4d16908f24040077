//! Checks a constraint on a whole list, one element at a time.

use std::collections::{BTreeMap, HashSet};

use super::directed;
use crate::spec::disjoint_sets::DisjointSets;
use crate::spec::model::{Direction, Graph, Model, PolygonKind, Role, Structure, StructureKind};
use crate::spec::polygon::{self, Point};
use crate::spec::range::Range;
use crate::spec::write::show;

pub enum StructureCheck {
    Permutation(Vec<bool>),
    Numbers(HashSet<(i128, i128)>),
    Tuples(HashSet<Vec<i128>>),
    Ascending { gap: i128, previous: Option<i128> },
    Simple(HashSet<(i128, i128)>),
    Connected { vertices: Range, components: DisjointSets, acyclic: bool },
    Directed { direction: Direction, vertices: Range, edges: Vec<(u128, u128)> },
    Frequency { allowed: Range, counts: BTreeMap<i128, i128> },
    Polygon(PolygonKind, Vec<Point>),
}

impl StructureCheck {
    /// Fails if no list of this length can satisfy the structure.
    pub fn new(
        model: &Model,
        structure: &Structure,
        length: usize,
        values: &[i128],
    ) -> Result<Self, String> {
        let is_number = |&var: &usize| model.variables[var].role == Role::Number;
        Ok(match &structure.kind {
            StructureKind::Permutation => Self::Permutation(vec![false; length]),
            StructureKind::Distinct
                if structure.vars.len() <= 2 && structure.vars.iter().all(is_number) =>
            {
                Self::Numbers(HashSet::with_capacity(length))
            }
            StructureKind::Distinct => Self::Tuples(HashSet::new()),
            StructureKind::Ascending(gap) => Self::Ascending { gap: *gap, previous: None },
            StructureKind::Frequency { least, most } => Self::Frequency {
                allowed: Range::new(least.value(values), most.value(values)),
                counts: BTreeMap::new(),
            },
            StructureKind::Polygon(kind) => Self::Polygon(*kind, Vec::with_capacity(length)),
            StructureKind::Graph(graph @ Graph { direction: Some(direction), .. }) => {
                Self::Directed {
                    direction: *direction,
                    vertices: graph.vertices(|bound| bound.value(values)),
                    edges: Vec::with_capacity(length),
                }
            }
            StructureKind::Graph(Graph { simple: true, .. }) => {
                Self::Simple(HashSet::with_capacity(length))
            }
            StructureKind::Graph(graph) => {
                let vertices = graph.vertices(|bound| bound.value(values));
                let count =
                    if vertices.is_empty() { 0 } else { vertices.width().saturating_add(1) };
                if count > length as u128 + 1 {
                    return Err(format!("{length} edges cannot join {count} vertices"));
                }
                Self::Connected {
                    vertices,
                    components: DisjointSets::new(count as usize),
                    acyclic: graph.acyclic,
                }
            }
        })
    }

    /// Takes the element in `values`. `words` holds the letters of the latest bare words.
    #[inline(always)]
    pub fn add(
        &mut self,
        model: &Model,
        structure: &Structure,
        values: &[i128],
        words: &[Vec<i128>],
    ) -> Result<(), String> {
        let vars = &structure.vars;
        let (first, last) = (values[vars[0]], values[vars[vars.len() - 1]]);
        let shown = |value| show(&model.variables[vars[0]], value);
        let repeated = || match vars[..] {
            [var] if !model.variables[var].is_whole_word => {
                format!("{} appears twice", shown(first))
            }
            _ => "this appears twice".to_owned(),
        };
        let ensure =
            |holds: bool, message: &dyn Fn() -> String| if holds { Ok(()) } else { Err(message()) };
        match self {
            Self::Permutation(seen) => {
                let slot = seen.get_mut((first as usize).wrapping_sub(1));
                ensure(slot.is_some_and(|seen| !std::mem::replace(seen, true)), &repeated)
            }
            Self::Numbers(seen) => ensure(seen.insert((first, last)), &repeated),
            Self::Tuples(seen) => ensure(
                seen.insert(model.distinct_key(structure, |var| values[var], words)),
                &repeated,
            ),
            Self::Ascending { gap, previous } => match previous.replace(first) {
                Some(previous) if first < previous + *gap => {
                    Err(format!("{} follows {}", shown(first), shown(previous)))
                }
                _ => Ok(()),
            },
            Self::Simple(_) if first == last => Err(format!("the edge {first} {last} is a loop")),
            Self::Simple(seen) => ensure(seen.insert((first.min(last), first.max(last))), &|| {
                format!("{first} and {last} are already joined by an edge")
            }),
            Self::Polygon(_, points) => {
                points.push((first, last));
                Ok(())
            }
            Self::Frequency { allowed, counts } => {
                let count = counts.entry(first).or_default();
                *count += 1;
                ensure(*count <= allowed.high, &|| appears(&shown(first), *count))
            }
            Self::Connected { vertices, .. } | Self::Directed { vertices, .. }
                if !vertices.contains(first) || !vertices.contains(last) =>
            {
                Err(format!("the edge {first} {last} has an end that is not a vertex"))
            }
            Self::Directed { vertices, edges, .. } => {
                edges.push((first.abs_diff(vertices.low), last.abs_diff(vertices.low)));
                Ok(())
            }
            Self::Connected { vertices, components, acyclic } => {
                let joined = components
                    .join((first - vertices.low) as usize, (last - vertices.low) as usize);
                ensure(joined || !*acyclic, &|| format!("the edge {first} {last} closes a cycle"))
            }
        }
    }

    pub fn finish(self, model: &Model, structure: &Structure) -> Result<(), String> {
        match self {
            // Enough edges and no cycle make a tree.
            Self::Connected { vertices, mut components, acyclic: false } => {
                components.first_unreached().map_or(Ok(()), |apart| {
                    let (apart, first) = (vertices.nth(apart as u128), vertices.low);
                    Err(format!("vertex {apart} cannot be reached from vertex {first}"))
                })
            }
            Self::Directed { direction, vertices, edges } => {
                directed::check(direction, vertices, &edges)
            }
            Self::Frequency { allowed, counts } => {
                let rare = counts.into_iter().find(|&(_, count)| count < allowed.low);
                rare.map_or(Ok(()), |(value, count)| {
                    Err(appears(&show(&model.variables[structure.vars[0]], value), count))
                })
            }
            Self::Polygon(kind, points) => polygon::check(&points, kind),
            _ => Ok(()),
        }
    }
}

fn appears(value: &str, count: i128) -> String {
    match count {
        1 => format!("{value} appears once"),
        _ => format!("{value} appears {count} times"),
    }
}
