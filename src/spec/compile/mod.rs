//! Turns a syntax tree into a model, and rejects a spec that has no clear meaning.

mod among;
mod builder;
mod conditions;
mod constraints;
mod copies;
mod coverage;
mod elements;
mod families;
mod functions;
mod graphs;
mod implied;
mod layout;
mod long_numbers;
mod mentions;
mod names;
mod neighbours;
mod pair_rules;
mod pairs;
mod positions;
mod products;
mod ranges;
mod reals;
mod rules;
mod structures;
mod terms;
mod totals;
mod uses;
mod value_types;
mod values;
mod words;

pub use terms::TERMS;

use super::error::Diagnostic;
use super::model::Model;
use super::syntax::Syntax;
use builder::ModelBuilder;
use names::Names;
use value_types::ValueTypes;

pub fn compile(syntax: &Syntax) -> Result<Model, Diagnostic> {
    let mut builder = ModelBuilder::new(Names::collect(&syntax.layout));
    let mut constraints = families::expand(&builder.names, &syntax.constraints)?;
    products::spell_out(&builder.names, &mut constraints);
    let types = ValueTypes::collect(&builder.names, &constraints)?;
    builder.model.layout = layout::compile(&mut builder, &types, &syntax.layout)?;
    constraints::compile(&mut builder, &constraints)?;
    let model = &mut builder.model;
    for id in 0..model.loops.len() {
        model.loops[id].inside = model.select(|variable| variable.scope.contains(&id));
    }
    ranges::infer(&mut builder)?;
    Ok(builder.model)
}
