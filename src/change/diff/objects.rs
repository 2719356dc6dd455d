//! From paired objects to the changes of the report.

use super::managers::Managers;
use super::result::{Altered, Written};
use crate::change::result::Outcome;
use crate::change::schemas::Schemas;
use crate::compare::changes::{self, Changes};
use crate::families::FAMILIES;
use crate::families::history::Counterparts;
use crate::model::{Both, Edit, Obj, Provenance, View};
use rayon::prelude::*;

/// Compares two objects by their kind's policy and schema.
pub struct Comparer {
    schemas: Schemas,
    /// What the families call noise in objects of any kind.
    noise: Vec<&'static str>,
}

/// What the pairs come to.
#[derive(Default)]
pub struct Compared {
    pub changes: Vec<Altered>,
    /// How many objects both sides hold.
    pub pairs: usize,
    /// Those of them in which a side masks or leaves out a value.
    pub partial: Vec<Obj>,
}

/// What one pair comes to.
#[derive(Default)]
struct Verdict {
    change: Option<Altered>,
    partial: Option<Obj>,
}

impl Comparer {
    pub fn new(schemas: Schemas) -> Comparer {
        let noise = FAMILIES.iter().flat_map(|family| family.noise());
        Comparer {
            schemas,
            noise: noise.copied().collect(),
        }
    }

    /// The paths start at the object that holds NEW's view.
    pub fn compare(&self, pair: &Counterparts) -> Changes {
        let Some(Both { old, new }) = pair.both() else {
            return Changes::default();
        };
        let schema = self
            .schemas
            .of_any(pair.kind, &[new.version(), old.version()]);
        let noise = [&self.noise, pair.noise].concat();
        let mut found = changes::between(old, new, pair.policy, &noise, schema);
        for edit in &mut found.edits {
            edit.path = new.path().join(&edit.path);
        }
        found
    }

    pub fn all(&self, pairs: &[Counterparts]) -> Compared {
        let own = pairs.par_iter().filter(|pair| !pair.is_told_elsewhere);
        let verdicts: Vec<Verdict> = own.map(|pair| self.judge(pair)).collect();
        let mut compared = Compared {
            pairs: pairs.iter().filter(|pair| pair.both().is_some()).count(),
            ..Compared::default()
        };
        for verdict in verdicts {
            compared.changes.extend(verdict.change);
            compared.partial.extend(verdict.partial);
        }
        compared
            .changes
            .sort_by(|a, b| a.object.identity().cmp(&b.object.identity()));
        compared
    }

    fn judge(&self, pair: &Counterparts) -> Verdict {
        let whole = |view: &View, outcome| Verdict {
            change: Some(Altered {
                object: view.stored().clone(),
                outcome,
                differences: Vec::new(),
            }),
            partial: None,
        };
        let (old, new) = match (&pair.sides.old, &pair.sides.new) {
            (Ok(Some(old)), Ok(Some(new))) => (*old, *new),
            (Ok(Some(old)), Ok(None)) => return whole(old, Outcome::Delete),
            (Ok(None), Ok(Some(new))) => return whole(new, Outcome::Create),
            _ => return Verdict::default(),
        };
        let Changes { edits, is_partial } = self.compare(pair);
        let is_masked = |view: View| {
            view.provenance() != Provenance::Live && !view.stored().masked().is_empty()
        };
        Verdict {
            partial: (is_partial || is_masked(old) || is_masked(new)).then(|| new.stored().clone()),
            change: (!edits.is_empty()).then(|| Altered {
                object: new.stored().clone(),
                outcome: Outcome::Update,
                differences: attribute(pair, Both { old, new }, edits),
            }),
        }
    }
}

fn attribute(pair: &Counterparts, views: Both<View>, edits: Vec<Edit>) -> Vec<Written> {
    // The holder's manager only copied what somebody else wrote.
    let is_copy = views.new.kind() != pair.kind;
    let managers = (!is_copy).then(|| Managers::of(views.map(|view| &**view.stored())));
    let written = |edit: Edit| Written {
        author: managers
            .as_ref()
            .and_then(|managers| managers.author(&edit.path, edit.after.is_null())),
        edit,
    };
    edits.into_iter().map(written).collect()
}
