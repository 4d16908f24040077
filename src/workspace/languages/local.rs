//! A language as the setting `local` changes it, so that a solution's debug output is on.

use std::sync::Arc;

use super::built_in;
use super::built_in::FlagPlace;
use crate::model::{Language, ONLINE_JUDGE};

/// For the languages that have no macros.
const VARIABLE: &str = "LOCAL";

pub fn local(usual: &Language) -> Arc<Language> {
    let mut language = usual.clone();
    let Language { compile, debug, for_debugger, run, local_flags, .. } = &mut language;
    let place =
        if compile.is_empty() { FlagPlace::Runtime } else { built_in(&usual.name).flags_at };
    for command in [&mut *compile, debug, for_debugger, run] {
        drop_online_judge(command);
    }
    let changed = match place {
        FlagPlace::Runtime => vec![run],
        FlagPlace::End | FlagPlace::BeforeSource => vec![compile, debug, for_debugger],
    };
    for command in changed.into_iter().filter(|command| !command.is_empty()) {
        *command = place.added(command, local_flags);
    }
    language.environment.push((VARIABLE.into(), "1".into()));
    language.fallback = usual.fallback.as_deref().map(local);
    Arc::new(language)
}

/// Only C compilers have an option that takes a definition back.
fn drop_online_judge(command: &mut Vec<String>) {
    let defines = |word: &String| {
        let names = word.split([':', '=']).map(|part| part.strip_prefix("-D").unwrap_or(part));
        !word.contains(' ') && names.take(2).any(|name| name == ONLINE_JUDGE)
    };
    while let Some(at) = command.iter().position(defines) {
        // The option may be a word of its own, as in `--cfg ONLINE_JUDGE`.
        let is_value = at > 0 && !command[at].starts_with('-') && command[at - 1].starts_with('-');
        command.drain(at - usize::from(is_value)..=at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_goes_however_it_is_spelled() {
        for definition in [
            "-DONLINE_JUDGE",
            "-D ONLINE_JUDGE=1",
            "-DONLINE_JUDGE=true",
            "--cfg ONLINE_JUDGE",
            "--cfg=ONLINE_JUDGE",
            "-define:ONLINE_JUDGE",
            "ONLINE_JUDGE=1",
        ] {
            let mut command = shlex::split(&format!("cc {definition} -DONLINE_JUDGES")).unwrap();
            drop_online_judge(&mut command);
            assert_eq!(command, ["cc", "-DONLINE_JUDGES"], "{definition}");
        }
    }
}
