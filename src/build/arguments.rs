//! Reading a compiler's command line: its response files, its options, and the files that it names.

use std::path::{Path, PathBuf};

use super::family::Family;
use crate::disk;

/// More than this many response files are taken to include one another for ever.
const MAX_RESPONSE_FILES: usize = 64;

/// The command with the words of each `@file` in its place, and those files.
pub fn expanded(command: &[String], base: &Path) -> (Vec<String>, Vec<PathBuf>) {
    let family = Family::of(command);
    let (mut words, mut files) = (Vec::new(), Vec::new());
    let mut pending: Vec<String> = command.iter().rev().cloned().collect();
    while let Some(word) = pending.pop() {
        let file = word.strip_prefix('@').filter(|_| files.len() < MAX_RESPONSE_FILES);
        files.extend(file.map(|file| base.join(file)));
        let text = file.and_then(|file| disk::read_text(&base.join(file)).ok());
        let inner = text.filter(|text| !text.contains('\u{fffd}')).and_then(|text| match family {
            Family::Rustc => Some(text.lines().map(String::from).collect()),
            Family::Gcc | Family::Javac => shlex::split(&text.replace("\r\n", "\n")),
            Family::Python | Family::Other => None,
        });
        match inner {
            Some(inner) => pending.extend(inner.into_iter().rev()),
            None => words.push(word),
        }
    }
    (words, files)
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
        let (words, _) = expanded(&["gcc".into(), "@f".into()], folder.path());
        assert_eq!(words.len(), MAX_RESPONSE_FILES + 2);
    }
}
