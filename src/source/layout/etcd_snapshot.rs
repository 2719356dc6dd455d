//! An etcd snapshot, a copied `member/snap/db`, or the two files of OpenShift's `cluster-backup.sh`.

use super::dump::{Dump, Layout, Marker, PLAIN};
use crate::source::ClusterInput;
use crate::source::etcd::objects;

pub const LAYOUT: Layout = Layout {
    name: "etcd-snapshot",
    marker: Marker::File(|file| file.content.store.as_ref().map(|_| file.path.steps().len())),
    // The first holds private keys, and the second only raw log entries.
    skips: |steps, _| {
        matches!(steps, [.., name] if name.starts_with("static_kuberesources_"))
            || matches!(steps, [.., "member", "wal", _])
    },
    read,
    ..PLAIN
};

fn read(mut dump: Dump) -> Vec<ClusterInput> {
    for file in &mut dump.files {
        if let Some(store) = file.content.store.take() {
            file.content
                .absorb(objects::of_store(store, &file.path.shown));
        }
        if file.path.steps().ends_with(&["snap", "db"]) {
            file.content.notes.push(format!(
                "{} is a member's own database, which may lag its write-ahead log",
                file.path.shown
            ));
        }
    }
    vec![dump.into_input()]
}
