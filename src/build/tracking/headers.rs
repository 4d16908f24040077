//! The headers that would change a C or C++ build by appearing.
//!
//! A compiler lists the files that it read, but not where it looked and found nothing. Those
//! places are each name that the files ask for, in each folder that the compiler says it searches.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::build::build_inputs::{BuildInputs, folder_of, logical_lines, path_of};
use crate::disk;

#[derive(Default)]
struct HeaderNames {
    /// Of `#include` and `#embed`.
    included: BTreeSet<PathBuf>,
    /// In conditions and macros, where it can matter that a file exists though it is not read.
    tested: BTreeSet<PathBuf>,
    /// The folders of the files that have such a condition, or include what a macro names.
    testers: BTreeSet<PathBuf>,
    /// Names in quotes, beside the file that includes them.
    beside: BTreeSet<PathBuf>,
}

/// Adds the places where the compiler may have looked before it found the files in `read`.
pub fn add_alternatives(
    read: &[PathBuf],
    path: &[PathBuf],
    macros: &[String],
    inputs: &mut BuildInputs,
) {
    let mut headers = HeaderNames::default();
    headers.tested.extend(macros.iter().flat_map(|it| literals(it.as_bytes())).map(|it| it.name));
    for file in read {
        headers.scan(file, inputs);
        let names = path.iter().filter_map(|folder| file.strip_prefix(folder).ok());
        headers.included.extend(names.filter(|name| name.is_relative()).map(PathBuf::from));
    }
    let base = inputs.base.clone();
    let real = |file: &PathBuf| disk::real_path(base.join(file)).ok();
    let really_read: BTreeSet<PathBuf> = read.iter().filter_map(real).collect();
    // GCC may list a system header by its real path, and not by the link that led to it.
    let matters = |place: &PathBuf| match base.join(place).exists() {
        true => {
            read.binary_search(place).is_err()
                && real(place).is_some_and(|file| really_read.contains(&file))
        }
        false => true,
    };
    inputs.files.extend(headers.places(path).filter(matters));
    let folders = path.iter().chain(&headers.testers);
    let tested = folders.flat_map(|folder| headers.tested.iter().map(|name| folder.join(name)));
    inputs.files.extend(tested.filter(|place| !base.join(place).is_dir()));
}

/// The files that `source` may include, for when the compiler stopped before it listed them.
pub fn reachable(source: &Path, path: &[PathBuf], inputs: &mut BuildInputs) -> Vec<PathBuf> {
    let (mut found, mut seen) = (vec![source.to_owned()], BTreeSet::new());
    let mut next = 0;
    while let Some(file) = found.get(next) {
        let mut headers = HeaderNames::default();
        headers.scan(file, inputs);
        let is_new = |place: &PathBuf| {
            let real = disk::real_path(inputs.base.join(place));
            real.is_ok_and(|real| real.is_file() && seen.insert(real))
        };
        found.extend(headers.places(path).filter(is_new));
        next += 1;
    }
    found.sort();
    found
}

impl HeaderNames {
    fn places(&self, path: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
        let along = path.iter().flat_map(|it| self.included.iter().map(|name| it.join(name)));
        along.chain(self.beside.iter().cloned())
    }

    fn scan(&mut self, file: &Path, inputs: &mut BuildInputs) {
        let mut text = Vec::new();
        if let Ok(opened) = disk::open(&inputs.base.join(file)) {
            _ = disk::decoded(opened).read_to_end(&mut text);
        }
        // The assembler reads that file, and does not list it.
        inputs.incomplete |= memmem::find(&text, b".incbin").is_some();
        for line in logical_lines(&text) {
            let Some(directive) = line.trim_ascii().strip_prefix(b"#") else { continue };
            let directive = directive.trim_ascii_start();
            let is = |names: &[&str]| names.iter().any(|it| directive.starts_with(it.as_bytes()));
            if is(&["include", "import", "embed"]) {
                match literals(directive).next() {
                    Some(Literal { name, is_quoted }) => {
                        if is_quoted {
                            self.beside.insert(folder_of(file).join(&name));
                        }
                        self.included.insert(name);
                    }
                    None => _ = self.testers.insert(folder_of(file).into()),
                }
            } else if is(&["if", "elif", "define"]) {
                let asks = memmem::find(directive, b"__has_include").is_some();
                let is_name = |name: &PathBuf| {
                    asks || name.extension().is_some_and(|end| {
                        end.as_encoded_bytes().first().is_some_and(u8::is_ascii_alphabetic)
                    })
                };
                let names: Vec<_> = literals(directive).filter(|it| is_name(&it.name)).collect();
                if names.iter().any(|it| it.is_quoted) || (asks && names.is_empty()) {
                    self.testers.insert(folder_of(file).into());
                }
                self.tested.extend(names.into_iter().map(|it| it.name));
            }
        }
    }
}

/// A `"name"` or a `<name>`.
struct Literal {
    name: PathBuf,
    is_quoted: bool,
}

fn literals(mut line: &[u8]) -> impl Iterator<Item = Literal> {
    std::iter::from_fn(move || {
        loop {
            let start = line.iter().position(|byte| b"\"<".contains(byte))?;
            let (open, rest) = (line[start], &line[start + 1..]);
            let end = rest.iter().position(|byte| b"\"<>".contains(byte))?;
            let is_closed = rest[end] == if open == b'"' { b'"' } else { b'>' };
            line = &rest[end + usize::from(is_closed)..];
            if is_closed && end > 0 {
                return Some(Literal { name: path_of(&rest[..end]), is_quoted: open == b'"' });
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_between_comparisons() {
        let line = br#"if A < 2 && __has_include(<a/b.h>) || __has_include("c d.h") && B > 1"#;
        let found: Vec<_> = literals(line).map(|it| (it.name, it.is_quoted)).collect();
        assert_eq!(found, [("a/b.h".into(), false), ("c d.h".into(), true)]);
    }
}
