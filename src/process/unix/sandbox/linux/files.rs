//! The Landlock rules: which files a program may read, and which it may write.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
};

use crate::disk::Stamp;
use crate::model::Sandbox;
use crate::process::Visibility;

/// The first version that can stop a file from being truncated. It came with Linux 6.2.
const OLDEST: ABI = ABI::V3;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

fn read_and_write() -> BitFlags<AccessFs> {
    AccessFs::from_write(OLDEST) | AccessFs::ReadFile
}

/// It forbids everything that it handles. Signals are covered from Linux 6.12 on.
fn empty_ruleset() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(read_and_write())?
        .set_compatibility(CompatLevel::BestEffort)
        .scope(Scope::Signal)?
        .create()
}

pub fn check() -> Result<(), String> {
    empty_ruleset().map(drop).map_err(|_| {
        "it needs Landlock from Linux 6.2 or later, and this kernel's is older, switched off, \
         or blocked by a container"
            .into()
    })
}

pub struct FileRules {
    ruleset: RulesetCreated,
    /// The folders whose entries have a rule each, and how they were. A new entry needs a new rule.
    listed: Vec<(PathBuf, Option<Stamp>)>,
}

impl FileRules {
    pub fn new(sandbox: &Sandbox, command: &Path, scratch: &Path) -> io::Result<Self> {
        let mut visibility = Visibility::new(sandbox.readable.iter().map(PathBuf::from));
        visibility.allow_command(command);
        let (readable, listed) = without_hidden(&visibility);
        let writable = sandbox.writable.iter().map(Path::new);
        let writable = writable.chain(DEVICES.map(Path::new)).chain([scratch]);
        let ruleset = empty_ruleset()
            .and_then(|rules| rules.add_rules(path_beneath_rules(readable, AccessFs::ReadFile)))
            .and_then(|rules| rules.add_rules(path_beneath_rules(writable, read_and_write())))
            .map_err(io::Error::other)?;
        Ok(Self { ruleset, listed })
    }

    pub fn is_current(&self) -> bool {
        self.listed.iter().all(|(folder, stamp)| Stamp::of(folder) == *stamp)
    }

    /// Restricts the process that calls it, permanently.
    pub fn enforcer(&self) -> io::Result<impl FnMut() -> io::Result<()> + use<>> {
        let ruleset = self.ruleset.try_clone()?;
        Ok(move || match ruleset.try_clone()?.restrict_self() {
            Ok(status) if status.ruleset != RulesetStatus::NotEnforced => Ok(()),
            _ => Err(io::Error::from_raw_os_error(libc::EPERM)),
        })
    }
}

/// Landlock can only allow a whole folder. So where one holds something hidden, its other entries
/// are allowed one by one. Also returns those folders.
fn without_hidden(visibility: &Visibility) -> (BTreeSet<PathBuf>, Vec<(PathBuf, Option<Stamp>)>) {
    let Visibility { hidden, readable } = visibility;
    let holds_hidden = |folder: &Path| {
        let mut later = hidden.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        later.next().is_some_and(|path| path.starts_with(folder))
    };
    let is_in_hidden = |path: &&PathBuf| path.ancestors().any(|place| hidden.contains(place));
    let mut pending: Vec<PathBuf> = readable.iter().filter(is_in_hidden).cloned().collect();
    pending.push("/".into());
    let (mut allowed, mut listed) = (BTreeSet::new(), Vec::new());
    while let Some(path) = pending.pop() {
        if !holds_hidden(&path) {
            allowed.insert(path);
            continue;
        }
        listed.push((path.clone(), Stamp::of(&path)));
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        // A rule for a link would be one for its target.
        let real = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
        pending.extend(real.map(|entry| entry.path()).filter(|path| !hidden.contains(path)));
    }
    (allowed, listed)
}
