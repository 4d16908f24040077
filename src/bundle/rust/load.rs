//! Reads a crate into one text, finding its modules and included files as rustc does.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use proc_macro2::Literal;
use syn::ext::IdentExt;

use super::attributes;
use super::crates::CrateRole;
use super::lexer::lex;
use super::old_editions::modernise;
use super::tokens::{Cursor, Token, cursors};
use crate::bundle::edits::{Edits, indentation, line_start};
use crate::bundle::grader::GraderFiles;
use crate::bundle::sources::{MAX_INCLUDE_DEPTH, SourceReader, utf8};
use crate::disk::shown;

/// A module that is one of the grader's files stays a declaration.
pub fn load(
    root: &Path,
    role: CrateRole,
    grader: &GraderFiles,
    sources: &mut SourceReader,
) -> Result<String> {
    let mut loader = Loader { role, grader, sources, depth: 0 };
    loader.file(root, folder(root), false)
}

struct Loader<'a> {
    role: CrateRole<'a>,
    grader: &'a GraderFiles,
    sources: &'a mut SourceReader,
    depth: usize,
}

/// A file that is being loaded.
struct SourceFile<'a> {
    path: &'a Path,
    text: &'a str,
    /// The ranges that `cfg` has removed, in order.
    disabled: Vec<Range<usize>>,
    edits: Edits<'a>,
}

/// Where the modules declared at some point of a file are looked for.
#[derive(Clone)]
struct ModuleFolders {
    /// The folder of `name.rs` and `name/mod.rs`.
    modules: PathBuf,
    /// The folder that `#[path]` is relative to.
    paths: PathBuf,
    /// Under a `cfg` that only the judge can decide, a module's file need not exist.
    conditional: bool,
}

impl Loader<'_> {
    fn file(&mut self, path: &Path, modules: PathBuf, conditional: bool) -> Result<String> {
        ensure!(
            self.depth < MAX_INCLUDE_DEPTH,
            "{}: modules nest more than {MAX_INCLUDE_DEPTH} deep; does this file include itself?",
            shown(path)
        );
        let text = self.sources.text(path)?;
        let mut text = without_shebang(&text);
        // syn reads only the newer editions. A mistake is found again below, with its place.
        let modern = self.role.library().and_then(|it| modernise(text, it.edition).ok());
        text = modern.as_deref().unwrap_or(text);
        let tokens = lex(text).map_err(|it| anyhow!("{}: {it}", locate(path, text, it.at)))?;
        let syntax = syn::parse_str(text).map_err(|it: syn::Error| {
            anyhow!("{}: {it}", locate(path, text, it.span().byte_range().start))
        })?;
        let mut edits = Edits::new(text);
        let disabled = attributes::resolve(text, &tokens, &syntax, self.role, &mut edits);
        let mut current = SourceFile { path, text, disabled, edits };
        let place = ModuleFolders { modules, paths: folder(path), conditional };
        self.depth += 1;
        self.inline_all(&tokens, &place, &mut current)?;
        self.depth -= 1;
        Ok(current.edits.apply())
    }

    fn inline_all(
        &mut self,
        tokens: &[Token],
        place: &ModuleFolders,
        file: &mut SourceFile,
    ) -> Result<()> {
        for at in cursors(tokens) {
            let token = at.token();
            let after = file.disabled.partition_point(|it| it.end <= token.start);
            if (file.disabled.get(after)).is_some_and(|it| it.contains(&token.start)) {
                continue;
            }
            match (at.peek(0), at.peek(2)) {
                ("mod", ";" | "{") => self.module(at, place, file)?,
                ("include" | "include_str" | "include_bytes", _) => self.include(at, file)?,
                _ if at.is_module_body() => {}
                _ => self.inline_all(&token.children, place, file)?,
            }
        }
        Ok(())
    }

    fn module(&mut self, at: Cursor, place: &ModuleFolders, file: &mut SourceFile) -> Result<()> {
        let (Ok(name), Some(body)) = (syn::parse_str::<syn::Ident>(at.peek(1)), at.get(2)) else {
            return Ok(());
        };
        let name = name.unraw().to_string();
        let here = || locate(file.path, file.text, at.token().start);
        let mut conditional = place.conditional;
        let mut chosen = None;
        for attribute in at.attributes(0) {
            for resolved in attributes::expand(&attribute.children, self.role) {
                match &lex(&resolved)?[..] {
                    [key, _, value] if key.text == "path" => {
                        chosen = value.string().map(|path| place.paths.join(path));
                        file.edits.remove(attribute.start - 1..attribute.end());
                    }
                    [key, _] if key.text == "cfg" => conditional = true,
                    [_, list] if list.children.iter().any(|it| it.text == "path") => bail!(
                        "{}: the file of `mod {name}` depends on the judge's machine; \
                         declare it once for each `cfg`, with a plain `#[path]`",
                        here()
                    ),
                    _ => {}
                }
            }
        }

        let nested = place.modules.join(&name);
        if body.text != ";" {
            let modules = chosen.unwrap_or(nested);
            let place = ModuleFolders { paths: modules.clone(), modules, conditional };
            return self.inline_all(&body.children, &place, file);
        }
        let candidates = match chosen {
            Some(path) => vec![(folder(&path), path)],
            None => vec![
                (nested.clone(), place.modules.join(format!("{name}.rs"))),
                (nested.clone(), nested.join("mod.rs")),
            ],
        };
        if self.grader.names.contains(&format!("{name}.rs").into()) {
            return Ok(());
        }
        match candidates.iter().find(|(_, path)| path.is_file()) {
            Some((modules, path)) => {
                let text = self.file(path, modules.clone(), conditional)?;
                let indent = indentation(file.text, body.start);
                let inline = format!(" {{\n{}\n{indent}}}", text.trim());
                file.edits.replace(body.range(), inline);
            }
            None if conditional => {}
            None => {
                bail!("{}: `mod {name}` has no file; create {}", here(), shown(&candidates[0].1))
            }
        }
        Ok(())
    }

    /// Inlines an `include!`, `include_str!` or `include_bytes!` of a file that exists. Any other
    /// is left for the compiler, which knows whether it matters.
    fn include(&mut self, at: Cursor, file: &mut SourceFile) -> Result<()> {
        let Some(arguments) = at.macro_arguments() else {
            return Ok(());
        };
        let name = arguments.children.first().and_then(Token::string);
        let path = name.map(|name| folder(file.path).join(name));
        let Some(path) = path.filter(|path| path.is_file()) else {
            return Ok(());
        };
        let mut before = -1;
        while matches!(at.peek(before), "::" | "std" | "core") {
            before -= 1;
        }
        let first = at.get(before + 1).unwrap_or(at.token());
        let mut range = first.start..arguments.end();
        let text = match at.peek(0) {
            "include_bytes" => Literal::byte_string(&self.sources.bytes(&path)?).to_string(),
            "include_str" => {
                Literal::string(&utf8(&self.sources.bytes(&path)?, &path)?).to_string()
            }
            _ => {
                let text = self.sources.text(&path)?;
                if lex(&text).is_ok() && syn::parse_file(&text).is_err() {
                    format!("({text}\n)")
                } else {
                    // An attribute that stays would apply to the first included item alone.
                    let stays =
                        |it: &&Token| !attributes::expand(&it.children, self.role).is_empty();
                    if at.attributes(before + 1).iter().any(stays) {
                        return Ok(());
                    }
                    if let Some(semicolon) = at.get(3).filter(|it| it.text == ";") {
                        range.end = semicolon.end();
                    }
                    self.file(&path, folder(&path), false)?.trim_end().to_owned() + "\n"
                }
            }
        };
        file.edits.replace(range, text);
        Ok(())
    }
}

fn locate(path: &Path, text: &str, at: usize) -> String {
    let line = text[..at].matches('\n').count() + 1;
    let column = text[line_start(text, at)..at].chars().count() + 1;
    format!("{}:{line}:{column}", shown(path))
}

fn folder(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}

fn without_shebang(text: &str) -> &str {
    match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => rest.trim_start_matches(|c| c != '\n'),
        _ => text,
    }
}
