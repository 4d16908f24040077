//! A solution with the file that the setting `grader` names.
//!
//! Both stay where they are, so that each finds its own headers and modules, and so that messages
//! and debuggers show the files that the user edits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::solution_name::{self, words};
use super::staged::{Staged, store};
use crate::build::build_inputs::folder_of;
use crate::build::java_class::{java_classes, java_main_class};
use crate::bundle::{self, FileReference};
use crate::disk::{self, Cache, shown};
use crate::model::{ForLanguages, Source, Syntax, escaped};

pub fn stage(source: Source, graders: &[ForLanguages<PathBuf>], cache: &Cache) -> Result<Staged> {
    let Some(grader) = ForLanguages::find(graders, &source.language) else {
        let named = &graders[0].part;
        bail!(
            "{} cannot be built with the grader {}, which is in another language; add {}",
            shown(&source.path),
            shown(named),
            shown(&named.with_extension(source.path.extension().unwrap_or_default())),
        );
    };
    let pair = Pair {
        solution: &source,
        solution_text: disk::read_text(&source.path)?,
        grader,
        grader_text: disk::read_text(grader)?,
        cache,
    };
    let mut staged = Staged::new(source.clone());
    staged.grader_files.folder = pair.folder().into();
    staged.grader_files.names.push(pair.grader_name().into());
    match source.file_type.syntax {
        Syntax::C | Syntax::Cpp => pair.c(&mut staged)?,
        Syntax::Rust => pair.rust(&mut staged)?,
        Syntax::Python => pair.python(&mut staged)?,
        Syntax::Java => pair.java(&mut staged)?,
        Syntax::Other => {
            ensure!(
                !source.language.is_interpreted(),
                "judge cannot run {} with a grader; remove the setting `grader`, and let the \
                 solution import {}",
                escaped(&source.language.name),
                shown(grader),
            );
            staged.source.companions.push(grader.clone());
        }
    }
    Ok(staged)
}

struct Pair<'a> {
    solution: &'a Source,
    solution_text: String,
    grader: &'a Path,
    grader_text: String,
    cache: &'a Cache,
}

impl Pair<'_> {
    fn folder(&self) -> &Path {
        folder_of(self.grader)
    }

    fn grader_name(&self) -> &Path {
        self.grader.file_name().unwrap_or_default().as_ref()
    }

    fn references(&self) -> Vec<FileReference> {
        solution_name::references(&self.grader_text, self.solution)
    }

    fn is_used_by_solution(&self) -> bool {
        let own = solution_name::references(&self.solution_text, self.solution);
        own.iter().any(|reference| Path::new(&reference.file).ends_with(self.grader_name()))
    }

    /// The reference that stands for the solution. None if the solution imports the grader instead.
    fn slot<'a>(
        &self,
        references: &'a [FileReference],
        example: &str,
    ) -> Result<Option<&'a FileReference>> {
        let (grader, solution) = (&self.grader_text, &self.solution_text);
        let evident = solution_name::evident(references, grader, self.solution, solution);
        if evident.is_some() || self.is_used_by_solution() {
            return Ok(evident);
        }
        match solution_name::remaining(references, self.folder()) {
            Some(reference) => Ok(Some(reference)),
            None => bail!(
                "cannot tell where the grader {} takes in {}; in the grader, name the solution \
                 as in `{example}`",
                shown(self.grader),
                shown(&self.solution.path),
            ),
        }
    }

    /// Makes a changed copy of the grader the start of the program.
    fn start_from(&self, text: String, staged: &mut Staged) -> Result<()> {
        let name = self.grader_name();
        let copy = store(&[(name.into(), text.into())], self.cache)?.join(name);
        staged.spell(&copy, self.grader);
        staged.spell(&self.solution.path, &self.solution.path);
        staged.entry = Some(copy);
        Ok(())
    }

    fn c(&self, staged: &mut Staged) -> Result<()> {
        let mut references = self.references();
        let shared = solution_name::references(&self.solution_text, self.solution);
        references.retain(|it| shared.iter().all(|other| other.file != it.file));
        let extension = self.grader.extension().unwrap_or_default().to_string_lossy();
        let is_header = extension.to_lowercase().starts_with('h');
        let slot = match references.is_empty() || is_header {
            true => None,
            false => self.slot(&references, &format!("#include \"solution.{extension}\""))?,
        };
        if let Some(slot) = slot {
            let mut text = self.grader_text.clone();
            let include = format!("#include \"{}\"", disk::slashed(&self.solution.path).display());
            text.replace_range(slot.range.clone(), &include);
            self.start_from(format!("#line 1 {:?}\n{text}", self.grader), staged)?;
        } else if !is_header && !self.is_used_by_solution() {
            staged.source.companions.push(self.grader.into());
        }
        staged.header_folders.push(self.folder().into());
        staged.grader_files.names = self.included_by_grader(slot);
        Ok(())
    }

    /// The grader and the headers that it needs, which the judge must have as well.
    fn included_by_grader(&self, slot: Option<&FileReference>) -> Vec<PathBuf> {
        let (mut found, mut seen) = (vec![self.grader_name().to_owned()], BTreeSet::new());
        let mut next = 0;
        while let Some(file) = found.get(next).cloned() {
            let text = disk::read_text(&self.folder().join(&file)).unwrap_or_default();
            let includes = bundle::quoted_includes(&text).into_iter();
            let others = includes.filter(|it| slot.is_none_or(|slot| slot.file != it.file));
            let is_new = |name: &PathBuf| {
                disk::real_path(self.folder().join(name)).is_ok_and(|real| seen.insert(real))
            };
            found.extend(others.map(|it| folder_of(&file).join(it.file)).filter(is_new));
            next += 1;
        }
        found
    }

    /// The copy is in another folder, so each of its modules gets a `#[path]`.
    fn rust(&self, staged: &mut Staged) -> Result<()> {
        let references = self.references();
        let Some(slot) = self.slot(&references, "mod solution;")? else { return Ok(()) };
        let mut text = self.grader_text.clone();
        for reference in references.iter().rev() {
            let mut path = self.folder().join(&reference.file);
            if reference == slot {
                path.clone_from(&self.solution.path);
            } else if !path.exists() {
                path = self.folder().join(&reference.name).join("mod.rs");
            }
            let literal = format!("{:?}", path.to_string_lossy());
            let is_new = reference.range.is_empty();
            let spelled = if is_new { format!("#[path = {literal}] ") } else { literal };
            text.replace_range(reference.range.clone(), &spelled);
        }
        staged.grader_files.solution_module = slot.is_module.then(|| slot.name.clone());
        self.start_from(text, staged)
    }

    fn python(&self, staged: &mut Staged) -> Result<()> {
        let (references, solution) = (self.references(), &self.solution.path);
        let slot = self.slot(&references, "import solution")?;
        let helpers = references.iter().filter(|it| Some(*it) != slot);
        staged.grader_files.names.extend(helpers.map(|it| it.file.clone().into()));
        staged.source.companions.push(self.grader.into());
        staged.import_from(&[self.folder(), folder_of(solution)])?;
        staged.entry = match slot {
            None => None,
            Some(slot) if self.folder().join(&slot.file) == *solution => Some(self.grader.into()),
            Some(slot) => {
                let name = self.grader_name();
                let files = [
                    (name.into(), stand_in(self.grader)),
                    (slot.file.clone().into(), stand_in(solution)),
                ];
                Some(store(&files, self.cache)?.join(name))
            }
        };
        Ok(())
    }

    fn java(&self, staged: &mut Staged) -> Result<()> {
        // Otherwise javac would look for the class in the other files, and find another solution.
        let classes = java_classes(&self.solution_text);
        let is_called = words(&self.grader_text).any(|word| classes.iter().any(|it| it == word));
        let is_library = java_main_class(&self.grader_text).is_none();
        if let Some(first) = classes.first().filter(|_| !is_called && !is_library) {
            bail!(
                "the grader {} uses no class of {}; rename the class {} to the one that it calls",
                shown(self.grader),
                shown(&self.solution.path),
                escaped(first),
            );
        }
        ensure!(
            !classes.is_empty(),
            "{} has no class; add the one that the grader {} calls",
            shown(&self.solution.path),
            shown(self.grader),
        );
        staged.source.companions.push(self.grader.into());
        staged.start_class_of(&self.grader_text);
        Ok(())
    }
}

/// A Python module that runs the code of `file` as its own. Tracebacks show that file.
fn stand_in(file: &Path) -> Vec<u8> {
    let path = file.as_os_str().as_encoded_bytes().escape_ascii();
    let lines = [
        &format!("__file__ = __import__('os').fsdecode(b'{path}')"),
        "with open(__file__, 'rb') as __code__:",
        "    __code__ = compile(__code__.read(), __file__, 'exec')",
        "exec(__code__)\n",
    ];
    lines.join("\n").into()
}
