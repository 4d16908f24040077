//! Reading a compiler's command line: its response files, its options, and the files that it names.

use std::path::{Path, PathBuf};

use crate::disk;

/// More response files than this probably include one another in a loop.
const MAX_RESPONSE_FILES: usize = 64;

/// A compile command, with its placeholders.
#[derive(Default)]
pub struct CompileCommand {
    /// With the words of each `@file` in its place.
    pub words: Vec<String>,
    pub response_files: Vec<PathBuf>,
    /// How many words name the compiler: two where the first is a wrapper such as `ccache`. If
    /// there is nothing to compile, it counts the words of the run command.
    pub name_length: usize,
}

impl CompileCommand {
    /// `split` gives the words in a response file, if it can.
    pub fn expand(
        words: &[String],
        base: &Path,
        split: impl Fn(&str) -> Option<Vec<String>>,
    ) -> Self {
        let mut command = Self::default();
        let mut pending: Vec<String> = words.iter().rev().cloned().collect();
        while let Some(word) = pending.pop() {
            if let Some(file) = word.strip_prefix('@').map(|file| base.join(file))
                && command.response_files.len() < MAX_RESPONSE_FILES
            {
                let text = disk::read_text(&file).ok().filter(|text| !text.contains('\u{fffd}'));
                command.response_files.push(file);
                if let Some(inner) = text.and_then(|text| split(&text)) {
                    pending.extend(inner.into_iter().rev());
                    continue;
                }
            }
            command.words.push(word);
        }
        command
    }
}

/// The words of a response file that is quoted as for a shell.
pub fn shell_words(text: &str) -> Option<Vec<String>> {
    shlex::split(&disk::crlf_to_lf(text))
}

/// Removes an option from a command, however it is spelled, and gives its values.
pub fn take_option(command: &mut Vec<String>, spellings: &[&str]) -> Vec<String> {
    take_option_if(command, spellings, |_| true)
}

/// Like [`take_option`], but only where its value is unwanted.
pub fn take_option_if(
    command: &mut Vec<String>,
    spellings: &[&str],
    is_unwanted: impl Fn(&str) -> bool,
) -> Vec<String> {
    let mut values = Vec::new();
    let mut words = std::mem::take(command).into_iter();
    while let Some(word) = words.next() {
        // Only a one-letter option or one of GCC's `-i` family can have its value joined to it.
        let rest = spellings.iter().find_map(|option| {
            let rest = word.strip_prefix(option)?;
            let joins = option.len() == 2 || option.starts_with("-i");
            (joins || rest.is_empty() || rest.starts_with('=')).then_some(rest)
        });
        let next = rest.filter(|rest| rest.is_empty()).and_then(|_| words.next());
        match next.as_deref().or(rest.map(|rest| rest.trim_start_matches('='))) {
            Some(value) if is_unwanted(value) => values.push(value.to_owned()),
            _ => command.extend([word].into_iter().chain(next)),
        }
    }
    values
}

pub fn values(command: &[String], spellings: &[&str]) -> Vec<String> {
    take_option(&mut command.to_vec(), spellings)
}

/// The files that a command names, such as a script, `@flags` or `-specs=file`.
pub fn named_files(command: &[String], base: &Path) -> Vec<PathBuf> {
    let names = command.iter().skip(1).flat_map(|word| {
        // The linker reports what it reads, and its other files are outputs.
        let value = word.rsplit_once('=').filter(|_| !word.contains("-Wl,"));
        let parts = value.into_iter().chain(word.rsplit_once('@')).map(|(_, part)| part);
        parts.chain([word.as_str()])
    });
    names.map(PathBuf::from).filter(|file| base.join(file).is_file()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_found_in_each_spelling() {
        let mut command = shlex::split("cc -Ia -I b --dir=c --dir d --dirty -Ikeep x").unwrap();
        let taken = take_option_if(&mut command, &["-I", "--dir"], |value| value != "keep");
        assert_eq!(taken, ["a", "b", "c", "d"]);
        assert_eq!(command, ["cc", "--dirty", "-Ikeep", "x"]);
    }

    #[test]
    fn a_response_file_that_names_itself_ends() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("f"), "@f @f").unwrap();
        let command =
            CompileCommand::expand(&["gcc".into(), "@f".into()], folder.path(), shell_words);
        assert_eq!(command.words.len(), MAX_RESPONSE_FILES + 2);
    }
}
