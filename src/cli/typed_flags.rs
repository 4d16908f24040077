//! The flags as the user typed them, for the commands that a report offers. A flag that is added to
//! one of these groups is repeated without any change here.

use std::sync::Arc;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};

use super::flags::{CasesFolderFlag, CommandFlag, ReferenceFlags, SetFlag, SpecFlag};
use super::setting_flags::{BuildFlags, JudgingFlags, LimitFlags, LocalFlag, RunFlags};
use crate::model::{CommandLine, RepeatedFlags};

pub fn repeated(matches: &ArgMatches) -> Arc<RepeatedFlags> {
    let judging = typed::<JudgingFlags>(matches);
    // Each of these groups is a part of that one, and describing a group takes time.
    let part = |typed: fn(&ArgMatches) -> Vec<String>| {
        if judging.is_empty() { Vec::new() } else { typed(matches) }
    };
    let [running, limits, building] =
        [typed::<RunFlags>, typed::<LimitFlags>, typed::<BuildFlags>].map(part);
    let (cases, local) = (typed::<CasesFolderFlag>(matches), typed::<LocalFlag>(matches));
    let inputs = [typed::<SpecFlag>(matches), typed::<SetFlag>(matches)].concat();
    let by_command = [
        ("test", [&cases[..], &typed::<CommandFlag>(matches), &local, &judging].concat()),
        ("debug", [&cases[..], &local, &running].concat()),
        ("build", [local, limits].concat()),
        ("stress", [&typed::<ReferenceFlags>(matches)[..], &inputs, &judging].concat()),
        ("gen", inputs),
        ("bench", running),
        ("submit", building),
    ];
    Arc::new(RepeatedFlags(by_command.into()))
}

/// The words for those flags of `Group` that the command has, and that the user gave.
fn typed<Group: Args>(matches: &ArgMatches) -> Vec<String> {
    let mut line = CommandLine::default();
    for flag in Group::augment_args(Command::new("")).get_arguments() {
        let id = flag.get_id();
        let is_typed = matches.ids().any(|own| own == id)
            && matches.value_source(id.as_str()) == Some(ValueSource::CommandLine);
        let (true, Some(name)) = (is_typed, flag.get_long()) else { continue };
        let is_switch = flag.is_require_equals_set() || !flag.get_action().takes_values();
        for value in matches.get_raw(id.as_str()).into_iter().flatten() {
            line = match value.to_string_lossy() {
                value if !is_switch => line.flag(name, value),
                value if value == "true" => line.switch(name),
                value => line.switch(&format!("{name}={value}")),
            };
        }
    }
    line.0
}
