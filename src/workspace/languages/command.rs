//! A command of a language, as a settings file spells it.

use serde::Deserialize;

use crate::model::split_command;
use crate::workspace::toml_errors::ON_BACKSLASHES;

const PLACEHOLDERS: [&str; 7] = ["source", "binary", "folder", "class", "memory", "heap", "stack"];

/// A command line, split as a shell would but never given to one.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Command(pub Vec<String>);

impl TryFrom<String> for Command {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        let names = line.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut names = names
            .filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase()));
        if let Some(unknown) = names.find(|name| !PLACEHOLDERS.contains(name)) {
            return Err(format!(
                "unknown placeholder {{{unknown}}}; use {{{}}}",
                PLACEHOLDERS.join("}, {")
            ));
        }
        // In TOML's double quotes, the `\t` of `C:\tools` is a tab.
        let is_damaged_path = |[drive, colon, next]: &[u8; 3]| {
            drive.is_ascii_uppercase() && *colon == b':' && next.is_ascii_control()
        };
        if cfg!(windows) && line.as_bytes().array_windows().any(is_damaged_path) {
            return Err(format!("a backslash in it was read as an escape; {ON_BACKSLASHES}"));
        }
        split_command(&line).map(Self).ok_or_else(|| "a quote is never closed; close it".into())
    }
}
