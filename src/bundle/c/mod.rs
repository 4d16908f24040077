//! Inlines the local headers of a C or C++ solution.
//!
//! Conditions are left to the judge's preprocessor. So a guarded header is left out only where an
//! earlier copy is sure to have been compiled: one in the same branch, or in a branch around it.

mod lines;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::grader::{FileReference, GraderFiles};
use super::licence::is_notice;
use super::output::Bundle;
use super::raw_bytes;
use super::request::{BundleRequest, Pruning};
use super::sources::{MAX_INCLUDE_DEPTH, SourceReader};
use crate::disk::{path_from_bytes, real_path, shown, slashed};
use crate::model::escaped;
use lines::Line;

pub fn bundle(request: &BundleRequest) -> Result<Bundle> {
    let whole = Inliner::run(request, false)?;
    if request.fits(&whole.source) {
        return Ok(whole);
    }
    let smaller = Inliner::run(request, true)?;
    Ok(Bundle { minified: smaller.source != whole.source, ..smaller })
}

/// Each `#include "…"`, in order.
pub fn quoted_includes(text: &str) -> Vec<FileReference> {
    let (mut includes, mut depth, mut start) = (Vec::new(), 0, 0);
    for line in lines::split(text) {
        match line.directive() {
            Some(("if" | "ifdef" | "ifndef", _)) => depth += 1,
            Some(("endif", _)) => depth -= 1,
            Some(("include", operand)) if operand.starts_with('"') => {
                let file = operand.split('"').nth(1).unwrap_or_default();
                let include = FileReference::to(file, start..start + line.text.len());
                includes.push(FileReference { is_conditional: depth > 0, ..include });
            }
            _ => {}
        }
        start += line.text.len() + 1;
    }
    includes
}

#[derive(Default)]
struct Inliner<'a> {
    grader: Option<&'a GraderFiles>,
    include_folders: &'a [PathBuf],
    minify: bool,
    /// Whether a local header that `__has_include(<…>)` asks for is inlined, and the answer made
    /// true. Otherwise the judge answers, and uses its own copy or none.
    supplies_optional: bool,
    /// The headers that are left to the judge in that way, each with the branch that asks for it.
    optional: HashSet<(String, usize)>,
    sources: SourceReader,
    output: String,
    /// A number for each conditional branch that is open, outermost first.
    branches: Vec<usize>,
    branches_seen: usize,
    guarded: HashMap<PathBuf, Guarded>,
}

/// A header that takes effect only once.
struct Guarded {
    number: usize,
    /// The open branches at each place where it has been inlined.
    copies: Vec<Vec<usize>>,
}

impl<'a> Inliner<'a> {
    fn run(request: &BundleRequest<'a>, minify: bool) -> Result<Bundle> {
        let supplies_optional = request.pruning != Pruning::Items;
        let mut inliner = Self {
            grader: Some(request.grader),
            include_folders: request.include_folders,
            minify,
            supplies_optional,
            ..Self::default()
        };
        let text = raw_bytes::to_text(&inliner.sources.code(request.solution)?);
        inliner.copy(request.solution, &lines::split(&text), 0)?;
        Ok(Bundle::new(raw_bytes::from_text(&inliner.output), inliner.sources))
    }

    fn copy(&mut self, file: &Path, lines: &[Line], depth: usize) -> Result<()> {
        for line in lines {
            match line.directive() {
                Some(("include", operand)) if !self.is_optional(operand) => {
                    let next = operand.strip_prefix("_next").map(str::trim_start);
                    let operand = next.unwrap_or(operand);
                    let found = self.find(file, operand, next.is_some());
                    if let Some(name) = self.graders_name(operand, found.as_deref()) {
                        self.output += &format!("#include \"{}\"\n", slashed(name).display());
                        continue;
                    }
                    if let Some(header) = found {
                        ensure!(
                            depth < MAX_INCLUDE_DEPTH,
                            "{}:{}: headers include one another more than {MAX_INCLUDE_DEPTH} \
                             deep; give {} a `#pragma once`",
                            shown(file),
                            line.number,
                            escaped(operand),
                        );
                        self.inline(&header, depth + 1)?;
                        continue;
                    }
                    if next.is_some() {
                        self.output += &format!("#include {operand}\n");
                        continue;
                    }
                }
                Some(("pragma", "once")) if depth > 0 => continue,
                Some(("if" | "ifdef" | "ifndef", _)) => self.open_branch(),
                Some(("else" | "elif" | "elifdef" | "elifndef", _)) => {
                    self.branches.pop();
                    self.open_branch();
                }
                Some(("endif", _)) => drop(self.branches.pop()),
                _ => {}
            }
            match self.resolve_optional(file, line) {
                Some(condition) => self.output += &format!("{condition}\n"),
                None => self.write(line, depth),
            }
        }
        Ok(())
    }

    /// The judge's name for a header that comes with its grader.
    fn graders_name(&self, operand: &str, found: Option<&Path>) -> Option<&'a PathBuf> {
        let grader = self.grader.filter(|grader| !grader.names.is_empty())?;
        let quoted = operand.split('"').nth(1).map(Path::new);
        let by_name = grader.names.iter().find(|name| Some(name.as_path()) == quoted);
        by_name.or_else(|| grader.name_of(found?))
    }

    fn is_optional(&self, operand: &str) -> bool {
        self.branches.iter().any(|&branch| self.optional.contains(&(operand.into(), branch)))
    }

    /// Notes the headers that a condition asks for, or gives the line with their answers in it.
    fn resolve_optional(&mut self, file: &Path, line: &Line) -> Option<String> {
        let mut resolved = None;
        for (question, header) in line.asked_headers() {
            if !self.supplies_optional {
                self.optional.insert((header.into(), self.branches_seen));
            } else if self.find(file, header, false).is_some() {
                resolved = Some(resolved.as_ref().unwrap_or(&line.code).replace(question, "1"));
            }
        }
        resolved
    }

    fn inline(&mut self, header: &Path, depth: usize) -> Result<()> {
        let identity = real_path(header)?;
        let copies = self.guarded.get(&identity).map_or(&[][..], |it| &it.copies);
        if copies.iter().any(|copy| self.branches.starts_with(copy)) {
            return Ok(());
        }
        let text = raw_bytes::to_text(&self.sources.code(header)?);
        let lines = lines::split(&text);
        let once = |line: &Line| line.directive() == Some(("pragma", "once"));
        if let Some((open, close)) = include_guard(&lines) {
            self.remember(identity);
            // The guard does not count as a branch: after it, its contents are always compiled.
            for line in &lines[..=open] {
                self.write(line, depth);
            }
            self.copy(header, &lines[open + 1..close], depth)?;
            for line in &lines[close..] {
                self.write(line, depth);
            }
        } else if lines.iter().any(once) {
            let guard = self.remember(identity);
            if let Some(guard) = &guard {
                self.output += &format!("#ifndef {guard}\n#define {guard}\n");
            }
            self.copy(header, &lines, depth)?;
            if guard.is_some() {
                self.output += "#endif\n";
            }
        } else {
            self.copy(header, &lines, depth)?;
        }
        Ok(())
    }

    /// Records a copy of a guarded header. Where the preprocessor may meet two copies, returns a
    /// macro that can stand in for `#pragma once`.
    fn remember(&mut self, header: PathBuf) -> Option<String> {
        let number = self.guarded.len() + 1;
        let guarded = self.guarded.entry(header).or_insert(Guarded { number, copies: Vec::new() });
        guarded.copies.push(self.branches.clone());
        (guarded.copies.len() > 1 || !self.branches.is_empty())
            .then(|| format!("BUNDLED_HEADER_{}", guarded.number))
    }

    /// The local file that an `#include` or `#include_next` names. Any other header is the judge's
    /// to find.
    fn find(&self, includer: &Path, operand: &str, is_next: bool) -> Option<PathBuf> {
        let (name, beside) = match operand.strip_prefix('"') {
            Some(rest) => (rest.split_once('"')?.0, includer.parent()),
            None => (operand.strip_prefix('<')?.split_once('>')?.0, None),
        };
        let name = path_from_bytes(raw_bytes::from_text(name));
        let folders = beside.into_iter().chain(self.include_folders.iter().map(PathBuf::as_path));
        let found: Vec<PathBuf> =
            folders.map(|dir| dir.join(&name)).filter(|path| path.is_file()).collect();
        let own = found.iter().rposition(|path| is_next && path == includer);
        found.into_iter().nth(own.map_or(0, |own| own + 1))
    }

    fn open_branch(&mut self) {
        self.branches_seen += 1;
        self.branches.push(self.branches_seen);
    }

    fn write(&mut self, line: &Line, depth: usize) {
        let minify = self.minify && depth > 0 && !is_notice(line.text);
        let text = if minify { line.code.trim() } else { line.text };
        if !(minify && text.is_empty()) {
            self.output.push_str(text);
            self.output.push('\n');
        }
    }
}

/// The indices of the `#ifndef` and `#endif` of a guard around the whole file.
fn include_guard(lines: &[Line]) -> Option<(usize, usize)> {
    let mut code = lines.iter().enumerate().filter(|(_, line)| {
        !line.code.trim().is_empty() && line.directive() != Some(("pragma", "once"))
    });
    let (open, first) = code.next()?;
    let name = match first.directive()? {
        ("ifndef", name) => name,
        ("if", test) => test.strip_prefix("!defined")?.trim_matches([' ', '(', ')']),
        _ => return None,
    };
    let ("define", definition) = code.next()?.1.directive()? else {
        return None;
    };
    if definition.split_whitespace().next() != Some(name) {
        return None;
    }
    let mut depth = 1;
    while let Some((index, line)) = code.next() {
        match line.directive() {
            Some(("if" | "ifdef" | "ifndef", _)) => depth += 1,
            Some(("else" | "elif" | "elifdef" | "elifndef", _)) if depth == 1 => return None,
            Some(("undef", undefined)) if undefined == name => return None,
            Some(("endif", _)) if depth == 1 => {
                return code.next().is_none().then_some((open, index));
            }
            Some(("endif", _)) => depth -= 1,
            _ => {}
        }
    }
    None
}
