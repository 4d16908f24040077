//! Finds the names in a condition, and reads their subscripts.

use super::builder::ModelBuilder;
use super::names::Spelling;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::Op;
use crate::spec::model::{LoopId, LoopKind, Model, Node, Role};
use crate::spec::syntax::{Term, TermKind, parse_term};
use crate::spec::var_set::Var;

/// A name as a condition writes it.
pub struct Mention {
    pub written: String,
    pub span: Span,
    pub var: Var,
    /// Its subscripts, which belong to the last of its variable's dimensions.
    pub subscripts: Vec<Subscript>,
    pub spelling: Spelling,
    /// Whether it is one element of its list, such as `a_1`.
    pub is_chosen: bool,
    /// The number of the comparison that it is in. It has none inside a `sum` or the like.
    pub comparison: Option<usize>,
}

/// One subscript.
#[derive(Clone)]
pub struct Subscript {
    pub text: String,
    pub term: Term,
    pub kind: SubscriptKind,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum SubscriptKind {
    /// `i`, or `i + 1`.
    Moving { letter: String, offset: i128 },
    /// `n + 1 - i`.
    Mirrored { letter: String },
    /// `1`, `n` or `k + 1`.
    Fixed,
}

impl Subscript {
    pub fn letter(&self) -> Option<&str> {
        match &self.kind {
            SubscriptKind::Moving { letter, .. } | SubscriptKind::Mirrored { letter } => {
                Some(letter)
            }
            SubscriptKind::Fixed => None,
        }
    }

    pub fn offset(&self) -> Option<i128> {
        match self.kind {
            SubscriptKind::Moving { offset, .. } => Some(offset),
            _ => None,
        }
    }
}

impl Mention {
    /// Whether it has no subscripts other than different plain letters.
    pub fn is_plain(&self) -> bool {
        let is_new = |at: usize| {
            self.subscripts[..at].iter().all(|own| own.kind != self.subscripts[at].kind)
        };
        (0..self.subscripts.len()).all(|at| self.subscripts[at].offset() == Some(0) && is_new(at))
    }

    /// Whether it is an element such as `a_{i,1}`, of a list inside a `repeat`.
    fn is_chosen_in_row(&self, model: &Model) -> bool {
        let is_list =
            model.variables[self.var].innermost().is_some_and(|id| model.loops[id].rows.is_none());
        is_list
            && matches!(&self.subscripts[..], [row, last] if row.offset() == Some(0) && last.kind == SubscriptKind::Fixed)
    }

    pub fn subscript_texts(&self) -> Vec<&str> {
        self.subscripts.iter().map(|subscript| &*subscript.text).collect()
    }
}

/// The names in some conditions.
#[derive(Default)]
pub struct Mentions {
    pub all: Vec<Mention>,
    /// The letters that stand for positions, outside subscripts.
    pub letters: Vec<(String, Span)>,
    comparisons: usize,
}

impl Mentions {
    pub fn of<'a>(
        builder: &ModelBuilder,
        terms: impl IntoIterator<Item = &'a Term>,
    ) -> Result<Self, Diagnostic> {
        let mut mentions = Self::default();
        terms.into_iter().try_for_each(|term| mentions.add(builder, term, true))?;
        // With any other row beside it, `a_{i,1}` would not be in the current one.
        let mut rows =
            mentions.all.iter().filter(|it| !it.is_chosen).filter_map(|it| it.subscripts.first());
        if rows.next().is_some_and(|first| rows.all(|row| row.text == first.text)) {
            mentions
                .all
                .iter_mut()
                .for_each(|it| it.is_chosen |= it.is_chosen_in_row(&builder.model));
        }
        Ok(mentions)
    }

    /// Those that are not inside a `sum` or the like.
    pub fn direct(&self) -> impl Iterator<Item = &Mention> + Clone {
        self.all.iter().filter(|mention| mention.comparison.is_some())
    }

    fn add(
        &mut self,
        builder: &ModelBuilder,
        term: &Term,
        is_direct: bool,
    ) -> Result<(), Diagnostic> {
        match &term.kind {
            TermKind::Name(name) => {
                let names = &builder.names;
                if names.is_letter(name) && (!names.is_known(name) || names.is_index(name)) {
                    self.letters.push((name.clone(), term.span));
                } else {
                    let comparison = is_direct.then_some(self.comparisons);
                    self.all.push(Mention { comparison, ..mention(builder, name, term.span)? });
                }
                Ok(())
            }
            TermKind::Binary(op, sides) => {
                self.comparisons += usize::from(is_direct && op.is_comparison());
                self.add(builder, &sides.0, is_direct)?;
                self.add(builder, &sides.1, is_direct)
            }
            TermKind::Bars(inner) => self.add(builder, inner, is_direct),
            TermKind::Call(_, terms) | TermKind::All(terms) => {
                let is_direct = is_direct && !term.is_about_list();
                terms.iter().try_for_each(|term| self.add(builder, term, is_direct))
            }
            TermKind::Number(_) | TermKind::Quoted(_) => Ok(()),
        }
    }
}

pub fn mention(builder: &ModelBuilder, written: &str, span: Span) -> Result<Mention, Diagnostic> {
    let reference = builder.names.resolve(written, span)?;
    let (subscript, is_generic) =
        (reference.subscript, builder.names.is_generic(reference.subscript));
    let texts: Vec<String> = match subscript.split(',').map(String::from).collect::<Vec<_>>() {
        texts if !is_generic || texts.iter().all(|text| builder.names.is_letter(text)) => texts,
        _ => subscript.chars().filter(|&c| c != ',').map(String::from).collect(),
    };
    let parse = |text: String| {
        let mut term = parse_term(&text)
            .map_err(|_| span.error(format!("the subscript `{text}` is not a position")))?;
        term.relocate(span);
        let mut letters = term.names();
        letters.retain(|name| is_generic || builder.names.is_letter(&name.text));
        let kind = match (letters.pop(), letters.is_empty()) {
            (None, _) => Some(SubscriptKind::Fixed),
            (Some(letter), true) => moving(&term, letter.text),
            _ => None,
        };
        let kind = kind.ok_or_else(|| {
            span.error(format!(
                "the subscript `{text}` is not like `i`, `i+1`, `n+1-i` or `k`; check this in a \
                 `validator.*`"
            ))
        })?;
        Ok(Subscript { text, term, kind })
    };
    let subscripts: Vec<_> = texts.into_iter().map(parse).collect::<Result<_, Diagnostic>>()?;
    Ok(Mention {
        is_chosen: !subscripts.is_empty()
            && subscripts.iter().all(|subscript| subscript.kind == SubscriptKind::Fixed),
        written: written.into(),
        span,
        var: builder.list(written, span)?,
        subscripts,
        spelling: reference.spelling,
        comparison: None,
    })
}

/// Reads a subscript that has `letter` once, in a sum.
fn moving(term: &Term, letter: String) -> Option<SubscriptKind> {
    let (mut stack, mut offset, mut own_sign) = (vec![(term, 1)], Some(0i128), None);
    while let Some((term, sign)) = stack.pop() {
        match &term.kind {
            TermKind::Binary(Op::Add, sides) => stack.extend([(&sides.0, sign), (&sides.1, sign)]),
            TermKind::Binary(Op::Sub, sides) => stack.extend([(&sides.0, sign), (&sides.1, -sign)]),
            TermKind::Name(name) if *name == letter => own_sign = Some(sign),
            TermKind::Number(number) if number.places == 0 && number.digits < 1 << 32 => {
                offset = offset.map(|offset| offset + sign * number.digits);
            }
            _ => offset = None,
        }
    }
    match own_sign? {
        1 => Some(SubscriptKind::Moving { letter, offset: offset? }),
        _ => Some(SubscriptKind::Mirrored { letter }),
    }
}

/// Whether a letter's word is an element of a list: of a repeated line, or of `(w)[n]`.
pub fn is_listed_word(model: &Model, var: Var) -> bool {
    let variable = &model.variables[var];
    let is_list = |&id: &LoopId| {
        let list = &model.loops[id];
        list.kind == LoopKind::Numbers || matches!(list.body[..], [Node::Line { .. }])
    };
    variable.role == Role::Letter && variable.scope.iter().rev().nth(1).is_some_and(is_list)
}

/// Whether a mention is a whole word, and not each of its letters.
pub fn is_whole_word(model: &Model, mention: &Mention) -> bool {
    let variable = &model.variables[mention.var];
    let is_grid = variable.innermost().is_some_and(|id| model.loops[id].rows.is_some());
    let is_listed = model.is_bare_word(mention.var) && is_listed_word(model, mention.var);
    variable.is_long_number
        || variable.role == Role::Letter
            && !is_grid
            && mention.subscripts.len() <= usize::from(is_listed)
}
