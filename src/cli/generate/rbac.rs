//! The least that a scheduled audit must be allowed, from the table of kinds.

use crate::families::common::kubernetes::SECRET;
use crate::model::{Kind, Kinds, Reach};
use crate::source::text::yaml::write as yaml;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const API: &str = "rbac.authorization.k8s.io";
const NAME: &str = "kubectl-drift";
const GENERATED: &str = "# Generated from the table of kinds by `kubectl-drift generate";

/// A role that may list the kinds, and its binding.
fn grant(name: &str, kinds: impl Iterator<Item = Kind>) -> serde_json::Result<String> {
    let mut groups: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    kinds.for_each(|kind| {
        groups
            .entry(kind.info().group)
            .or_default()
            .push(kind.info().plural)
    });
    let rules: Vec<Value> = groups
        .iter()
        .map(|(group, plurals)| json!({"apiGroups": [group], "resources": plurals, "verbs": ["list"]}))
        .collect();
    let (role, metadata) = ("ClusterRole", json!({ "name": name }));
    let binding = json!({
        "apiVersion": format!("{API}/v1"),
        "kind": format!("{role}Binding"),
        "metadata": metadata,
        "roleRef": {"apiGroup": API, "kind": role, "name": name},
        "subjects": [{"kind": "ServiceAccount", "name": NAME, "namespace": NAME}],
    });
    let role = json!({"apiVersion": format!("{API}/v1"), "kind": role, "metadata": metadata, "rules": rules});
    Ok(format!(
        "{}---\n{}",
        yaml::to_string(&role)?,
        yaml::to_string(&binding)?
    ))
}

/// The one namespace that some kinds are read in may not exist, so they are granted across the cluster too.
pub fn reader(kinds: &Kinds) -> serde_json::Result<String> {
    let listed = kinds
        .iter()
        .copied()
        .filter(|kind| kind.info().reach != Reach::Files && *kind != SECRET);
    Ok(format!("{GENERATED} role`.\n{}", grant(NAME, listed)?))
}

pub fn secret_reader() -> serde_json::Result<String> {
    let warning = "# Optional, and for Gardener seeds only. The audit asks for the Secrets' metadata alone, but RBAC cannot grant\n\
                   # just that: whoever holds this role can read every Secret of the cluster.";
    Ok(format!(
        "{GENERATED} secrets-role`.\n{warning}\n{}",
        grant("kubectl-drift-secrets", [SECRET].into_iter())?
    ))
}
