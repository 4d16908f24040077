//! Compiles the constraints below `where`, each by its kind.

use super::builder::{Context, ModelBuilder};
use super::conditions::Condition;
use super::coverage::{self, Coverage};
use super::mentions::{self, Mentions};
use super::positions;
use super::structures::{self, Pending};
use super::terms::TERMS;
use super::{among, implied, uses, words};
use crate::spec::error::Diagnostic;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Role, ValueSet};
use crate::spec::syntax::{AMONG, Constraint, ConstraintKind, Name, Term, TermKind};

pub fn compile(builder: &mut ModelBuilder, constraints: &[Constraint]) -> Result<(), Diagnostic> {
    // A range may name a size by a rule that is stated below it.
    let (plain, ranged): (Vec<_>, Vec<_>) = constraints.iter().partition(|it| it.when.is_empty());
    let mut pending = Vec::new();
    for constraint in plain.into_iter().chain(ranged) {
        match &constraint.kind {
            ConstraintKind::Holds(term) => {
                for term in term.joined_by(Op::And).into_iter().filter(|it| !it.is_format()) {
                    for reading in readings(builder, constraint, term)? {
                        let coverage = reading.apply(builder);
                        pending.extend(holds(builder, constraint, term, &coverage)?);
                    }
                }
            }
            ConstraintKind::OneOf(names, _) | ConstraintKind::Letters(names, _) => {
                for name in names {
                    for reading in
                        readings(builder, constraint, &Term::name(&name.text, name.span))?
                    {
                        let coverage = reading.apply(builder);
                        membership(builder, constraint, name, &coverage)?;
                    }
                }
            }
        }
    }
    builder.context = Context::default();
    // A graph takes its vertices from bounds, which may be stated below it.
    pending.sort_by_key(Pending::needs_others);
    for structure in pending {
        structures::compile(builder, structure)?;
    }
    words::state_rules_of_ends(builder)?;
    for dotted in constraints.iter().flat_map(|constraint| &constraint.dotted_lists) {
        let count = TERMS.integer(builder, &dotted.length)?;
        let lists = builder.uses(&dotted.list.text, dotted.list.span)?;
        coverage::require_whole(builder, &count, lists, dotted.length.span)?;
    }
    for (count, lists, span) in &builder.limited_sums {
        coverage::require_whole(builder, count, *lists, *span)?;
    }
    for id in 0..builder.model.loops.len() {
        implied::add_for_loop(&mut builder.model, id);
    }
    Ok(())
}

/// One way to read the names of a condition, and where the condition then applies.
struct Reading {
    context: Context,
    coverage: Coverage,
}

impl Reading {
    fn apply(self, builder: &mut ModelBuilder) -> Coverage {
        builder.context = self.context;
        self.coverage
    }
}

fn readings(
    builder: &mut ModelBuilder,
    constraint: &Constraint,
    term: &Term,
) -> Result<Vec<Reading>, Diagnostic> {
    let names: Vec<_> = constraint.when.iter().chain([term]).flat_map(Term::names).collect();
    let mut readings = Vec::new();
    for uses in uses::readings(builder, &names) {
        builder.context = Context { uses, ..Context::default() };
        let mentions = Mentions::of(builder, [term])?;
        let lists = builder.lists(&constraint.names());
        let mut coverage = coverage::read(builder, constraint, &mentions, lists)?;
        coverage::drop_other_positions(builder, &mut coverage, constraint, term)?;
        readings.push(Reading { context: builder.context.clone(), coverage });
    }
    // A range such as `(1 <= i <= m)` tells which use of a name is meant.
    if readings.iter().any(|reading| !reading.coverage.starts.is_empty()) {
        readings.retain(|reading| !reading.coverage.starts.is_empty());
    }
    Ok(readings)
}

/// Adds a condition to the model, or returns it as a structure.
fn holds(
    builder: &mut ModelBuilder,
    constraint: &Constraint,
    term: &Term,
    coverage: &Coverage,
) -> Result<Option<Pending>, Diagnostic> {
    let origin = &constraint.origin;
    if let Some([word]) = term.arguments_of("balanced") {
        for condition in words::balanced(builder, word)? {
            holds(builder, constraint, &condition, coverage)?;
        }
        return Ok(None);
    }
    if let Some([value, list]) = term.arguments_of(AMONG).filter(|_| coverage.conditions.is_empty())
    {
        return among::state(builder, [value, list], origin).map(|()| None);
    }
    if let Some(structure) = Pending::read(builder, term, origin)? {
        if let Some(condition) = coverage.conditions.first() {
            return Err(condition.span.error(
                "this constraint is about the whole list; for a part, compare elements, as in \
                 `a_i != a_j (1 <= i < j <= k)`",
            ));
        }
        return match structure.as_pair_condition(builder) {
            Some(pairs) => holds(builder, constraint, &pairs, coverage),
            None => Ok(Some(structure)),
        };
    }
    let mut mentions = Mentions::of(builder, coverage.conditions.iter().chain([term]))?;
    // In a range, an `i` is a position even if a query has an `i` of its own.
    for name in coverage.conditions.iter().flat_map(Term::names) {
        if coverage::offsets(&mentions.all, &name.text).next().is_some() {
            mentions.all.retain(|mention| mention.written != name.text);
            mentions.letters.push((name.text, name.span));
        }
    }
    positions::state(builder, &Condition { term, coverage, mentions: &mentions, origin })
}

/// `x in {...}` or `s in [...]`. For only some elements, it is a condition like any other.
fn membership(
    builder: &mut ModelBuilder,
    constraint: &Constraint,
    name: &Name,
    coverage: &Coverage,
) -> Result<(), Diagnostic> {
    let mention = mentions::mention(builder, &name.text, name.span)?;
    let (own, span) = (Term::name(&name.text, name.span), name.span);
    let variable = &builder.model.variables[mention.var];
    let equals = |member: &Term| Term::binary(Op::Equal, own.clone(), member.clone());
    let alternatives: Vec<_> = match &constraint.kind {
        ConstraintKind::Letters(..) if variable.role != Role::Letter => {
            return Err(
                span.error(format!("`{}` is a size or an index, so it cannot be text", name.text))
            );
        }
        ConstraintKind::Letters(_, letters) => {
            let mut letters = letters.clone();
            letters.sort_unstable();
            letters.dedup();
            if variable.set.as_ref().is_some_and(|set| set.values.len() == letters.len()) {
                return Ok(());
            }
            let quoted =
                |letter: u8| Term { kind: TermKind::Quoted((letter as char).into()), span };
            let between = |run: &[u8]| {
                let low = Term::binary(Op::AtMost, quoted(run[0]), own.clone());
                Term::binary(
                    Op::And,
                    low,
                    Term::binary(Op::AtMost, own.clone(), quoted(run[run.len() - 1])),
                )
            };
            letters.chunk_by(|a, b| a + 1 == *b).map(between).collect()
        }
        ConstraintKind::OneOf(_, members) => {
            let is_number = |member: &Term| TERMS.constant(member).is_ok();
            if mention.is_plain() && coverage.conditions.is_empty() && members.iter().all(is_number)
            {
                return integer_set(builder, constraint, name, members);
            }
            if let Some(word) = members
                .iter()
                .flat_map(Term::names)
                .find(|it| builder.uses(&it.text, it.span).is_err())
            {
                return Err(word
                    .span
                    .error(format!("a word in a set has quotes, as in `{{\"{}\"}}`", word.text)));
            }
            members.iter().map(equals).collect()
        }
        ConstraintKind::Holds(_) => Vec::new(),
    };
    let either = alternatives.into_iter().reduce(|a, b| Term::binary(Op::Or, a, b));
    either.map_or(Ok(None), |either| holds(builder, constraint, &either, coverage)).map(drop)
}

fn integer_set(
    builder: &mut ModelBuilder,
    constraint: &Constraint,
    name: &Name,
    members: &[Term],
) -> Result<(), Diagnostic> {
    let var = builder.variable(&name.text, name.span)?;
    let mut values = Vec::new();
    for term in members {
        match TERMS.integer(builder, term)? {
            Expr::Const(value) => values.push(value),
            _ => return Err(term.span.error("expected a number")),
        }
    }
    let variable = &mut builder.model.variables[var];
    if variable.role != Role::Number || variable.places > 0 || variable.set.is_some() {
        return Err(name
            .span
            .error(format!("`{}` must be a printed integer, with no other set", name.text)));
    }
    variable.limit_to(ValueSet { values, origin: constraint.origin.clone() });
    Ok(())
}
