//! Plans the vertices of a simple or a convex polygon.

use std::collections::BTreeSet;

use super::picker::{Abort, Picker};
use super::position::ListPosition;
use super::rng::Rng;
use super::sketch::BLANK;
use crate::spec::expr::Op;
use crate::spec::model::{Loop, PolygonKind, StructureKind};
use crate::spec::polygon::{self, Point, turn};
use crate::spec::range::Range;
use crate::spec::var_set::Var;

/// A random order of up to this many points is often a polygon, and it can be of any kind.
const MAX_SHUFFLED: usize = 8;
const MAX_SHUFFLES: usize = 30;
const ORIGIN: Point = (0, 0);

/// Does nothing if the list is not a polygon.
pub fn plan<'a>(picker: &mut Picker<'a>, list: &'a Loop, length: usize) -> Result<(), Abort<'a>> {
    let is_polygon = |kind: &StructureKind| matches!(kind, StructureKind::Polygon(_));
    let Some(structure) = list.structures.iter().find(|it| is_polygon(&it.kind)) else {
        return Ok(());
    };
    let has = |wanted| {
        let mut kinds = list.structures.iter().map(|it| &it.kind);
        kinds.any(|kind| matches!(kind, StructureKind::Polygon(own) if *own == wanted))
    };
    let kind = if has(PolygonKind::Convex) { PolygonKind::Convex } else { PolygonKind::Simple };
    let axes = [structure.vars[0], structure.vars[1]];
    let mut points = sketched(picker, axes);
    if points.len() != length || polygon::check(&points, kind).is_err() {
        let built = match kind {
            _ if length < 3 => None,
            PolygonKind::Convex => convex(picker, axes, length),
            _ => simple(picker, axes, points, length),
        };
        points = built.ok_or(Abort::Unmet(&structure.origin))?;
        points.rotate_left(picker.rng.below(length));
        if picker.rng.one_in(2) {
            points.reverse();
        }
    }
    let is_clockwise = polygon::direction(&points).is_lt();
    if has(if is_clockwise { PolygonKind::Counterclockwise } else { PolygonKind::Clockwise }) {
        points.reverse();
    }
    picker.bind(axes[0], points.iter().map(|point| point.0).collect());
    picker.bind(axes[1], points.iter().map(|point| point.1).collect());
    Ok(())
}

fn sketched(picker: &Picker, [x, y]: [Var; 2]) -> Vec<Point> {
    let pairs = picker.sources[x].plan.iter().zip(&picker.sources[y].plan);
    let given = pairs.filter(|&(&a, &b)| a != BLANK && b != BLANK);
    given
        .map(|(&a, &b)| (picker.solver.get(x).nearest(a), picker.solver.get(y).nearest(b)))
        .collect()
}

/// Adds different points to the `given` ones, and puts them in an order that does not cross itself.
fn simple(
    picker: &mut Picker,
    axes: [Var; 2],
    given: Vec<Point>,
    length: usize,
) -> Option<Vec<Point>> {
    let (mut seen, mut misses) = (BTreeSet::from_iter(given), 0);
    while seen.len() < length {
        let position = ListPosition { at: seen.len(), length };
        let [x, y] =
            axes.map(|var| picker.draw(var, picker.pattern(var).loosened(misses), position));
        misses += usize::from(!seen.insert((x, y)));
        if misses > 20 * length + 64 {
            return None;
        }
    }
    let sorted = Vec::from_iter(seen);
    let is_simple = |points: &Vec<Point>| polygon::check(points, PolygonKind::Simple).is_ok();
    let mut points = sorted.clone();
    for _ in 0..if length <= MAX_SHUFFLED { MAX_SHUFFLES } else { 0 } {
        picker.rng.shuffle(&mut points);
        if is_simple(&points) {
            return Some(points);
        }
    }
    Some(if picker.rng.one_in(2) { fan(sorted) } else { two_chains(sorted) }).filter(is_simple)
}

/// Orders sorted points by their direction from the first.
fn fan(mut points: Vec<Point>) -> Vec<Point> {
    let first = points[0];
    points[1..].sort_by(|&a, &b| turn(first, b, a));
    // The last ray leads back to the first point.
    let last = points[points.len() - 1];
    let on_ray = points[1..].iter().rev().take_while(|&&it| turn(first, last, it).is_eq()).count();
    let start = points.len() - on_ray;
    points[start..].reverse();
    points
}

/// Goes through sorted points on one side of the line between their ends, and back on the other.
fn two_chains(points: Vec<Point>) -> Vec<Point> {
    let side = |point: &Point| turn(points[0], points[points.len() - 1], *point);
    let back = points.iter().map(side).find(|side| side.is_ne());
    let (mut chain, other): (Vec<_>, Vec<_>) = points.iter().partition(|it| Some(side(it)) != back);
    chain.extend(other.into_iter().rev());
    chain
}

/// Some vertices of a polygon whose edges come in opposite pairs.
fn convex(picker: &mut Picker, axes: [Var; 2], length: usize) -> Option<Vec<Point>> {
    let whole = axes.map(|var| picker.solver.get(var));
    let preferred = axes.map(|var| picker.pattern(var).part_of(picker.solver.get(var)));
    let rng = &mut picker.rng;
    let mut tries =
        [preferred, whole].into_iter().flat_map(|it| [(it, length), (it, length.div_ceil(2))]);
    let points = tries.find_map(|(room, pairs)| symmetric(rng, room, pairs))?;
    let mut kept = Vec::from_iter(0..points.len());
    rng.shuffle(&mut kept);
    kept.truncate(length);
    kept.sort_unstable();
    Some(kept.into_iter().map(|at| points[at]).collect())
}

/// `None` if it does not fit in `room`.
fn symmetric(rng: &mut Rng, room: [Range; 2], pairs: usize) -> Option<Vec<Point>> {
    let reach = room.map(|range| range.width() as i128 / pairs as i128);
    let mut edges: Vec<Point> = Vec::new();
    if reach[0].saturating_mul(reach[1]) >= 2 * pairs as i128 {
        let mut draw =
            || (rng.within(Range::new(1, reach[0])), rng.within(Range::new(-reach[1], reach[1])));
        edges.extend((0..2 * pairs).map(|_| draw()));
        edges.sort_by(|&a, &b| turn(ORIGIN, b, a));
        edges.dedup_by(|a, b| turn(ORIGIN, *a, *b).is_eq());
        rng.shuffle(&mut edges);
        edges.truncate(pairs);
    }
    if edges.len() < pairs {
        edges = shortest_directions().take(pairs).collect();
    }
    edges.sort_by(|&a, &b| turn(ORIGIN, b, a));
    let mut points = vec![ORIGIN];
    for (x, y) in edges.iter().copied().chain(edges.iter().map(|&(x, y)| (-x, -y))) {
        let last = points[points.len() - 1];
        points.push((last.0 + x, last.1 + y));
    }
    points.pop();
    let mut shift = |room: Range, value: fn(&Point) -> i128| {
        let (low, high) = (points.iter().map(value).min()?, points.iter().map(value).max()?);
        let shifts = Range::new(room.low - low, room.high - high);
        (!shifts.is_empty()).then(|| rng.within(shifts))
    };
    let (right, up) = (shift(room[0], |point| point.0)?, shift(room[1], |point| point.1)?);
    Some(points.into_iter().map(|(x, y)| (x + right, y + up)).collect())
}

/// The vectors that point right or straight up, one for each direction, from the shortest on.
fn shortest_directions() -> impl Iterator<Item = Point> {
    let of_length = |length: i128| (1 - length..=length).map(move |y| (length - y.abs(), y));
    (1..).flat_map(of_length).filter(|&(x, y)| Op::Gcd.apply(x, y) == 1)
}
