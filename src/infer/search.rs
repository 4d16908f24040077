//! Trying layouts on some texts, from the simplest on, for a limited number of steps.

use super::fit::{Fit, Parsed, RowFit, given_fields};
use super::layout::{Known, Layout, Part, ROWS, Text};
use super::line::FIELDS;
use super::size::{Field, LINES, Size, UNLESS_EMPTY};

/// The search stops after this many steps, which take about a tenth of a second. It counts steps
/// rather than time, so that its result is the same on every machine.
const EFFORT: usize = 600_000;
/// In bits. Each round tries the layouts that cost up to this much more than in the last.
const ROUND: f32 = 3.0;
/// A layout that costs this much more than the best is not a rival to it.
pub const FAR_WORSE: f32 = 6.0;

const LINE_COST: f32 = 1.5;
const REPEAT_COST: f32 = 2.0;
/// For a repeated group of two lines, such as a length and then a list.
const PAIR_COST: f32 = 6.0;

#[derive(Clone)]
pub struct Candidate {
    pub layout: Layout,
    pub rows: Vec<RowFit>,
    /// In bits.
    pub cost: f32,
}

/// The layouts that use up all of `texts` and are not far worse than the best, best first. Each is
/// `empty` with parts added, which in the best cost less than `most_cost`. The list is empty if the
/// search ended before it could compare them.
pub fn search(texts: &[Text], empty: Layout, most_cost: f32) -> Vec<Candidate> {
    let firsts: Vec<FirstBlock> = texts.iter().map(|text| FirstBlock::new(text, &empty)).collect();
    let mut search = Search {
        texts,
        layout: empty,
        fields: given_fields(texts),
        costs: 0.0..0.0,
        effort: EFFORT,
        found: Vec::new(),
    };
    let mut searched = 0.0;
    while searched
        < search.best().map_or(most_cost, |best| best.rival_cost.min(most_cost)) + FAR_WORSE
    {
        search.costs = searched..searched + ROUND;
        search.extend(&firsts, 0.0);
        if search.effort == 0 {
            break;
        }
        searched += ROUND;
    }
    let Some(best) = search.best().filter(|best| best.layout_cost < searched.min(most_cost)) else {
        return Vec::new();
    };
    let limit = best.candidate.cost + FAR_WORSE;
    let found = search.found.into_iter().map(|found| found.candidate);
    best_first(found.filter(|candidate| candidate.cost < limit).collect())
}

pub fn best_first(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    candidates
}

struct Found {
    candidate: Candidate,
    /// Of its parts alone.
    layout_cost: f32,
    /// The most that the parts of an equally good layout could cost.
    rival_cost: f32,
}

/// How far the layout so far gets in the first block of a text.
#[derive(Clone, Copy)]
struct FirstBlock {
    at: usize,
    known: Known,
}

impl FirstBlock {
    /// It is the first that is not a short one.
    fn new(text: &Text, layout: &Layout) -> Self {
        let at = text.lines.iter().take_while(|line| layout.is_short_block(line)).count();
        Self { at, known: Known::new(text.given.get(at)) }
    }
}

struct Search<'a> {
    texts: &'a [Text<'a>],
    layout: Layout,
    /// Those that the next part can use.
    fields: Vec<Field>,
    /// Of the layouts that this round tries.
    costs: std::ops::Range<f32>,
    effort: usize,
    found: Vec<Found>,
}

impl Search<'_> {
    fn best(&self) -> Option<&Found> {
        self.found.iter().min_by(|a, b| a.candidate.cost.total_cmp(&b.candidate.cost))
    }

    fn extend(&mut self, firsts: &[FirstBlock], cost: f32) {
        if self.costs.contains(&cost) && !self.layout.parts.is_empty() {
            self.try_layout(cost);
        }
        let row = self.layout.row_count();
        self.add(Part { rows: row..row + 1, repeats: None }, firsts, cost + LINE_COST);
        let cost = cost + REPEAT_COST;
        if cost >= self.costs.end {
            return;
        }
        let fields = self.fields.clone();
        for size in Size::all(&LINES, &fields) {
            let part = |rows| Part { rows: row..row + rows, repeats: Some(size) };
            self.add(part(1), firsts, cost + size.cost(&fields));
            self.add(part(2), firsts, cost + size.cost(&fields) + PAIR_COST);
        }
        for size in Size::all(&UNLESS_EMPTY, &fields) {
            let part = Part { rows: row..row + 1, repeats: Some(size) };
            self.add(part, firsts, cost + size.cost(&fields));
        }
    }

    fn add(&mut self, part: Part, firsts: &[FirstBlock], cost: f32) {
        if cost >= self.costs.end || part.rows.end > ROWS || !self.spend(firsts.len()) {
            return;
        }
        let mut next = firsts.to_vec();
        let mut widths = Vec::new();
        for (first, text) in next.iter_mut().zip(self.texts) {
            let rest = &text.lines[first.at..];
            // Every block of this text may be a short one.
            if rest.is_empty() && self.layout.short_block.is_some() {
                continue;
            }
            let Some(length) = part.take(rest, &mut first.known) else { return };
            widths.extend(rest.first().map(|line| (line.width, line.counts)));
            first.at += length;
        }
        let known_fields = self.fields.len();
        if let (None, Some(&(width @ ..=FIELDS, _))) = (part.repeats, widths.first()) {
            let is_count = |&column: &usize| {
                widths.iter().all(|(own, counts)| *own == width && counts[column].is_some())
            };
            let row = part.rows.start;
            self.fields.extend((0..width).filter(is_count).map(|column| Field { row, column }));
        }
        self.layout.parts.push(part);
        self.extend(&next, cost);
        self.layout.parts.pop();
        self.fields.truncate(known_fields);
    }

    fn try_layout(&mut self, cost: f32) {
        let mut steps = 0;
        let fits = self.texts.iter().all(|text| self.layout.walk(text, |_| steps += 1).is_some());
        if !self.spend(steps / 4) || !fits {
            return;
        }
        let lines: usize = self.texts.iter().map(|text| text.lines.len()).sum();
        self.spend(lines + 50 * self.layout.parts.len());
        let fit = Parsed::new(&self.layout, self.texts).and_then(|parsed| parsed.fit());
        let Some(Fit { rows, cost: of_rows, saving }) = fit else { return };
        // Every row costs a bit or more in any layout.
        let rival_cost = cost + of_rows - rows.len() as f32;
        let candidate =
            Candidate { layout: self.layout.clone(), rows, cost: cost + of_rows - saving };
        self.found.push(Found { candidate, layout_cost: cost, rival_cost });
    }

    /// Whether there was that much effort left.
    fn spend(&mut self, steps: usize) -> bool {
        self.effort = self.effort.saturating_sub(steps);
        self.effort > 0
    }
}
