//! Checks that points, in order, are the vertices of a polygon.

use std::cmp::Ordering;

use super::model::PolygonKind;

pub type Point = (i128, i128);

/// Up to this, a product of two differences fits in 128 bits, twice.
pub const MAX_COORDINATE: i128 = 1 << 61;

/// `Greater` if `c` is to the left of the line from `a` to `b`.
pub fn turn(a: Point, b: Point, c: Point) -> Ordering {
    ((b.0 - a.0) * (c.1 - a.1)).cmp(&((b.1 - a.1) * (c.0 - a.0)))
}

fn turn_at(points: &[Point], at: usize) -> Ordering {
    let count = points.len();
    turn(points[(at + count - 1) % count], points[at], points[(at + 1) % count])
}

/// `Greater` if a simple polygon is counterclockwise. It turns that way at its least vertex.
pub fn direction(points: &[Point]) -> Ordering {
    (0..points.len()).min_by_key(|&at| points[at]).map_or(Ordering::Equal, |at| turn_at(points, at))
}

/// The error says what is wrong with the points.
pub fn check(points: &[Point], kind: PolygonKind) -> Result<(), String> {
    if points.len() < 3 {
        return Err("there are fewer than three points".into());
    }
    if let Some(at) = first_contact(points) {
        return Err(format!("the polygon touches or crosses itself near vertex {}", at + 1));
    }
    let direction = direction(points);
    let problem = match kind {
        PolygonKind::Convex => (0..points.len())
            .find(|&at| turn_at(points, at) != direction)
            .map(|at| format!("the angle at vertex {} is at least 180 degrees", at + 1)),
        PolygonKind::Clockwise if direction.is_gt() => Some("the order is counterclockwise".into()),
        PolygonKind::Counterclockwise if direction.is_lt() => Some("the order is clockwise".into()),
        _ => None,
    };
    problem.map_or(Ok(()), Err)
}

/// Sweeps a line over the vertices from left to right. Two edges that cross are neighbours on that
/// line before they do. Returns the vertex at which a fault shows.
fn first_contact(points: &[Point]) -> Option<usize> {
    let count = points.len();
    let mut order = Vec::from_iter(0..count);
    order.sort_unstable_by_key(|&at| (points[at], at));
    if let Some(same) = order.windows(2).find(|pair| points[pair[0]] == points[pair[1]]) {
        return Some(same[1]);
    }
    // An edge has the number of its first vertex, which is small so that `open` moves quickly.
    let ends = |edge: u32| {
        let (a, b) = (points[edge as usize], points[(edge as usize + 1) % count]);
        (a.min(b), a.max(b))
    };
    let side = |edge: u32, point| turn(ends(edge).0, ends(edge).1, point);
    let separates = |edge, other| {
        let (a, b) = (side(edge, ends(other).0), side(edge, ends(other).1));
        a.is_ne() && a == b.reverse()
    };
    // The edges that the line meets, from the lowest up.
    let mut open: Vec<u32> = Vec::new();
    order.into_iter().find(|&at| {
        let point = points[at];
        let mut starting = vec![((at + count - 1) % count) as u32, at as u32];
        starting.retain(|&edge| ends(edge).0 == point);
        let below = open.partition_point(|&edge| side(edge, point).is_gt());
        let through = open[below..].iter().take_while(|&&edge| side(edge, point).is_eq()).count();
        if through + starting.len() != 2 {
            return true;
        }
        if let [lower, upper] = starting[..] {
            match side(lower, ends(upper).1) {
                Ordering::Equal => return true,
                Ordering::Less => starting.reverse(),
                Ordering::Greater => {}
            }
        }
        let above = below + starting.len();
        open.splice(below..below + through, starting);
        let mut gaps = [below, above].into_iter().filter(|&gap| 0 < gap && gap < open.len());
        gaps.any(|gap| separates(open[gap - 1], open[gap]) && separates(open[gap], open[gap - 1]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Rng;

    fn is_simple_by_every_pair(points: &[Point]) -> bool {
        let count = points.len();
        let edge = |at: usize| (points[at], points[(at + 1) % count]);
        let touches =
            |(a, b): (Point, Point), p| turn(a, b, p).is_eq() && a.min(b) <= p && p <= a.max(b);
        let separates = |(a, b), (c, d)| turn(a, b, c) as i8 * turn(a, b, d) as i8 == -1;
        (0..count).all(|i| {
            (0..count).all(|j| {
                let is_end = j == i || j == (i + 1) % count;
                (is_end || !touches(edge(i), points[j]))
                    && !(separates(edge(i), edge(j)) && separates(edge(j), edge(i)))
            })
        })
    }

    #[test]
    fn the_sweep_agrees_with_a_look_at_every_pair() {
        let (mut rng, mut simple) = (Rng::new(1), 0);
        for _ in 0..20_000 {
            let count = 3 + rng.below(5);
            let points =
                Vec::from_iter((0..count).map(|_| (rng.below(5) as i128, rng.below(5) as i128)));
            let is_simple = check(&points, PolygonKind::Simple).is_ok();
            assert_eq!(is_simple, is_simple_by_every_pair(&points), "{points:?}");
            simple += usize::from(is_simple);
        }
        assert!(simple > 2000, "{simple}");
    }
}
