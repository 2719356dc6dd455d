//! Where an object lives, and so where its patch goes.

use crate::model::{Object, World};
use crate::source::live::{Session, Sessions};

/// The clusters and connections of the run.
#[derive(Clone, Copy)]
pub struct Homes<'h> {
    /// As it was read.
    pub world: &'h World,
    pub sessions: &'h Sessions,
}

impl<'h> Homes<'h> {
    /// The connection, if the object was read through it and not from a file beside it.
    pub fn session(self, object: &Object) -> Option<&'h Session> {
        if !object.origin.is_live() || object.origin.file.is_some() {
            return None;
        }
        self.sessions.get(&object.cluster)
    }

    /// The context and server, or the file.
    pub fn describe(self, object: &Object) -> String {
        let cluster = self.world.cluster(&object.cluster);
        let context = cluster
            .and_then(|cluster| cluster.context.as_deref())
            .unwrap_or(&object.cluster);
        match (self.session(object), &object.origin.file) {
            (Some(session), _) => format!("context {context} ({})", session.server),
            (None, Some(file)) => file.to_string(),
            (None, None) => format!("cluster {context}"),
        }
    }
}
