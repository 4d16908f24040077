//! A contest's own testing tool, which starts the solution itself.

use std::path::{Path, PathBuf};

use super::{escaped, split_command};

#[derive(Clone, Debug)]
pub struct Tester {
    /// As the user wrote it, with `{input}` and `{command}`.
    pub line: String,
    /// The folder that the paths in it start from.
    pub base: PathBuf,
}

impl Tester {
    /// What reports call it: the script that an interpreter runs, or else its program.
    pub fn name(&self) -> String {
        let words = split_command(&self.line).unwrap_or_default();
        let own = words.iter().take_while(|word| !word.contains('{')).map(Path::new);
        let script = own.clone().skip(1).find(|word| word.extension().is_some());
        let name = script.or(own.clone().next()).and_then(Path::file_name);
        name.map_or_else(|| "a tester".into(), |name| escaped(name.as_encoded_bytes()))
    }
}
