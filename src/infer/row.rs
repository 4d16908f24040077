//! The lines of one row of a layout, and the cheapest way to describe their widths and kinds.

use super::layout::{Known, Part};
use super::line::{FIELDS, Line};
use super::size::{Field, LENGTHS, Size};

/// More different first tokens than this are values, and not kinds of query.
const MOST_FORMS: usize = 6;

/// What decides how many tokens the lines of a row have.
#[derive(Clone)]
pub enum Width {
    Fixed(usize),
    /// Some single values, and then a list.
    List {
        before: usize,
        length: Size,
    },
    /// The first token decides, as in `1 i x` and `2 l`.
    Forms(Vec<LineForm>),
    Unexplained,
}

#[derive(Clone)]
pub struct LineForm {
    pub first_token: Vec<u8>,
    pub width: usize,
}

/// The lines that one part took in one block.
pub struct Stretch<'a> {
    pub lines: &'a [Line<'a>],
    pub known: Known,
}

/// All the lines of one row.
pub struct Row<'a> {
    pub index: usize,
    pub part: &'a Part,
    pub stretches: &'a [Stretch<'a>],
}

/// One line of a row, with the numbers that come before it.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub line: &'a Line<'a>,
    /// The lines of this repetition of the part.
    group: &'a [Line<'a>],
    first_row: usize,
    known: &'a Known,
}

impl Place<'_> {
    pub fn get(&self, field: Field) -> Option<u32> {
        match field.row.checked_sub(self.first_row) {
            Some(row) => self.group.get(row)?.counts[field.column],
            None => self.known.get(field),
        }
    }
}

impl<'a> Row<'a> {
    pub fn places_in(&self, stretch: &'a Stretch) -> impl Iterator<Item = Place<'a>> + use<'a> {
        let (first_row, offset) = (self.part.rows.start, self.index - self.part.rows.start);
        let place = move |group: &'a [Line]| Place {
            line: &group[offset],
            group,
            first_row,
            known: &stretch.known,
        };
        stretch.lines.chunks(self.part.rows.len()).map(place)
    }

    pub fn places(&self) -> impl Iterator<Item = Place<'a>> {
        self.stretches.iter().flat_map(|stretch| self.places_in(stretch))
    }

    pub fn lines(&self) -> impl Iterator<Item = &'a Line<'a>> {
        self.places().map(|place| place.line)
    }

    fn fixed_width(&self) -> Option<usize> {
        let width = self.lines().next()?.width;
        self.lines().all(|line| line.width == width).then_some(width)
    }

    /// Those that can be sizes.
    pub fn fields(&self) -> Vec<Field> {
        let columns = 0..self.fixed_width().filter(|&width| width <= FIELDS).unwrap_or(0);
        let is_count = |&column: &usize| self.lines().all(|line| line.counts[column].is_some());
        columns.filter(is_count).map(|column| Field { row: self.index, column }).collect()
    }

    /// The cheapest explanation, with its cost.
    pub fn width(&self, usable: &[Field], gives_a_size: bool) -> Option<(Width, f32)> {
        self.lines().next()?;
        let fixed = self.fixed_width().map(|width| (Width::Fixed(width), bits(width)));
        if let Some(length) = self.part.repeats.and_then(|repeats| repeats.list_length()) {
            return self.list(0, length).map(|width| (width, 0.0));
        }
        if gives_a_size || matches!(fixed, Some((Width::Fixed(1), _))) {
            return fixed;
        }
        let mut options = Vec::from_iter(fixed);
        // Pairs and triples are common, and some earlier number is often 2 or 3 by chance.
        let is_tuple =
            self.part.repeats.is_some() && matches!(options[..], [(Width::Fixed(..=3), _)]);
        for length in Size::lengths(usable) {
            let cost = if is_tuple { 4.0 } else { 1.0 } + length.cost(usable);
            options.extend(self.list(0, length).map(|it| (it, cost)));
        }
        for column in 0..3 {
            for length in Size::all(&LENGTHS[..3], &[Field { row: self.index, column }]) {
                let cost = 4.0 + 2.0 * column as f32 + length.cost(&[length.x]);
                options.extend(self.list(column + 1, length).map(|it| (it, cost)));
            }
        }
        options.extend(self.forms());
        let each: f32 = self.lines().map(|line| 1.5 + bits(line.width)).sum();
        options.push((Width::Unexplained, 6.0 + each));
        options.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn list(&self, before: usize, length: Size) -> Option<Width> {
        let holds = |place: Place| {
            length.value(|field| place.get(field)).map(|length| before + length)
                == Some(place.line.width)
        };
        self.places().all(holds).then_some(Width::List { before, length })
    }

    fn forms(&self) -> Option<(Width, f32)> {
        self.part.repeats?;
        let mut forms: Vec<LineForm> = Vec::new();
        for line in self.lines() {
            let (first_token, width) = (line.first_token(), line.width);
            match forms.iter().find(|form| form.first_token == first_token) {
                Some(form) if form.width == width => {}
                None if forms.len() < MOST_FORMS => {
                    forms.push(LineForm { first_token: first_token.into(), width });
                }
                _ => return None,
            }
        }
        let cost: f32 = forms.iter().map(|form| 1.0 + bits(form.width)).sum();
        Some((Width::Forms(forms), 3.0 + cost))
    }

    /// Its forms, if its lines start with one of a few words, such as `add` and `remove`.
    pub fn keywords(&self) -> Option<Vec<LineForm>> {
        let (Width::Forms(forms), _) = self.forms()? else { return None };
        let are_keywords =
            self.lines().all(|line| line.words[0]) && 2 * forms.len() <= self.lines().count();
        are_keywords.then_some(forms)
    }

    /// For a row that is said to repeat, though it has the same one or two lines every time.
    pub fn cost_of_count(&self) -> f32 {
        let length = self.stretches.first().map_or(0, |stretch| stretch.lines.len());
        let is_constant = length <= 2 && self.stretches.iter().all(|it| it.lines.len() == length);
        if self.part.repeats.is_some() && is_constant { 2.0 } else { 0.0 }
    }

    /// For lines that have numbers where others have words.
    pub fn cost_of_kinds(&self, width: &Width) -> f32 {
        let Some(first) = self.lines().next() else { return 0.0 };
        let columns = match width {
            Width::Fixed(width) => FIELDS.min(*width),
            _ => 1,
        };
        let unlike = self.lines().filter(|line| line.words[..columns] != first.words[..columns]);
        match unlike.count() {
            0 => 0.0,
            unlike => 5.0 + 3.0 * unlike.min(self.lines().count() - unlike) as f32,
        }
    }

    /// The size that gives the length of its last token, and the bits that this saves.
    pub fn letters(&self, usable: &[Field], width: &Width) -> Option<(Size, f32)> {
        let &Width::Fixed(width) = width else { return None };
        let mut usable = usable.to_vec();
        usable.extend(self.fields().into_iter().filter(|field| field.column + 1 < width));
        let holds = |length: &Size| {
            self.places().all(|it| length.value(|field| it.get(field)) == Some(it.line.last_length))
        };
        let evidence: f32 = self.lines().map(|line| (line.last_length as f32).log2()).sum();
        let is_word = self.lines().any(|line| line.words[FIELDS.min(width) - 1]);
        let evidence = evidence + if is_word { 2.0 } else { -2.0 };
        if evidence <= 0.0 {
            return None;
        }
        let length = Size::lengths(&usable).find(holds)?;
        Some((length, evidence - length.cost(&usable))).filter(|(_, saving)| *saving > 0.0)
    }
}

/// What it costs to state a number from 1 up.
fn bits(number: usize) -> f32 {
    1.0 + 2.0 * (number as f32).log2()
}
