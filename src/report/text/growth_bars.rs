//! The growth that `judge bench` has measured, drawn in the terminal against the time limit.
//!
//! Time is on a logarithmic scale, where a power law rises by equal steps.

use std::time::Duration;

use crate::event::{Growth, NoFit, Point};
use crate::model::{Time, grouped_digits};
use crate::report::console::{BAD, BOLD, DIM, NOTABLE, paint, table};
use crate::report::plot::{Axis, describe, rough, span};

/// Columns for the size and the time, with their margins, besides the digits of the size.
const LABEL_COLUMNS: usize = 16;
const LONGEST_BAR: usize = 56;
/// An estimate further over the limit than this runs off the scale.
const LARGEST_EXCESS: u32 = 100;

struct Bar {
    point: Point,
    ink: char,
    time: String,
}

/// A bar for each size, with the limit as a line through them.
pub fn draw(growth: &Growth, limit: Duration, width: usize) -> String {
    let heading = format!("growth on {}: {}\n", growth.shape, paint(BOLD, describe(growth)));
    if matches!(growth.law, Err(NoFit::TooFast | NoFit::FewSizes)) && growth.stopped.is_none() {
        return heading;
    }
    let finished = |point: &Point| Bar { point: *point, ink: '█', time: span(point.cpu) };
    let mut rows: Vec<Bar> = growth.points.iter().map(finished).collect();
    if let Some(stopped) = growth.stopped {
        rows.push(match growth.estimate() {
            Some(cpu) => {
                Bar {
                    point: Point { cpu, ..stopped }, ink: '░', time: format!("~{}", rough(cpu))
                }
            }
            None => Bar { point: stopped, ink: '░', time: format!(">{}", span(stopped.cpu)) },
        });
    }
    let digits = rows.iter().map(|bar| grouped_digits(bar.point.size).len()).fold(4, usize::max);
    let columns = width.saturating_sub(LABEL_COLUMNS + digits).clamp(10, LONGEST_BAR);
    let times = rows.iter().map(|bar| bar.point.cpu.min(LARGEST_EXCESS * limit));
    let axis = Axis::of_times(times, limit);
    let column = |time: Duration| (axis.place(time.as_secs_f64()) * (columns - 1) as f64) as usize;
    let line = column(limit);

    let row =
        |size: &str, time: &str, bar| vec![format!("  {size:>digits$}"), format!("{time:>9}"), bar];
    let caption = format!("{} limit ┐", Time(limit));
    let mut header = row("size", "time", format!("{caption:>width$}", width = line + 1));
    header.iter_mut().for_each(|cell| *cell = paint(DIM, &cell));
    let bar = |Bar { point, ink, time }: &Bar| {
        let length = column(point.cpu).max(1);
        let within = paint(DIM, ink.to_string().repeat(length.min(line)));
        let gap = " ".repeat(line.saturating_sub(length));
        let over = length.saturating_sub(line).max(usize::from(point.cpu > limit));
        let over = paint(BAD, ink.to_string().repeat(over));
        row(
            &grouped_digits(point.size),
            time,
            format!("{within}{gap}{}{over}", paint(NOTABLE, '│')),
        )
    };
    let rows: Vec<_> = [header].into_iter().chain(rows.iter().map(bar)).collect();
    let method =
        format!("logarithmic scale; the fit leaves out {} of start-up", span(growth.start_up));
    format!("{heading}{}  {}\n", table(&rows), paint(DIM, method))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::console::plain;

    /// With 1 ms of start-up, at sizes 1000, 2000 and so on, and stopped at the next.
    fn drawn(millis: &[u64], stopped: Option<u64>) -> String {
        let point = |(step, &millis): (usize, &u64)| Point {
            size: f64::from(1000 << step),
            cpu: Duration::from_millis(millis),
        };
        let points = millis.iter().enumerate().map(point).collect();
        let stopped = stopped.map(|time| point((millis.len(), &time)));
        let (start_up, step) = ([Duration::from_millis(1)], Duration::ZERO);
        let growth = crate::bench::fit_growth("sorted".into(), &start_up, points, stopped, step);
        plain(&draw(&growth, Duration::from_secs(1), 50))
    }

    #[test]
    fn a_run_that_was_stopped_is_drawn_as_an_estimate() {
        let expected = "\
growth on sorted: quadratic, time ~ size^2.00
   size       time           1 s limit ┐
  1,000      51 ms  ██                 │
  2,000     201 ms  ██████████         │
  4,000     801 ms  █████████████████  │
  8,000     ~3.2 s  ░░░░░░░░░░░░░░░░░░░│░░░░░░
  logarithmic scale; the fit leaves out 1 ms of start-up
";
        assert_eq!(drawn(&[51, 201, 801], Some(1500)), expected);
    }

    #[test]
    fn what_is_not_known_is_not_drawn() {
        assert!(drawn(&[1, 1, 1], Some(1500)).contains(">1.5 s"));
        let flat = drawn(&[1, 1, 1], None);
        assert!(flat.contains("not fitted") && flat.lines().count() == 1, "{flat}");
    }
}
