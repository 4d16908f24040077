//! `bench --svg`: time against size, both on logarithmic scales.

use std::time::Duration;

use super::canvas::{BOTTOM, Canvas, LEFT, RIGHT, TOP};
use crate::event::{BenchResult, Growth, Point};
use crate::model::{Ending, Time, grouped_digits};
use crate::report::phrases::title;
use crate::report::plot::{self, Axis, span};

struct Chart {
    sizes: Axis,
    times: Axis,
    canvas: Canvas,
}

pub fn draw(result: &BenchResult) -> String {
    let (job, growth) = (&result.job, result.growth.as_ref());
    let (limit, shape) = (job.problem.limits.time, growth.map(|growth| &growth.shape));
    // A run that was stopped has no time to draw.
    let others = result.timings.iter().filter(|timing| {
        Some(&timing.name) != shape && !matches!(timing.execution.ending, Ending::Stopped(_))
    });
    let others: Vec<Point> =
        others.map(|timing| Point { size: timing.size, cpu: timing.execution.cpu }).collect();
    let own =
        growth.iter().flat_map(|growth| growth.points.iter().copied().chain(unfinished(growth)));
    let all: Vec<Point> = own.chain(others.iter().copied()).collect();
    let sizes = || all.iter().map(|point| point.size.max(1.0));
    let times = Axis::of_times(all.iter().map(|point| point.cpu), limit);
    let mut chart = Chart {
        sizes: Axis {
            low: sizes().fold(f64::MAX, f64::min) / 1.4,
            high: sizes().fold(1.0, f64::max) * 1.4,
        },
        times: Axis { high: 1.5 * times.high, ..times },
        canvas: Canvas::default(),
    };

    let heading = match growth {
        Some(growth) => format!("{}: {}", title(job), plot::describe(growth)),
        None => format!(
            "{}: {} on {}",
            title(job),
            result.worst.result.judgement.verdict,
            result.worst.result.case.name
        ),
    };
    let legend = match (shape, others.is_empty()) {
        (Some(shape), true) => format!("CPU time on {shape} at doubling sizes"),
        (Some(shape), false) => format!(
            "CPU time on {shape}, the slowest shape, at doubling sizes; in grey, the other shapes"
        ),
        (None, _) => "CPU time on each shape at full size".into(),
    };
    let legend = if result.all_were_small { "Nothing large was timed".into() } else { legend };
    chart.canvas.headings(&heading, &legend);
    chart.frame(limit, all.iter().map(|point| point.size));
    others.iter().for_each(|point| chart.dot(*point, "other"));
    if let Some(growth) = growth {
        chart.growth(growth, limit);
    }
    chart.canvas.finish(&heading)
}

/// Where the run that was stopped belongs: at its estimate, or else as far as it got.
fn unfinished(growth: &Growth) -> Option<Point> {
    growth.stopped.map(|stopped| Point { cpu: growth.estimate().unwrap_or(stopped.cpu), ..stopped })
}

impl Chart {
    fn x(&self, size: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * self.sizes.place(size)
    }

    fn y(&self, time: Duration) -> f64 {
        BOTTOM - (BOTTOM - TOP) * self.times.place(time.as_secs_f64())
    }

    fn frame(&mut self, limit: Duration, sizes: impl Iterator<Item = f64>) {
        for time in self.times.ticks().map(Duration::from_secs_f64) {
            let y = self.y(time);
            self.canvas.path("grid", [(LEFT, y), (RIGHT, y)]);
            self.canvas.text((LEFT - 8.0, y + 4.0), "end", "", &span(time));
        }
        let mut labelled: Vec<f64> = Vec::new();
        for size in sizes {
            let x = self.x(size);
            if labelled.iter().all(|other| (x - other).abs() > 72.0) {
                labelled.push(x);
                self.canvas.path("grid", [(x, TOP), (x, BOTTOM)]);
                self.canvas.text((x, BOTTOM + 20.0), "middle", "", &grouped_digits(size));
            }
        }
        self.canvas.text((LEFT.midpoint(RIGHT), BOTTOM + 42.0), "middle", "", "size of the input");
        let y = self.y(limit);
        self.canvas.band("beyond", TOP, y);
        self.canvas.path("limit", [(LEFT, y), (RIGHT, y)]);
        self.canvas.text(
            (LEFT + 8.0, y + 18.0),
            "start",
            "alarm",
            &format!("time limit, {}", Time(limit)),
        );
    }

    fn growth(&mut self, growth: &Growth, limit: Duration) {
        if let (Ok(law), Some(last)) = (growth.law, growth.points.last()) {
            let guess =
                growth.estimate().and(growth.stopped).map(|full| ("guess", last.size, full.size));
            for (class, from, to) in [("fit", law.from, last.size)].into_iter().chain(guess) {
                let sizes = (0..=24).map(|step| from * (to / from).powf(f64::from(step) / 24.0));
                let curve: Vec<_> =
                    sizes.map(|size| (self.x(size), self.y(law.predict(size)))).collect();
                self.canvas.path(class, curve);
            }
        }
        growth.points.iter().for_each(|point| self.dot(*point, "timed"));
        if let Some(point) = unfinished(growth) {
            self.dot(point, "unfinished");
        }
        let Some(full) = unfinished(growth).or(growth.points.last().copied()) else { return };
        let label = match (growth.stopped, growth.estimate()) {
            (None, _) => span(full.cpu),
            (Some(_), Some(_)) => format!("{}, an estimate", plot::rough(full.cpu)),
            (Some(_), None) => format!("stopped after {}", span(full.cpu)),
        };
        let class = if full.cpu > limit { "alarm" } else { "figure" };
        self.canvas.text((self.x(full.size) - 10.0, self.y(full.cpu) - 6.0), "end", class, &label);
    }

    fn dot(&mut self, point: Point, class: &str) {
        self.canvas.dot((self.x(point.size), self.y(point.cpu)), class);
    }
}
