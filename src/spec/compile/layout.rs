//! Compiles the layout into nodes, declaring its variables and loops in the order they are read.

use super::builder::ModelBuilder;
use super::terms;
use super::value_types::{Alphabet, ValueTypes};
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{
    Forms, Index, Loop, LoopId, LoopKind, Measure, Node, Role, ValueSet, Words,
};
use crate::spec::range::Range;
use crate::spec::syntax::{Extent, Item, Name, Statement, Term, TermKind};
use crate::spec::var_set::{Var, VarSet};

const MAX_LOOPS: usize = 128;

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
        let choice = if written.len() > 1 {
            Some(self.declare("the form", span, Role::Choice)?)
        } else {
            None
        };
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
        }
        Ok(nodes)
    }

    fn is_token(&self, item: &Item) -> bool {
        match item {
            Item::Value(name, extents) => extents.is_empty() || self.types.is_word(&name.text),
            Item::Literal(..) => true,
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

    /// Reuses a number or a bare word from an earlier form of this line, as in `1 x | 2 x`.
    fn share(&mut self, name: &Name, nodes: &mut Vec<Node>) -> bool {
        let (Some(form), Some(var)) = (self.form, self.builder.latest(&name.text)) else {
            return false;
        };
        let variable = &self.builder.model.variables[var];
        let Some(forms) =
            variable.forms.filter(|forms| forms.choice == form.choice && !forms.overlaps(form))
        else {
            return false;
        };
        let length = self.builder.latest(&format!("len({})", name.text));
        match (length.filter(|_| self.builder.model.is_bare_word(var)), variable.innermost()) {
            (Some(length), Some(word)) => {
                nodes.extend([Node::Value(length), Node::Loop(word)]);
                self.builder.model.variables[length].forms = Some(forms.union(form));
            }
            _ if variable.scope == self.scope => nodes.push(Node::Value(var)),
            _ => return false,
        }
        self.builder.model.variables[var].forms = Some(forms.union(form));
        true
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

    fn open(
        &mut self,
        kind: LoopKind,
        span: Span,
        rows: Option<Expr>,
        Size { count, index, first_subscripts }: Size,
    ) -> Result<LoopId, Diagnostic> {
        let id = self.builder.model.loops.len();
        if id == MAX_LOOPS {
            return Err(
                span.error(format!("a spec may have at most {MAX_LOOPS} lists and repeats"))
            );
        }
        self.scope.push(id);
        let index = match index {
            Some((name, first)) => Some(Index { var: self.fresh(name, Role::Index)?, first }),
            None => None,
        };
        self.builder.start_loop(id);
        if index.is_none() {
            self.builder.first_subscripts.insert(id, first_subscripts);
        }
        let (recalls, summaries, pairs) = Default::default();
        let (body, totals, structures) = Default::default();
        self.builder.model.loops.push(Loop {
            kind,
            span,
            rows,
            count,
            index,
            body,
            inside: VarSet::EMPTY,
            totals,
            structures,
            paired: VarSet::EMPTY,
            later_bounds: VarSet::EMPTY,
            recalls,
            summaries,
            pairs,
        });
        Ok(id)
    }

    fn close(&mut self, id: LoopId, body: Vec<Node>) -> Node {
        self.scope.pop();
        self.builder.model.loops[id].body = body;
        self.builder.end_loop(id);
        Node::Loop(id)
    }

    fn declare(&mut self, name: &str, span: Span, role: Role) -> Result<Var, Diagnostic> {
        let var = self.builder.declare(name, span, role)?;
        let variable = &mut self.builder.model.variables[var];
        variable.scope = self.scope.clone();
        variable.forms = self.form;
        Ok(var)
    }

    /// Declares a name that is not in use on this line, nor as the index or size of a loop around it.
    fn fresh(&mut self, name: &Name, role: Role) -> Result<Var, Diagnostic> {
        let model = &self.builder.model;
        let is_in_use = |&earlier: &Var| {
            let variable = &model.variables[earlier];
            let mut around = self.scope.iter().filter_map(|&id| model.loops.get(id));
            let is_repeated_index = role == Role::Index && variable.role == Role::Index;
            variable.span.line == name.span.line && !is_repeated_index
                || variable.role == Role::Index && self.scope.starts_with(&variable.scope)
                || around.any(|list| list.length().vars().contains(earlier))
        };
        if let Some(earlier) = self.builder.latest(&name.text).filter(is_in_use) {
            let line = model.variables[earlier].span.line;
            return Err(name.span.error(format!(
                "`{}` is already used on line {line}; give this one another name",
                name.text
            )));
        }
        self.declare(&name.text, name.span, role)
    }

    fn value(&mut self, name: &Name) -> Result<Node, Diagnostic> {
        let var = self.fresh(name, Role::Number)?;
        let variable = &mut self.builder.model.variables[var];
        if let Some(Alphabet { letters, origin, .. }) = self.types.alphabets.get(&name.text) {
            variable.role = Role::Letter;
            variable.limit_to(ValueSet {
                values: letters.iter().map(|&letter| letter.into()).collect(),
                origin: origin.clone(),
            });
            variable.simplest = letters[0].into();
            variable.is_long_number = self.types.long_numbers.contains(&name.text);
        } else {
            variable.words = self.types.words.get(&name.text).cloned();
            if let Some(words) = &variable.words {
                let codes = words.codes();
                variable.range = if words.has_numbers { Range::at_least(codes.low) } else { codes };
            }
            variable.places = self.types.places.get(&name.text).copied().unwrap_or(0);
        }
        Ok(Node::Value(var))
    }

    fn unprinted(
        &mut self,
        name: &str,
        span: Span,
        measure: Measure,
        nodes: &mut Vec<Node>,
    ) -> Result<Expr, Diagnostic> {
        let var = self.fresh(&Name { text: name.to_owned(), span }, Role::Unprinted(measure))?;
        self.builder.model.variables[var].range =
            Range::at_least((measure == Measure::Letters).into());
        nodes.push(Node::Value(var));
        Ok(Expr::Var(var))
    }

    /// `measure` is how the reader could learn this size, if the input does not print it.
    fn size<'a>(
        &mut self,
        extent: &'a Extent,
        measure: Option<Measure>,
        nodes: &mut Vec<Node>,
    ) -> Result<Size<'a>, Diagnostic> {
        match extent {
            Extent::Count(count) => Ok(self.size_term(count, measure, nodes)?.into()),
            Extent::FromZero(count) => Ok(Size {
                first_subscripts: [0, 0],
                ..self.size_term(count, measure, nodes)?.into()
            }),
            Extent::Indexed { index, first, last } => {
                let first = self.size_term(first, None, nodes)?;
                let last =
                    self.size_term(last, measure.filter(|_| first == Expr::Const(1)), nodes)?;
                let count = last.with(Op::Sub, first.clone().with(Op::Sub, 1));
                Ok(Size { index: Some((index, first)), ..count.into() })
            }
        }
    }

    fn size_term(
        &mut self,
        term: &Term,
        measure: Option<Measure>,
        nodes: &mut Vec<Node>,
    ) -> Result<Expr, Diagnostic> {
        if let TermKind::Name(name) = &term.kind
            && self.builder.model.named(name).is_none()
            && !self.builder.names.printed.contains(name)
        {
            let Some(measure) = measure else {
                return Err(term.span.error(format!(
                    "`{name}` is not printed before this, and the input would not show where \
                    this ends"
                )));
            };
            return self.unprinted(name, term.span, measure, nodes);
        }
        let size = terms::integer(self.builder, term)?;
        for variable in size.vars().iter().map(|var| &self.builder.model.variables[var]) {
            let in_form = |forms| self.form.is_some_and(|form| form.overlaps(forms));
            if variable.role == Role::Derived
                || variable.words.is_some()
                || !self.scope.starts_with(&variable.scope)
                || !variable.forms.is_none_or(in_form)
            {
                return Err(term.span.error(format!(
                    "`{}` has no single value here, so it cannot be a size",
                    variable.name
                )));
            }
        }
        Ok(size)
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
