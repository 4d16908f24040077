//! `bench --svg`: time against size, both on logarithmic scales. It has a background of its own,
//! so that it reads the same on a light page and a dark one.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use html_escape::encode_text;

use super::phrases::title;
use super::plot::{self, Axis, span};
use crate::disk::OutputFile;
use crate::event::{BenchEvent, BenchResult, Event, Growth, Point, Reporter};
use crate::model::{Ending, Time, grouped_digits};

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 420.0;
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 28.0;
const TOP: f64 = 80.0;
const BOTTOM: f64 = HEIGHT - 56.0;

const STYLE: &str = "\
text { font: 13px system-ui, sans-serif; fill: #59636e }
.title { font-size: 17px; font-weight: 600; fill: #1f2328 }
.figure { font-weight: 600; fill: #0969da }
.alarm { font-weight: 600; fill: #cf222e }
.page { fill: #fff; stroke: #d1d9e0 }
.grid { stroke: #e6eaef }
.limit { stroke: #cf222e; stroke-width: 1.5 }
.beyond { fill: #cf222e; opacity: 0.06 }
.fit, .guess { fill: none; stroke: #0969da; stroke-width: 2 }
.guess { stroke-dasharray: 5 5 }
.timed { fill: #0969da }
.unfinished { fill: #fff; stroke: #0969da; stroke-width: 2 }
.other { fill: #818b98; opacity: 0.6 }";

struct Chart {
    sizes: Axis,
    times: Axis,
    elements: Vec<String>,
}

pub const PLOT: OutputFile =
    OutputFile::new("plot", "growth.svg", &|path| Ok(is_plot(&OutputFile::opening(path)?)));

/// Whether a file that starts like this came from [`draw`], in any version.
fn is_plot(opening: &str) -> bool {
    let marks = ["\n.limit {", "\n.timed {", "\n<rect class=\"page\" "];
    opening.starts_with("<svg ") && marks.iter().all(|mark| opening.contains(mark))
}

pub struct SvgReporter(pub PathBuf);

impl Reporter for SvgReporter {
    fn report(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Bench(BenchEvent::Finished(result)) => PLOT.write(&self.0, draw(result)),
            _ => Ok(()),
        }
    }
}

fn draw(result: &BenchResult) -> String {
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
        elements: Vec::new(),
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
    chart.text((24.0, 34.0), "start", "title", &heading);
    chart.text((24.0, 56.0), "start", "", &legend);
    chart.frame(limit, all.iter().map(|point| point.size));
    others.iter().for_each(|point| chart.dot(*point, "other"));
    if let Some(growth) = growth {
        chart.growth(growth, limit);
    }
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" role="img">
<title>{}</title>
<style>
{STYLE}
</style>
<rect class="page" x="0.5" y="0.5" width="{}" height="{}" rx="8"/>
{}
</svg>
"#,
        encode_text(&heading),
        WIDTH - 1.0,
        HEIGHT - 1.0,
        chart.elements.join("\n"),
    )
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
            self.path("grid", [(LEFT, y), (RIGHT, y)]);
            self.text((LEFT - 8.0, y + 4.0), "end", "", &span(time));
        }
        let mut labelled: Vec<f64> = Vec::new();
        for size in sizes {
            let x = self.x(size);
            if labelled.iter().all(|other| (x - other).abs() > 72.0) {
                labelled.push(x);
                self.path("grid", [(x, TOP), (x, BOTTOM)]);
                self.text((x, BOTTOM + 20.0), "middle", "", &grouped_digits(size));
            }
        }
        self.text((LEFT.midpoint(RIGHT), BOTTOM + 42.0), "middle", "", "size of the input");
        let y = self.y(limit);
        self.elements.push(format!(
            r#"<rect class="beyond" x="{LEFT}" y="{TOP}" width="{}" height="{:.1}"/>"#,
            RIGHT - LEFT,
            y - TOP
        ));
        self.path("limit", [(LEFT, y), (RIGHT, y)]);
        self.text(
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
                self.path(class, curve);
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
        self.text((self.x(full.size) - 10.0, self.y(full.cpu) - 6.0), "end", class, &label);
    }

    fn dot(&mut self, point: Point, class: &str) {
        let (x, y) = (self.x(point.size), self.y(point.cpu));
        self.elements.push(format!(r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="4.5"/>"#));
    }

    fn path(&mut self, class: &str, places: impl IntoIterator<Item = (f64, f64)>) {
        let places: Vec<_> = places.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.elements.push(format!(r#"<polyline class="{class}" points="{}"/>"#, places.join(" ")));
    }

    fn text(&mut self, (x, y): (f64, f64), anchor: &str, class: &str, text: &str) {
        self.elements.push(format!(
            r#"<text class="{class}" x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#,
            encode_text(text)
        ));
    }
}
