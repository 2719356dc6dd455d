//! The families' outlines, read once.

use crate::compare::schema::{self, OutlineError, Schema};
use crate::families::FAMILIES;
use crate::model::{Kind, Object, Outline};

/// The schema of every kind.
pub struct Schemas {
    outlined: Vec<(&'static Outline, Schema)>,
    /// For a kind that has no outline.
    standard: Schema,
}

impl Schemas {
    pub fn load() -> Result<Schemas, OutlineError> {
        let mut outlined = Vec::new();
        for outline in FAMILIES.iter().flat_map(|family| family.outlines()) {
            outlined.push((outline, schema::parse(Some(outline.text))?));
        }
        let standard = schema::parse(None)?;
        Ok(Schemas { outlined, standard })
    }

    pub fn of(&self, object: &Object) -> &Schema {
        self.of_any(object.kind, &[object.version()])
    }

    /// Of the first of the versions that has an outline.
    pub fn of_any(&self, kind: Kind, versions: &[&str]) -> &Schema {
        let found = versions.iter().find_map(|version| {
            self.outlined.iter().find(|(outline, _)| {
                outline.kind == kind
                    && (outline.versions.is_empty() || outline.versions.contains(version))
            })
        });
        found.map_or(&self.standard, |(_, schema)| schema)
    }
}
