//! Says when a member of a trait or an impl is needed.

use std::ops::Range;

use syn::spanned::Spanned;
use syn::{ImplItem, ItemImpl, TraitItem, Visibility};

use super::facts::{Condition, Fact, Module, ROOT};
use super::impls;
use super::index::Index;
use super::scopes::Scopes;

/// A member of a trait or an impl.
pub struct Member<'a> {
    pub range: Range<usize>,
    /// Its name, if it is a function that can be removed.
    pub function: Option<&'a str>,
    pub condition: Condition<'a>,
}

/// A method goes from the trait and from all of its impls, or from none of them.
pub fn of_trait<'a>(index: &Index<'a>, member: &TraitItem, owner: usize) -> Member<'a> {
    let method = index.member(member).filter(|_| matches!(member, TraitItem::Fn(_)));
    let function = method.map(|it| it.name);
    let mut condition = vec![vec![Fact::Live(owner)]];
    condition.extend(method.map(|it| it.uses().into()));
    Member { range: member.span().byte_range(), function, condition }
}

pub fn of_impl<'a>(
    index: &Index<'a>,
    scopes: &Scopes<'_, 'a>,
    it: &ItemImpl,
    owner: usize,
    module: Module,
) -> Vec<Member<'a>> {
    let applies = impls::applies(index, scopes, it, module);
    let traits = impls::traits(index, scopes, it, module);
    let member = |member: &ImplItem| {
        let (name, visibility) = match member {
            ImplItem::Fn(it) => (Some(index.name(&it.sig.ident)), &it.vis),
            ImplItem::Const(it) => (Some(index.name(&it.ident)), &it.vis),
            _ => (None, &Visibility::Inherited),
        };
        let mut function = name.filter(|_| matches!(member, ImplItem::Fn(_)));
        let mut condition = vec![vec![Fact::Live(owner)]];
        if it.trait_.is_none() {
            condition.clone_from(&applies);
            condition.extend(name.map(|it| vec![Fact::Called(it, scope(visibility, module))]));
        } else {
            let uses = function.and_then(|name| index.declared(&traits, name));
            function = function.filter(|_| uses.is_some());
            condition.extend(uses);
        }
        Member { range: member.span().byte_range(), function, condition }
    };
    it.items.iter().map(member).collect()
}

/// The module whose code can call a member: a private one is not kept for the same name elsewhere.
fn scope(visibility: &Visibility, module: Module) -> Module {
    match visibility {
        Visibility::Inherited => module,
        _ => ROOT,
    }
}
