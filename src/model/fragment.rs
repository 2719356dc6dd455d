//! A piece of an object, such as a patch. It is never judged, and keeps its kind from passing.

use super::kind::Kind;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Where a piece of an object of some kind lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fragment {
    pub kind: Kind,
    pub file: Arc<str>,
    pub line: Option<usize>,
    pub form: FragmentForm,
}

/// What makes it a piece, which says how to have it judged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FragmentForm {
    /// A patch of the Kustomization in this folder.
    Overlay(Arc<str>),
    /// A manifest of a kind that the Kustomization in this folder patches.
    Base(Arc<str>),
    /// A set with neither a uid nor a selector.
    LonePatch,
    /// A patch or a partial definition in a wrapper of this kind.
    Wrapped(Arc<str>),
}

impl Fragment {
    /// What it is, as a clause.
    pub fn what(&self) -> String {
        let (file, kind) = (&self.file, self.kind.name());
        let place = match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file.to_string(),
        };
        let what = match &self.form {
            FragmentForm::Overlay(_) => format!("a Kustomize patch to a {kind}"),
            FragmentForm::Base(_) => format!("a {kind} that Kustomize may still patch"),
            FragmentForm::LonePatch => format!("a {kind} with no selector, so it is a patch"),
            FragmentForm::Wrapped(wrapper) => format!("part of a {kind} in a {wrapper}"),
        };
        format!("{place} holds {what}, and is not judged")
    }

    /// How to have it judged, as a sentence.
    pub fn how(&self) -> String {
        let plan = "`kubectl drift plan -f FILE`";
        match &self.form {
            FragmentForm::Overlay(folder) | FragmentForm::Base(folder) => {
                format!("To judge the rendered result, give -k {folder} instead.")
            }
            FragmentForm::LonePatch => {
                format!("Give its Kustomization with -k DIR, or see what it does with {plan}.")
            }
            FragmentForm::Wrapped(_) => format!("See what it does to a cluster with {plan}."),
        }
    }
}
