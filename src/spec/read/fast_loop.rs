//! Reads the elements of a plain array or word in a tight loop. It stops at anything wrong or
//! unusual, and the reader's general loop goes on from there.

use super::cursor::Cursor;
use super::structures::StructureCheck;
use super::values::Values;
use super::violations::{self, ReadResult};
use crate::spec::expr::{Expr, Order};
use crate::spec::model::{Loop, Role, Rule, RuleKind};
use crate::spec::range::Range;
use crate::spec::var_set::Var;

/// Reads up to `count` values of `var`, and returns how many it read.
#[inline(never)]
pub fn read(
    start: &mut Cursor,
    values: &mut Values,
    list: &Loop,
    var: Var,
    count: usize,
    structure_checks: &mut [StructureCheck],
) -> ReadResult<usize> {
    let model = values.model;
    let variable = &model.variables[var];
    let is_letter = variable.role == Role::Letter;
    // A rule such as `a <= n` is the same bound for the whole list.
    let (mut bounds, mut rules) = (variable.bounds, Vec::new());
    for &rule in &variable.checks {
        match as_bound(&model.rules[rule], var, &values.latest) {
            Some(bound) => bounds = bounds.intersect(bound),
            None => rules.push(rule),
        }
    }
    let is_allowed = |value| bounds.contains(value) && variable.set_allows(value);
    if is_letter && list.totals.is_empty() && rules.is_empty() && count > 256 {
        let allowed: [bool; 256] = std::array::from_fn(|code| is_allowed(code as i128));
        let word = start.rest()[..count].iter();
        let taken = word.take_while(|&&letter| allowed[usize::from(letter)]).count();
        start.offset += taken;
        return Ok(taken);
    }
    if variable.places > 0 || variable.words.is_some() || !variable.format.is_plain() {
        return Ok(0);
    }
    // A local copy can stay in registers.
    let mut cursor = *start;
    for taken in 0..count {
        let offset = cursor.offset;
        let value = if is_letter {
            Some(cursor.byte().into())
        } else {
            cursor.short_integer().map(i128::from)
        };
        let is_valid = value.is_some_and(|value| {
            values.latest[var] = value;
            is_allowed(value) && values.surely_meet(&rules)
        });
        if !is_valid {
            start.offset = offset;
            return Ok(taken);
        }
        values.add_to_totals(list);
        // `zip` adds about 35 instructions to each value here.
        for (at, check) in structure_checks.iter_mut().enumerate() {
            let structure = &list.structures[at];
            let added = check.add(model, structure, &values.latest, &values.kept);
            added.map_err(|why| violations::breaks(&structure.origin, &why, offset))?;
        }
    }
    *start = cursor;
    Ok(count)
}

/// What a rule allows `var` to be, if it only compares it with earlier values.
fn as_bound(rule: &Rule, var: Var, values: &[i128]) -> Option<Range> {
    if rule.kind != RuleKind::SIMPLE {
        return None;
    }
    let earlier = |side: &Expr| (!side.vars().contains(var)).then(|| side.value(values));
    let Order { small, large, gap } = rule.holds.as_order()?;
    if *small == Expr::Var(var) {
        Some(Range::at_most(earlier(large)?.saturating_sub(gap)))
    } else if *large == Expr::Var(var) {
        Some(Range::at_least(earlier(small)?.saturating_add(gap)))
    } else {
        None
    }
}
