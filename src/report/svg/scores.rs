//! `test --svg`: the relative score of each solution on each case.

use super::canvas::{BOTTOM, Canvas, LEFT, RIGHT, TOP};
use crate::event::Standings;
use crate::model::{counted, truncated};
use crate::report::plot::round_step;

const COLOURS: [&str; 6] = ["#0969da", "#bc4c00", "#1a7f37", "#8250df", "#bf3989", "#59636e"];
const MOST_GRID_STEPS: f64 = 6.0;
/// Beside the plot, so that no dot is on its frame.
const MARGIN: f64 = 10.0;

/// The cases are in the order of the first solution's scores, so that the others stand out.
pub fn draw(Standings { cases, solutions, .. }: &Standings) -> String {
    let mut order = Vec::from_iter(0..cases.len());
    order.sort_by(|a, b| solutions[0].relative[*a].total_cmp(&solutions[0].relative[*b]));
    let all = || solutions.iter().flat_map(|standing| standing.relative.iter().copied());
    let (low, high) = (all().fold(0.99, f64::min), all().fold(1.0, f64::max));
    let grid = round_step((high - low) / MOST_GRID_STEPS);
    let lines = (low / grid).floor() as i64..=(high / grid - 1e-9).ceil() as i64;
    let (low, high) = (*lines.start() as f64 * grid, *lines.end() as f64 * grid);
    let step = (RIGHT - LEFT - 2.0 * MARGIN) / cases.len() as f64;
    let x = |place: usize| LEFT + MARGIN + step * (place as f64 + 0.5);
    let y = |relative: f64| BOTTOM - (BOTTOM - TOP - MARGIN) * (relative - low) / (high - low);

    let mut canvas = Canvas::default();
    let title = format!("Scores on {}", counted(cases.len(), "case"));
    canvas.headings(&title, "");
    for relative in lines.map(|line| line as f64 * grid) {
        canvas.path("grid", [(LEFT, y(relative)), (RIGHT, y(relative))]);
        canvas.text(
            (LEFT - 8.0, y(relative) + 4.0),
            "end",
            "",
            &format!("{:.1}%", 100.0 * relative),
        );
    }
    let width = (RIGHT - 24.0) / solutions.len().max(3) as f64;
    for (column, (standing, colour)) in solutions.iter().zip(COLOURS.iter().cycle()).enumerate() {
        let left = 24.0 + width * column as f64;
        canvas.in_colour(colour, |canvas| {
            canvas.dot((left + 5.0, 52.0), "");
            for (place, case) in order.iter().enumerate() {
                canvas.dot((x(place), y(standing.relative[*case])), "");
            }
        });
        let name = truncated(&standing.summary.solution, 20);
        canvas.text(
            (left + 16.0, 56.0),
            "start",
            "",
            &format!("{name}, {:.2}%", 100.0 * standing.summary.relative),
        );
    }
    let first = &solutions[0].summary.solution;
    let caption = format!("score as a share of the best; the cases are sorted by that of {first}");
    canvas.text((LEFT.midpoint(RIGHT), BOTTOM + 34.0), "middle", "", &caption);
    canvas.finish(&title)
}
