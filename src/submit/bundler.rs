//! Makes a bundle, and saves it as a solution that is built as the judge would build it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::check::{CheckDepth, CheckResult, check};
use super::outcome::Abort;
use super::python_modules;
use crate::build::{self, Crates, JudgeBuild, JudgeMacros};
use crate::bundle::{
    self, Bundle, BundleRequest, GraderFiles, Library, Pruning, PythonModules, Retry,
};
use crate::disk::{self, CacheFolder, shown};
use crate::event::BundleInfo;
use crate::judging::Harness;
use crate::model::{Bytes, Job, Solution, Source, Syntax, escaped};
use crate::remote::{JavaClass, JudgeCompilers, SourceRules};

/// A bundle, saved in a folder of its own.
pub struct SavedBundle {
    pub bundle: Bundle,
    /// The name that the judge sees.
    pub name: String,
    pub path: PathBuf,
    /// The problem, with this file as its solution.
    pub job: Job,
    /// Only for Rust.
    pub edition: Option<u16>,
    pub size_limit: Option<Bytes>,
}

pub struct CheckedBundle {
    pub saved: SavedBundle,
    pub result: CheckResult,
}

impl SavedBundle {
    pub fn info(&self) -> BundleInfo {
        BundleInfo {
            name: self.name.clone(),
            size: self.bundle.size(),
            size_limit: self.size_limit,
            is_minified: self.bundle.minified,
            edition: self.edition,
            imports: self.bundle.imports.clone(),
        }
    }
}

/// Everything about a solution's bundles that does not depend on how much is pruned.
pub struct Bundler<'a> {
    harness: &'a Harness,
    job: &'a Job,
    source: &'a Source,
    judge_build: JudgeBuild<'a>,
    grader: GraderFiles,
    compilers: JudgeCompilers,
    crates: Arc<Crates>,
    libraries: Vec<Library>,
    /// The edition is always set for Rust, and never for any other language.
    rules: SourceRules,
}

impl<'a> Bundler<'a> {
    /// Without a judge's rules, those of the workspace apply: its edition, and all its crates.
    pub fn new(
        harness: &'a Harness,
        job: &'a Job,
        rules: Option<SourceRules>,
        compilers: JudgeCompilers,
    ) -> Result<Self> {
        let source = job.solution.source().context("a command has no source to bundle")?;
        let crates = harness.builder.crates(source, job.problem.options.sandbox)?;
        let libraries = Vec::from_iter(crates.libraries.iter().map(|it| it.library.clone()));
        let published = libraries.iter().filter(|it| it.package.is_some());
        let mut rules = rules.unwrap_or_else(|| SourceRules {
            crates: published.map(|it| it.name.clone()).collect(),
            ..SourceRules::default()
        });
        rules.crates.retain(|name| !needs_own_version(name, &libraries, compilers));

        let JudgeCompilers { c_macros: c, has_rust_cfg: rust, has_java_property: java, .. } =
            compilers;
        let mut judge_build = harness.builder.judge_build(source, JudgeMacros { c, rust, java })?;
        rules.edition = match &judge_build.edition {
            Some(own) => Some(rules.edition.map_or_else(|| year(own), Ok)?),
            None => None,
        };
        let grader = harness.builder.grader_files(source)?;
        let shared = source.grader.as_ref().and_then(|grader| grader.shared_folder());
        judge_build.include_folders.extend(shared.map(PathBuf::from));
        Ok(Self { harness, job, source, judge_build, grader, compilers, crates, libraries, rules })
    }

    /// The bundle's own, and one for each imported crate whose version here is not the judge's.
    pub fn warnings(&self, bundle: &Bundle) -> Vec<String> {
        let imported = |(name, _): &(&str, &str)| bundle.imports.iter().any(|it| it == name);
        let warning = |(name, theirs)| {
            let ours = version(name, &self.libraries)?;
            let manifest = shown(self.source.manifest.as_ref()?);
            (ours != theirs).then(|| {
                format!(
                    "the bundle is checked with {name} {ours}, but the judge has {theirs}; to \
                     check with that, ask for version \"={theirs}\" in {manifest}"
                )
            })
        };
        let versions = self.compilers.crates().filter(imported).filter_map(warning);
        bundle.warnings.iter().cloned().chain(versions).collect()
    }

    pub fn retries(&self) -> &'static [Retry] {
        bundle::retries(self.source.file_type.syntax)
    }

    pub fn bundle(&self, pruning: Pruning) -> Result<Bundle> {
        let Self { harness, job, source, .. } = *self;
        let python_modules = match source.file_type.syntax {
            Syntax::Python => {
                python_modules::find(harness, &job.problem, source, &self.grader, pruning)?
            }
            _ => PythonModules::default(),
        };
        bundle::bundle(&BundleRequest {
            python_modules: &python_modules,
            solution: &self.source.path,
            syntax: self.source.file_type.syntax,
            libraries: &self.libraries,
            judge_crates: &self.rules.crates,
            edition: self.rules.edition.unwrap_or_default(),
            include_folders: &self.judge_build.include_folders,
            grader: &self.grader,
            size_limit: self.rules.size_limit,
            pruning,
        })
    }

    /// Saves and checks a bundle. If edition 2024 rejects its patterns, they are fixed first.
    pub fn check(&self, bundle: Bundle, depth: CheckDepth) -> Result<CheckedBundle, Abort> {
        let mut saved = self.save(bundle, None)?;
        let mut result = check(self.harness, &saved.job, depth)?;
        if matches!(&result, CheckResult::CompileError(it) if bundle::has_rejected_patterns(it)) {
            saved = self.save(saved.bundle, Some("--error-format=json"))?;
            if let CheckResult::CompileError(errors) = check(self.harness, &saved.job, depth)? {
                let (path, limit) = (&self.source.path, self.rules.size_limit);
                let fixed = bundle::fix_patterns(saved.bundle, &errors, path, limit);
                saved = self.save(fixed.map_err(|it| Abort::Refused(it.to_string()))?, None)?;
                result = check(self.harness, &saved.job, depth)?;
            }
        }
        Ok(CheckedBundle { saved, result })
    }

    /// The folder is named after the text, so a bundle that is made again is not compiled again.
    fn save(&self, bundle: Bundle, option: Option<&str>) -> Result<SavedBundle, Abort> {
        let text = String::from_utf8_lossy(&bundle.source);
        let Source { path, file_type, .. } = self.source;
        let stem = match file_type.syntax {
            Syntax::Java => self.java_class(&text)?,
            _ => file_stem(path, None),
        };
        let name = format!("{stem}.{}", path.extension().unwrap_or_default().display());
        let mut language = self.judge_build.language_for(&text);
        language.compile.extend(self.crates.options_for(&self.rules.crates));
        language.compile.extend(option.map(String::from));
        let folder = format!("bundle-{}", &disk::key([name.as_bytes(), &bundle.source])[..16]);
        let path = self.harness.cache.folder(CacheFolder::Builds)?.join(folder).join(&name);
        disk::write(&path, &bundle.source)?;
        // The compiler runs in the same folder as for the solution, so that the same one is chosen.
        let source = Source {
            path: path.clone(),
            companions: Vec::new(),
            folder_files: Vec::new(),
            filled: None,
            language: Arc::new(language),
            manifest: None,
            edition: self.rules.edition.map(|year| year.to_string()),
            ..self.source.clone()
        };
        let job = Job { solution: Solution::Source(source), ..self.job.clone() };
        let SourceRules { edition, size_limit, .. } = self.rules;
        Ok(SavedBundle { bundle, name, path, job, edition, size_limit })
    }

    /// The class that the judge names the file after and starts, if the source allows that.
    fn java_class(&self, text: &str) -> Result<String, Abort> {
        let file_class = build::java_file_class(text);
        let is_java = |name: &PathBuf| name.extension() == self.source.path.extension();
        let stem = file_stem(&self.source.path, file_class.as_deref());
        let class = match self.compilers.java_class {
            // The judge starts the grader's class.
            _ if self.grader.names.iter().any(is_java) => return Ok(stem),
            JavaClass::Main => "Main",
            JavaClass::OfFile => &stem,
            JavaClass::Unknown => return Ok(stem),
        };
        let mut own = file_class.into_iter().chain(build::java_main_class(text));
        if let Some(other) = own.find(|own| own != class) {
            return Err(Abort::Refused(format!(
                "the judge builds {class}.java and starts the class {class}, but {} has {}; put \
                 `main` in `public class {class}`, with no `package` line",
                shown(&self.source.path),
                escaped(other),
            )));
        }
        Ok(class.into())
    }
}

fn version<'a>(name: &str, libraries: &'a [Library]) -> Option<&'a str> {
    Some(&libraries.iter().find(|it| it.name == name)?.package.as_ref()?.version)
}

/// Whether only published crates use this crate, and in a version that the judge's cannot replace.
fn needs_own_version(name: &str, libraries: &[Library], compilers: JudgeCompilers) -> bool {
    let is_named_by_user = libraries.iter().any(|it| {
        it.is_direct && it.name == name
            || it.package.is_none() && it.dependencies.values().any(|it| it == name)
    });
    // By Cargo's rule, the numbers up to the first that is not zero must be the same.
    let series = |version: &str| {
        version.split('.').map(String::from).enumerate().find(|(_, number)| number != "0")
    };
    let theirs = compilers.crates().find(|(known, _)| *known == name).map(|it| series(it.1));
    !is_named_by_user
        && version(name, libraries).map(series).zip(theirs).is_some_and(|it| it.0 != it.1)
}

fn year(edition: &str) -> Result<u16> {
    let year = edition.parse().ok();
    year.with_context(|| format!("`{}` is not a Rust edition, such as 2021", escaped(edition)))
}

/// The Java class or else the solution's own name, unless a judge or a shell might reject it.
fn file_stem(path: &Path, class: Option<&str>) -> String {
    let is_plain = |stem: &&str| {
        stem.starts_with(|first: char| first.is_ascii_alphanumeric())
            && stem.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))
    };
    let stem = class.or(path.file_stem().and_then(|stem| stem.to_str()));
    stem.filter(is_plain).unwrap_or("main").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gets_a_name_that_judges_accept() {
        let stems =
            ["x/a-2.cpp", "A. \"Sum\".cpp", "-o.rs"].map(|path| file_stem(path.as_ref(), None));
        assert_eq!(stems, ["a-2", "main", "main"]);
        let class = build::java_file_class("public class Sum {}");
        assert_eq!(file_stem("a.java".as_ref(), class.as_deref()), "Sum");
    }
}
