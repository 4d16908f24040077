//! One digest of all that decides an archive's verdicts, the same wherever it is checked out.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::walk::{WalkEntry, files_in, walk};
use super::{LoadedTarget, Overrides, Target, Workspace};
use crate::model::{Bytes, Data, shell_quoted};

/// `other_flags` are any that narrow or change the run, and are not among the overrides.
pub fn digest(targets: &[Target], overrides: &Overrides, other_flags: &str) -> String {
    let mut digest = Digest(blake3::Hasher::new());
    digest.text(&(normal_form(overrides) + other_flags));
    let mut roots = BTreeSet::new();
    for target in targets {
        digest.text(&target.id);
        // A problem that cannot be read is reported by the shard that holds it.
        if let Ok(loaded) = target.load(overrides) {
            digest.target(&loaded, &target.workspace);
        }
        let Some(root) = target.workspace.root.as_ref().filter(|root| roots.insert(*root)) else {
            continue;
        };
        digest.file(&root.join("judge.toml"));
        // If the links are too many to follow, every shard stops at the same one.
        _ = walk(&root.join("problems"), |path, entry| {
            let is_source =
                target.workspace.is_code(path) || path.extension().is_some_and(|end| end == "toml");
            if is_source && matches!(entry, WalkEntry::File) {
                digest.file(path);
            }
            Ok(!path.ends_with("target"))
        });
    }
    digest.0.finalize().to_hex()[..32].to_owned()
}

/// The same text however the flags were typed. Reports store the digest, so the text for a flag must
/// never change.
fn normal_form(overrides: &Overrides) -> String {
    let Overrides { settings, cases, command, checker, interactor, .. } = overrides;
    let path = |path: &Option<PathBuf>| Some(path.as_ref()?.to_string_lossy().into_owned());
    let size = |size: Option<Bytes>| Some(size?.to_string().replace(' ', ""));
    let values = [
        ("cases", path(cases)),
        ("command", command.clone()),
        ("checker", path(checker)),
        ("interactor", path(interactor)),
        ("protocol", settings.protocol.map(|protocol| format!("{protocol:?}").to_lowercase())),
        ("compare", settings.compare.map(|spacing| format!("{spacing:?}").to_lowercase())),
        ("tolerance", settings.tolerance.map(|tolerance| format!("{tolerance:e}"))),
        ("input-file", settings.input_file.clone()),
        ("output-file", settings.output_file.clone()),
        ("time-limit", settings.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
        ("memory-limit", size(settings.memory_limit)),
        ("output-limit", size(settings.output_limit)),
        ("time-factor", settings.time_factor.map(|factor| factor.0.to_string())),
        ("lang", settings.language.clone()),
        ("objective", settings.objective.map(|objective| objective.to_string())),
        ("passes", settings.passes.map(|passes| passes.to_string())),
        ("tester", settings.tester.clone()),
        ("grader", path(&settings.grader)),
    ];
    let mut text = String::new();
    for (name, value) in values {
        text.extend(value.map(|value| format!(" --{name} {}", shell_quoted(&value))));
    }
    let switches = [
        ("ignore-case", settings.ignore_case),
        ("sandbox", settings.sandbox),
        ("local", settings.local),
    ];
    for (name, switch) in switches {
        text.extend(switch.map(|is_on| format!(" --{name}{}", if is_on { "" } else { "=false" })));
    }
    text
}

struct Digest(blake3::Hasher);

impl Digest {
    fn target(
        &mut self,
        LoadedTarget { problem, solutions, .. }: &LoadedTarget,
        workspace: &Workspace,
    ) {
        let limits = problem.limits;
        self.text(&format!("{} {} {}", limits.time.as_micros(), limits.memory.0, limits.output.0));
        let sources = solutions.iter().filter_map(|(solution, _)| solution.source());
        for source in sources.chain(problem.kind.sources()) {
            self.file(&source.path);
        }
        if let Some(grader) = &problem.testing.grader {
            // Its headers may be outside `problems/`.
            let mut files = grader.shared_folder().map(files_in).unwrap_or_default();
            files.retain(|file| workspace.is_code(file) && !workspace.languages.can_run(file));
            grader.files().iter().chain(&files).for_each(|file| self.file(file));
        }
        for case in &problem.cases {
            self.text(&case.name);
            self.data(&case.input);
            if let Some(answer) = &case.answer {
                self.data(answer);
            }
        }
    }

    fn text(&mut self, text: &str) {
        self.0.update(blake3::hash(text.as_bytes()).as_bytes());
    }

    fn file(&mut self, path: &Path) {
        self.data(&Data::File(path.into()));
    }

    /// One that cannot be read counts as empty.
    fn data(&mut self, data: &Data) {
        let mut contents = blake3::Hasher::new();
        _ = data.reader(0).map(|mut reader| io::copy(&mut reader, &mut contents));
        self.0.update(contents.finalize().as_bytes());
    }
}
