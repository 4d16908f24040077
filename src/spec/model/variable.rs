//! A value that an input has, or that follows from it, and what is known about it.

use super::elements::{Among, Recall};
use super::format::Format;
use super::layout::LoopId;
use crate::spec::error::{Origin, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::range::Range;
use crate::spec::var_set::Var;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Number,
    /// A character of a word, held as its code.
    Letter,
    /// A size that the input shows only by having that many of something.
    Unprinted(Measure),
    /// The number of the form that a line takes, from 0.
    Choice,
    Index,
    /// A `sum` or `count`, one repetition's part of it, or a value such as `a_1` or `max(a)`.
    Derived,
}

/// What the reader counts, from its position, to learn an unprinted size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Letters,
    /// The tokens left on the line, except the last `spare`.
    Tokens {
        spare: usize,
    },
    /// The repetitions of a loop that fit in the input, except in its last `spare` lines.
    Repetitions {
        of: LoopId,
        spare: usize,
    },
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// A real is held as an integer, times ten to this power.
    pub places: u32,
    pub format: Format,
    /// The only values allowed, in ascending order, for text and for `x in {...}`.
    pub set: Option<ValueSet>,
    /// The loops around it, outermost first.
    pub scope: Vec<LoopId>,
    /// The forms in which it appears, if its line has several.
    pub forms: Option<Forms>,
    /// Variables get their values in the order of this number.
    pub position: usize,
    /// Every valid value lies in here.
    pub range: Range,
    /// What shrinking aims for.
    pub simplest: i128,
    /// What its constant bounds allow. The reader checks this, and then `checks`.
    pub bounds: Range,
    /// The other rules that can be checked once this variable has its value.
    pub checks: Vec<usize>,
    /// Whether a rule needs all its values after its loop has ended.
    pub kept: bool,
    /// Whether `distinct` compares the words that its letters make, and not the letters.
    pub is_whole_word: bool,
    /// Whether its letters are the digits of a number that can pass 128 bits.
    pub is_long_number: bool,
    /// The words that it can be, each held as a number.
    pub words: Option<Words>,
    /// The list of which it holds an element.
    pub copy_of: Option<Var>,
    /// The elements of earlier lists that its value selects, as `k` does in `a_k`.
    pub selects: Vec<Recall>,
    pub among: Option<Box<Among>>,
}

/// The words of `w in {"yes", "no"}`, or of `0 <= a <= 9 or a == "none"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Words {
    /// In ascending order.
    pub list: Vec<String>,
    /// The number that stands for the first. The others follow it.
    pub first: i128,
    /// Whether the variable can also be a number, which is then above those of the words.
    pub has_numbers: bool,
}

impl Words {
    pub fn codes(&self) -> Range {
        Range::new(self.first, self.first + self.list.len() as i128 - 1)
    }

    pub fn code(&self, word: &[u8]) -> Option<i128> {
        let at = self.list.binary_search_by(|own| own.as_bytes().cmp(word)).ok()?;
        Some(self.first + at as i128)
    }

    pub fn word(&self, code: i128) -> Option<&str> {
        self.codes().contains(code).then(|| &*self.list[(code - self.first) as usize])
    }
}

impl Variable {
    pub fn innermost(&self) -> Option<LoopId> {
        self.scope.last().copied()
    }

    /// Its scope, without the word that a letter is in.
    pub fn loops_around(&self) -> &[LoopId] {
        &self.scope[..self.scope.len() - usize::from(self.role == Role::Letter)]
    }

    /// Allows only these values, of which there is at least one.
    pub fn limit_to(&mut self, mut set: ValueSet) {
        set.values.sort_unstable();
        set.values.dedup();
        self.range = Range::new(set.values[0], set.values[set.values.len() - 1]);
        self.set = Some(set);
    }

    /// The word that a value stands for, if any.
    #[inline]
    pub fn word(&self, value: i128) -> Option<&str> {
        self.words.as_ref()?.word(value)
    }

    #[inline]
    pub fn set_allows(&self, value: i128) -> bool {
        self.set.as_ref().is_none_or(|set| set.values.binary_search(&value).is_ok())
    }
}

#[derive(Clone, Debug)]
pub struct ValueSet {
    pub values: Vec<i128>,
    pub origin: Origin,
}

/// Some of the forms of one line.
#[derive(Clone, Copy, Debug)]
pub struct Forms {
    /// The variable that holds the number of the form that the line takes.
    pub choice: Var,
    /// One bit for each form, as [`Op::InMask`] takes them.
    mask: i128,
}

impl Forms {
    pub fn only(choice: Var, form: usize) -> Self {
        Self { choice, mask: 1 << form }
    }

    pub fn contains(self, form: i128) -> bool {
        Op::InMask.apply(form, self.mask) == 1
    }

    pub fn count(self) -> u32 {
        self.mask.count_ones()
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.choice == other.choice && self.mask & other.mask != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self { mask: self.mask | other.mask, ..self }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { mask: self.mask & other.mask, ..self }
    }

    /// The condition that the line takes one of these forms.
    pub fn guard(self) -> Expr {
        match self.mask {
            0 => Expr::Const(0),
            mask => Expr::Var(self.choice).with(Op::InMask, mask),
        }
    }
}
