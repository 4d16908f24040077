//! Turns a condition on every pair into rules between the current element and each earlier one.

use super::builder::ModelBuilder;
use super::conditions::{self, Condition};
use super::copies::{self, Axis};
use super::implied;
use super::mentions::Mention;
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Copied, LoopId, PairRule};
use crate::spec::var_set::Var;

/// The subscripts of the two elements, such as `i` and `j`.
pub type Letters<'a> = [&'a str; 2];

pub struct Pair<'a> {
    pub condition: &'a Condition<'a>,
    pub letters: Letters<'a>,
    /// The mentions with each letter.
    pub sides: [Vec<&'a Mention>; 2],
    /// The last of their loops, in which the rule is checked.
    pub host: LoopId,
}

/// Gives the variable that holds the earlier element's value of a variable.
type Earlier<'a> = dyn FnMut(&mut ModelBuilder, Var) -> Result<Var, Diagnostic> + 'a;

impl Pair<'_> {
    /// The condition with its guards, where letter number `side` is an earlier position in `list`.
    pub fn view(
        &self,
        builder: &mut ModelBuilder,
        side: usize,
        list: LoopId,
        earlier: &mut Earlier,
    ) -> Result<Expr, Diagnostic> {
        let context = builder.context.clone();
        for mention in &self.sides[side] {
            let var = earlier(builder, mention.var)?;
            builder.context.elements.insert(mention.written.clone(), var);
        }
        for (letter, _) in &self.condition.mentions.letters {
            let Some(own) = self.letters.iter().position(|own| own == letter) else { continue };
            let list = if own == side { list } else { self.host };
            let axis = Axis { list, is_rows: false };
            let mut value = conditions::letter_value(builder, self.condition, letter, axis)?;
            if own == side {
                let index = copies::index(builder, list)?;
                value = replaced(value, index, earlier(builder, index)?);
            }
            builder.context.letters.insert(letter.clone(), value);
        }
        let holds = conditions::compile(builder, self.condition)?;
        Ok(holds.given(&std::mem::replace(&mut builder.context, context).guards))
    }

    /// The views for these sides, and the copies that they use.
    fn views(
        &self,
        builder: &mut ModelBuilder,
        sides: &[usize],
        list: LoopId,
    ) -> Result<(Vec<Expr>, Vec<Copied>), Diagnostic> {
        let mut copied: Vec<Copied> = Vec::new();
        let mut earlier = |builder: &mut ModelBuilder, of: Var| {
            if let Some(known) = copied.iter().find(|known| known.of == of) {
                return Ok(known.var);
            }
            let name = format!("the earlier {}", builder.name(of).trim_start_matches("the "));
            let var = copies::copy_in(builder, self.host, of, &name, self.condition.term.span)?;
            copied.push(Copied { var, of });
            Ok(var)
        };
        let views = sides.iter().map(|&side| self.view(builder, side, list, &mut earlier));
        Ok((views.collect::<Result<_, _>>()?, copied))
    }

    /// Every element of one list with every element of an earlier one.
    pub fn across(
        &self,
        builder: &mut ModelBuilder,
        side: usize,
        lists: &[LoopId],
    ) -> Result<(), Diagnostic> {
        if lists
            .iter()
            .any(|&list| builder.model.loops[list].count != builder.model.loops[lists[0]].count)
        {
            return Err(self
                .condition
                .term
                .span
                .error("lists with the same subscript must have the same size"));
        }
        let (mut views, earlier) = self.views(builder, &[side], lists[0])?;
        let origin = self.condition.origin.clone();
        self.add(
            builder,
            PairRule { holds: views.remove(0), earlier, is_across: true, chain: None, origin },
        )
    }

    /// Every two different positions, in both directions unless `is_ordered`.
    pub fn within(&self, builder: &mut ModelBuilder, is_ordered: bool) -> Result<(), Diagnostic> {
        let (host, origin) = (self.host, self.condition.origin);
        let (views, earlier) =
            self.views(builder, if is_ordered { &[0] } else { &[0, 1] }, host)?;
        let chain = if is_ordered { None } else { chain(&views[0]) };
        if is_ordered {
            // The generator follows the rule between neighbours, which usually gives the rest.
            let position = copies::current_position(builder, host)?.with(Op::Sub, 1);
            let mut previous = |builder: &mut ModelBuilder, of| {
                copies::recall(builder, host, (of, origin.span), position.clone(), true)
            };
            let holds = self.view(builder, 0, host, &mut previous)?;
            let has_previous = Expr::Const(0).with(Op::AtMost, position);
            implied::add_inside(&mut builder.model, holds.given(&[has_previous]), origin);
        }
        let pair_rule = |holds: Expr, chain| {
            let earlier = earlier.iter().copied().filter(|copy| holds.vars().contains(copy.var));
            PairRule {
                earlier: earlier.collect(),
                holds,
                is_across: false,
                chain,
                origin: origin.clone(),
            }
        };
        // A search is faster among fewer values of each element, so unlike views stay apart.
        match <[Expr; 2]>::try_from(views) {
            Ok([a, b]) if a.vars() == b.vars() => {
                self.add(builder, pair_rule(a.with(Op::And, b), chain))
            }
            Ok(views) => {
                views.into_iter().try_for_each(|view| self.add(builder, pair_rule(view, None)))
            }
            Err(mut views) => self.add(builder, pair_rule(views.remove(0), chain)),
        }
    }

    fn add(&self, builder: &mut ModelBuilder, pairs: PairRule) -> Result<(), Diagnostic> {
        let span = self.condition.term.span;
        let originals = pairs.earlier.iter().filter(|_| !pairs.is_across).map(|copy| copy.of);
        let vars = pairs.holds.vars() | originals.collect();
        let variables = &builder.model.variables;
        let is_unknown = |&var: &Var| {
            let scope = &variables[var].scope;
            let is_in_line = variables[var]
                .forms
                .is_some_and(|forms| variables[forms.choice].innermost() == Some(self.host));
            variables[var].position >= builder.ends[&self.host]
                || scope.contains(&self.host) && scope.last() != Some(&self.host)
                || is_in_line
        };
        if let Some(var) = vars.iter().find(is_unknown) {
            return Err(span.error(format!(
                "a condition on every pair cannot use `{}`, which has no single value yet; check \
                 this in a `validator.*`",
                builder.name(var)
            )));
        }
        if pairs.earlier.is_empty() {
            return Err(span.error("this does not depend on both elements of a pair"));
        }
        builder.link(vars, span)?;
        builder.model.loops[self.host].pairs.push(pairs);
        Ok(())
    }
}

fn replaced(expr: Expr, old: Var, new: Var) -> Expr {
    match expr {
        Expr::Var(var) if var == old => Expr::Var(new),
        Expr::Binary(op, sides) => {
            replaced(sides.0, old, new).with(op, replaced(sides.1, old, new))
        }
        other => other,
    }
}

/// One way of keeping two elements apart: the `r_i < l_j` of `r_i < l_j or r_j < l_i`, or the
/// `2 <= x_j - x_i` of `2 <= |x_i - x_j|`.
fn chain(holds: &Expr) -> Option<Expr> {
    match holds {
        Expr::Binary(Op::Or, sides) => [&sides.0, &sides.1]
            .into_iter()
            .find_map(|side| chain(side).or(side.as_order().map(|_| side.clone()))),
        Expr::Binary(op @ (Op::Less | Op::AtMost), sides) => match &sides.1 {
            Expr::Binary(Op::Distance, ends) => {
                let difference = ends.0.clone().with(Op::Sub, ends.1.clone());
                Some(sides.0.clone().with(*op, Expr::Const(0).with(Op::Sub, difference)))
            }
            _ => None,
        },
        _ => None,
    }
}
