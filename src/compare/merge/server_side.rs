//! `kubectl apply --server-side`: a merge by who owns each field.

use super::members::{Member, Members, is_granular};
use super::{client_side, keyed};
use crate::compare::opaque;
use crate::compare::schema::Schema;
use crate::model::{Json, LAST_APPLIED, Path};
use serde_json::{Value, json};

/// kubectl's own name as a manager. Under it, what its client-side applies own is no conflict.
pub const KUBECTL: &str = "kubectl";
pub const KUBECTL_CLIENT_SIDE: &str = "kubectl-client-side-apply";

/// Who applies, and how.
#[derive(Clone, Debug)]
pub struct Applier {
    pub manager: String,
    pub forces_conflicts: bool,
    /// Whether the second request goes through, in which kubectl takes over from client-side applies.
    pub takes_over: bool,
}

/// A field to which the manifest gives another value than its manager did.
#[derive(Debug, thiserror::Error)]
#[error("{path} belongs to {manager}")]
pub struct Conflict {
    manager: String,
    path: Path,
}

/// Another manager's entry in `managedFields`.
struct Owner {
    entry: Value,
    members: Members,
    /// It is the applier's own past, so it gives up a field without a conflict.
    yields: bool,
}

/// Who owns what of an object, as one applier sees it.
struct Ownership {
    own: Members,
    others: Vec<Owner>,
    /// What stays although no manager is known to own it.
    unowned: Members,
}

impl Ownership {
    fn of(schema: &Schema, live: &Value, applier: &Applier) -> Ownership {
        let last = client_side::last_applied(live);
        let is_successor = applier.manager == KUBECTL && last.is_object();
        let mut ownership = Ownership {
            own: Members::default(),
            others: Vec::new(),
            unowned: Members::default(),
        };
        let entries = live.items("metadata.managedFields");
        if entries.is_empty() && is_successor {
            ownership.own = Members::of(schema, &last);
            ownership.unowned.0 = &Members::of(schema, live).0 - &ownership.own.0;
        }
        for entry in entries {
            let members = Members::read(&entry["fieldsV1"]);
            let manager = entry.text("manager");
            let is_own = manager == applier.manager && entry.text("operation") == "Apply";
            if is_own && entry.word("subresource").is_none() {
                ownership.own.0.extend(members.0);
            } else {
                ownership.others.push(Owner {
                    entry: entry.clone(),
                    members,
                    yields: is_successor && manager == KUBECTL_CLIENT_SIDE,
                });
            }
        }
        let metadata = Member::default().key("metadata");
        if is_successor {
            let annotation = metadata.key("annotations").key(LAST_APPLIED);
            ownership.unowned.0.insert(annotation);
        }
        ownership.unowned.0.insert(metadata);
        ownership
    }

    /// Once an apply has gone through, under any name, kubectl hands it the client-side fields.
    fn take_over(&mut self) {
        let annotation = Member::default().key("metadata").key("annotations");
        let annotation = annotation.key(LAST_APPLIED);
        let is_client_side = |owner: &mut Owner| {
            let is_update = owner.entry.text("operation") == "Update";
            owner.yields || (is_update && owner.members.0.contains(&annotation))
        };
        for owner in self.others.extract_if(.., is_client_side) {
            self.own.0.extend(owner.members.0);
        }
    }

    /// Removes what was the applier's alone, and is no longer in its manifest.
    fn release(&self, schema: &Schema, object: &mut Value, applied: &Members) {
        let mut kept = applied.clone();
        kept.0.extend(self.unowned.0.iter().cloned());
        for owner in &self.others {
            kept.0.extend(owner.members.0.iter().cloned());
        }
        let release = Release {
            own: &self.own,
            kept: &kept,
        };
        release.below(schema, object, &Member::default());
    }
}

/// The object after the apply, or the conflicts that refuse it. `live` is null for a new one.
pub fn apply(
    schema: &Schema,
    live: &Value,
    manifest: &Value,
    applier: &Applier,
) -> Result<Value, Vec<Conflict>> {
    let mut ownership = Ownership::of(schema, live, applier);
    let mut overwritten = Vec::new();
    let mut merged = merge(schema, live, manifest, &Member::default(), &mut overwritten);
    let mut conflicts = Vec::new();
    for owner in &mut ownership.others {
        for member in &overwritten {
            let is_contested = owner.members.reaches(member) && !owner.yields;
            owner.members.0.remove(member);
            if is_contested {
                conflicts.push(Conflict {
                    manager: owner.entry.spelt("manager"),
                    path: member.path(),
                });
            }
        }
    }
    if !conflicts.is_empty() && !applier.forces_conflicts {
        return Err(conflicts);
    }
    let applied = Members::of(schema, manifest);
    if applier.takes_over {
        ownership.take_over();
    }
    ownership.release(schema, &mut merged, &applied);

    let own = json!({
        "manager": applier.manager,
        "operation": "Apply",
        "fieldsV1": applied.to_fields(),
    });
    let others = ownership.others.into_iter().map(|mut owner| {
        Path::from("fieldsV1").set(&mut owner.entry, owner.members.to_fields());
        owner.entry
    });
    let entries: Vec<Value> = others.chain([own]).collect();
    Path::from("metadata.managedFields").set(&mut merged, entries);
    Ok(merged)
}

/// kubectl takes over from its client-side applies in a second request, which a dry run never
/// makes. This removes from a dry run's reply what that request would.
pub fn finish_takeover(
    schema: &Schema,
    live: &Value,
    manifest: &Value,
    applier: &Applier,
    reply: &mut Value,
) {
    let mut ownership = Ownership::of(schema, live, applier);
    ownership.take_over();
    ownership.release(schema, reply, &Members::of(schema, manifest));
}

fn merge(
    schema: &Schema,
    live: &Value,
    manifest: &Value,
    at: &Member,
    overwritten: &mut Vec<Member>,
) -> Value {
    let has_parts = match live {
        Value::Object(map) => !map.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => false,
    };
    match (manifest, live) {
        (Value::Null, _) if has_parts && is_granular(schema, live) => live.clone(),
        (Value::Object(wanted), Value::Object(map)) if is_granular(schema, live) => {
            let mut merged = map.clone();
            for (key, value) in wanted {
                let value = merge(
                    schema.key(key),
                    &live[key],
                    value,
                    &at.key(key),
                    overwritten,
                );
                merged.insert(key.clone(), value);
            }
            merged.into()
        }
        (Value::Array(wanted), Value::Array(items)) if is_granular(schema, live) => {
            let combine = |live: &Value, item: &Value| {
                let member = at.item(schema, item).unwrap_or_default();
                merge(schema.item(), live, item, &member, overwritten)
            };
            keyed::merge(schema, items, wanted, combine).into()
        }
        _ => {
            if live != manifest && !live.is_null() && !opaque::lies_in(live) {
                overwritten.push(at.clone());
            }
            manifest.clone()
        }
    }
}

struct Release<'r> {
    own: &'r Members,
    kept: &'r Members,
}

impl Release<'_> {
    /// As on the server, a container that loses its last entry becomes null.
    fn below(&self, schema: &Schema, value: &mut Value, at: &Member) {
        if !is_granular(schema, value) || !self.own.reaches(at) {
            return;
        }
        let stays = |inner: &mut Value, schema: &Schema, member: &Member, is_in_struct: bool| {
            self.below(schema, inner, member);
            !self.own.owns(member, is_in_struct) || self.kept.owns(member, is_in_struct)
        };
        let is_emptied = match value {
            Value::Object(map) if !map.is_empty() => {
                let is_struct = schema.is_struct();
                map.retain(|key, inner| stays(inner, schema.key(key), &at.key(key), is_struct));
                map.is_empty()
            }
            Value::Array(items) if !items.is_empty() => {
                items.retain_mut(|item| {
                    let member = at.item(schema, item).unwrap_or_default();
                    stays(item, schema.item(), &member, false)
                });
                items.is_empty()
            }
            _ => false,
        };
        if is_emptied {
            *value = Value::Null;
        }
    }
}
