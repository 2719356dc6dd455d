//! Reverses the edits to one file. The record holds the changed values alone: a copy of the file
//! would hold its secrets too.

use super::files::Files;
use crate::compare::patch;
use crate::families::catalog;
use crate::model::printable::inert_json;
use crate::model::{Obj, Op, Patch, Step, World};
use anyhow::{Context, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Every later release must read every earlier version.
const FORMAT_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    format_version: u64,
    file: PathBuf,
    objects: Vec<Reversal>,
}

#[derive(Serialize, Deserialize)]
struct Reversal {
    resource: String,
    namespace: String,
    name: String,
    edits: Vec<Edit>,
}

/// Each side has one value, or none where it is absent. So null stays a value.
#[derive(Serialize, Deserialize)]
struct Edit {
    path: String,
    from: Vec<Value>,
    to: Vec<Value>,
}

/// What reverses the patches that were made to a file.
pub fn record(file: &Path, done: &[Patch]) -> String {
    let edit = |op: Op| Edit {
        path: op.path.to_string(),
        from: op.old.into_iter().collect(),
        to: op.new.into_iter().collect(),
    };
    let reversal = |Patch { object, ops }: &Patch| Reversal {
        resource: object.kind.resource(),
        namespace: object.namespace.clone(),
        name: object.name.clone(),
        edits: patch::reversed(ops).into_iter().map(edit).collect(),
    };
    let file = PathBuf::from(&*file.to_string_lossy());
    let record = Record {
        format_version: FORMAT_VERSION,
        file,
        objects: done.iter().map(reversal).collect(),
    };
    inert_json(&serde_json::to_string_pretty(&record).unwrap_or_default()) + "\n"
}

/// Applies a record, with `read` to read its file. Returns the file.
pub fn undo(record: &[u8], read: impl FnOnce(&Path) -> World) -> anyhow::Result<PathBuf> {
    let record: Record =
        serde_json::from_slice(record).context("it is no record of kubectl drift fix")?;
    ensure!(
        record.format_version <= FORMAT_VERSION,
        "it needs a newer kubectl-drift"
    );
    let world = read(&record.file);
    let mut files = Files::remember(&world);
    let mut patches = Vec::new();
    for reversal in &record.objects {
        let changed = || {
            anyhow!(
                "{} in {} has changed since it was patched",
                reversal.name,
                record.file.display()
            )
        };
        let object = find(&world, reversal).ok_or_else(changed)?;
        patches.push(reverse(object, &reversal.edits).ok_or_else(changed)?);
    }
    for edited in files.stage(&patches.iter().collect::<Vec<_>>(), &[])? {
        files.commit(edited)?;
    }
    Ok(record.file)
}

fn find<'w>(world: &'w World, reversal: &Reversal) -> Option<&'w Obj> {
    let kind = catalog::by_resource(&reversal.resource)?;
    let mut clusters = world.clusters.iter();
    clusters.find_map(|cluster| cluster.stored_one(kind, &reversal.namespace, &reversal.name))
}

/// Nothing, unless the object still holds what the fix wrote.
fn reverse(object: &Obj, edits: &[Edit]) -> Option<Patch> {
    let (mut value, mut ops) = (object.to_value(), Vec::new());
    for edit in edits {
        let op = Op {
            path: edit.path.as_str().into(),
            old: edit.from.first().cloned(),
            new: edit.to.first().cloned(),
        };
        let inserts = op.old.is_none() && matches!(op.path.0.last(), Some(Step::Index(_)));
        if !inserts && op.path.get(&value) != op.old.as_ref() {
            return None;
        }
        value = patch::applied(&value, std::slice::from_ref(&op))?;
        ops.push(op);
    }
    Some(Patch {
        object: object.clone(),
        ops,
    })
}
