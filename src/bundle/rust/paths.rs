//! Rewrites the paths of one crate for a bundle, in which each library is a module at the root.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::crates::LoadedLibrary;
use super::lexer::lex;
use super::macros;
use super::names::{self, PathRoot};
use super::tokens::{Cursor, Token, cursors};
use crate::bundle::edits::Edits;

pub struct Rewritten {
    pub text: String,
    /// The crates that a library loads macros from, which only the bundle's root may do.
    pub macro_crates: Vec<String>,
}

/// Rewrites `text`, which is the library `own`, or else the solution.
pub fn rewrite(
    text: &str,
    own: Option<&LoadedLibrary>,
    libraries: &[LoadedLibrary],
) -> Result<Rewritten> {
    let tokens = lex(text)?;
    let named = |name: &str| libraries.iter().find(|it| it.library.name == name);
    let crates = match own {
        Some(own) => (own.library.dependencies.iter())
            .filter_map(|(alias, name)| Some((alias.as_str(), named(name)?)))
            .collect(),
        None => (libraries.iter().filter(|it| it.library.is_direct))
            .map(|it| (it.library.name.as_str(), it))
            .collect(),
    };
    let mut rewriter = Rewriter {
        own,
        crates,
        scopes: vec![names::declared(&tokens)],
        macros: Vec::new(),
        macro_crates: Vec::new(),
        edits: Edits::new(text),
    };
    rewriter.learn_extern_crates(&tokens);
    rewriter.rewrite(&tokens, Enclosing::default());
    Ok(Rewritten { text: rewriter.edits.apply(), macro_crates: rewriter.macro_crates })
}

struct Rewriter<'a> {
    own: Option<&'a LoadedLibrary<'a>>,
    /// The libraries that this crate can name.
    crates: HashMap<&'a str, &'a LoadedLibrary<'a>>,
    /// The names declared by each module and block around the current token, outermost first.
    scopes: Vec<HashSet<&'a str>>,
    /// The macros in textual scope, latest last, each with the library that exports it.
    macros: Vec<(&'a str, Option<&'a LoadedLibrary<'a>>)>,
    macro_crates: Vec<String>,
    edits: Edits<'a>,
}

#[derive(Clone, Copy, Default)]
struct Enclosing {
    /// The index in `scopes` of the innermost module.
    module: usize,
    in_macro: bool,
    in_exported_macro: bool,
    local_inner_macros: bool,
}

impl<'a> Rewriter<'a> {
    /// An `extern crate` at the root takes effect everywhere, even above itself.
    fn learn_extern_crates(&mut self, tokens: &[Token<'a>]) {
        for at in cursors(tokens).filter(|at| (at.peek(0), at.peek(1)) == ("extern", "crate")) {
            let Some(library) = self.extern_library(at) else {
                continue;
            };
            if at.peek(3) == "as" {
                self.crates.insert(at.peek(4), library);
            }
            if at.attribute(0, "macro_use").is_some() {
                let exported = library.macros.keys();
                self.macros.extend(exported.map(|name| (name.as_str(), Some(library))));
            }
        }
    }

    fn extern_library(&self, at: Cursor) -> Option<&'a LoadedLibrary<'a>> {
        match at.peek(2) {
            "self" => self.own,
            name => self.crates.get(name).copied(),
        }
    }

    fn rewrite(&mut self, tokens: &[Token<'a>], enclosing: Enclosing) {
        let mut next = 0;
        for at in cursors(tokens) {
            if at.index < next {
                continue;
            }
            if let Some(tree) = names::use_tree(at).filter(|_| at.peek(1) != "$") {
                for (root, rest) in names::use_roots(tree) {
                    self.import(root, rest, enclosing);
                }
                next = at.index + tree.len() + 1;
            } else if (at.peek(0), at.peek(1)) == ("extern", "crate") {
                self.extern_crate(at, enclosing);
                next = at.index + 2;
            } else if (at.peek(-1), at.peek(0)) == ("$", "crate") {
                if let Some(own) = self.own {
                    self.edits.insert(at.token().end(), format!("::{}", own.module));
                }
            } else if (at.peek(-1), at.token().text) == ("pub", "(crate)") {
                // Otherwise the solution's globs and method calls would start to see the item.
                if let Some(own) = self.own.filter(|_| !enclosing.in_exported_macro) {
                    let scope = format!("(in crate::{})", own.module);
                    self.edits.replace(at.token().range(), scope);
                }
            } else if let Some(root) = names::path_root(at) {
                self.path(root, at.peek(2), enclosing);
            } else if at.macro_arguments().is_some() && !matches!(at.peek(-1), "::" | "$") {
                self.macro_name(at.token().text, at.token().start, enclosing);
            } else if !at.token().children.is_empty() || at.is_macro_body() {
                self.group(at, enclosing);
            }
        }
    }

    fn group(&mut self, at: Cursor<'_, 'a>, mut enclosing: Enclosing) {
        if at.is_macro_body() {
            self.define_macro(at, &mut enclosing);
        } else if at.is_module_body() {
            enclosing.module = self.scopes.len();
        }
        let children = &at.token().children;
        let macros_outside = self.macros.len();
        self.scopes.push(names::declared(children));
        self.rewrite(children, enclosing);
        self.scopes.pop();
        let inner_macro_use =
            cursors(children).any(|it| it.peek(-1) == "!" && it.token().text == "[macro_use]");
        if !(at.is_module_body() && (inner_macro_use || at.attribute(-2, "macro_use").is_some())) {
            self.macros.truncate(macros_outside);
        }
    }

    fn define_macro(&mut self, body: Cursor<'_, 'a>, enclosing: &mut Enclosing) {
        let Some(name) = body.get(-1) else { return };
        let export = body.attribute(-3, "macro_export");
        let exporter = self.own.filter(|_| export.is_some() && !enclosing.in_macro);
        if let (Some(own), Some(export)) = (exporter, export) {
            self.edits.replace(name.range(), macros::unique_name(own, name.text));
            self.edits.replace(export.range(), "[macro_export]");
            enclosing.in_exported_macro = true;
            enclosing.local_inner_macros = export.text.contains("local_inner_macros");
        }
        enclosing.in_macro = true;
        self.macros.push((name.text, exporter));
    }

    /// Gives a full path to a macro that is named without one, if it has been renamed or came
    /// from `#[macro_use] extern crate`.
    fn macro_name(&mut self, name: &str, start: usize, enclosing: Enclosing) {
        let in_scope = self.macros.iter().rfind(|(known, _)| *known == name);
        let exporter = match in_scope {
            _ if enclosing.local_inner_macros => self.own,
            _ if self.is_declared(name, enclosing) => None,
            Some((_, exporter)) => *exporter,
            // A macro's body is resolved where it is called, by when later ones are in scope.
            None => (self.own).filter(|own| enclosing.in_macro && own.macros.contains_key(name)),
        };
        if let Some(library) = exporter {
            self.edits.insert(start, format!("crate::{}::", library.module));
        }
    }

    /// Rewrites the root of a path whose second name is `second`. Returns the library it names.
    fn path(
        &mut self,
        root: PathRoot,
        second: &str,
        enclosing: Enclosing,
    ) -> Option<&'a LoadedLibrary<'a>> {
        if root.name == "crate" {
            // In an exported macro, a plain `crate` is the caller's: the library only if it fits.
            let own = self.own?;
            let fits = self.scopes[0].contains(second) || own.macros.contains_key(second);
            if fits || !enclosing.in_exported_macro {
                self.edits.insert(root.end, format!("::{}", own.module));
            }
            return None;
        }
        let hidden = !root.global && self.is_declared(root.name, enclosing);
        let Some(&library) = self.crates.get(root.name).filter(|_| !hidden) else {
            if root.global {
                self.root_relative(root);
            }
            return None;
        };
        let in_scope = self.own.is_none() && enclosing.module == 0 && !enclosing.in_macro;
        if !in_scope || root.global || root.name != library.module {
            let path = format!("crate::{}", library.module);
            self.edits.replace(root.start..root.end, path);
        }
        Some(library)
    }

    /// In edition 2015, imports and paths with a leading `::` start at the crate's root.
    fn root_relative(&mut self, root: PathRoot) {
        if let Some(own) = self.own.filter(|own| own.library.edition == 2015)
            && !matches!(root.name, "std" | "core" | "self" | "super" | "crate")
        {
            let path = format!("crate::{}::{}", own.module, root.name);
            self.edits.replace(root.start..root.end, path);
        }
    }

    fn import(&mut self, root: PathRoot, rest: &[Token], enclosing: Enclosing) {
        let second = rest.get(1).map_or("", Token::head);
        let Some(library) = self.path(root, second, enclosing) else {
            if rest.first().is_none_or(|it| it.text == "as") {
                self.macro_name(root.name, root.start, enclosing);
            }
            if !root.global {
                self.root_relative(root);
            }
            return;
        };
        // Importing the library itself: its module may have this name already, or another one.
        let end = match rest {
            [] => Some(root.end),
            [_, group] => cursors(&group.children)
                .find(|at| at.peek(0) == "self" && at.peek(1) != "as")
                .map(|at| at.token().end()),
            _ => None,
        };
        if let Some(end) = end {
            let name = self.binding(root.name, library, enclosing);
            self.edits.insert(end, format!(" as {name}"));
        }
    }

    fn extern_crate(&mut self, at: Cursor, enclosing: Enclosing) {
        let library = self.extern_library(at);
        if let Some(attribute) = at.attribute(0, "macro_use")
            && (library.is_some() || self.own.is_some())
        {
            self.edits.remove(attribute.start - 1..attribute.end());
            self.macro_crates.push(at.peek(2).to_owned());
        }
        if let (Some(library), Some(last)) = (library, at.statement().last()) {
            let name = self.binding(last.text, library, enclosing);
            let import = format!("use crate::{} as {name}", library.module);
            self.edits.replace(at.token().start..last.end(), import);
        }
    }

    /// The name to import a library under: none where its module already has that name.
    fn binding<'n>(&self, name: &'n str, library: &LoadedLibrary, enclosing: Enclosing) -> &'n str {
        let at_root = self.own.is_none() && enclosing.module == 0;
        if at_root && name == library.module { "_" } else { name }
    }

    fn is_declared(&self, name: &str, enclosing: Enclosing) -> bool {
        let scopes = &self.scopes[enclosing.module..];
        scopes.iter().any(|names| names.contains(name))
    }
}
