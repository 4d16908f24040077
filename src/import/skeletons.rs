//! What `judge new --with` adds: the workspace's own template for each file, or else a built-in one.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::built_in_skeletons::{BUILT_IN_SKELETONS, for_protocol, has_skeletons};
use super::placeholders::Placeholders;
use super::staging::is_taken;
use super::template::{self, Template};
use crate::disk::{self, Cache, shown};
use crate::event::StarterFile;
use crate::inputs;
use crate::model::{Language, Protocol, escaped};
use crate::workspace::{self, Overrides, Workspace};

const SPEC: &str = "input.spec";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skeleton {
    Brute,
    Checker,
    Interactor,
    Generator,
    Spec,
}

impl Skeleton {
    pub const ALL: [Self; 5] =
        [Self::Brute, Self::Checker, Self::Interactor, Self::Generator, Self::Spec];

    /// For a program, this is also its file's name without the extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Brute => "brute",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Generator => "gen",
            Self::Spec => "spec",
        }
    }
}

/// Adds skeletons to one problem.
pub struct SkeletonWriter<'a> {
    pub workspace: &'a Workspace,
    pub root: &'a Path,
    pub folder: &'a Path,
    pub language: &'a Language,
    /// Whether the user asked for that language, so that their template in another will not do.
    pub is_chosen: bool,
    pub protocol: Protocol,
    /// The solution that a brute force starts as, if a grader decides which functions it has.
    pub graded_solution: Option<&'a Path>,
    pub placeholders: &'a Placeholders,
}

impl SkeletonWriter<'_> {
    /// One that the problem has, in any language, is kept.
    pub fn write(&self, skeleton: Skeleton, notes: &mut Vec<String>) -> Result<StarterFile> {
        if let Some(path) = self.files_in(self.folder, skeleton).into_iter().next() {
            return Ok(StarterFile { path, is_new: false });
        }
        let own = self.files_in(&self.root.join(template::FOLDER), skeleton);
        let in_language = own.iter().find(|path| self.language.has_extension_of(path));
        let any = own.first().filter(|_| !self.is_chosen || skeleton == Skeleton::Spec);
        let template = match in_language.or(any) {
            Some(path) => Template::read(path)?,
            None => self.built_in(skeleton, notes)?,
        };
        template.write_in(self.folder, self.placeholders, notes)
    }

    fn files_in(&self, folder: &Path, skeleton: Skeleton) -> Vec<PathBuf> {
        match skeleton {
            Skeleton::Spec => Vec::from_iter(Some(folder.join(SPEC)).filter(|spec| is_taken(spec))),
            _ => self.workspace.programs_in(folder, skeleton.name()),
        }
    }

    fn built_in(&self, skeleton: Skeleton, notes: &mut Vec<String>) -> Result<Template> {
        let name = skeleton.name();
        ensure!(
            has_skeletons(self.protocol)
                || !matches!(skeleton, Skeleton::Checker | Skeleton::Interactor),
            "there is no {name} skeleton for the protocol \"{}\"; use the contest's own {name}",
            self.protocol.name()
        );
        if let (Skeleton::Brute, Some(solution)) = (skeleton, self.graded_solution) {
            let file_name =
                Path::new(name).with_extension(solution.extension().unwrap_or_default());
            let file_name = file_name.to_string_lossy().into_owned();
            notes.push(format!(
                "{file_name} is a copy of the solution, because the grader calls both alike"
            ));
            return Ok(Template { file_name, contents: disk::read(solution)? });
        }
        let with_name = |file_name: &str| {
            let (_, text) = BUILT_IN_SKELETONS.iter().find(|(own, _)| *own == file_name)?;
            let contents = for_protocol(text, self.protocol).into();
            Some(Template { file_name: file_name.into(), contents })
        };
        let extensions = &self.language.extensions;
        let mut in_language = extensions.iter().map(|extension| format!("{name}.{extension}"));
        if let Some(template) = in_language.find_map(|file_name| with_name(&file_name)) {
            return Ok(template);
        }
        let file_name = match skeleton {
            Skeleton::Spec if let Ok(draft) = self.drafted_spec() => {
                notes.push(format!(
                    "{SPEC} is drafted from the cases; check it against the statement"
                ));
                return Ok(Template { file_name: SPEC.into(), contents: draft.into() });
            }
            Skeleton::Spec => SPEC.into(),
            // A brute force is a solution, so the template of any language's solutions will do.
            Skeleton::Brute => {
                let Template { contents, .. } =
                    Template::find(self.workspace, self.root, self.language)?;
                if !contents.is_empty() {
                    return Ok(Template {
                        file_name: format!("{name}.{}", extensions[0]),
                        contents,
                    });
                }
                self.in_python(name, notes)
            }
            _ => self.in_python(name, notes),
        };
        Ok(with_name(&file_name).expect("each skeleton is built in"))
    }

    fn drafted_spec(&self) -> Result<String> {
        let overrides = Overrides::default();
        let target = workspace::resolve_one(Some(&self.folder.to_string_lossy()), &overrides)?;
        inputs::draft(&target.load(&overrides)?.problem, &Cache::open()?)
    }

    /// Python is the language that a machine is most likely to have.
    fn in_python(&self, name: &str, notes: &mut Vec<String>) -> String {
        let own =
            Path::new(template::FOLDER).join(name).with_extension(&self.language.extensions[0]);
        notes.push(format!(
            "{name}.py is in Python, because there is no skeleton in {}; you can save your own as {}",
            escaped(&self.language.name),
            shown(&own),
        ));
        format!("{name}.py")
    }
}
