//! Bundles Python: the text of each module in a string, an importer for those, then the solution.
//!
//! The interpreter's own `import` does the rest, so namespaces, packages and cycles behave as they
//! do with files. The solution is last, because Python must know the importer before it starts.

mod modules;

use anyhow::{Result, bail};

use super::licence;
use super::output::Bundle;
use super::request::BundleRequest;
use super::sources::SourceReader;
use modules::Module;

pub use modules::{FINDER, PythonModules};

pub const BANNER: &str = "# The modules that the solution imports. The solution follows them.\n";

const IMPORTER: &str = r#"def _add_modules(files):
    import sys
    from importlib.machinery import ModuleSpec

    class Importer:
        def find_spec(self, name, path=None, target=None):
            stem = name.replace(".", "/")
            for file in stem + "/__init__.py", stem + ".py":
                if file in files:
                    return ModuleSpec(name, self, origin=file, is_package=file != stem + ".py")

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            file = module.__file__ = module.__spec__.origin
            exec(compile(files[file][1:], file, "exec", dont_inherit=True), module.__dict__)

        def get_source(self, name):
            return files[self.find_spec(name).origin][1:]

    sys.meta_path.insert(0, Importer())
"#;

pub fn bundle(request: &BundleRequest) -> Result<Bundle> {
    let found = request.python_modules;
    if let Some(error) = &found.error {
        bail!("{error}");
    }
    let mut all = assemble(request, &Vec::from_iter(&found.modules))?;
    if request.fits(&all.source) || found.packages.is_empty() {
        return Ok(all);
    }
    // It is not known which packages a judge has, so the imports may still work there.
    let is_own = |module: &&Module| !found.packages.contains_key(module.top_name());
    let size = all.size();
    all = assemble(request, &Vec::from_iter(found.modules.iter().filter(is_own)))?;
    let names = Vec::from_iter(found.packages.keys().cloned());
    all.warnings.push(format!(
        "with {} the bundle comes to {size}, which is over the judge's limit, so it has no \
         installed package; check that the judge has what the solution imports",
        names.join(" and "),
    ));
    all.imports.extend(names);
    Ok(all)
}

/// Minifies the modules if that is needed.
fn assemble(request: &BundleRequest, modules: &[&Module]) -> Result<Bundle> {
    let found = request.python_modules;
    let mut sources = SourceReader::default();
    let mut source = sources.code(request.solution)?;
    let mut minified = false;
    if !modules.is_empty() {
        source = join(found, modules, false).into();
        minified = !request.fits(&source);
    }
    if minified {
        source = join(found, modules, true).into();
    }
    sources.files.extend(modules.iter().filter_map(|module| module.file.clone()));
    let warnings = found.warnings.iter().map(ToString::to_string).collect();
    Ok(Bundle {
        minified,
        imports: found.imports.clone(),
        warnings,
        ..Bundle::new(source, sources)
    })
}

fn join(found: &PythonModules, modules: &[&Module], minified: bool) -> String {
    let is_used = |name: &str| modules.iter().any(|module| module.name == name);
    let packages = found.packages.iter().filter(|(name, _)| is_used(name));
    let notices = licence::notices(packages.map(|(_, package)| package), "#");
    let entry = |module: &&Module| {
        let end = if module.is_package { "/__init__.py" } else { ".py" };
        let file = serde_json::Value::from(module.name.replace('.', "/") + end);
        format!("{file}: {},\n", literal(&module.code(minified)))
    };
    let files: String = modules.iter().map(entry).collect();
    let solution = found.solution.code(false);
    let (head, rest) = solution.split_at(found.head_length);
    let gap = if head.is_empty() { "" } else { "\n" };
    format!(
        "{head}{gap}{BANNER}{IMPORTER}\n\n{notices}_add_modules({{\n{files}}})\ndel _add_modules\n\n\
         # The solution.\n{rest}"
    )
}

/// A string that holds a line break and then `code`, which is escaped only if it must be.
fn literal(code: &str) -> String {
    let end = if code.is_empty() || code.ends_with('\n') { "" } else { "\n" };
    match ["'''", "\"\"\""].into_iter().find(|quotes| !code.contains(quotes)) {
        Some(quotes) => format!("r{quotes}\n{code}{end}{quotes}"),
        None => format!("'''\n{}{end}'''", code.replace('\\', r"\\").replace("'''", r"\'\'\'")),
    }
}
