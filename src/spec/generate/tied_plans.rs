//! Gives up the plans of distinct values that other rules would not let the generator follow.

use super::picker::Picker;
use crate::spec::model::{Loop, Structure, StructureKind};
use crate::spec::solver::ActiveRules;
use crate::spec::var_set::{Var, VarSet};

/// With `l < r`, separate plans for `distinct(l)` and `distinct(r)` would rarely fit together. The
/// later value is then chosen in each repetition, if it has room enough. So is one that comes from
/// another list. Returns the `distinct`s that no longer have a plan.
pub fn give_up<'a>(
    picker: &mut Picker,
    list: &'a Loop,
    length: usize,
    active: &ActiveRules,
) -> Vec<&'a Structure> {
    let alone = |structure: &Structure| match (&structure.kind, &structure.vars[..]) {
        (StructureKind::Distinct, &[var]) if picker.has_plan(var) => Some(var),
        _ => None,
    };
    let planned: VarSet = list.structures.iter().filter_map(alone).collect();
    let is_tied = |var: Var| {
        let mut rules = active.rules().iter().filter(|rule| rule.vars.contains(var));
        rules.any(|rule| (rule.vars & planned).iter().any(|earlier| earlier < var))
    };
    let has_own_plan = |var: Var| {
        let mut structures = list.structures.iter().filter(|it| it.vars.contains(&var));
        structures.all(|it| alone(it).is_some())
    };
    let is_free = |&var: &Var| {
        let has_room = picker.solver.choices(var) / 4 > length as i128;
        has_own_plan(var)
            && (is_tied(var) && has_room || picker.model.variables[var].among.is_some())
    };
    let free: VarSet = planned.iter().filter(is_free).collect();
    free.iter().for_each(|var| picker.suggest(var, Vec::new()));
    list.structures.iter().filter(|structure| free.contains(structure.vars[0])).collect()
}
