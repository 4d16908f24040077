//! The syntax tree of a spec.

use super::lexer::Decimal;
use crate::spec::error::{Origin, Span};
use crate::spec::expr::Op;

/// The constraints on a list as a whole.
pub const STRUCTURES: [&str; 7] =
    ["distinct", "sorted", "increasing", "permutation", "tree", "simple", "connected"];

pub struct Syntax {
    pub layout: Vec<Statement>,
    pub constraints: Vec<Constraint>,
}

pub enum Statement {
    Line(Vec<Vec<Item>>, Span),
    Repeat(Extent, Vec<Statement>),
}

pub enum Item {
    Literal(String, Span),
    Value(Name, Vec<Extent>),
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// How often something repeats: `n`, or `i in 2..=n`.
pub enum Extent {
    Count(Term),
    Indexed { index: Name, first: Term, last: Term },
}

impl Extent {
    /// The count, or the last value of the index.
    pub fn size(&self) -> &Term {
        let (Self::Count(size) | Self::Indexed { last: size, .. }) = self;
        size
    }
}

pub struct Constraint {
    pub kind: ConstraintKind,
    pub origin: Origin,
    /// How many elements it says that it is about, if it does.
    pub positions: Option<Term>,
}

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

    /// Gives a term that was parsed apart from its line the right place in that line.
    pub fn relocate(&mut self, span: Span) {
        self.span = span;
        match &mut self.kind {
            TermKind::Binary(_, sides) => {
                sides.0.relocate(span);
                sides.1.relocate(span);
            }
            TermKind::Bars(inner) => inner.relocate(span),
            TermKind::Call(_, terms) | TermKind::All(terms) => {
                terms.iter_mut().for_each(|term| term.relocate(span))
            }
            TermKind::Number(_) | TermKind::Name(_) | TermKind::Quoted(_) => {}
        }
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

    pub fn is_constant(&self) -> bool {
        let mut constant = true;
        self.walk(&mut |term| constant &= !matches!(term.kind, TermKind::Name(_)));
        constant
    }
}
