//! Finding the imports that break a rule.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::modules::{Crate, absolute};

/// `layers` has the names of the top-level modules, highest first.
pub fn upward_imports(code: &Crate, layers: &[Vec<&str>]) -> BTreeSet<String> {
    let layer = |name: &str| layers.iter().position(|layer| layer.contains(&name));
    let mut faults = BTreeSet::new();
    for module in code.modules() {
        let Some(own) = module.path.first() else { continue };
        if layer(own).is_none() {
            faults.insert(format!("{own} is not in the table"));
        }
        for path in module.uses.iter().chain(&module.re_exports) {
            if let Some(used) = absolute(&module.path, path).first()
                && used != own
                && layer(used).is_some()
                && layer(used) <= layer(own)
            {
                faults.insert(format!("{} imports {used}", module.file.display()));
            }
        }
    }
    faults
}

/// For each file, the names that it takes from each other file.
type Graph<'a> = BTreeMap<&'a Path, BTreeMap<&'a Path, BTreeSet<&'a str>>>;

/// One text for each set of files that all depend on each other, with a line for each import
/// between them.
pub fn circles(code: &Crate) -> Vec<String> {
    let graph = graph(code);
    let reach: BTreeMap<_, _> = graph.keys().map(|&file| (file, reachable(&graph, file))).collect();
    let mut circles: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for (&file, imports) in &graph {
        for (&other, names) in imports.iter().filter(|(other, _)| reach[*other].contains(file)) {
            let names = Vec::from_iter(names.iter().copied()).join(", ");
            let line = format!("{} -> {}: {names}", file.display(), other.display());
            // The files of one circle, and only they, reach exactly the same files.
            circles.entry(&reach[file]).or_default().push(line);
        }
    }
    circles.values().map(|lines| lines.join("\n")).collect()
}

fn graph(code: &Crate) -> Graph<'_> {
    let mut graph = Graph::new();
    for module in code.modules().filter(|module| !module.is_test) {
        let imports = graph.entry(&module.file).or_default();
        for definition in module.uses.iter().flat_map(|path| code.definitions(module, path)) {
            if definition.file != module.file {
                imports.entry(definition.file).or_default().insert(definition.name);
            }
        }
    }
    graph
}

fn reachable<'a>(graph: &Graph<'a>, start: &'a Path) -> BTreeSet<&'a Path> {
    let mut seen = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(file) = pending.pop() {
        if seen.insert(file) {
            pending.extend(graph[file].keys());
        }
    }
    seen
}
