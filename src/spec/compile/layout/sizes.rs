//! Compiles the sizes of lists, and declares those that the input does not print.

use super::{LayoutCompiler, Size};
use crate::spec::compile::terms::TERMS;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Measure, Node, Role};
use crate::spec::range::Range;
use crate::spec::syntax::{Extent, Name, Term, TermKind};

impl LayoutCompiler<'_> {
    pub(super) fn unprinted(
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
    pub(super) fn size<'a>(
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
        let size = TERMS.integer(self.builder, term)?;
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
