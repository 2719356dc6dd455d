//! The manifest of the dump that `collect` writes.
//!
//! Version 2 tells a kind that files only implied from one that was listed, and its objects keep
//! the last-applied annotation and `managedFields`, cut down. It also records fragments and wrappers.

use crate::model::{Coverage, FragmentForm, Listing, Role, Why};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const MANIFEST: &str = "kubectl-drift-manifest.json";
/// Every later release must read every earlier version.
pub const FORMAT_VERSION: u64 = 2;

/// What the dump holds, and what it does not.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub format_version: u64,
    pub written_by: String,
    pub clusters: Vec<ClusterEntry>,
    pub azure: Vec<serde_json::Value>,
    pub problems: Vec<ProblemEntry>,
    pub notes: Vec<String>,
}

/// One cluster, whose objects lie in a folder of their own.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterEntry {
    pub name: String,
    pub folder: String,
    /// What it was collected from.
    pub source: String,
    pub role: Option<Role>,
    pub namespace: Option<String>,
    pub kubernetes_version: Option<String>,
    /// By `plural.group`.
    pub kinds: BTreeMap<String, KindEntry>,
    pub objects: Vec<ObjectEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fragments: Vec<FragmentEntry>,
}

/// A piece of an object, which keeps its kind from passing.
#[derive(Serialize, Deserialize)]
pub struct FragmentEntry {
    pub resource: String,
    pub file: String,
    pub line: Option<usize>,
    pub form: FragmentForm,
}

/// What the YAML of an object does not say.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ObjectEntry {
    pub resource: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub live: bool,
    /// The kind of what held it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrapper: Option<String>,
    /// It came through a dump of version 1.
    #[serde(rename = "historyLost", skip_serializing_if = "std::ops::Not::not")]
    pub history_lost: bool,
    /// Masked in the source.
    #[serde(rename = "unknown", skip_serializing_if = "Vec::is_empty")]
    pub masked: Vec<String>,
    /// Left out of the dump.
    #[serde(rename = "stripped", skip_serializing_if = "Vec::is_empty")]
    pub withheld: Vec<String>,
}

/// Input that could not be read when the dump was made.
#[derive(Serialize, Deserialize)]
pub struct ProblemEntry {
    pub cluster: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    pub kinds: Vec<String>,
    /// Whether the server answered with 403. Version 1 does not have it.
    pub forbidden: Option<bool>,
}

/// How much of a kind the source showed.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KindEntry {
    state: KindState,
    /// Those that were listed, whatever holds for the rest.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    namespaces: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    implied_in: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    came_as_list: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum KindState {
    Complete,
    Implied,
    Partial,
    Unreadable,
    NotGiven,
}

impl KindEntry {
    pub fn of(listing: &Listing) -> KindEntry {
        KindEntry {
            state: match listing.coverage {
                Coverage::Listed => KindState::Complete,
                Coverage::Implied => KindState::Implied,
                Coverage::Partial(_) => KindState::Partial,
                Coverage::Unreadable => KindState::Unreadable,
                Coverage::NotGiven => KindState::NotGiven,
            },
            namespaces: listing.listed.clone(),
            implied_in: listing.implied.clone(),
            came_as_list: listing.came_as_list,
        }
    }
}

impl ClusterEntry {
    pub fn listing(&self, resource: &str, entry: &KindEntry, format_version: u64) -> Listing {
        let mut listing = Listing {
            coverage: match entry.state {
                KindState::Complete => Coverage::Listed,
                KindState::Implied => Coverage::Implied,
                KindState::Partial if entry.namespaces.is_empty() => {
                    Coverage::Partial(Why::Selective)
                }
                KindState::Partial => Coverage::Partial(Why::SomeNamespaces),
                KindState::Unreadable => Coverage::Unreadable,
                KindState::NotGiven => Coverage::NotGiven,
            },
            listed: entry.namespaces.clone(),
            implied: entry.implied_in.clone(),
            came_as_list: entry.came_as_list,
        };
        // Version 1 called a kind complete if plain files held one object of it.
        if format_version == 1 && self.source == "files" && listing.coverage == Coverage::Listed {
            let own = self
                .objects
                .iter()
                .filter(|object| object.resource == resource);
            listing.implied = own.map(|object| object.namespace.clone()).collect();
            listing.coverage = Coverage::Implied;
        }
        listing
    }
}
