//! The scores of a problem with an objective: their totals, and how solutions compare.

use crate::disk::shown;
use crate::event::{RunSummary, ScoreComparison, Standing, Standings};
use crate::model::{Points, counted};
use crate::report::console::{self, BAD, BOLD, DIM, GOOD, NOTABLE, paint};
use crate::report::phrases::field;
use crate::report::plot::round_step;

/// With more cases than this, several solutions get only their largest differences listed.
const LISTED_CASES: usize = 20;
/// On each side of a tie.
const BINS: usize = 4;
const LONGEST_BAR: usize = 40;

pub fn describe(standings: &Standings) -> String {
    let Standings { solutions, comparisons, cases, .. } = standings;
    let mut text = String::new();
    if solutions.len() > 1 && cases.len() <= LISTED_CASES {
        let table = side_by_side(standings);
        if table.lines().all(|line| console::visible_width(line) <= console::width()) {
            text += &format!("\n{table}");
        }
    }
    text += &format!("\n{}", totals(standings));
    for folder in solutions.iter().filter_map(|standing| standing.job.outputs.as_ref()) {
        text += &field("outputs", shown(folder));
    }
    text.extend(comparisons.iter().map(|it| format!("\n{}", comparison(it))));
    text
}

/// One row per case, and one column per solution. The best score of a row is marked.
fn side_by_side(Standings { objective, cases, solutions, .. }: &Standings) -> String {
    let names = solutions.iter().map(|standing| paint(BOLD, &standing.summary.solution));
    let mut rows = vec![Vec::from_iter([paint(DIM, "  case")].into_iter().chain(names))];
    for (index, case) in cases.iter().enumerate() {
        let scores = || solutions.iter().map(|standing| standing.scores[index]);
        let cell = |score: Option<f64>| match score {
            None => paint(BAD, "failed"),
            Some(own) if scores().flatten().any(|other| objective.is_better(other, own)) => {
                Points(own).to_string()
            }
            Some(own) => paint(GOOD, Points(own)),
        };
        rows.push([format!("  {case}")].into_iter().chain(scores().map(cell)).collect());
    }
    console::table_of_numbers(&rows, 1..=solutions.len())
}

/// The earlier runs come first, without their relative scores, which were against older bests.
fn totals(Standings { solutions, earlier, .. }: &Standings) -> String {
    let cells = |run: &RunSummary| {
        let mean = run.mean().map_or("-".into(), |mean| Points(rounded(mean)).to_string());
        let accepted = format!("{}/{}", run.accepted, run.cases);
        [format!("  {}", run.solution), accepted, Points(run.sum).to_string(), mean]
    };
    let titles = ["  solution", "accepted", "sum", "mean", "of the best"];
    let mut rows = vec![titles.map(|title| paint(DIM, title)).to_vec()];
    for run in earlier {
        let time = run.time.get(..16).unwrap_or_default().replace('T', " ");
        let row = cells(run).into_iter().chain([String::new(), format!("{time} UTC")]);
        rows.push(row.map(|cell| paint(DIM, cell)).collect());
    }
    for Standing { summary, records, .. } in solutions {
        let [name, accepted, sum, mean] = cells(summary);
        let accepted =
            if summary.accepted < summary.cases { paint(BAD, accepted) } else { accepted };
        let relative = paint(BOLD, format!("{:.2}%", 100.0 * summary.relative));
        let mut row = vec![paint(BOLD, name), accepted, paint(BOLD, sum), mean, relative];
        row.extend((*records > 0).then(|| paint(GOOD, counted(records, "new best score"))));
        rows.push(row);
    }
    console::table_of_numbers(&rows, 1..5)
}

fn rounded(mean: f64) -> f64 {
    if mean.abs() < 1.0 { mean } else { (mean * 100.0).round() / 100.0 }
}

fn comparison(comparison: &ScoreComparison) -> String {
    let ScoreComparison { solution, against, wins, losses, gains, p_value } = comparison;
    let heading = format!(
        "{} against {}",
        paint(BOLD, solution),
        against.as_deref().unwrap_or("its last run")
    );
    if wins + losses == 0 {
        return format!("{heading}: the same score on every case\n");
    }
    let gain = comparison.mean_gain();
    let p = if *p_value < 0.001 { "p < 0.001".into() } else { format!("p = {p_value:.3}") };
    let conclusion = match comparison.is_significant() {
        true if gain > 0.0 => paint(GOOD, "better, by more than noise"),
        true => paint(BAD, "worse, by more than noise"),
        false => paint(NOTABLE, "the difference may be noise"),
    };
    let losses = format!("{losses} {}", if *losses == 1 { "loss" } else { "losses" });
    let mut text = format!(
        "{heading}: {}, {losses}, {}; {} on average\n  {conclusion} ({p})\n{}",
        counted(wins, "win"),
        counted(comparison.ties(), "tie"),
        percent(gain),
        histogram(comparison),
    );
    let by_gain = |a: &&(String, f64), b: &&(String, f64)| a.1.total_cmp(&b.1);
    let ends = [
        ("largest win", gains.iter().rev().max_by(by_gain).filter(|(_, gain)| *gain > 0.0)),
        ("largest loss", gains.iter().min_by(by_gain).filter(|(_, gain)| *gain < 0.0)),
    ];
    for (name, (case, gain)) in ends.into_iter().filter_map(|(name, end)| Some((name, end?))) {
        text += &field(name, format!("{case}, {}", percent(*gain)));
    }
    text
}

/// How many cases have each gain. The outer rows also hold the few that are far from the rest.
fn histogram(ScoreComparison { gains, .. }: &ScoreComparison) -> String {
    let mut sizes = Vec::from_iter(gains.iter().map(|(_, gain)| gain.abs()).filter(|it| *it > 0.0));
    sizes.sort_by(f64::total_cmp);
    let Some(usual) = sizes.get(sizes.len() * 9 / 10) else { return String::new() };
    let step = round_step(usual / BINS as f64);
    let bins = BINS as i64;
    let bin = |gain: f64| ((gain.abs() / step).ceil().copysign(gain) as i64).clamp(-bins, bins);
    let count = |own: i64| gains.iter().filter(|(_, gain)| bin(*gain) == own).count();
    let mut counts = Vec::from_iter((-bins..=bins).rev().map(|bin| (bin, count(bin))));
    counts.drain(..counts.iter().take_while(|(_, count)| *count == 0).count());
    while counts.pop_if(|(_, count)| *count == 0).is_some() {}

    let most = counts.iter().map(|(_, count)| *count).max().unwrap_or(1);
    let longest = LONGEST_BAR.min(console::width().saturating_sub(30)).clamp(1, most);
    let row = |&(bin, count): &(i64, usize)| {
        let edge = |bin: i64| percent(bin as f64 * step);
        let name = match bin {
            0 => "tie".into(),
            _ if bin.abs() == bins => format!("past {}", edge(bin - bin.signum())),
            _ => format!("up to {}", edge(bin)),
        };
        let style = [BAD, DIM, GOOD][(bin.signum() + 1) as usize];
        let bar = (count > 0).then(|| paint(style, "█".repeat((count * longest).div_ceil(most))));
        [paint(DIM, format!("  {name}")), count.to_string()].into_iter().chain(bar).collect()
    };
    console::table_of_numbers(&Vec::from_iter(counts.iter().map(row)), 0..2)
}

/// With its sign, and two digits however small it is.
fn percent(share: f64) -> String {
    let percent = 100.0 * share;
    let decimals = (1.0 - percent.abs().log10().floor()).clamp(0.0, 8.0) as usize;
    let digits = format!("{percent:+.decimals$}");
    let digits =
        if decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    format!("{digits}%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_histogram_has_round_steps_and_no_empty_ends() {
        let gains = [0.031, 0.012, 0.015, 0.019, 0.0, -0.004].map(|gain| (String::new(), gain));
        let (solution, against) = Default::default();
        let comparison = ScoreComparison {
            solution,
            against,
            wins: 4,
            losses: 1,
            gains: gains.into(),
            p_value: 1.0,
        };
        let expected = "   past +3%  1  █\n  up to +3%  0\n  up to +2%  3  ███\n  up to +1%  0\n        tie  1  █\n  up to -1%  1  █\n";
        assert_eq!(console::plain(&histogram(&comparison)), expected);
    }

    #[test]
    fn a_percentage_keeps_two_digits() {
        assert_eq!(
            [1.2, 0.1, -0.01234, 0.0000456, 0.0].map(percent),
            ["+120%", "+10%", "-1.2%", "+0.0046%", "+0%"]
        );
    }
}
