//! From the words of a command to the one line that a Windows program gets, and splits again.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use crate::disk::find_program_from;
use crate::model::{SHELL, escaped};

pub struct CommandLine {
    /// The file to start.
    pub application: PathBuf,
    pub line: String,
}

impl CommandLine {
    /// The command runs in `folder`.
    pub fn new(command: &[OsString], folder: &Path) -> io::Result<Self> {
        let find = |name: &str| {
            let found = find_program_from(folder, name).map(|file| file.components().collect());
            found.ok_or_else(|| io::Error::other("there is no such program"))
        };
        let words = Vec::from_iter(command.iter().map(|word| word.to_string_lossy()));
        // cmd takes all that is between the outer quotes as it is.
        let in_shell = |script: String| {
            let line = format!("{} \"{script}\"", SHELL.join(" "));
            Ok(Self { application: find(SHELL[0])?, line })
        };
        if let Some((start, [script, ..])) = words.split_at_checked(SHELL.len())
            && start == SHELL
        {
            return in_shell(script.to_string());
        }
        let [name, arguments @ ..] = words.as_slice() else {
            return Err(io::Error::other("the command is empty"));
        };
        let application: PathBuf = find(name)?;
        let program = application.to_string_lossy();
        let words = std::iter::once(&program).chain(arguments);
        if [".bat", ".cmd"].iter().any(|end| program.to_lowercase().ends_with(end)) {
            let words = words.map(|word| quoted_for_batch_file(word));
            return in_shell(words.collect::<io::Result<Vec<_>>>()?.join(" "));
        }
        let line = Vec::from_iter(words.map(|word| quoted(word))).join(" ");
        Ok(Self { application, line })
    }
}

/// By the rules of the C runtime, where backslashes are special only before a quote.
fn quoted(word: &str) -> Cow<'_, str> {
    // MinGW's programs expand wildcards that are not quoted, and some also read single quotes.
    if !word.is_empty() && !word.contains([' ', '\t', '\n', '"', '\'', '*', '?']) {
        return word.into();
    }
    let parts = Vec::from_iter(word.split('"').map(before_quote));
    format!("\"{}\"", parts.join("\\\"")).into()
}

/// cmd runs what follows an `&` outside quotes. A doubled quote keeps the rest of a word inside.
fn quoted_for_batch_file(word: &str) -> io::Result<String> {
    if word.contains(['%', '\n', '\r']) {
        return Err(io::Error::other(format!(
            "it is a batch file, which cannot be given `{}`; avoid % and line breaks",
            escaped(word)
        )));
    }
    if !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || r"-+._:/\".contains(it)) {
        return Ok(word.into());
    }
    Ok(format!("\"{}\"", Vec::from_iter(word.split('"').map(before_quote)).join("\"\"")))
}

/// With the backslashes at its end doubled.
fn before_quote(text: &str) -> String {
    format!("{text}{}", &text[text.trim_end_matches('\\').len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_quoted_as_the_c_runtime_reads_it() {
        for (word, expected) in [
            (r"C:\a\b.exe", r"C:\a\b.exe"),
            ("", r#""""#),
            (r"C:\my cases\", r#""C:\my cases\\""#),
            (r#"open("a\"")"#, r#""open(\"a\\\"\")""#),
        ] {
            assert_eq!(quoted(word), expected);
        }
    }

    #[test]
    fn no_word_becomes_a_command_of_a_batch_file() {
        assert_eq!(quoted_for_batch_file("a&calc.kt").unwrap(), r#""a&calc.kt""#);
        assert_eq!(quoted_for_batch_file(r#"a"&calc"#).unwrap(), r#""a""&calc""#);
        assert!(quoted_for_batch_file("%PATH%").is_err() && quoted_for_batch_file("a\nb").is_err());
    }
}
