//! The syntax tree of a spec.

use super::numbers::Decimal;
use crate::spec::error::{Origin, Span};
use crate::spec::expr::Op;
use crate::spec::model::Literal;

/// The constraints on a list as a whole.
#[rustfmt::skip]
pub const STRUCTURES: [&str; 14] = [
    "distinct", "sorted", "increasing", "permutation", "tree", "simple", "connected", "reachable",
    "strongly_connected", "dag", "polygon", "convex", "clockwise", "counterclockwise",
];
#[rustfmt::skip]
pub const FUNCTIONS: [&str; 16] = [
    "len", "abs", "min", "max", "gcd", "lcm", "prime", "sum", "count", "sum_before", "count_before",
    "frequency", "decreasing", "balanced", "padded", "signed",
];

/// Notations that are held as calls of functions which no spec can name.
pub const TUPLE: &str = "(,)";
pub const NOT: &str = "!";
/// The `b in a` of two names.
pub const AMONG: &str = "∈";
pub const FRACTION: &str = "\\frac";
/// A `sum`, and the number of terms that its limits give.
pub const LIMITED_SUM: &str = "∑";
/// A condition in brackets after a constraint, which must be about positions.
pub const BRACKETED: &str = "()";

pub struct Syntax {
    pub layout: Vec<Statement>,
    pub constraints: Vec<Constraint>,
}

pub enum Statement {
    Line(Vec<Vec<Item>>, Span),
    Repeat(Extent, Vec<Statement>),
}

pub enum Item {
    Literal(Literal, Span),
    Value(Name, Vec<Extent>),
    /// `(l r)[m]`: values that repeat along their line.
    Group(Vec<Item>, Extent),
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// How often something repeats: `n`, or `i in 2..=n`.
pub enum Extent {
    Count(Term),
    /// The count of a list whose first subscript is 0.
    FromZero(Term),
    Indexed {
        index: Name,
        first: Term,
        last: Term,
    },
}

impl Extent {
    /// The count, or the last value of the index.
    pub fn size(&self) -> &Term {
        let (Self::Count(size) | Self::FromZero(size) | Self::Indexed { last: size, .. }) = self;
        size
    }
}

#[derive(Clone)]
pub struct Constraint {
    pub kind: ConstraintKind,
    pub origin: Origin,
    /// The conditions under which it applies, such as `2 <= i <= n` or `i < j`.
    pub when: Vec<Term>,
    /// Whether `when` could also be meant for the constraint before the comma.
    pub may_share_when: bool,
    pub dotted_lists: Vec<DottedList>,
}

/// Elements with dots between them, which must be a whole list.
#[derive(Clone)]
pub struct DottedList {
    pub list: Name,
    pub length: Term,
}

#[derive(Clone)]
pub enum ConstraintKind {
    Holds(Term),
    Letters(Vec<Name>, Vec<u8>),
    OneOf(Vec<Name>, Vec<Term>),
}

#[derive(Clone)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum TermKind {
    Number(Decimal),
    Name(String),
    Quoted(String),
    Binary(Op, Box<(Term, Term)>),
    Call(String, Vec<Term>),
    /// `|x|`: a length or an absolute value.
    Bars(Box<Term>),
    /// The comparisons that a chain stands for.
    All(Vec<Term>),
}

impl Term {
    pub fn binary(op: Op, left: Self, right: Self) -> Self {
        Self { span: left.span, kind: TermKind::Binary(op, Box::new((left, right))) }
    }

    pub fn integer(digits: i128, span: Span) -> Self {
        Self { kind: TermKind::Number(Decimal { digits, places: 0 }), span }
    }

    pub fn name(text: impl Into<String>, span: Span) -> Self {
        Self { kind: TermKind::Name(text.into()), span }
    }

    pub fn call(function: &str, arguments: Vec<Self>, span: Span) -> Self {
        Self { kind: TermKind::Call(function.to_owned(), arguments), span }
    }

    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            TermKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The arguments, if this calls the function.
    pub fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        match &self.kind {
            TermKind::Call(name, arguments) if name == function => Some(arguments),
            _ => None,
        }
    }

    /// The conditions that `and` or `or` joins here. A chain is an `and`.
    pub fn joined_by(&self, joint: Op) -> Vec<&Self> {
        match &self.kind {
            TermKind::Binary(op, sides) if *op == joint => {
                [sides.0.joined_by(joint), sides.1.joined_by(joint)].concat()
            }
            TermKind::All(terms) if joint == Op::And || terms.len() == 1 => {
                terms.iter().flat_map(|term| term.joined_by(joint)).collect()
            }
            _ => vec![self],
        }
    }

    /// Gives a term that was parsed apart from its line the right place in that line.
    pub fn relocate(&mut self, span: Span) {
        self.edit(&mut |term| term.span = span);
    }

    /// Calls `change` on every term inside this one, and then on this one.
    pub fn edit(&mut self, change: &mut impl FnMut(&mut Self)) {
        match &mut self.kind {
            TermKind::Binary(_, sides) => {
                sides.0.edit(change);
                sides.1.edit(change);
            }
            TermKind::Bars(inner) => inner.edit(change),
            TermKind::Call(_, terms) | TermKind::All(terms) => {
                terms.iter_mut().for_each(|term| term.edit(change))
            }
            TermKind::Number(_) | TermKind::Name(_) | TermKind::Quoted(_) => {}
        }
        change(self);
    }

    /// Every name in it, as written.
    pub fn names(&self) -> Vec<Name> {
        let mut names = Vec::new();
        self.walk(&mut |term| {
            names.extend(term.as_name().map(|text| Name { text: text.into(), span: term.span }));
        });
        names
    }

    /// Calls `visit` on this term and every term inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            TermKind::Binary(_, sides) => {
                sides.0.walk(visit);
                sides.1.walk(visit);
            }
            TermKind::Bars(inner) => inner.walk(visit),
            TermKind::Call(_, terms) | TermKind::All(terms) => {
                terms.iter().for_each(|term| term.walk(visit));
            }
            TermKind::Number(_) | TermKind::Name(_) | TermKind::Quoted(_) => {}
        }
    }

    pub fn is_structure(&self) -> bool {
        matches!(&self.kind, TermKind::Call(name, _) if STRUCTURES.contains(&name.as_str()))
    }

    /// Whether it is one value that a whole list gives, such as `sum(a)` or `max(a)`.
    pub fn is_about_list(&self) -> bool {
        let functions =
            ["sum", "count", "sum_before", "count_before", "min", "max", "gcd", "frequency"];
        matches!(&self.kind, TermKind::Call(name, terms) if terms.len() == 1 && functions.contains(&&**name))
    }

    /// Whether it says how numbers are written, as `padded(h, 2)` and `signed(x)` do.
    pub fn is_format(&self) -> bool {
        self.arguments_of("padded").or(self.arguments_of("signed")).is_some()
    }

    pub fn is_one(&self) -> bool {
        matches!(self.kind, TermKind::Number(Decimal { digits: 1, places: 0 }))
    }

    pub fn is_constant(&self) -> bool {
        self.names().is_empty()
    }
}

impl Constraint {
    /// Every name in it, apart from those of `when`.
    pub fn names(&self) -> Vec<Name> {
        match &self.kind {
            ConstraintKind::Holds(term) => term.names(),
            ConstraintKind::Letters(names, _) | ConstraintKind::OneOf(names, _) => names.clone(),
        }
    }
}
