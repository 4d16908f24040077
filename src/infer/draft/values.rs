//! One name of a draft, with every token that it stands for in the cases.

use crate::infer::line::integer;
use crate::infer::row::Place;
use crate::infer::size::Field;

pub struct Value<'a> {
    pub name: String,
    pub form: Form,
    /// The tokens of each list, or of each run of a repeated line. Elsewhere, a run is one token.
    pub runs: Vec<Vec<Token<'a>>>,
    pub field: Field,
    pub is_size: bool,
    /// Whether the layout gives the length of the word.
    pub has_length: bool,
    /// The `n`, if it has `n - 1` elements.
    pub one_less_than: Option<Field>,
}

#[derive(Clone, Copy)]
pub enum Form {
    Single,
    /// One token of a line that repeats, with the index of that line's form.
    Column(usize),
    List,
    /// A list whose size the input does not state.
    OpenList,
    /// A list with an element for each vertex but the first, which is its parent.
    Parents,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a [u8],
    pub place: Place<'a>,
}

impl<'a> Value<'a> {
    /// It has no name yet.
    pub fn new(form: Form, field: Field, runs: Vec<Vec<Token<'a>>>) -> Self {
        let (name, is_size, has_length, one_less_than) = Default::default();
        Self { name, form, runs, field, is_size, has_length, one_less_than }
    }

    /// The name of the size of an open list.
    pub fn unstated_size(&self) -> String {
        format!("{}count", self.name)
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token<'a>> {
        self.runs.iter().flatten()
    }

    /// None unless all of its tokens are integers.
    pub fn integers(&self) -> Option<Vec<Vec<i128>>> {
        let of_run = |run: &Vec<Token>| run.iter().map(|token| integer(token.text)).collect();
        self.runs.iter().map(of_run).collect::<Option<_>>().filter(|_| !self.has_length)
    }

    /// Whether every token passes `test`, which also gets the value of `size` at that place.
    pub fn compares_with(&self, size: &Value, test: impl Fn(i128, i128) -> bool) -> bool {
        self.tokens().all(|token| {
            let pair = integer(token.text).zip(token.place.get(size.field));
            pair.is_some_and(|(own, size)| test(own, size.into()))
        })
    }
}

/// Whether element i of each list, counted from 2, is a vertex before i.
pub fn are_parents(runs: &[Vec<Token>]) -> bool {
    let is_parent = |(index, token): (usize, &Token)| {
        integer(token.text).is_some_and(|parent| (1..=index as i128 + 1).contains(&parent))
    };
    runs.iter().map(Vec::len).sum::<usize>() >= 3
        && runs.iter().all(|run| run.iter().enumerate().all(is_parent))
}
