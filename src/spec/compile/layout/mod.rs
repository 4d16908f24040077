//! Compiles the layout into nodes, declaring its variables and loops in the order they are read.

mod declarations;
mod separators;
mod sizes;

use super::builder::ModelBuilder;
use super::names::FORM;
use super::value_types::ValueTypes;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Forms, LoopId, LoopKind, Measure, Node, Role, Words};
use crate::spec::range::Range;
use crate::spec::syntax::{Extent, Item, Name, Statement};

pub fn compile(
    builder: &mut ModelBuilder,
    types: &ValueTypes,
    layout: &[Statement],
) -> Result<Vec<Node>, Diagnostic> {
    LayoutCompiler { builder, types, scope: Vec::new(), form: None }.block(layout)
}

struct LayoutCompiler<'a> {
    builder: &'a mut ModelBuilder,
    types: &'a ValueTypes,
    /// The loops around the current part of the layout.
    scope: Vec<LoopId>,
    /// The current form, if the line has several.
    form: Option<Forms>,
}

/// How often a loop repeats.
struct Size<'a> {
    count: Expr,
    /// The name and the first value of its index.
    index: Option<(&'a Name, Expr)>,
    /// The subscripts of its first row and its first element, if it has no index.
    first_subscripts: [i128; 2],
}

impl From<Expr> for Size<'_> {
    fn from(count: Expr) -> Self {
        Self { count, index: None, first_subscripts: [1, 1] }
    }
}

impl LayoutCompiler<'_> {
    fn block(&mut self, statements: &[Statement]) -> Result<Vec<Node>, Diagnostic> {
        let mut nodes = Vec::new();
        for (at, statement) in statements.iter().enumerate() {
            // Lines can be counted only if they run to the end of the input, or nearly.
            let spare = fixed_lines(&statements[at + 1..]).filter(|_| self.scope.is_empty());
            let lines = spare
                .map(|spare| Measure::Repetitions { of: self.builder.model.loops.len(), spare });
            match statement {
                Statement::Repeat(extent, body) => {
                    let size = self.size(extent, lines, &mut nodes)?;
                    let id = self.open(LoopKind::Repeat, extent.size().span, None, size)?;
                    let body = self.block(body)?;
                    nodes.push(self.close(id, body));
                }
                Statement::Line(forms, span) => match as_grid(forms) {
                    Some((name, extents)) => self.grid(name, extents, lines, &mut nodes)?,
                    None => nodes.push(self.line(forms, *span)?),
                },
            }
        }
        Ok(nodes)
    }

    fn line(&mut self, written: &[Vec<Item>], span: Span) -> Result<Node, Diagnostic> {
        let choice =
            if written.len() > 1 { Some(self.declare(FORM, span, Role::Choice)?) } else { None };
        let mut forms = Vec::new();
        for (number, items) in written.iter().enumerate() {
            self.form = choice.map(|choice| Forms::only(choice, number));
            forms.push(self.items(items, true)?);
        }
        self.form = None;
        if let Some(choice) = choice {
            self.builder.model.variables[choice].range = Range::new(0, forms.len() as i128 - 1);
        }
        Ok(Node::Line { choice, forms, span })
    }

    /// `ends_line` tells whether nothing follows them on their line.
    fn items(&mut self, items: &[Item], ends_line: bool) -> Result<Vec<Node>, Diagnostic> {
        let mut nodes = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let after = &items[at + 1..];
            let is_measured = ends_line && after.iter().all(|item| self.is_token(item));
            let tokens = is_measured.then_some(Measure::Tokens { spare: after.len() });
            let start = nodes.len();
            match item {
                Item::Literal(word, span) => nodes.push(Node::Literal(word.clone(), *span)),
                Item::Value(name, extents) => match &extents[..] {
                    [extent] if self.types.long_numbers.contains(&name.text) => {
                        let number = Item::Value(name.clone(), Vec::new());
                        self.group(&[number], extent, tokens, &mut nodes)?;
                    }
                    _ => self.item(name, extents, tokens, &mut nodes)?,
                },
                Item::Group(items, extent) => self.group(items, extent, tokens, &mut nodes)?,
            }
            self.end_item(item, &nodes[start..], after.first(), ends_line)?;
        }
        Ok(nodes)
    }

    fn is_token(&self, item: &Item) -> bool {
        match item {
            Item::Value(name, extents) => extents.is_empty() || self.types.is_word(&name.text),
            Item::Literal(literal, _) => !literal.joins_previous && !literal.joins_next,
            Item::Group(..) => false,
        }
    }

    fn group(
        &mut self,
        items: &[Item],
        extent: &Extent,
        tokens: Option<Measure>,
        nodes: &mut Vec<Node>,
    ) -> Result<(), Diagnostic> {
        let is_one_token = matches!(items, [item] if self.is_token(item));
        let size = self.size(extent, tokens.filter(|_| is_one_token), nodes)?;
        let id = self.open(LoopKind::Numbers, extent.size().span, None, size)?;
        let body = self.items(items, false)?;
        nodes.push(self.close(id, body));
        Ok(())
    }

    /// `tokens` is how the reader could count the elements of an array.
    fn item(
        &mut self,
        name: &Name,
        extents: &[Extent],
        tokens: Option<Measure>,
        nodes: &mut Vec<Node>,
    ) -> Result<(), Diagnostic> {
        if extents.is_empty() && self.share(name, nodes) {
            return Ok(());
        }
        let is_word = self.types.is_text(&name.text);
        let size = match extents {
            [] if is_word => {
                let length = format!("len({})", name.text);
                self.unprinted(&length, name.span, Measure::Letters, nodes)?.into()
            }
            [] => {
                nodes.push(self.value(name)?);
                return Ok(());
            }
            [extent] if is_word => self.size(extent, Some(Measure::Letters), nodes)?,
            [extent] => self.size(extent, tokens, nodes)?,
            _ => {
                return Err(name.span.error("a grid must be alone on its line of the layout"));
            }
        };
        self.list(name, None, size, nodes)
    }

    fn grid(
        &mut self,
        name: &Name,
        extents: &[Extent],
        lines: Option<Measure>,
        nodes: &mut Vec<Node>,
    ) -> Result<(), Diagnostic> {
        let is_word = self.types.is_text(&name.text);
        let across = if is_word { Measure::Letters } else { Measure::Tokens { spare: 0 } };
        if self.types.long_numbers.contains(&name.text) {
            return Err(name.span.error("write a grid of long numbers as in `repeat n: a[m]`"));
        }
        if self.types.has_spaces(&name.text) {
            return Err(name.span.error("a grid cannot have spaces; make its rows with a `gen.*`"));
        }
        let (mut rows, mut count) = (Expr::Const(1), Expr::Const(1));
        let mut firsts = [1, 1];
        for (at, extent) in extents.iter().enumerate() {
            let measure = if at + 1 == extents.len() {
                Some(across)
            } else {
                lines.filter(|_| extents.len() == 2)
            };
            let Size { count: size, index: None, first_subscripts } =
                self.size(extent, measure, nodes)?
            else {
                return Err(extent
                    .size()
                    .span
                    .error("a grid has no indices; write `repeat i in 1..=n: g[j in 1..=m]`"));
            };
            rows = rows.with(Op::Mul, std::mem::replace(&mut count, size));
            firsts = [firsts[1], first_subscripts[1]];
        }
        self.list(name, Some(rows), Size { first_subscripts: firsts, ..count.into() }, nodes)
    }

    fn list(
        &mut self,
        name: &Name,
        rows: Option<Expr>,
        size: Size,
        nodes: &mut Vec<Node>,
    ) -> Result<(), Diagnostic> {
        let is_word = self.types.is_text(&name.text);
        let is_letters =
            |words: &Words| !words.has_numbers && words.list.iter().all(|it| it.len() == 1);
        if let Some(words) = self.types.words.get(&name.text).filter(|words| is_letters(words)) {
            return Err(name.span.error(format!(
                "these letters could have spaces between them or not; with no spaces, write \
                 `{0} in [{1}]`, and with spaces, write `({0})[n]` in the layout",
                name.text,
                words.list.concat()
            )));
        }
        let id = self.open(
            if is_word { LoopKind::Word } else { LoopKind::Numbers },
            name.span,
            rows,
            size,
        )?;
        let element = self.value(name)?;
        nodes.push(self.close(id, vec![element]));
        Ok(())
    }
}

fn as_grid(forms: &[Vec<Item>]) -> Option<(&Name, &[Extent])> {
    let [form] = forms else { return None };
    match form.as_slice() {
        [Item::Value(name, extents)] if extents.len() > 1 => Some((name, extents)),
        _ => None,
    }
}

/// How many lines the statements take, if that is the same in every input.
fn fixed_lines(statements: &[Statement]) -> Option<usize> {
    let is_one_line = |statement: &Statement| matches!(statement, Statement::Line(forms, _) if as_grid(forms).is_none());
    statements.iter().all(is_one_line).then_some(statements.len())
}
