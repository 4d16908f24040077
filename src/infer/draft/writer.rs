//! The layout of a draft, and a name for each of its values.

use std::ops::Range;

use super::names::{Names, Role};
use super::values::{Form, Token, Value, are_parents};
use crate::infer::fit::{Parsed, RowFit};
use crate::infer::input::Frame;
use crate::infer::layout::{GIVEN_ROWS, Part};
use crate::infer::line::integer;
use crate::infer::row::{LineForm, Place, Row, Width};
use crate::infer::size::{Field, Size};

/// A line with more tokens than this is written as a list.
const MOST_NAMES: usize = 6;

pub struct Writer<'a> {
    pub layout: String,
    pub values: Vec<Value<'a>>,
    names: Names,
    /// The fields that some size uses.
    sizes: Vec<Field>,
}

impl<'a> Writer<'a> {
    pub fn write(frame: Frame, parsed: &'a Parsed, fits: &[RowFit]) -> Self {
        let parts = &parsed.layout.parts;
        let sizes =
            parts.iter().flat_map(|part| part.repeats).chain(fits.iter().flat_map(RowFit::sizes));
        let sizes = sizes.flat_map(|size| [size.x, size.y]).collect();
        let mut writer =
            Self { layout: String::new(), values: Vec::new(), names: Names::default(), sizes };
        let lines: Vec<String> =
            parts.iter().flat_map(|part| writer.part(part, parsed, fits)).collect();
        let lines = match frame {
            Frame::OneTest => lines,
            Frame::Counted => [vec!["t".into()], repeated("t", lines)].concat(),
            Frame::UntilEnd => repeated("t", lines),
            Frame::Terminated { zeros } => {
                [repeated("t", lines), vec![vec!["0"; zeros].join(" ")]].concat()
            }
        };
        writer.layout = lines.join("\n") + "\n";
        writer
    }

    fn part(&mut self, part: &Part, parsed: &'a Parsed, fits: &[RowFit]) -> Vec<String> {
        let row = |index: usize| (parsed.row(index), &fits[index - GIVEN_ROWS]);
        let repeats = part.repeats.filter(|repeats| repeats.list_length().is_none());
        if let (Some(repeats), 1) = (repeats, part.rows.len())
            && let Some(grid) = self.grid(row(part.rows.start), repeats)
        {
            return vec![grid];
        }
        let lines = part.rows.clone().map(|index| self.line(row(index))).collect();
        match repeats {
            Some(repeats) => repeated(&self.text(repeats), lines),
            None => lines,
        }
    }

    fn grid(&mut self, (row, fit): (Row<'a>, &RowFit), repeats: Size) -> Option<String> {
        let (length, has_length) = match (&fit.width, fit.letters) {
            (Width::List { before: 0, length }, _) => (*length, false),
            (Width::Fixed(1), Some(length)) => (length, true),
            _ => return None,
        };
        let name = self.add(Role::Grid, Value { has_length, ..list(&row, 0, Form::List) });
        Some(format!("{name}[{}][{}]", self.text(repeats), self.text(length)))
    }

    fn line(&mut self, (row, fit): (Row<'a>, &RowFit)) -> String {
        let words = match fit.width {
            Width::Forms(ref forms) => return self.forms(&row, forms.clone()),
            Width::Fixed(2..) if let Some(forms) = row.keywords() => {
                return self.forms(&row, forms);
            }
            Width::Fixed(width @ ..=MOST_NAMES) => self.columns(&row, 0..width, fit.letters, None),
            Width::Fixed(width) => {
                vec![format!("{}[{width}]", self.add(Role::List, list(&row, 0, Form::List)))]
            }
            Width::List { before, length } => {
                let mut words = self.columns(&row, 0..before, None, None);
                words.push(self.sized_list(list(&row, before, Form::List), length));
                words
            }
            Width::Unexplained => {
                let name = self.add(Role::List, list(&row, 0, Form::OpenList));
                Vec::from_iter(
                    self.values.last().map(|it| format!("{name}[{}]", it.unstated_size())),
                )
            }
        };
        words.join(" ")
    }

    fn forms(&mut self, row: &Row<'a>, mut forms: Vec<LineForm>) -> String {
        forms.sort_by(|a, b| a.first_token.cmp(&b.first_token));
        let mut texts = Vec::new();
        for (index, LineForm { first_token, width }) in forms.iter().enumerate() {
            let quote = if integer(first_token).is_some() { "" } else { "\"" };
            let keyword = format!("{quote}{}{quote}", String::from_utf8_lossy(first_token));
            let words = self.columns(row, 1..*width, None, Some((index, first_token)));
            texts.push([vec![keyword], words].concat().join(" "));
        }
        texts.join(" | ")
    }

    /// A name for each column. With a `form`, only the lines that start with its token count.
    fn columns(
        &mut self,
        row: &Row<'a>,
        columns: Range<usize>,
        letters: Option<Size>,
        form: Option<(usize, &[u8])>,
    ) -> Vec<String> {
        let is_of_form =
            |place: &Place| form.is_none_or(|(_, first)| place.line.first_token() == first);
        let repeats = row.part.repeats;
        let form = repeats.map_or(Form::Single, |_| Form::Column(form.map_or(0, |it| it.0)));
        let mut words = Vec::new();
        for column in columns.clone() {
            let of_stretch = |stretch| {
                let places = row.places_in(stretch).filter(is_of_form);
                places.flat_map(|place| tokens(place, column..column + 1)).collect()
            };
            let field = Field { row: row.index, column };
            let letters = letters.filter(|_| column + 1 == columns.end);
            let value = Value {
                is_size: self.sizes.contains(&field),
                has_length: letters.is_some(),
                one_less_than: repeats.and_then(|repeats| repeats.one_less_than()),
                ..Value::new(form, field, row.stretches.iter().map(of_stretch).collect())
            };
            let role = match value.integers() {
                _ if value.is_size => Role::Size,
                // The first line may also have a number of vertices or the like.
                Some(_) if row.index == GIVEN_ROWS && !self.sizes.is_empty() => Role::Size,
                Some(_) => Role::Number,
                None => Role::Word,
            };
            let length = letters.map(|length| format!("[{}]", self.text(length)));
            words.push(self.add(role, value) + &length.unwrap_or_default());
        }
        words
    }

    fn sized_list(&mut self, list: Value<'a>, length: Size) -> String {
        let list = Value { one_less_than: length.one_less_than(), ..list };
        if list.one_less_than.is_some() && are_parents(&list.runs) {
            let name = self.add(Role::List, Value { form: Form::Parents, ..list });
            return format!("{name}[i in 2..={}]", self.name_of(length.x));
        }
        format!("{}[{}]", self.add(Role::List, list), self.text(length))
    }

    /// Gives its name.
    fn add(&mut self, role: Role, value: Value<'a>) -> String {
        let name = self.names.next(role);
        self.values.push(Value { name: name.clone(), ..value });
        name
    }

    fn name_of(&self, field: Field) -> String {
        let value = self.values.iter().find(|value| value.field == field);
        value.map(|value| value.name.clone()).unwrap_or_default()
    }

    fn text(&self, size: Size) -> String {
        size.text(|field| self.name_of(field))
    }
}

/// The tokens of each line from this column on.
fn list<'a>(row: &Row<'a>, column: usize, form: Form) -> Value<'a> {
    let runs = row.places().map(|place| tokens(place, column..usize::MAX)).collect();
    Value::new(form, Field { row: row.index, column }, runs)
}

fn tokens(place: Place<'_>, columns: Range<usize>) -> Vec<Token<'_>> {
    let texts = place.line.tokens().take(columns.end).skip(columns.start);
    texts.map(|text| Token { text, place }).collect()
}

fn repeated(count: &str, lines: Vec<String>) -> Vec<String> {
    if let [line] = &lines[..] {
        return vec![format!("repeat {count}: {line}")];
    }
    let indented = lines.iter().map(|line| format!("  {line}"));
    [format!("repeat {count}:")].into_iter().chain(indented).collect()
}
