//! From times at doubling sizes to a power law, or to the reason why none can be claimed.
//! Nothing here measures, so tables can test all of it.

use std::time::Duration;

use crate::event::{Growth, NoFit, Point, PowerLaw};

/// No clock or scheduler is steadier than this, from one run of a program to the next.
const LEAST_NOISE: Duration = Duration::from_micros(200);
/// The largest sizes alone are fitted, since lower-order terms weigh on the others.
const FITTED_POINTS: usize = 5;
/// Two points are enough when the time rises this many times between them.
const STEEP_RISE: f64 = 6.0;
/// How many times more or less than the fitted time a point may have taken.
const LARGEST_MISFIT: f64 = 1.8;

/// What a program costs before the size of its input matters.
#[derive(Clone, Copy, Debug)]
struct StartUp {
    cpu: Duration,
    /// A time this close to `cpu` says nothing.
    noise: Duration,
}

impl StartUp {
    /// From runs on the smallest input.
    fn of(samples: &[Duration], clock_step: Duration) -> Self {
        let mut sorted = samples.to_vec();
        sorted.sort();
        let at = |index: usize| sorted.get(index).copied().unwrap_or_default();
        let (least, quartile) = (at(0), at(sorted.len().div_ceil(4)));
        let spread = quartile.saturating_sub(least).max(least / 10);
        Self { cpu: least, noise: spread.max(LEAST_NOISE + 2 * clock_step) }
    }

    /// The seconds that the input itself cost, if they stand out from the noise.
    fn net(self, cpu: Duration) -> Option<f64> {
        cpu.checked_sub(self.cpu).filter(|net| *net >= self.noise).map(|net| net.as_secs_f64())
    }
}

/// `smallest` are the times of the smallest input, and `stopped` is the run at full size, if it did
/// not come to its end.
pub fn growth(
    shape: String,
    smallest: &[Duration],
    points: Vec<Point>,
    stopped: Option<Point>,
    clock_step: Duration,
) -> Growth {
    let start_up = StartUp::of(smallest, clock_step);
    let law = match power_law(&points, start_up) {
        Err(NoFit::TooFast) if stopped.is_some() => Err(NoFit::TooSteep),
        law => law,
    };
    Growth { shape, law, points, stopped, start_up: start_up.cpu }
}

/// The slope of the least-squares line through the logarithms. `points` rise in size.
fn power_law(points: &[Point], start_up: StartUp) -> Result<PowerLaw, NoFit> {
    let measurable = |point: &Point| Some((point.size.ln(), start_up.net(point.cpu)?.ln()));
    let logs: Vec<(f64, f64)> =
        points.iter().rev().map_while(measurable).take(FITTED_POINTS).collect();
    let is_steep = |high: f64, low: f64| high - low >= STEEP_RISE.ln();
    match logs[..] {
        [_, _, _, ..] => {}
        [(_, high), (_, low)] if is_steep(high, low) => {}
        _ if points.len() < 3 => return Err(NoFit::FewSizes),
        [(_, high)] if is_steep(high, (4 * start_up.noise).as_secs_f64().ln()) => {
            return Err(NoFit::TooSteep);
        }
        _ => return Err(NoFit::TooFast),
    }

    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        logs.iter().map(|&(size, time)| term(size, time)).sum()
    };
    let count = logs.len() as f64;
    let (mid_x, mid_y) = (sum(&|x, _| x) / count, sum(&|_, y| y) / count);
    let slope = sum(&|x, y| (x - mid_x) * (y - mid_y)) / sum(&|x, _| (x - mid_x).powi(2));
    let is_near =
        |&(x, y): &(f64, f64)| (y - mid_y - slope * (x - mid_x)).abs() <= LARGEST_MISFIT.ln();
    if !logs.iter().all(is_near) || slope < -0.3 {
        return Err(NoFit::Erratic);
    }
    Ok(PowerLaw {
        exponent: slope.max(0.0),
        from: points[points.len() - logs.len()].size,
        start_up: start_up.cpu,
        anchor: points[points.len() - 1],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millis(count: f64) -> Duration {
        Duration::from_secs_f64(count / 1000.0)
    }

    /// At sizes 1000, 2000, 4000 and so on.
    fn fit(start_up: &[f64], times: &[f64]) -> Result<PowerLaw, NoFit> {
        let point = |(step, &time)| Point { size: f64::from(1000 << step), cpu: millis(time) };
        let points: Vec<Point> = times.iter().enumerate().map(point).collect();
        let samples: Vec<Duration> = start_up.iter().copied().map(millis).collect();
        power_law(&points, StartUp::of(&samples, Duration::ZERO))
    }

    #[test]
    fn exponents_are_net_of_start_up() {
        let table: [(f64, &[f64], f64, &str); 9] = [
            (1.0, &[51.0, 51.0, 51.0], 0.0, "about constant"),
            (1.0, &[53.0, 52.0, 51.0], 0.0, "about constant"),
            (1.0, &[11.0, 15.14, 21.0, 29.28], 0.5, "less than linear"),
            (0.5, &[0.55, 0.6, 0.75, 1.0, 1.5, 2.5], 1.0, "linear"),
            (80.0, &[79.0, 90.0, 100.0, 120.0, 160.0], 1.0, "linear"),
            (1.0, &[11.0, 29.28, 81.0], 1.5, "between linear and quadratic"),
            (20.0, &[21.0, 24.0, 36.0, 84.0, 276.0], 2.0, "quadratic"),
            (1.0, &[1.0, 1.1, 2.0, 9.0], 3.0, "cubic"),
            (1.0, &[2.0, 33.0], 5.0, "worse than cubic"),
        ];
        for (start_up, times, exponent, name) in table {
            let law = fit(&[start_up], times).unwrap();
            assert!((law.exponent - exponent).abs() < 0.01, "{times:?}: {law:?}");
            assert_eq!(law.name(), name, "{times:?}");
        }
    }

    #[test]
    fn only_the_largest_sizes_count() {
        let law = fit(&[0.0], &[9.0, 9.0, 10.0, 40.0, 160.0, 640.0, 2560.0]).unwrap();
        assert_eq!((law.exponent * 100.0).round(), 200.0);
        assert_eq!(law.from, 4000.0);
    }

    #[test]
    fn nothing_is_claimed_without_evidence() {
        let table: [(&[f64], &[f64], NoFit); 9] = [
            (&[1.0], &[], NoFit::FewSizes),
            (&[1.0], &[100.0, 200.0], NoFit::FewSizes),
            (&[0.5], &[0.5, 0.52, 0.54, 0.58, 0.66], NoFit::TooFast),
            (&[0.5], &[0.5, 0.6, 0.75, 1.0], NoFit::TooFast),
            (&[80.0], &[81.0, 82.0, 84.0, 88.0], NoFit::TooFast),
            (&[1.0, 9.0, 9.0], &[3.0, 5.0, 9.0, 17.0], NoFit::TooFast),
            (&[1.0], &[1.0, 1.0, 1.1, 400.0], NoFit::TooSteep),
            (&[1.0], &[10.0, 200.0, 15.0, 300.0], NoFit::Erratic),
            (&[1.0], &[400.0, 200.0, 100.0], NoFit::Erratic),
        ];
        for (start_up, times, expected) in table {
            assert_eq!(fit(start_up, times).err(), Some(expected), "{times:?}");
        }
    }

    #[test]
    fn an_estimate_agrees_with_the_run_that_was_stopped() {
        let law = fit(&[10.0], &[20.0, 50.0, 170.0]).unwrap();
        let estimate = |size, stopped| {
            law.estimate(Point { size, cpu: millis(stopped) })
                .map(|time| time.as_secs_f64().round())
        };
        assert_eq!(estimate(40_000.0, 1500.0), Some(16.0));
        assert_eq!(estimate(16_000.0, 4000.0), Some(4.0));
        assert_eq!(estimate(8000.0, 1500.0), None);
        assert_eq!(law.predict(1e38), Duration::MAX);
    }
}
