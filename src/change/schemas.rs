//! The families' outlines, read once.

use crate::compare::schema::{self, OutlineError, Schema};
use crate::families::FAMILIES;
use crate::model::{Object, Outline};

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
        let fits = |outline: &Outline| {
            outline.kind == object.kind
                && (outline.versions.is_empty() || outline.versions.contains(&object.version()))
        };
        let found = self.outlined.iter().find(|(outline, _)| fits(outline));
        found.map_or(&self.standard, |(_, schema)| schema)
    }
}
