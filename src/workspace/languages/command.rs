//! A command of a language, as a settings file spells it.

use serde::Deserialize;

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
        shlex::split(&line).map(Self).ok_or_else(|| "a quote is never closed; close it".into())
    }
}
