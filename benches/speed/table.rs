//! The table of results. Each row is printed as soon as it is measured.

use std::time::Instant;

use crate::comparison::Side;

/// The samples of one quantity, sorted.
pub struct Figure {
    values: Vec<f64>,
    unit: &'static str,
}

impl Figure {
    pub fn of(values: impl IntoIterator<Item = f64>, unit: &'static str) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        Self { values, unit }
    }

    pub fn median(&self) -> f64 {
        let count = self.values.len();
        self.values[(count - 1) / 2].midpoint(self.values[count / 2])
    }

    fn cells(&self) -> [String; 3] {
        let (count, decimals) = (self.values.len(), usize::from(self.median() < 100.0));
        let (low, high) = (self.values[0], self.values[count - 1]);
        [
            format!("{:.decimals$} {}", self.median(), self.unit),
            format!("{low:.decimals$}-{high:.decimals$}"),
            count.to_string(),
        ]
    }
}

pub struct Table {
    start: Instant,
    targets: usize,
    missed: Vec<String>,
    work: String,
}

impl Table {
    pub fn start() -> Self {
        print_row("", ["median", "range", "runs"].map(String::from), "ratio", "target");
        Self { start: Instant::now(), targets: 0, missed: Vec::new(), work: String::new() }
    }

    pub fn heading(&mut self, work: impl Into<String>) {
        self.work = work.into();
        println!("\n{}", self.work);
    }

    /// The first side is the baseline. The second must take at most `limit` times as long.
    pub fn times(&mut self, sides: &[Side], limit: f64) {
        let baseline = sides[0].time();
        self.plain(sides[0].name, &baseline);
        for (place, side) in sides.iter().enumerate().skip(1) {
            self.ratio(side.name, &side.time(), &baseline, (place == 1).then_some(limit));
        }
    }

    pub fn plain(&mut self, name: &str, figure: &Figure) {
        print_row(name, figure.cells(), "", "");
    }

    pub fn ratio(&mut self, name: &str, figure: &Figure, baseline: &Figure, limit: Option<f64>) {
        let ratio = figure.median() / baseline.median();
        let target = limit.map(|limit| self.mark(name, ratio <= limit, &format!("{limit}x")));
        print_row(name, figure.cells(), &format!("{ratio:.2}x"), &target.unwrap_or_default());
    }

    /// Every sample must be at most `limit`.
    pub fn bounded(&mut self, name: &str, figure: &Figure, limit: f64) {
        let is_met = figure.values.iter().all(|&value| value <= limit);
        let target = self.mark(name, is_met, &format!("{limit} {}", figure.unit));
        print_row(name, figure.cells(), "", &target);
    }

    fn mark(&mut self, name: &str, is_met: bool, limit: &str) -> String {
        self.targets += 1;
        if !is_met {
            self.missed.push(format!("{}: {name}", self.work));
        }
        format!("at most {limit:<7} {}", if is_met { "met" } else { "MISSED" })
    }

    pub fn finish(self) {
        let (met, seconds) = (self.targets - self.missed.len(), self.start.elapsed().as_secs());
        println!("\n{met} of {} targets met, measured in {seconds} s", self.targets);
        for missed in &self.missed {
            println!("  missed: {missed}");
        }
    }
}

fn print_row(name: &str, [median, range, runs]: [String; 3], ratio: &str, target: &str) {
    let row = format!("  {name:<34} {median:>10} {range:>13} {runs:>4} {ratio:>8}  {target}");
    println!("{}", row.trim_end());
}
