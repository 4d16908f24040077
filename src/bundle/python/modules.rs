//! The program that finds a solution's modules, and what it reports.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use serde::Deserialize;

use crate::bundle::edits::Edits;
use crate::bundle::licence::{Package, is_notice};
use crate::disk::shown;
use crate::model::escaped;

/// The name and the text of each of its files. The first one is started.
pub const FINDER: [(&str, &str); 6] = [
    ("main.py", include_str!("finder/main.py")),
    ("installed.py", include_str!("finder/installed.py")),
    ("path_changes.py", include_str!("finder/path_changes.py")),
    ("search.py", include_str!("finder/search.py")),
    ("source.py", include_str!("finder/source.py")),
    ("statements.py", include_str!("finder/statements.py")),
];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct PythonModules {
    /// Read only if there are modules.
    pub(super) solution: Module,
    /// How many bytes of the solution must stay at the top of the file.
    pub(super) head_length: usize,
    pub(super) modules: Vec<Module>,
    /// The installed packages among the modules, by the names that they are imported with.
    pub(super) packages: BTreeMap<String, Package>,
    /// The installed packages that cannot be bundled.
    pub(super) imports: Vec<String>,
    pub(super) warnings: Vec<Note>,
    pub(super) error: Option<Note>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Module {
    pub name: String,
    pub is_package: bool,
    /// A package may have none.
    pub file: Option<PathBuf>,
    text: String,
    /// Docstrings, and runs of comments.
    remarks: Vec<Range<usize>>,
    /// The blanks before each line, and how many spaces can take their place.
    indents: Vec<(Range<usize>, usize)>,
    /// The statements that add a folder of this machine to `sys.path`.
    path_changes: Vec<Range<usize>>,
}

#[derive(Debug, Deserialize)]
pub struct Note {
    file: PathBuf,
    line: usize,
    message: String,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", shown(&self.file), self.line, escaped(&self.message))
    }
}

impl Module {
    /// The top-level package that it is a part of, or else its own name.
    pub fn top_name(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    /// Its text for a bundle. Every line keeps its number, so tracebacks match the user's file.
    pub fn code(&self, minified: bool) -> String {
        let line_breaks =
            |range: &Range<usize>| -> String { self.text[range.clone()].matches('\n').collect() };
        let mut edits = Edits::new(&self.text);
        // On the judge, `Path(__file__).parents[2]` may not even exist.
        for range in &self.path_changes {
            let ends_line = self.text[range.end..].starts_with('\n');
            let why = if ends_line && !minified { "  # The bundle needs no sys.path." } else { "" };
            edits.replace(range.clone(), format!("pass{why}{}", line_breaks(range)));
        }
        if !minified {
            return edits.apply();
        }
        for (range, width) in &self.indents {
            edits.replace(range.clone(), " ".repeat(*width));
        }
        for range in &self.remarks {
            let (remark, breaks) = (&self.text[range.clone()], line_breaks(range));
            let shortened = match remark.trim_start().starts_with('#') {
                _ if is_notice(remark) => continue,
                true => breaks,
                false if breaks.is_empty() => "\"\"".into(),
                false => format!("\"\"\"{breaks}\"\"\""),
            };
            edits.replace(range.clone(), shortened);
        }
        edits.apply()
    }
}
