//! What an API server and its webhooks make of a merged object, where no server was asked.

use super::edits::{self, Grain};
use super::merge::Target;
use super::refusal::{Refusal, worded};
use super::version::Version;
use crate::compare::{patch, schema};
use crate::families::FAMILIES;
use crate::model::{Cluster, Edit, Missing, Path, World, Write};
use serde_json::Value;

/// A write that is taken.
pub struct Admitted {
    pub version: Version,
    /// Keys of a patch that the CRD lacks.
    pub dropped: Vec<Path>,
    /// What it would take to tell that no webhook refuses it.
    pub doubts: Vec<Missing>,
}

/// The way of one object into one cluster.
#[derive(Clone, Copy)]
pub struct Admission<'a> {
    pub world: &'a World,
    pub cluster: &'a Cluster,
    pub target: Target<'a>,
}

impl<'a> Admission<'a> {
    /// If `is_strict`, a key that the CRD lacks refuses the write.
    pub fn admit(self, mut merged: Value, is_strict: bool) -> Result<Admitted, Refusal> {
        let Target {
            version: old,
            schema,
            ..
        } = self.target;
        let dropped = schema::prune(schema, &mut merged, &old.whole);
        if is_strict && !dropped.is_empty() {
            return Err(Refusal::UnknownKeys(worded(dropped)));
        }
        let version = self.with_defaults(merged);
        let (mut edits, mut earlier) = (Vec::new(), &Value::Null);
        if self.target.exists {
            (edits, earlier) = (edits::between(old, &version, Grain::Leaves), &old.whole);
        }
        let violations = schema::violations(schema, &version.whole, earlier);
        if !violations.is_empty() {
            return Err(Refusal::Invalid(worded(violations)));
        }
        let mut doubts = Vec::new();
        // kubectl sends nothing for an object that stays as it is.
        if !self.target.exists || !edits.is_empty() {
            for family in FAMILIES {
                match family.refusal(self.write(&version, &edits)) {
                    Ok(Some(why)) => return Err(Refusal::Admission(why)),
                    Ok(None) => {}
                    Err(missing) => doubts.push(missing),
                }
            }
        }
        Ok(Admitted {
            version,
            dropped,
            doubts,
        })
    }

    /// With the defaults of the CRD, and of the webhooks.
    pub fn with_defaults(self, mut whole: Value) -> Version {
        schema::fill_defaults(self.target.schema, &mut whole);
        let mut version = self.target.version.with(whole);
        for family in FAMILIES {
            if let Some(defaults) = family.defaults(self.write(&version, &[]))
                && let Some(mut whole) = patch::applied(&version.whole, &defaults.ops)
            {
                schema::fill_defaults(self.target.schema, &mut whole);
                version = version.with(whole);
            }
        }
        version
    }

    fn write(self, new: &'a Version, edits: &'a [Edit]) -> Write<'a> {
        Write {
            world: self.world,
            cluster: self.cluster,
            old: self.target.exists.then(|| self.target.version.view()),
            new: new.view(),
            edits,
        }
    }
}
