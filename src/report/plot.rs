//! The scales, the rounding and the wording that plots share, in the terminal and in SVG.

use std::time::Duration;

use crate::event::{Growth, NoFit};
use crate::model::Time;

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

/// `linear, time ~ size^1.04`, or why no power law was fitted.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::grouped_digits;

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
