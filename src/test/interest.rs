//! Which changes to files make `--watch` judge again.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::EventKind;
use notify::event::{CreateKind, ModifyKind};

use crate::disk::is_hidden;
use crate::process::CancelToken;
use crate::workspace::{Workspace, is_named_like_a_case};

#[derive(Default)]
pub struct Interest {
    pub files: HashSet<PathBuf>,
    /// The folders and links that lead to them.
    pub ways: HashSet<PathBuf>,
    /// Where any new file counts.
    pub whole_folders: HashSet<PathBuf>,
    /// Where a new case may appear.
    pub case_folders: HashSet<PathBuf>,
    /// Where a checker or a module may appear, or be read without a compiler saying so.
    pub code_folders: HashMap<PathBuf, Arc<Workspace>>,
    /// What such a change cancels.
    pub run: CancelToken,
}

impl Interest {
    pub fn covers(&self, event: &notify::Event) -> bool {
        let is_near_cases =
            |path: &Path| path.ancestors().any(|folder| self.case_folders.contains(folder));
        let leads_to_cases =
            |path: &Path| self.case_folders.iter().any(|folder| folder.starts_with(path));
        let may_be_folder = matches!(
            event.kind,
            EventKind::Create(CreateKind::Folder) | EventKind::Modify(ModifyKind::Name(_))
        );
        let moves = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let is_in_whole = |path: &Path| {
            path.parent().is_some_and(|it| self.whole_folders.contains(it)) && !is_hidden(path)
        };
        let is_code = |path: &Path| {
            let workspace = path.parent().and_then(|folder| self.code_folders.get(folder));
            workspace.is_some_and(|workspace| workspace.is_code(path) && !is_hidden(path))
        };
        let matters = |path: &PathBuf| {
            let is_new_folder = may_be_folder && path.is_dir() && !is_hidden(path);
            self.files.contains(path)
                || (moves && (self.ways.contains(path) || is_in_whole(path)))
                || is_code(path)
                || (is_near_cases(path) && (is_named_like_a_case(path) || is_new_folder))
                || (is_new_folder && leads_to_cases(path))
        };
        !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(matters))
    }
}
