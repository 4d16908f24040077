//! Compiles a condition on every pair of positions, such as `x_i != x_j` or `r_i < l_j (i < j)`.

use super::builder::ModelBuilder;
use super::copies::{self, Axis};
use super::coverage::{self, Coverage};
use super::mentions::{self, Mention};
use super::names::Spelling;
use super::positions::{self, Condition};
use super::structures::Pending;
use super::{implied, rules};
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Copied, LoopId, PairRule};
use crate::spec::syntax::{Term, TermKind};
use crate::spec::var_set::{Var, VarSet};

type Letters<'a> = [&'a str; 2];

/// The last subscript of a mention, if that is a letter.
fn letter_of(mention: &Mention) -> Option<&str> {
    mention.places.last()?.letter()
}

/// The two letters, if the condition is about pairs.
pub fn letters<'a>(builder: &ModelBuilder, condition: &Condition<'a>) -> Option<Letters<'a>> {
    let variables = &builder.model.variables;
    let relations =
        || condition.coverage.conditions.iter().filter_map(|it| coverage::as_relation(builder, it));
    let mentions = condition.mentions.direct();
    let mut pairs = mentions.clone().flat_map(|a| mentions.clone().map(move |b| (a, b)));
    pairs.find_map(|(a, b)| {
        let letters = [letter_of(a)?, letter_of(b)?];
        let outer = a.places.len() - 1;
        let is_related = relations().any(|(left, _, right)| [left, right] == letters);
        // A layout may itself call two lists `a_i` and `b_j`.
        let spellings = [a.spelling, b.spelling];
        let is_meant =
            spellings.contains(&Spelling::Changed) || !spellings.contains(&Spelling::Exact);
        let is_compared = a.comparison == b.comparison
            && is_meant
            && variables[a.var].scope.len() == variables[b.var].scope.len();
        let is_pair = letters[0] != letters[1]
            && a.places.len() == b.places.len()
            && a.subscripts()[..outer] == b.subscripts()[..outer];
        (is_pair && (is_related || is_compared)).then_some(letters)
    })
}

pub fn state(
    builder: &mut ModelBuilder,
    condition: &Condition,
    mut letters: Letters,
) -> Result<Option<Pending>, Diagnostic> {
    let (mut relation, mut conditions) = (None, Vec::new());
    for term in &condition.coverage.conditions {
        match coverage::as_relation(builder, term) {
            Some((left, op, right))
                if relation.is_none()
                    && left != right
                    && letters.contains(&left)
                    && letters.contains(&right) =>
            {
                relation = Some(op);
                if left != letters[0] {
                    letters.reverse();
                }
            }
            _ => conditions.push(term.clone()),
        }
    }
    let coverage = &Coverage { conditions, starts: condition.coverage.starts.clone() };
    let condition = &Condition { coverage, ..*condition };
    let sides = letters.map(|letter| {
        Vec::from_iter(condition.mentions.direct().filter(|it| letter_of(it) == Some(letter)))
    });
    let mut lists = [Vec::new(), Vec::new()];
    for (side, lists) in sides.iter().zip(&mut lists) {
        for mention in side {
            lists.push(list_of(builder, mention)?);
        }
    }
    if let Some(structure) = as_structure(builder, condition, relation, letters, &lists)? {
        return Ok(Some(structure));
    }
    if let Some(word) =
        sides.iter().flatten().find(|it| mentions::is_whole_word(&builder.model, it))
    {
        return Err(word.span.error(
            "the words or long numbers of a list can only be `distinct`; check this in a \
             `validator.*`",
        ));
    }
    let host = lists.iter().flatten().copied().max().unwrap_or_default();
    let pair = Pair { condition, letters, sides, host };
    let has_twice = pair.sides[0].iter().any(|a| pair.sides[1].iter().any(|b| a.var == b.var));
    if let Some(earlier) = lists.iter().position(|lists| !lists.contains(&host))
        && relation.is_none()
        && !has_twice
    {
        return pair.across(builder, earlier, &lists[earlier]).map(|()| None);
    }
    if relation == Some(Op::AtMost) || relation.is_none() && !has_twice {
        let holds = pair.view(builder, 0, host, &mut |_, var| Ok(var))?;
        rules::state(builder, holds, condition.origin)?;
    }
    pair.within(builder, matches!(relation, Some(Op::Less | Op::AtMost))).map(|()| None)
}

/// The loop whose positions a mention's letter counts.
fn list_of(builder: &ModelBuilder, mention: &Mention) -> Result<LoopId, Diagnostic> {
    let model = &builder.model;
    let axes = copies::axes(builder, mention)?;
    let list = axes[axes.len() - 1].list;
    let is_unclear = mentions::is_listed_word(model, mention.var)
        && !model.is_bare_word(mention.var)
        && mention.places.len() == 1;
    if is_unclear {
        return Err(mention.span.error(
            "this could compare words or letters; for words, write `s` in the layout with \
             `len(s) == m`, and for letters, write `s_{i,j} != s_{i,k}`",
        ));
    }
    if !mention.is_plain() || model.loops[list].rows.is_some() {
        return Err(mention.span.error(
            "a condition on every pair needs plain subscripts of a list, as in `a_i` and `a_j`; \
             check this in a `validator.*`",
        ));
    }
    Ok(list)
}

/// `x_i != x_j or y_i != y_j` is `distinct(x, y)`, and `a_i < a_j (i < j)` is `increasing(a)`.
fn as_structure(
    builder: &ModelBuilder,
    condition: &Condition,
    relation: Option<Op>,
    letters: Letters,
    lists: &[Vec<LoopId>; 2],
) -> Result<Option<Pending>, Diagnostic> {
    let mention =
        |term: &Term| condition.mentions.direct().find(|it| term.as_name() == Some(&it.written));
    let as_comparison = |term: &Term| {
        let TermKind::Binary(op, sides) = &term.kind else { return None };
        let (left, right) = (mention(&sides.0)?, mention(&sides.1)?);
        let written = [letter_of(left)?, letter_of(right)?];
        let is_letter =
            builder.model.is_bare_word(left.var) && !mentions::is_whole_word(&builder.model, left);
        (left.var == right.var && written[0] != written[1] && !is_letter).then_some((
            *op,
            left.var,
            written == letters,
        ))
    };
    let parts: Option<Vec<_>> =
        condition.term.joined_by(Op::Or).into_iter().map(as_comparison).collect();
    let is_one_list = lists.iter().flatten().all(|&list| list == lists[0][0]);
    let Some(parts) = parts.filter(|_| is_one_list && condition.coverage.conditions.is_empty())
    else {
        return Ok(None);
    };
    Ok(match (&parts[..], relation) {
        (_, Some(Op::AtMost)) => None,
        _ if parts.iter().all(|&(op, ..)| op == Op::Unequal) => {
            let vars: VarSet = parts.iter().map(|&(_, var, _)| var).collect();
            Some(Pending::new("distinct", vars.iter().collect(), condition.origin))
        }
        (&[(op @ (Op::Less | Op::AtMost), var, true)], Some(Op::Less)) => {
            Some(Pending::order(op, var, condition.origin))
        }
        ([(Op::Less | Op::AtMost, ..)], None | Some(Op::Unequal)) => {
            return Err(condition
                .term
                .span
                .error("this would have to hold in both directions; add `(i < j)` after it"));
        }
        _ => None,
    })
}

struct Pair<'a> {
    condition: &'a Condition<'a>,
    letters: Letters<'a>,
    /// The mentions with each letter.
    sides: [Vec<&'a Mention>; 2],
    /// The last of their loops, in which the rule is checked.
    host: LoopId,
}

/// Gives the variable that holds the earlier element's value of a variable.
type Earlier<'a> = dyn FnMut(&mut ModelBuilder, Var) -> Result<Var, Diagnostic> + 'a;

impl Pair<'_> {
    /// The condition with its guards, where letter number `side` is an earlier position in `list`.
    fn view(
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
            let mut value = positions::letter_value(builder, self.condition, letter, axis)?;
            if own == side {
                let index = copies::index(builder, list)?;
                value = replaced(value, index, earlier(builder, index)?);
            }
            builder.context.letters.insert(letter.clone(), value);
        }
        let holds = positions::compile(builder, self.condition)?;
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
    fn across(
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
    fn within(&self, builder: &mut ModelBuilder, is_ordered: bool) -> Result<(), Diagnostic> {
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
