//! Adds the variables and the loops of the layout to the model.

use super::{LayoutCompiler, Size};
use crate::spec::compile::value_types::Alphabet;
use crate::spec::error::{Diagnostic, Span};
use crate::spec::expr::Expr;
use crate::spec::model::{Index, Loop, LoopId, LoopKind, Node, Role, ValueSet};
use crate::spec::range::Range;
use crate::spec::syntax::Name;
use crate::spec::var_set::{Var, VarSet};

const MAX_LOOPS: usize = 128;

impl LayoutCompiler<'_> {
    pub(super) fn open(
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
            running_sums: Vec::new(),
            sorted_words: Vec::new(),
            collected: VarSet::EMPTY,
        });
        Ok(id)
    }

    pub(super) fn close(&mut self, id: LoopId, body: Vec<Node>) -> Node {
        self.scope.pop();
        self.builder.model.loops[id].body = body;
        self.builder.end_loop(id);
        Node::Loop(id)
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        span: Span,
        role: Role,
    ) -> Result<Var, Diagnostic> {
        let var = self.builder.declare(name, span, role)?;
        let variable = &mut self.builder.model.variables[var];
        variable.scope = self.scope.clone();
        variable.forms = self.form;
        Ok(var)
    }

    /// Declares a name that is not in use on this line, nor as the index or size of a loop around it.
    pub(super) fn fresh(&mut self, name: &Name, role: Role) -> Result<Var, Diagnostic> {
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

    pub(super) fn value(&mut self, name: &Name) -> Result<Node, Diagnostic> {
        let var = self.fresh(name, Role::Number)?;
        let variable = &mut self.builder.model.variables[var];
        variable.format = self.types.formats.get(&name.text).copied().unwrap_or_default();
        if let Some(Alphabet { letters, origin, .. }) = self.types.alphabets.get(&name.text) {
            variable.role = Role::Letter;
            variable.limit_to(ValueSet {
                values: letters.iter().map(|&letter| letter.into()).collect(),
                origin: origin.clone(),
            });
            variable.simplest = letters.iter().find(|&&it| it != b' ').map_or(0, |&it| it.into());
            variable.format.has_spaces = letters.contains(&b' ');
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

    /// Reuses a number or a bare word from an earlier form of this line, as in `1 x | 2 x`.
    pub(super) fn share(&mut self, name: &Name, nodes: &mut Vec<Node>) -> bool {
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
}
