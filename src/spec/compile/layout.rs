//! Compiles the layout into nodes, declaring its variables and loops in the order they are read.

use super::Compiler;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op, Var, members};
use crate::spec::model::{Loop, LoopId, LoopKind, Measure, Node, Role, ValueSet};
use crate::spec::solve::Range;
use crate::spec::syntax::{Extent, Item, Name, Statement, Term, TermKind};

const MAX_LOOPS: usize = 128;

/// A loop's count, and the name and first value of its index.
type Size<'a> = (Expr, Option<(&'a Name, Expr)>);

impl Compiler {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Result<Vec<Node>, Diagnostic> {
        let mut nodes = Vec::new();
        for (at, statement) in statements.iter().enumerate() {
            // Lines can be counted only if they run to the end of the input, or nearly.
            let spare = fixed_lines(&statements[at + 1..]).filter(|_| self.scope.is_empty());
            let lines =
                spare.map(|spare| Measure::Repetitions { of: self.model.loops.len(), spare });
            match statement {
                Statement::Repeat(extent, body) => {
                    let size = self.size(extent, lines, &mut nodes)?;
                    let id = self.open(LoopKind::Repeat, span_of(extent), None, size)?;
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
        let choice = (written.len() > 1)
            .then(|| self.declare("the form", span, Role::Choice))
            .transpose()?;
        let mut forms = Vec::new();
        for (number, items) in written.iter().enumerate() {
            self.form = choice.map(|choice| (choice, 1 << number));
            let mut nodes = Vec::new();
            for (at, item) in items.iter().enumerate() {
                match item {
                    Item::Literal(word, span) => nodes.push(Node::Literal(word.clone(), *span)),
                    Item::Value(name, extents) => {
                        self.item(name, extents, &items[at + 1..], &mut nodes)?
                    }
                }
            }
            forms.push(nodes);
        }
        self.form = None;
        if let Some(choice) = choice {
            self.model.variables[choice].range = Range::new(0, forms.len() as i128 - 1);
        }
        Ok(Node::Line { choice, forms, span })
    }

    fn item(
        &mut self,
        name: &Name,
        extents: &[Extent],
        after: &[Item],
        nodes: &mut Vec<Node>,
    ) -> Result<(), Diagnostic> {
        if extents.is_empty() && self.share(name, nodes) {
            return Ok(());
        }
        let is_word = self.names.letters.contains_key(&name.text);
        let size = match extents {
            [] if is_word => {
                let length = format!("len({})", name.text);
                (self.unprinted(&length, name.span, Measure::Letters, nodes)?, None)
            }
            [] => {
                nodes.push(self.value(name)?);
                return Ok(());
            }
            [extent] if is_word => self.size(extent, Some(Measure::Letters), nodes)?,
            [extent] => {
                let is_token = |item: &Item| match item {
                    Item::Value(name, extents) => {
                        extents.is_empty() || self.names.letters.contains_key(&name.text)
                    }
                    Item::Literal(..) => true,
                };
                let tokens =
                    after.iter().all(is_token).then_some(Measure::Tokens { spare: after.len() });
                self.size(extent, tokens, nodes)?
            }
            _ => {
                return Err(name.span.error("a grid needs a line of the layout to itself"));
            }
        };
        self.list(name, None, size, nodes)
    }

    /// Reuses a number or a bare word from an earlier form of this line, as in `1 x | 2 x`.
    fn share(&mut self, name: &Name, nodes: &mut Vec<Node>) -> bool {
        let (Some((choice, bit)), Some(var)) = (self.form, self.model.named(&name.text)) else {
            return false;
        };
        let variable = &self.model.variables[var];
        let Some((_, forms)) =
            variable.forms.filter(|&(own, forms)| own == choice && forms & bit == 0)
        else {
            return false;
        };
        match (self.model.named(&format!("len({})", name.text)), variable.innermost()) {
            (Some(length), Some(word)) => {
                nodes.extend([Node::Value(length), Node::Loop(word)]);
                self.model.variables[length].forms = Some((choice, forms | bit));
            }
            _ if variable.scope == self.scope => nodes.push(Node::Value(var)),
            _ => return false,
        }
        self.model.variables[var].forms = Some((choice, forms | bit));
        true
    }

    fn grid(
        &mut self,
        name: &Name,
        extents: &[Extent],
        lines: Option<Measure>,
        nodes: &mut Vec<Node>,
    ) -> Result<(), Diagnostic> {
        let is_word = self.names.letters.contains_key(&name.text);
        let across = if is_word { Measure::Letters } else { Measure::Tokens { spare: 0 } };
        let (mut rows, mut count) = (Expr::Const(1), Expr::Const(1));
        for (at, extent) in extents.iter().enumerate() {
            let measure = if at + 1 == extents.len() {
                Some(across)
            } else {
                lines.filter(|_| extents.len() == 2)
            };
            let (size, None) = self.size(extent, measure, nodes)? else {
                return Err(span_of(extent)
                    .error("a grid has no indices; write `repeat i in 1..=n: g[j in 1..=m]`"));
            };
            rows = rows.with(Op::Mul, std::mem::replace(&mut count, size));
        }
        self.list(name, Some(rows), (count, None), nodes)
    }

    fn list(
        &mut self,
        name: &Name,
        rows: Option<Expr>,
        size: Size,
        nodes: &mut Vec<Node>,
    ) -> Result<(), Diagnostic> {
        let is_word = self.names.letters.contains_key(&name.text);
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
        (count, index): Size,
    ) -> Result<LoopId, Diagnostic> {
        let id = self.model.loops.len();
        if id == MAX_LOOPS {
            return Err(
                span.error(format!("a spec may have at most {MAX_LOOPS} lists and repeats"))
            );
        }
        self.scope.push(id);
        let index = match index {
            Some((name, first)) => Some((self.fresh(name, Role::Index)?, first)),
            None => None,
        };
        let (body, totals, structures) = Default::default();
        self.model.loops.push(Loop {
            kind,
            span,
            rows,
            count,
            index,
            body,
            inside: 0,
            totals,
            structures,
            paired: 0,
            later_bounds: 0,
        });
        Ok(id)
    }

    fn close(&mut self, id: LoopId, body: Vec<Node>) -> Node {
        self.scope.pop();
        self.model.loops[id].body = body;
        let end = self.tick();
        self.ends.insert(id, end);
        Node::Loop(id)
    }

    fn fresh(&mut self, name: &Name, role: Role) -> Result<Var, Diagnostic> {
        if let Some(earlier) = self.model.named(&name.text) {
            let line = self.model.variables[earlier].span.line;
            return Err(name.span.error(format!(
                "`{}` is already used on line {line}; give this one another name",
                name.text
            )));
        }
        self.declare(&name.text, name.span, role)
    }

    fn value(&mut self, name: &Name) -> Result<Node, Diagnostic> {
        let var = self.fresh(name, Role::Number)?;
        let variable = &mut self.model.variables[var];
        if let Some((letters, origin)) = self.names.letters.get(&name.text) {
            variable.role = Role::Letter;
            variable.limit_to(ValueSet {
                values: letters.iter().map(|&letter| letter.into()).collect(),
                origin: origin.clone(),
            });
            variable.simplest = letters[0].into();
        } else {
            variable.places = self.names.places.get(&name.text).copied().unwrap_or(0);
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
        self.model.variables[var].range = Range::at_least((measure == Measure::Letters).into());
        nodes.push(Node::Value(var));
        Ok(Expr::Var(var))
    }

    /// `measure` is how the reader could learn this size, should the input not print it.
    fn size<'a>(
        &mut self,
        extent: &'a Extent,
        measure: Option<Measure>,
        nodes: &mut Vec<Node>,
    ) -> Result<Size<'a>, Diagnostic> {
        match extent {
            Extent::Count(count) => Ok((self.size_term(count, measure, nodes)?, None)),
            Extent::Indexed { index, first, last } => {
                let first = self.size_term(first, None, nodes)?;
                let last =
                    self.size_term(last, measure.filter(|_| first == Expr::Const(1)), nodes)?;
                Ok((last.with(Op::Sub, first.clone().with(Op::Sub, 1)), Some((index, first))))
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
            && self.model.named(name).is_none()
            && !self.names.printed.contains(name)
        {
            let Some(measure) = measure else {
                return Err(term.span.error(format!("`{name}` is not printed before this, and the input would not show where this ends")));
            };
            return self.unprinted(name, term.span, measure, nodes);
        }
        let size = self.integer(term)?;
        for variable in members(size.vars()).map(|var| &self.model.variables[var]) {
            let in_form = |(choice, forms)| {
                self.form.is_some_and(|(own, bit)| own == choice && forms & bit != 0)
            };
            if variable.role == Role::Derived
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

fn span_of(extent: &Extent) -> Span {
    let (Extent::Count(size) | Extent::Indexed { last: size, .. }) = extent;
    size.span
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
