//! Recognises a condition on every pair of positions, such as `x_i != x_j` or `r_i < l_j (i < j)`.

use super::builder::ModelBuilder;
use super::conditions::Condition;
use super::coverage::{self, Coverage};
use super::mentions::{self, Mention};
use super::names::Spelling;
use super::pair_rules::{Letters, Pair};
use super::structures::Pending;
use super::{copies, rules};
use crate::spec::error::Diagnostic;
use crate::spec::expr::Op;
use crate::spec::model::LoopId;
use crate::spec::syntax::{Term, TermKind};
use crate::spec::var_set::VarSet;

/// The last subscript of a mention, if that is a letter.
fn letter_of(mention: &Mention) -> Option<&str> {
    mention.subscripts.last()?.letter()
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
        let outer = a.subscripts.len() - 1;
        let is_related = relations().any(|(left, _, right)| [left, right] == letters);
        // A layout may itself call two lists `a_i` and `b_j`.
        let spellings = [a.spelling, b.spelling];
        let is_meant =
            spellings.contains(&Spelling::Changed) || !spellings.contains(&Spelling::Exact);
        let is_compared = a.comparison == b.comparison
            && is_meant
            && variables[a.var].scope.len() == variables[b.var].scope.len();
        let is_pair = letters[0] != letters[1]
            && a.subscripts.len() == b.subscripts.len()
            && a.subscript_texts()[..outer] == b.subscript_texts()[..outer];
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
            "the words or long numbers of a list can only be `distinct` or `sorted`; check this in \
             a `validator.*`",
        ));
    }
    let host = lists.iter().flatten().copied().max().unwrap_or_default();
    let is_third = |mention: &&Mention| {
        let scope = &builder.model.variables[mention.var].scope;
        letter_of(mention).is_some_and(|letter| !letters.contains(&letter))
            && lists.iter().flatten().any(|list| scope.last() == Some(list))
    };
    if let Some(third) = condition.mentions.direct().find(is_third) {
        return Err(third.span.error(
            "a condition can be about two positions of a list, but not three; check this in a \
             `validator.*`",
        ));
    }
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
        && mention.subscripts.len() == 1;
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
