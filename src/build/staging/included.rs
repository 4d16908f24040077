//! A copy of a solution with a package's included files over it, as the package's judge builds it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::solution_name;
use super::staged::{Staged, store};
use crate::build::build_inputs::folder_of;
use crate::bundle::FileReference;
use crate::disk::{self, Cache};
use crate::model::{Filled, Source, Syntax, is_named_main};

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A file of a later folder overrides that of an earlier one.
pub fn stage(source: &Source, folders: &[&Filled], cache: &Cache) -> Result<Staged> {
    let included = Files::from_iter(folders.iter().flat_map(|folder| folder.files.clone()));
    let is_code = |path: &&PathBuf| source.language.has_extension_of(path);
    let drivers = included.keys().filter(is_code).filter(|path| is_named_main(path));
    let driver = drivers.min_by_key(|path| path.components().count());

    let mut staged = Staged::new(source.clone());
    let is_one_file = source.folder_files.is_empty();
    let top = if is_one_file { folder_of(&source.path) } else { &source.base };
    let from_top = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_owned();
    let mut files = Files::new();
    match &source.filled {
        Some(filled) => files.extend(filled.files.clone()),
        None => {
            for path in source.files() {
                files.insert(from_top(&path), disk::read(&path)?);
            }
        }
    }
    let mut main = from_top(&source.path);
    if is_one_file {
        let text = files.remove(&main).unwrap_or_default();
        // Every file of C is compiled, so any of them may include the solution.
        let is_c = matches!(source.file_type.syntax, Syntax::C | Syntax::Cpp);
        let mut users = included.keys().filter(is_code).filter(|it| is_c || Some(*it) == driver);
        let slot =
            users.find_map(|it| slot(it, &included, source, &String::from_utf8_lossy(&text)));
        main = slot
            .as_ref()
            .map_or_else(|| free_name(&source.path, &included), |it| it.file.clone().into());
        staged.grader_files.solution_module = slot.filter(|it| it.is_module).map(|it| it.name);
        files.insert(main.clone(), text);
    }
    files.extend(included.clone());
    let files = Vec::from_iter(files);
    let copy = store(&files, cache)?;

    staged.spell(&copy.join(&main), &source.path);
    for folder in folders.iter().rev() {
        for (name, _) in &folder.files {
            staged.spell(&copy.join(name), &folder.folder.join(name));
        }
    }
    files.iter().for_each(|(name, _)| staged.spell(&copy.join(name), &top.join(name)));
    let names = files.iter().map(|(name, _)| name);
    let companions = names.filter(is_code).filter(|name| **name != main);
    staged.source.companions = companions.map(|name| copy.join(name)).collect();
    staged.source.path = copy.join(&main);
    match source.file_type.syntax {
        Syntax::C | Syntax::Cpp => {
            let units = files.iter().filter(|(name, _)| is_code(&name));
            // A file that another one includes must not be linked as well.
            let inner = Vec::from_iter(units.flat_map(|(name, text)| {
                let references = solution_name::references(&String::from_utf8_lossy(text), source);
                references.into_iter().map(|it| copy.join(folder_of(name)).join(it.file))
            }));
            staged.source.companions.retain(|unit| !inner.contains(unit));
            if inner.contains(&staged.source.path) {
                staged.entry = staged.source.companions.pop();
            }
            staged.header_folders.push(top.into());
        }
        Syntax::Java => {
            if let Some(driver) = driver {
                staged.start_class_of(&String::from_utf8_lossy(&included[driver]));
            }
        }
        Syntax::Other if !source.language.is_interpreted() => {}
        syntax => {
            staged.entry = driver.map(|name| copy.join(name));
            if syntax == Syntax::Python && is_one_file {
                staged.import_from(&[&copy, top])?;
            }
        }
    }
    staged.grader_files.names = included.into_keys().collect();
    staged.grader_files.folder.clone_from(&copy);
    staged.working_files = Some(Arc::new(Filled { folder: copy, files }));
    Ok(staged)
}

/// Where an included file expects the solution, if it names a place that no other one fills.
fn slot(path: &Path, included: &Files, source: &Source, text: &str) -> Option<FileReference> {
    let code = String::from_utf8_lossy(&included[path]);
    let is_filled = |reference: &FileReference| {
        let (file, module) =
            (folder_of(path).join(&reference.file), folder_of(path).join(&reference.name));
        included.keys().any(|name| *name == file || name.starts_with(&module))
    };
    let mut references = solution_name::references(&code, source);
    references.retain(|it| !is_filled(it) && !it.file.contains('/'));
    // Python also imports what is installed, but it must not find a neighbour of the solution.
    let may_be_solution = |it: &&FileReference| {
        source.file_type.syntax != Syntax::Python || source.path.with_file_name(&it.file).exists()
    };
    let evident = solution_name::evident(&references, &code, source, text);
    let slot = evident.or_else(|| references.iter().find(may_be_solution))?;
    let file = disk::slashed(&folder_of(path).join(&slot.file)).to_str()?.into();
    Some(FileReference { file, ..slot.clone() })
}

/// No included file may replace a solution that is one file, or nothing of it would be judged.
fn free_name(solution: &Path, included: &Files) -> PathBuf {
    let mut name = solution.file_name().unwrap_or_default().to_owned();
    while included.contains_key(Path::new(&name)) {
        name = ["own_".as_ref(), name.as_os_str()].into_iter().collect();
    }
    name.into()
}
