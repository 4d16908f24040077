//! One digest of all that decides an archive's verdicts, the same wherever it is checked out.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::walk::{WalkEntry, walk};
use super::{LoadedTarget, Overrides, Target};
use crate::model::Data;

/// `flags` are any that narrow or change the run.
pub fn digest(targets: &[Target], overrides: &Overrides, flags: &str) -> String {
    let mut digest = Digest(blake3::Hasher::new());
    digest.text(flags);
    let mut roots = BTreeSet::new();
    for target in targets {
        digest.text(&target.id);
        // A problem that cannot be read is reported by the shard that holds it.
        if let Ok(loaded) = target.load(overrides) {
            digest.target(&loaded);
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

struct Digest(blake3::Hasher);

impl Digest {
    fn target(&mut self, LoadedTarget { problem, solutions, .. }: &LoadedTarget) {
        let limits = problem.limits;
        self.text(&format!("{} {} {}", limits.time.as_micros(), limits.memory.0, limits.output.0));
        let sources = solutions.iter().filter_map(|(solution, _)| solution.source());
        for source in sources.chain(problem.kind.sources()) {
            self.file(&source.path);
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
