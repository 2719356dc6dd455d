//! Finds, reads and merges the kubeconfig files.

use super::entry::Entry;
use super::error::KubeconfigError;
use crate::model::Json;
use crate::source::text::{decode, yaml};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Entries = BTreeMap<String, Entry>;

/// The merged kubeconfig files.
#[derive(Clone, Default)]
pub struct Kubeconfigs(Arc<Merged>);

#[derive(Default)]
struct Merged {
    /// The file of `--kubeconfig`.
    explicit: Option<PathBuf>,
    paths: Vec<PathBuf>,
    current: Option<String>,
    contexts: Entries,
    clusters: Entries,
    users: Entries,
}

impl Kubeconfigs {
    /// `--kubeconfig`, else each file of `KUBECONFIG` that exists, else `~/.kube/config`.
    pub fn load(explicit: Option<&Path>) -> Result<Kubeconfigs, KubeconfigError> {
        let paths = explicit.map_or_else(usual_paths, |path| vec![path.to_owned()]);
        let mut merged = Merged {
            explicit: explicit.map(Path::to_owned),
            ..Merged::default()
        };
        for path in paths {
            merged.add(&path, &read(&path)?)?;
            merged.paths.push(path);
        }
        Ok(Kubeconfigs(Arc::new(merged)))
    }

    /// The same files, as they are now.
    pub fn reload(&self) -> Result<Kubeconfigs, KubeconfigError> {
        Kubeconfigs::load(self.explicit())
    }

    pub fn explicit(&self) -> Option<&Path> {
        self.0.explicit.as_deref()
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0.paths
    }

    /// Whether one of them is gone once it has been read.
    pub fn has_pipe(&self) -> bool {
        self.paths().iter().any(|path| is_pipe(path))
    }

    pub fn contexts(&self) -> impl Iterator<Item = &str> {
        self.0.contexts.keys().map(String::as_str)
    }

    pub fn current(&self) -> Option<&str> {
        self.0.current.as_deref()
    }

    /// The contexts that a name or a glob stands for. An empty name is unset, and stands for none.
    pub fn matching(&self, pattern: &str) -> Result<Vec<String>, KubeconfigError> {
        if pattern.is_empty() {
            return Ok(Vec::new());
        }
        if self.paths().is_empty() {
            return Err(KubeconfigError::NoFile);
        }
        if self.0.contexts.contains_key(pattern) {
            return Ok(vec![pattern.to_owned()]);
        }
        let none = || KubeconfigError::NoContext(pattern.to_owned());
        let glob = globset::Glob::new(pattern)
            .map_err(|_| none())?
            .compile_matcher();
        let names = self.contexts().filter(|name| glob.is_match(name));
        let names: Vec<String> = names.map(str::to_owned).collect();
        if names.is_empty() {
            return Err(none());
        }
        Ok(names)
    }

    pub(super) fn context(&self, name: &str) -> Option<&Entry> {
        self.0.contexts.get(name)
    }

    pub(super) fn cluster(&self, name: &str) -> Option<&Entry> {
        self.0.clusters.get(name)
    }

    pub(super) fn user(&self, name: &str) -> Option<&Entry> {
        self.0.users.get(name)
    }
}

impl Merged {
    /// Whatever an earlier file has set stays.
    fn add(&mut self, path: &Path, document: &Value) -> Result<(), KubeconfigError> {
        if self.current.is_none() {
            self.current = document.word("current-context").map(str::to_owned);
        }
        let lists = [
            ("contexts", "context", &mut self.contexts),
            ("clusters", "cluster", &mut self.clusters),
            ("users", "user", &mut self.users),
        ];
        for (list, key, entries) in lists {
            if document.has(list) && !document[list].is_array() {
                return Err(KubeconfigError::WrongField {
                    path: path.into(),
                    field: list.into(),
                });
            }
            let mut names = BTreeSet::new();
            for item in document.items(list) {
                let name = item.spelt("name");
                if !names.insert(name.clone()) {
                    return Err(KubeconfigError::NameUsedTwice {
                        path: path.into(),
                        list,
                        name,
                    });
                }
                entries.entry(name).or_insert_with(|| Entry {
                    file: path.to_owned(),
                    fields: item[key].clone(),
                });
            }
        }
        Ok(())
    }
}

/// Whether a path means nothing to a later command, as those of `<(…)` and of standard input do.
pub fn is_pipe(path: &Path) -> bool {
    const DESCRIPTORS: [&str; 3] = ["/dev/stdin", "/dev/fd", "/proc/self/fd"];
    // `/dev/null` is a common way to give an empty file.
    let is_special = path.exists() && !path.is_file() && path != Path::new("/dev/null");
    is_special || DESCRIPTORS.iter().any(|folder| path.starts_with(folder))
}

fn usual_paths() -> Vec<PathBuf> {
    let mut paths = match std::env::var_os("KUBECONFIG") {
        Some(list) if !list.is_empty() => std::env::split_paths(&list).collect(),
        _ => Vec::from_iter(std::env::home_dir().map(|home| home.join(".kube").join("config"))),
    };
    // A file that may not be looked at is kept, so that it is named.
    paths.retain(|path| !matches!(path.try_exists(), Ok(false)));
    paths
}

fn read(path: &Path) -> Result<Value, KubeconfigError> {
    let text = std::fs::read(path).and_then(|bytes| decode::to_text(&bytes));
    let text = text.map_err(|cause| KubeconfigError::Unreadable {
        path: path.into(),
        cause: cause.to_string(),
    })?;
    let document = serde_json::from_str(&text)
        .or_else(|_| yaml::parse(&text).map(|parsed| parsed.value))
        .map_err(|error| KubeconfigError::Syntax {
            path: path.into(),
            line: error.line + 1,
        })?;
    let is_config = document.is_object() && matches!(document.text("kind"), "" | "Config");
    if !is_config && !document.is_null() {
        return Err(KubeconfigError::OtherDocument { path: path.into() });
    }
    Ok(document)
}
