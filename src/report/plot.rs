//! Growth against the time limit, drawn in the terminal, and the scales and wording that the SVG
//! shares. Time is on a logarithmic scale, where a power law rises by equal steps.

use std::time::Duration;

use super::console::{BAD, BOLD, DIM, NOTABLE, paint, table};
use crate::event::{Growth, NoFit, Point};
use crate::model::{Time, grouped_digits};

/// Columns for the size and the time, with their margins, besides the digits of the size.
const LABEL_COLUMNS: usize = 16;
const LONGEST_BAR: usize = 56;
/// An estimate further over the limit than this runs off the scale.
const LARGEST_EXCESS: u32 = 100;

/// A logarithmic axis.
#[derive(Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
}

impl Axis {
    /// Seconds, from below all these times to beyond both them and the limit.
    pub fn of_times(times: impl IntoIterator<Item = Duration>, limit: Duration) -> Self {
        let limit = limit.as_secs_f64();
        let widen = |(low, high): (f64, f64), time: Duration| {
            (low.min(time.as_secs_f64()), high.max(time.as_secs_f64()))
        };
        let (low, high) = times.into_iter().fold((limit / 10.0, limit), widen);
        Self { low: (low / 1.5).max(1e-5), high: 1.5 * high }
    }

    /// How far along it `value` is, from 0 to 1.
    pub fn place(self, value: f64) -> f64 {
        ((value / self.low).ln() / (self.high / self.low).ln()).clamp(0.0, 1.0)
    }

    /// Powers of ten, few enough to label.
    pub fn ticks(self) -> impl Iterator<Item = f64> {
        let (first, last) = (self.low.log10().ceil() as i32, self.high.log10().floor() as i32);
        (first..=last)
            .step_by(1 + first.abs_diff(last) as usize / 10)
            .map(|power| 10f64.powi(power))
    }
}

/// Like [`Time`], for times under a millisecond and estimates of years too.
pub fn span(time: Duration) -> String {
    let rounded = |count: f64, unit: &str| {
        let scale = if count < 10.0 { 10.0 } else { 1.0 };
        format!("{} {unit}", (count * scale).round() / scale)
    };
    match time.as_secs_f64() {
        seconds @ ..0.01 => rounded(seconds * 1000.0, "ms"),
        ..10.0 => Time(time).to_string(),
        seconds @ ..120.0 => rounded(seconds, "s"),
        seconds @ ..7200.0 => rounded(seconds / 60.0, "min"),
        seconds @ ..172_800.0 => rounded(seconds / 3600.0, "h"),
        seconds @ ..6.4e7 => rounded(seconds / 86400.0, "days"),
        seconds @ ..3.2e10 => rounded(seconds / 3.156e7, "years"),
        _ => "millennia".into(),
    }
}

/// An estimate, which has no third digit.
pub fn rough(time: Duration) -> String {
    span(Duration::try_from_secs_f64(two_digits(time.as_secs_f64())).unwrap_or(time))
}

pub fn two_digits(value: f64) -> f64 {
    let unit = 10f64.powf(value.log10().floor() - 1.0);
    (value / unit).round() * unit
}

/// The next number of the form 1, 2 or 5 times a power of ten.
pub fn round_step(step: f64) -> f64 {
    let unit = 10f64.powf(step.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * unit)
        .into_iter()
        .find(|it| *it >= step)
        .unwrap_or(10.0 * unit)
}

/// `linear, time ~ size^1.04`, or why there is no such thing to say.
pub fn describe(growth: &Growth) -> String {
    match growth.law {
        Ok(law) => format!("{}, time ~ size^{:.2}", law.name(), law.exponent),
        Err(NoFit::FewSizes) => "not fitted, because too few sizes could be timed".into(),
        Err(NoFit::TooFast) => {
            "not fitted, because too few times are clearly above the start-up time".into()
        }
        Err(NoFit::TooSteep) => "too steep to fit; it may be exponential, or endless".into(),
        Err(NoFit::Erratic) => "not fitted, because the times follow no power of the size".into(),
    }
}

struct Bar {
    point: Point,
    ink: char,
    time: String,
}

/// A bar for each size, with the limit as a line through them.
pub fn bars(growth: &Growth, limit: Duration, width: usize) -> String {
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
        let growth =
            crate::bench::fit_growth("sorted".into(), &[Duration::from_millis(1)], points, stopped);
        plain(&bars(&growth, Duration::from_secs(1), 50))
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

    #[test]
    fn spans_and_counts_stay_short() {
        let spans = [0.00042, 0.25, 2.917, 47.3, 600.0, 9e4, 1e6, 1e9, 1e18];
        assert_eq!(
            spans.map(|seconds| span(Duration::from_secs_f64(seconds))).join(", "),
            "0.4 ms, 250 ms, 2.92 s, 47 s, 10 min, 25 h, 12 days, 32 years, millennia"
        );
        assert_eq!([7.0, 100_002.0, 2.5e17].map(grouped_digits), ["7", "100,002", "2.5e17"]);
    }
}
