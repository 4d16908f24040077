//! A spec as it is written: the tree, and the parser that splits it at `where`.

mod char_class;
mod constraints;
mod ellipsis;
mod layout;
mod lexer;
mod terms;

pub use lexer::{Decimal, MAX_PLACES, OVERFLOW};

use super::error::{Diagnostic, Span};
use super::expr::Op;
use super::model::Origin;
use terms::Parser;

const MAX_BYTES: usize = 64 << 10;

/// The constraints that speak of a list as a whole.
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
    fn binary(op: Op, left: Self, right: Self) -> Self {
        Self { span: left.span, kind: TermKind::Binary(op, Box::new((left, right))) }
    }

    fn integer(digits: i128, span: Span) -> Self {
        Self { kind: TermKind::Number(Decimal { digits, places: 0 }), span }
    }

    /// Moves a term that was parsed out of its line to where it stands.
    fn relocate(&mut self, span: Span) {
        self.span = span;
        match &mut self.kind {
            TermKind::Binary(_, sides) => {
                [&mut sides.0, &mut sides.1].into_iter().for_each(|side| side.relocate(span))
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

pub fn parse(text: &str) -> Result<Syntax, Diagnostic> {
    if text.len() > MAX_BYTES {
        return Err(Diagnostic::without_span(format!(
            "a spec may be at most {} KiB; is this the right file?",
            MAX_BYTES >> 10
        )));
    }
    let mut lines = text.lines().zip(1..);
    let mut layout = Vec::new();
    for (line, number) in lines.by_ref() {
        let mut parser = Parser::new(line, number, false)?;
        if parser.eat_where() {
            parser.eat(":");
            parser.finish("`where` stands alone, with one constraint a line below it")?;
            break;
        }
        if !parser.is_done() {
            layout.push(parser);
        }
    }
    if layout.is_empty() {
        return Err(Span { line: 1, column: 1 }
            .error("a spec starts with the input's layout, such as `n` and then `a[n]`"));
    }
    let layout = layout::parse(layout)?;
    let mut constraints = Vec::new();
    for (line, number) in lines {
        constraints.extend(Parser::new(line, number, true)?.constraints()?);
    }
    Ok(Syntax { layout, constraints })
}

/// Parses a lone expression, such as the value of a `--set`.
pub fn parse_term(text: &str) -> Result<Term, Diagnostic> {
    let mut parser = Parser::new(text, 1, true)?;
    let term = parser.sum()?;
    parser.finish("expected one value")?;
    Ok(term)
}
