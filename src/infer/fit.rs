//! How well a layout explains the lines that it takes.
//!
//! The measure is the length of a description, in bits: of the layout, and of all that it leaves
//! unexplained about the widths and kinds of the lines. Many layouts use up a text by chance, but
//! they put unlike lines in one row, and that is expensive to describe.

use super::layout::{GIVEN_ROWS, Layout, Step, Text};
use super::line::FIELDS;
use super::row::{Row, Stretch, Width};
use super::size::{Field, Size};

#[derive(Clone)]
pub struct RowFit {
    pub width: Width,
    /// The length of the last token, for a word such as `s[n]`.
    pub letters: Option<Size>,
}

impl RowFit {
    pub fn sizes(&self) -> impl Iterator<Item = Size> + use<> {
        let length = if let Width::List { length, .. } = self.width { Some(length) } else { None };
        length.into_iter().chain(self.letters)
    }
}

#[derive(Default)]
pub struct Fit {
    /// Without the given rows.
    pub rows: Vec<RowFit>,
    pub cost: f32,
    /// For explaining more than it has to, such as the lengths of words.
    pub saving: f32,
}

/// A layout with all the lines that it took.
pub struct Parsed<'a> {
    pub layout: &'a Layout,
    /// By part.
    pub stretches: Vec<Vec<Stretch<'a>>>,
    given: Vec<Field>,
}

impl<'a> Parsed<'a> {
    pub fn new(layout: &'a Layout, texts: &'a [Text<'a>]) -> Option<Self> {
        let mut stretches: Vec<Vec<Stretch>> = layout.parts.iter().map(|_| Vec::new()).collect();
        for text in texts {
            layout.walk(text, |step| {
                if let Step::Part(part, lines, &known) = step {
                    stretches[part].push(Stretch { lines: &text.lines[lines], known });
                }
            })?;
        }
        Some(Self { layout, stretches, given: given_fields(texts) })
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        let mut parts = self.layout.parts.iter().zip(&self.stretches);
        let (part, stretches) =
            parts.find(|(part, _)| part.rows.contains(&index)).expect("the layout has this row");
        Row { index, part, stretches }
    }

    /// None if the layout has a row with no lines, or takes a size from a line that has no fixed
    /// width.
    pub fn fit(&self) -> Option<Fit> {
        let rows: Vec<Row> = (GIVEN_ROWS..self.layout.row_count()).map(|at| self.row(at)).collect();
        let fields: Vec<Vec<Field>> = rows.iter().map(Row::fields).collect();
        let mut used: Vec<Field> =
            self.layout.parts.iter().filter_map(|part| Some(part.repeats?.x)).collect();
        let is_field = |used: &Field| {
            used.row.checked_sub(GIVEN_ROWS).is_none_or(|row| fields[row].contains(used))
        };
        if !used.iter().all(is_field) {
            return None;
        }
        let mut fit = Fit::default();
        // Backwards, because a line that gives a size to a later one cannot be a list.
        for row in rows.iter().rev() {
            let is_in_scope = |earlier: &Row| {
                earlier.index < row.index
                    && (earlier.part.repeats.is_none() || earlier.part.rows == row.part.rows)
            };
            let earlier = rows.iter().zip(&fields).filter(|(earlier, _)| is_in_scope(earlier));
            let mut usable = self.given.clone();
            usable.extend(earlier.flat_map(|(_, fields)| fields));
            let gives_a_size = used.iter().any(|field| field.row == row.index);
            let (width, cost) = row.width(&usable, gives_a_size)?;
            let (letters, saving) = row.letters(&usable, &width).unzip();
            fit.cost += cost + row.cost_of_kinds(&width);
            fit.saving += saving.unwrap_or(0.0);
            fit.rows.insert(0, RowFit { width, letters });
            used.extend(fit.rows[0].sizes().map(|size| size.x));
        }
        // Among equals, it prefers the layout that finds a use for more of the numbers.
        used.sort_unstable();
        used.dedup();
        fit.saving += 0.25 * used.len() as f32;
        fit.cost += rows.iter().map(Row::cost_of_count).sum::<f32>();
        Some(fit)
    }
}

/// Those that are counts in every block.
pub fn given_fields(texts: &[Text]) -> Vec<Field> {
    let given = || texts.iter().flat_map(|text| text.given);
    let is_count = |field: &Field| {
        given().next().is_some() && given().all(|given| given[field.row][field.column].is_some())
    };
    let fields = |row| (0..FIELDS).map(move |column| Field { row, column });
    (0..GIVEN_ROWS).flat_map(fields).filter(is_count).collect()
}
