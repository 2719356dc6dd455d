//! What the command line says to read.

use crate::model::Role;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One path, and how to read it.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub label: Option<String>,
    pub path: PathBuf,
    pub role: Option<Role>,
    /// `-k`: it is rendered, not walked.
    pub is_kustomization: bool,
    pub exclusions: Exclusions,
}

impl Input {
    /// `[LABEL=]PATH`. An argument that names a file is a path, even if it holds `=`.
    pub fn parse(argument: &Path) -> Input {
        if let Some((label, path)) = argument.to_str().and_then(|text| text.split_once('='))
            && !label.is_empty()
            && !path.is_empty()
            && !argument.exists()
        {
            return Input {
                label: Some(label.to_owned()),
                path: path.into(),
                ..Input::default()
            };
        }
        Input {
            path: argument.to_owned(),
            ..Input::default()
        }
    }

    /// `-k [LABEL=]DIR`.
    pub fn kustomization(argument: &Path) -> Input {
        // A remote one has its revision after a `=`.
        let text = argument.to_string_lossy();
        let before = text.split('=').next().unwrap_or_default();
        let mut input = Input::parse(argument);
        if before.contains('?') {
            (input.label, input.path) = (None, argument.to_owned());
        }
        input.is_kustomization = true;
        input
    }
}

/// The patterns of `--exclude`.
#[derive(Clone, Debug, Default)]
pub struct Exclusions(Arc<GlobSet>);

impl Exclusions {
    pub fn new(patterns: &[String]) -> Result<Exclusions, globset::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_end_matches('/');
            let anchored = if pattern.contains('/') {
                pattern.trim_start_matches("./").trim_start_matches('/')
            } else {
                &format!("**/{pattern}")
            };
            set.add(GlobBuilder::new(anchored).literal_separator(true).build()?);
        }
        Ok(Exclusions(Arc::new(set.build()?)))
    }

    /// Whether the path below an argument matches, or a folder on it does.
    pub fn cover(&self, steps: &[&str]) -> bool {
        !self.0.is_empty() && (1..=steps.len()).any(|end| self.0.is_match(steps[..end].join("/")))
    }
}
