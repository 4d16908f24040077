//! Turns a syntax tree into a model, and rejects a spec that has no clear meaning.

mod all_pairs;
mod builder;
mod constraints;
mod coverage;
mod implied;
mod layout;
mod names;
mod ranges;
mod rules;
mod structures;
mod terms;
mod value_types;

pub use terms::constant;

use super::error::Diagnostic;
use super::model::Model;
use super::syntax::Syntax;
use builder::ModelBuilder;
use names::Names;
use value_types::ValueTypes;

pub fn compile(syntax: &Syntax) -> Result<Model, Diagnostic> {
    let mut builder = ModelBuilder::new(Names::collect(&syntax.layout));
    let types = ValueTypes::collect(&builder.names, &syntax.constraints)?;
    builder.model.layout = layout::compile(&mut builder, &types, &syntax.layout)?;
    constraints::compile(&mut builder, &syntax.constraints)?;
    for constraint in &syntax.constraints {
        coverage::check(&mut builder, constraint)?;
    }
    let mut model = builder.model;
    for id in 0..model.loops.len() {
        model.loops[id].inside = model.select(|variable| variable.scope.contains(&id));
    }
    ranges::infer(&mut model)?;
    Ok(model)
}
