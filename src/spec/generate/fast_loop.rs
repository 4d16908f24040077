//! Builds the repetitions of a long, flat list without the solver, which is several times faster.
//!
//! The solver has already narrowed each range for the whole loop. What is left is usually an order
//! such as `l <= r`, which is applied directly. Any other rule is checked afterwards, and a
//! repetition that breaks one is left to the solver.

use super::loop_state::LoopState;
use super::pattern::Pattern;
use super::picker::Picker;
use super::position::ListPosition;
use super::totals::RunningTotals;
use crate::spec::expr::{Expr, Order};
use crate::spec::model::{Loop, Model, Node, Rule, Structure};
use crate::spec::range::Range;
use crate::spec::var_set::{Var, VarSet};
use crate::spec::write::Writer;

/// For a shorter list, the preparation costs more than it saves.
const MIN_LENGTH: usize = 16;
/// How many times a repetition is drawn before the solver is asked.
const MAX_DRAWS: usize = 6;
/// A counted element with at most this many values is drawn from pools.
const MAX_POOLED: u128 = 128;

pub struct FastLoop<'a> {
    choice: Option<Field<'a>>,
    forms: Vec<Form<'a>>,
    is_line: bool,
    /// The index and its first value.
    index: Option<(Var, i128)>,
    /// The rules that the fields do not ensure.
    checks: Vec<&'a Rule>,
    /// The latest value of every variable.
    values: Vec<i128>,
}

struct Form<'a> {
    nodes: &'a [Node],
    fields: Vec<Field<'a>>,
}

/// How to draw one variable.
struct Field<'a> {
    var: Var,
    pattern: Pattern,
    /// Of its values, or of the positions in `members` if it has those.
    range: Range,
    members: Option<&'a [i128]>,
    bounds: Vec<RelativeBound>,
    /// The number of the total that it is the part of.
    total: Option<usize>,
    /// For each mark, the values that agree with it. Empty if the field is not drawn from pools.
    pools: Vec<Vec<i128>>,
    /// The part of `range` in use, if each value is simply a uniform draw from it.
    uniform: Option<Range>,
}

/// A value must differ from an earlier value of its repetition by one of these offsets.
struct RelativeBound {
    earlier: Var,
    offsets: Range,
}

impl<'a> FastLoop<'a> {
    /// `None` if every repetition of this loop needs the solver.
    pub fn new(picker: &Picker<'a>, state: &LoopState<'a>, length: usize) -> Option<Self> {
        let (list, rules, solver) = (state.list, state.untied.rules(), &picker.solver);
        if length < MIN_LENGTH || !list.paired.is_empty() || state.needs_each_repetition() {
            return None;
        }
        let (choice, layouts, is_line) = match &list.body[..] {
            [Node::Line { choice, forms, .. }] => (*choice, &forms[..], true),
            [Node::Value(_)] => (None, std::slice::from_ref(&list.body), false),
            _ => return None,
        };
        let is_sorted = list.structures.iter().any(Structure::is_ascending);
        if is_sorted && (choice.is_some() || !rules.is_empty() || !list.totals.is_empty()) {
            return None;
        }
        let mut checks = rules.to_vec();
        let mut forms = Vec::new();
        for nodes in layouts {
            forms.push(Form::new(picker, state, nodes, &mut checks)?);
        }
        let is_open = |var: Var| !solver.get(var).is_point();
        if checks.iter().any(|rule| (rule.vars - list.inside).iter().any(is_open)) {
            return None;
        }
        let index = list.index.as_ref().map(|index| (index.var, solver.range(&index.first).low));
        let mut values: Vec<_> =
            (0..picker.model.variables.len()).map(|var| solver.value(var)).collect();
        if let [form] = &mut forms[..]
            && let [field] = &mut form.fields[..]
            && state.totals.has_marks()
            && index.is_none()
            && !picker.has_plan(field.var)
            && field.range.width() < MAX_POOLED
        {
            field.fill_pools(&state.totals, &mut values);
        }
        for field in forms.iter_mut().flat_map(|form| &mut form.fields) {
            field.uniform = field.uniform_range(picker);
        }
        let choice = choice.map(|choice| Field::new(picker, list, choice));
        Some(Self { choice, forms, is_line, index, checks, values })
    }

    /// Prints one repetition and returns its number of values, or `None` if the solver must do it.
    #[inline]
    pub fn repetition(
        &mut self,
        picker: &mut Picker,
        totals: &mut RunningTotals,
        position: ListPosition,
        writer: &mut Writer,
    ) -> Option<usize> {
        if let Some((index, first)) = self.index {
            self.values[index] = first + position.at as i128;
        }
        let form = (0..MAX_DRAWS).find_map(|_| self.draw(picker, totals, position))?;
        let Form { nodes, fields } = &self.forms[form];
        for node in *nodes {
            match node {
                Node::Value(var) => writer.value(&picker.model.variables[*var], self.values[*var]),
                Node::Literal(word, _) => writer.literal(word),
                _ => {}
            }
        }
        if self.is_line {
            writer.end_line();
        }
        Some(fields.len())
    }

    /// Returns the form that was drawn, if the repetition is valid.
    #[inline]
    fn draw(
        &mut self,
        picker: &mut Picker,
        totals: &mut RunningTotals,
        position: ListPosition,
    ) -> Option<usize> {
        let values = &mut self.values[..];
        let mut form = 0;
        if let Some(choice) = &self.choice {
            values[choice.var] = choice.draw(picker, totals, position, values)?;
            form = values[choice.var] as usize;
        }
        for field in &self.forms[form].fields {
            values[field.var] = field.draw(picker, totals, position, values)?;
        }
        let is_valid =
            self.checks.iter().all(|rule| rule.is_met(values)) && totals.try_add(values, position);
        is_valid.then_some(form)
    }
}

impl<'a> Form<'a> {
    /// Removes from `checks` the rules that its fields ensure.
    fn new(
        picker: &Picker<'a>,
        state: &LoopState<'a>,
        nodes: &'a [Node],
        checks: &mut Vec<&'a Rule>,
    ) -> Option<Self> {
        let mut known =
            state.list.index.as_ref().map_or(VarSet::EMPTY, |index| VarSet::of(index.var));
        let mut fields = Vec::new();
        for node in nodes {
            let mut field = match node {
                Node::Value(var) if is_plain(picker.model, *var) => {
                    Field::new(picker, state.list, *var)
                }
                Node::Literal(..) => continue,
                _ => return None,
            };
            for &rule in state.untied.rules() {
                if field.members.is_none()
                    && let Some(bound) = RelativeBound::of(rule, field.var)
                    && known.contains(bound.earlier)
                {
                    field.bounds.push(bound);
                    checks.retain(|&check| !std::ptr::eq(check, rule));
                }
            }
            known.insert(field.var);
            fields.push(field);
        }
        Some(Self { nodes, fields })
    }
}

/// Whether a value is simply drawn from its range.
fn is_plain(model: &Model, var: Var) -> bool {
    let variable = &model.variables[var];
    let is_mixed = variable.words.as_ref().is_some_and(|words| words.has_numbers);
    !model.is_size(var) && !is_mixed && variable.selects.is_empty()
}

impl<'a> Field<'a> {
    fn new(picker: &Picker<'a>, list: &Loop, var: Var) -> Self {
        let range = picker.solver.get(var);
        let members =
            picker.solver.members(var).filter(|members| members.len() as u128 <= range.width());
        Self {
            var,
            pattern: picker.pattern(var),
            range: members.map_or(range, Range::positions),
            members,
            bounds: Vec::new(),
            total: list.totals.iter().position(|total| total.part == var && members.is_none()),
            pools: Vec::new(),
            uniform: None,
        }
    }

    fn uniform_range(&self, picker: &Picker) -> Option<Range> {
        let is_uniform = self.pattern.is_uniform()
            && self.members.is_none()
            && self.bounds.is_empty()
            && self.total.is_none()
            && self.pools.is_empty()
            && !picker.has_plan(self.var)
            && !self.range.is_empty();
        is_uniform.then(|| self.pattern.part_of(self.range))
    }

    fn fill_pools(&mut self, totals: &RunningTotals, values: &mut [i128]) {
        for mark in totals.all_marks() {
            let mut pool = Vec::new();
            for at in self.range.low..=self.range.high {
                values[self.var] = self.members.map_or(at, |members| members[at as usize]);
                if totals.agree_with_mark(values, mark) {
                    pool.push(values[self.var]);
                }
            }
            self.pools.push(pool);
        }
    }

    #[inline(always)]
    fn draw(
        &self,
        picker: &mut Picker,
        totals: &RunningTotals,
        position: ListPosition,
        values: &[i128],
    ) -> Option<i128> {
        let rng = &mut picker.rng;
        if let Some(range) = self.uniform {
            return Some(rng.within(range));
        }
        if let Some(pool) = self.pools.get(totals.mark(position))
            && !pool.is_empty()
        {
            return Some(self.pattern.pick(pool, position, rng));
        }
        let mut range = self.range;
        for bound in &self.bounds {
            range = range.intersect(bound.offsets.plus(Range::point(values[bound.earlier])));
        }
        if let Some(total) = self.total {
            range = range.intersect(totals.fair_share(total, position, rng));
        }
        if let Some(&planned) = picker.sources[self.var].plan.get(position.at) {
            let is_member = |members: &[i128]| members.binary_search(&planned).is_ok();
            return self.members.map_or(range.contains(planned), is_member).then_some(planned);
        }
        if range.is_empty() {
            return None;
        }
        let drawn = self.pattern.draw(range, position, rng);
        Some(self.members.map_or(drawn, |members| members[drawn as usize]))
    }
}

impl RelativeBound {
    /// The bound on `var`, if the rule compares it with one other variable.
    fn of(rule: &Rule, var: Var) -> Option<Self> {
        let Order { small: &Expr::Var(small), large: &Expr::Var(large), gap } =
            rule.holds.as_order()?
        else {
            return None;
        };
        if large == var {
            Some(Self { earlier: small, offsets: Range::at_least(gap) })
        } else if small == var {
            Some(Self { earlier: large, offsets: Range::at_most(-gap) })
        } else {
            None
        }
    }
}
