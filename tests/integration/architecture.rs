//! The rules of `docs/architecture.md` that the compiler does not know.

use crate::support::*;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

/// The files of `src/` by their module path, less their unit tests.
fn sources() -> BTreeMap<String, String> {
    let root = repository("src");
    let mut sources = BTreeMap::new();
    for file in files_under(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(module) = name.strip_suffix(".rs") else {
            continue;
        };
        let module = module.replace(['/', '\\'], "::");
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        if !module.ends_with("::tests") {
            sources.insert(module, code.to_owned());
        }
    }
    assert!(sources.len() > 100);
    sources
}

/// Fails if a file whose module starts with one of `folders` has a match of the pattern.
#[track_caller]
fn assert_nowhere(folders: &[&str], pattern: &str) {
    let pattern = Regex::new(pattern).unwrap();
    let mut found = Vec::new();
    for (module, code) in sources() {
        if folders.iter().any(|folder| module.starts_with(folder)) {
            let matches = pattern.find_iter(&code);
            found.extend(matches.map(|one| format!("{module}: {}", one.as_str())));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn each_folder_imports_only_from_those_above_it() {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let order: Vec<&str> = page
        .lines()
        .filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0))
        .collect();
    let entries = std::fs::read_dir(repository("src")).unwrap();
    assert_eq!(order.len(), entries.count() - 1, "all but main.rs");
    for position in 1..order.len() {
        let below = order[position..].join("|");
        assert_nowhere(&[order[position - 1]], &format!(r"crate::({below})\b"));
    }
    assert_nowhere(&["source"], r"crate::audit\b");
}

/// The files that a file imports from by name. What a `mod.rs` offers again counts as its own.
fn imports(module: &str, code: &str, files: &BTreeSet<&str>) -> BTreeSet<String> {
    let statement = Regex::new(r"(?m)^(?:pub )?use ([^;]+);").unwrap();
    let word = Regex::new(r"\w+").unwrap();
    let own = module.trim_end_matches("::mod");
    let mut imported = BTreeSet::new();
    for statement in statement.captures_iter(code) {
        let (head, list) = statement[1].split_once('{').unwrap_or((&statement[1], ""));
        let mut path: Vec<&str> = own.split("::").collect();
        for step in word.find_iter(head).map(|step| step.as_str()) {
            match step {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                _ => path.push(step),
            }
        }
        let listed = word.find_iter(list).map(|name| name.as_str());
        for name in listed.chain(["self"]) {
            let mut path = [&path[..], &[name]].concat();
            let file = |path: &[&str]| {
                let spellings = [path.join("::"), path.join("::") + "::mod"];
                spellings.into_iter().find(|file| files.contains(&**file))
            };
            if name == "self" && !list.is_empty() && !list.contains("self") {
                continue;
            }
            while !path.is_empty() && file(&path).is_none() {
                path.pop();
            }
            imported.extend(file(&path));
        }
    }
    imported.remove(module);
    imported
}

#[test]
fn no_two_files_import_each_other() {
    let sources = sources();
    let files = sources.keys().map(String::as_str).collect();
    let graph: BTreeMap<&String, BTreeSet<String>> = sources
        .iter()
        .map(|(module, code)| (module, imports(module, code, &files)))
        .collect();
    assert!(graph[&"model::view".to_owned()].contains("model::field"));
    let mut pairs = Vec::new();
    for (module, imported) in &graph {
        for other in imported {
            if *module < other && graph[other].contains(*module) {
                pairs.push(format!("{module} and {other}"));
            }
        }
    }
    assert!(pairs.is_empty(), "{}", pairs.join("\n"));
}

#[test]
fn the_core_names_no_family() {
    assert_nowhere(&["audit", "change"], r"\b(capz|cpms|gardener|mapi)::");
}

#[test]
fn the_judging_layers_do_no_io_and_read_no_clock() {
    assert_nowhere(
        &["model", "compare", "families", "audit"],
        r"std::(fs|env|process)\b|Tcp|tokio::|kube::|SystemTime|::now\(\)",
    );
}

#[test]
fn families_read_objects_only_through_views() {
    assert_nowhere(
        &[
            "families::capz",
            "families::common",
            "families::cpms",
            "families::gardener",
            "families::mapi",
        ],
        r"\.(stored\w*|packed|to_value|value_at)\(",
    );
}

#[test]
fn control_flow_is_plain() {
    assert_nowhere(&[""], r"\.filter\(\|_\||match \(\)");
}

/// rustc's `missing_docs` looks only at what a library exports, and this crate is a program.
#[test]
fn every_public_type_has_a_doc_line() {
    let start = Regex::new(r"^\s*pub(\(\w+\))? (struct|enum|trait|type) \w+").unwrap();
    let mut bare = Vec::new();
    for (module, code) in sources() {
        let mut is_documented = false;
        for line in code.lines() {
            if let Some(found) = start.find(line)
                && !is_documented
            {
                bare.push(format!("{module}: {}", found.as_str()));
            }
            let is_between_items = line.trim().is_empty() || line.ends_with([';', '{', '}']);
            is_documented =
                line.trim_start().starts_with("///") || (is_documented && !is_between_items);
        }
    }
    assert!(bare.is_empty(), "{}", bare.join("\n"));
}
