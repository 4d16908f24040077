//! A number of lines, tokens or letters, as a formula of earlier numbers.

/// The place of a number: a row of the layout, and a token of that row's latest line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub formula: &'static Formula,
    pub x: Field,
    /// The same as `x`, unless the formula has two fields.
    pub y: Field,
}

pub struct Formula {
    /// As a spec writes it.
    text: &'static str,
    apply: fn(i64, i64) -> i64,
    /// In bits. A rare formula costs more, so it needs more evidence.
    cost: f32,
}

const fn formula(text: &'static str, cost: f32, apply: fn(i64, i64) -> i64) -> Formula {
    Formula { text, apply, cost }
}

/// For a number of lines. A sum needs no formula, because it is two parts in a row.
pub static LINES: [Formula; 7] = [
    formula("{x}", 0.5, |x, _| x),
    formula("{x} - 1", 2.0, |x, _| x - 1),
    formula("{x} + 1", 7.0, |x, _| x + 1),
    formula("2*{x}", 4.0, |x, _| 2 * x),
    formula("{x} - 2", 8.0, |x, _| x - 2),
    formula("2^{x} - 1", 9.0, |x, _| power_of_two(x) - 1),
    formula("{x}*({x} - 1)/2", 9.0, |x, _| x.saturating_mul(x - 1) / 2),
];

/// For the one line of a list that may be empty, and then has no line. They are in the order of
/// `LENGTHS`.
pub static UNLESS_EMPTY: [Formula; 2] =
    [formula("{x}", 3.0, |x, _| x.min(1)), formula("{x} - 1", 4.0, |x, _| (x - 1).min(1))];

/// For the length of a list or a word.
pub static LENGTHS: [Formula; 12] = [
    formula("{x}", 0.5, |x, _| x),
    formula("{x} - 1", 3.0, |x, _| x - 1),
    formula("2*{x}", 4.0, |x, _| 2 * x),
    formula("{x} + 1", 5.0, |x, _| x + 1),
    formula("2^{x}", 6.0, |x, _| power_of_two(x)),
    formula("{x} - 2", 7.0, |x, _| x - 2),
    formula("2*{x} - 1", 7.0, |x, _| 2 * x - 1),
    formula("2*{x} + 1", 8.0, |x, _| 2 * x + 1),
    formula("2*{x} - 2", 8.0, |x, _| 2 * x - 2),
    formula("3*{x}", 8.0, |x, _| 3 * x),
    formula("2^{x} - 1", 8.0, |x, _| power_of_two(x) - 1),
    formula("{x}*({x} - 1)/2", 8.0, |x, _| x.saturating_mul(x - 1) / 2),
];

static OF_TWO: [Formula; 2] =
    [formula("{x}*{y}", 6.0, i64::saturating_mul), formula("{x} + {y}", 7.0, |x, y| x + y)];

fn power_of_two(exponent: i64) -> i64 {
    1 << exponent.min(40)
}

impl Size {
    /// Each formula with each of `fields`.
    pub fn all(formulas: &'static [Formula], fields: &[Field]) -> impl Iterator<Item = Self> {
        formulas.iter().flat_map(|formula| fields.iter().map(|&x| Self { formula, x, y: x }))
    }

    /// Every length of a list or a word that `fields` give, simplest first.
    pub fn lengths(fields: &[Field]) -> impl Iterator<Item = Self> {
        let pairs = fields.iter().enumerate().flat_map(|(index, &x)| {
            fields[index..].iter().take_while(move |y| y.row == x.row).map(move |&y| (x, y))
        });
        let of_two =
            pairs.flat_map(|(x, y)| OF_TWO.iter().map(move |formula| Self { formula, x, y }));
        Self::all(&LENGTHS, fields).chain(of_two)
    }

    /// None if a field is no count, or the result is negative.
    #[inline]
    pub fn value(&self, field: impl Fn(Field) -> Option<u32>) -> Option<usize> {
        (self.formula.apply)(field(self.x)?.into(), field(self.y)?.into()).try_into().ok()
    }

    /// `fields` are those that it could have used. It names a row, and then a field in that row.
    pub fn cost(&self, fields: &[Field]) -> f32 {
        let rows = fields.chunk_by(|a, b| a.row == b.row).count();
        let columns = fields.iter().filter(|field| field.row == self.x.row).count();
        let is_in = |field: Option<&Field>| field.is_some_and(|field| field.row == self.x.row);
        let row_cost = match (is_in(fields.first()), is_in(fields.last())) {
            (true, _) => 0.0,
            // A lone number is nearly always the size of what comes next.
            (_, true) if columns == 1 => -0.25,
            _ => (rows as f32).log2(),
        };
        self.formula.cost + row_cost + (columns.max(1) as f32).log2()
    }

    /// The length of the list, if this is the number of lines of a list that may be empty.
    pub fn list_length(&self) -> Option<Self> {
        let index = UNLESS_EMPTY.iter().position(|formula| std::ptr::eq(formula, self.formula))?;
        Some(Self { formula: &LENGTHS[index], ..*self })
    }

    /// The `n`, if this is `n - 1`.
    pub fn one_less_than(&self) -> Option<Field> {
        (self.formula.text == "{x} - 1").then_some(self.x)
    }

    pub fn text(&self, name: impl Fn(Field) -> String) -> String {
        self.formula.text.replace("{x}", &name(self.x)).replace("{y}", &name(self.y))
    }
}
