//! Imports run down the layers, and no two modules import each other, directly or in a ring.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the top down. A module may import from its own layer and from those after it.
const LAYERS: [&str; 19] = [
    "parse",
    "any_sequence",
    "game",
    "model",
    "holonomic",
    "rational",
    "sequence::api",
    "sequence::analysis",
    "sequence::eval",
    "sequence::source",
    "sequence::algorithm",
    "sequence::generating_function",
    "matrix",
    "poly",
    "integer",
    "ring",
    "ntt",
    "simd",
    "runtime",
];

/// The path of a module or an item, without `crate`.
type Name = Vec<String>;
type Graph = BTreeMap<Name, BTreeSet<Name>>;

/// The code of each module under `folder`, without comments and tests.
fn read_modules(folder: &Path, parent: &[String], modules: &mut BTreeMap<Name, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let name = match stem {
            "bin" | "tests" => continue,
            "lib" | "main" | "mod" => parent.to_vec(),
            _ => [parent, &[stem.into()]].concat(),
        };
        if path.is_dir() {
            read_modules(&path, &name, modules);
            continue;
        }
        let text = fs::read_to_string(&path).unwrap().replace('\r', "");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = code.lines().map(|line| line.split("//").next().unwrap());
        modules.insert(name, lines.collect::<Vec<_>>().join("\n"));
    }
}

/// Every `a::b` in `code`, with `a::{b, c}` written out.
fn paths(code: &str) -> Vec<Name> {
    let is_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let (mut found, mut prefixes) = (Vec::new(), vec![String::new()]);
    for piece in code.split_inclusive(|c| !is_path(c)) {
        let word = piece.trim_end_matches(|c| !is_path(c));
        let path = prefixes.last().unwrap().clone() + word;
        if word.ends_with("::") && piece.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        if !word.is_empty() && path.contains("::") {
            let parts = path.split("::").filter(|&part| part != "self");
            found.push(parts.map(String::from).collect());
        }
        if piece.ends_with('}') && prefixes.len() > 1 {
            prefixes.pop();
        }
    }
    found
}

/// The module that defines what `path` names in the module `from`, if it is in this crate.
fn resolve(modules: &BTreeMap<Name, String>, from: &Name, path: &[String]) -> Option<Name> {
    let mut module = from.clone();
    for (i, part) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(part)].concat();
        match part.as_str() {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            _ if modules.contains_key(&child) => module = child,
            _ if i == 0 => return None,
            _ => {
                let imports = modules[&module].split("use ").skip(1);
                let reexport = imports
                    .flat_map(|import| paths(import.split(';').next().unwrap()))
                    .find(|import| {
                        import.last() == Some(part) && (&module, &import[..]) != (from, path)
                    });
                return reexport.map_or(Some(module.clone()), |import| {
                    resolve(modules, &module, &import)
                });
            }
        }
    }
    Some(module)
}

/// For each module, those that it imports from.
fn imports(modules: &BTreeMap<Name, String>) -> Graph {
    let edges = |(name, code): (&Name, &String)| {
        let targets = paths(code)
            .into_iter()
            .filter_map(|path| resolve(modules, name, &path));
        (
            name.clone(),
            targets.filter(|target| target != name).collect(),
        )
    };
    modules.iter().map(edges).collect()
}

/// The kernel's modules go by the same paths in both crates, so they are read as one.
const LIBRARY: &[&str] = &["kernel/src", "src"];

fn imports_under(folders: &[&str]) -> Graph {
    let (root, mut modules) = (Path::new(env!("CARGO_MANIFEST_DIR")), BTreeMap::new());
    for folder in folders {
        read_modules(&root.join(folder), &[], &mut modules);
    }
    imports(&modules)
}

/// The imports from which a chain of others leads back.
fn cycles(graph: &Graph) -> Vec<String> {
    let reached = BTreeMap::from_iter(graph.keys().map(|from| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(module) = open.pop() {
            open.extend(graph[module].iter().filter(|&next| seen.insert(next)));
        }
        (from, seen)
    }));
    offenders(graph, |from, to| reached[to].contains(from))
}

fn offenders(graph: &Graph, offends: impl Fn(&Name, &Name) -> bool) -> Vec<String> {
    let edges = graph
        .iter()
        .flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    edges
        .filter(|(from, to)| offends(from, to))
        .map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::")))
        .collect()
}

#[test]
fn imports_run_down_the_layers() {
    let layer = |name: &Name| {
        let name = name.join("::");
        LAYERS.iter().position(|layer| name.starts_with(layer))
    };
    let graph = imports_under(LIBRARY);
    // Only the roots of the crate and of `sequence`, which re-export, stand outside the layers.
    let is_root = |name: &Name| name.is_empty() || *name == ["sequence"];
    let homeless = |name: &Name| layer(name).is_none();
    let upward = offenders(&graph, |from, to| {
        !is_root(from) && (homeless(from) || layer(to) < layer(from))
    });
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_modules_import_each_other() {
    let found = [LIBRARY, &["src/bin/grab7"]].map(|folders| cycles(&imports_under(folders)));
    assert!(found.iter().all(Vec::is_empty), "{found:#?}");
}

#[test]
fn a_cycle_is_seen_through_braces_and_reexports() {
    let modules = [
        ("", "pub use b::Late;"),
        ("a", "use crate::{Late, c::{self, Plain}};"),
        ("b", "fn late() { super::a::early() }"),
        ("c", "use std::fmt;"),
    ];
    let name = |name: &str| name.split_terminator("::").map(String::from).collect();
    let modules = modules.map(|(module, code)| (name(module), code.into()));
    assert_eq!(
        cycles(&imports(&modules.into())),
        ["a imports b", "b imports a"]
    );
}
