//! Says when a macro call is needed that stands in the place of an item.

use std::collections::HashSet;
use std::ops::Range;

use super::facts::{Condition, Fact, Module, ROOT};
use super::index::Definition;
use super::needs::Needs;
use super::templates::{ImplTemplate, Template};

/// It is needed under any one of these conditions. A `const _`, which is a place to hide impls in,
/// is treated in the same way.
pub fn conditions<'a>(
    needs: &Needs<'_, 'a>,
    call: Range<usize>,
    module: Module,
) -> Vec<Condition<'a>> {
    let own = Template::of_items(needs.index.tokens_in(call));
    let (mut impls, mut types, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    let (mut has_other_items, mut seen) = (false, HashSet::new());
    let mut pending = vec![&own];
    while let Some(template) = pending.pop() {
        impls.extend(&template.impls);
        types.extend(&template.types);
        has_other_items |= template.has_other_items;
        for (name, range) in &template.calls {
            let macros = needs.index.macros(name, module);
            has_other_items |= macros.is_empty();
            arguments.push(range.clone());
            pending.extend(
                macros.into_iter().filter(|it| seen.insert(it.body.start)).map(|it| &it.template),
            );
        }
    }

    let library = vec![Fact::Reached(needs.index.library(module))];
    let any_argument = any_live(needs, &arguments, module);
    let condition = |it: &&ImplTemplate| {
        let mut condition = subjects(needs, it, module);
        // With no name of its own to go by, it is for a type or a trait that the call names.
        if condition.is_empty() {
            condition.extend(any_argument.clone());
        }
        condition.push(library.clone());
        condition
    };
    let mut conditions = Vec::from_iter(impls.iter().map(condition));
    let reached = vec![Fact::Reached(module)];
    match type_names(needs, types, &arguments) {
        Some(names) if !has_other_items && names.len() + impls.len() > 0 => {
            let mentioned = names.into_iter().map(|name| Fact::Mentioned(name, ROOT));
            conditions.push(vec![reached, mentioned.collect()]);
        }
        _ => conditions.push(vec![reached]),
    }
    conditions
}

/// The names that the new types may have. None, if no argument looks like the name of a type.
fn type_names<'a>(
    needs: &Needs<'_, 'a>,
    mut types: Vec<&'a str>,
    arguments: &[Range<usize>],
) -> Option<Vec<&'a str>> {
    if types.contains(&"$") {
        let mentions = arguments.iter().flat_map(|it| needs.mentions.distinct(it.clone()));
        let names = Vec::from_iter(
            mentions.map(|it| it.path[0]).filter(|it| it.starts_with(char::is_uppercase)),
        );
        names.iter().find(|name| !needs.index.is_known(name))?;
        types.extend(names);
    }
    Some(types)
}

/// That the types and the trait are live which an impl names without a variable.
fn subjects<'a>(needs: &Needs<'_, 'a>, it: &ImplTemplate, module: Module) -> Condition<'a> {
    let own_trait = needs.traits_of(it, module);
    let mut paths = needs.mentions.distinct(it.self_type.clone());
    // The arguments of a library's trait can be inferred without ever being named.
    if own_trait.is_empty() && !needs.index.text(it.trait_.clone()).trim_start().starts_with('$') {
        paths.extend(needs.mentions.distinct(it.trait_.clone()));
    }
    let types = paths.into_iter().filter_map(|it| needs.scopes.liveness(&it.path, module));
    let traits = Vec::from_iter(own_trait.into_iter().map(Fact::Live));
    types.chain([traits]).filter(|any| !any.is_empty()).collect()
}

/// That one of the types and traits in the arguments is live. None, if that cannot be told.
fn any_live<'a>(
    needs: &Needs<'_, 'a>,
    arguments: &[Range<usize>],
    module: Module,
) -> Option<Vec<Fact<'a>>> {
    let mut any = Vec::new();
    for mention in arguments.iter().flat_map(|it| needs.mentions.distinct(it.clone())) {
        let meanings = needs.scopes.meanings(&mention.path, module);
        if meanings.contains(&Definition::Alias) {
            return None;
        }
        any.extend(meanings.into_iter().filter_map(Definition::liveness));
        let generated = mention.path.last().filter(|name| needs.index.is_generated(name));
        any.extend(generated.map(|name| Fact::Mentioned(name, ROOT)));
    }
    Some(any).filter(|any| !any.is_empty())
}
