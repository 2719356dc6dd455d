//! What would follow from offers: `fix` plans and audits its own patches before it shows them.

use super::offer::{Offer, evidence_of};
use super::steps::Index;
use crate::audit::{Options, Selection, audit};
use crate::change::{Planned, effects_of_patches};
use crate::compare::patch::world_after;
use crate::model::{Finding, Key, Obj, Patch, Severity, When, World};
use std::collections::HashMap;

/// What follows from one offer.
#[derive(Default)]
pub struct Foresight {
    /// What the controllers do to its machines once it is in.
    pub effects: Vec<Planned>,
    /// Errors that show only afterwards.
    pub revealed: Vec<Finding>,
    /// A finding that says that the values which the fix adopts are not what runs.
    pub false_premise: Option<Finding>,
}

impl Foresight {
    /// Whether the patch sets off the end of a machine that was not due to go.
    pub fn removes_machines(&self) -> bool {
        self.effects.iter().any(
            |Planned {
                 effect, already, ..
             }| {
                effect.action.is_removal() && effect.when == Some(When::Now) && !already
            },
        )
    }
}

/// The world as it is, and what it is judged by.
#[derive(Clone, Copy)]
pub struct Present<'p> {
    pub world: &'p World,
    pub findings: &'p Index<'p>,
    pub options: &'p Options,
}

/// One for each offer. Offers that share no object are tried together, so that a thousand cost one
/// audit. If something comes of that which is not plainly one offer's, each is tried alone.
pub fn foresee(present: Present, offers: &[&Offer]) -> Vec<Foresight> {
    if offers.is_empty() {
        return Vec::new();
    }
    try_together(present, offers).unwrap_or_else(|| {
        let alone = offers
            .iter()
            .filter_map(|offer| try_together(present, &[offer]));
        alone.flatten().collect()
    })
}

/// It always succeeds for one offer.
fn try_together(present: Present, offers: &[&Offer]) -> Option<Vec<Foresight>> {
    let owners = Owners::of(offers);
    let patches: Vec<Patch> = offers
        .iter()
        .flat_map(|offer| offer.patches.clone())
        .collect();
    let mut foreseen: Vec<Foresight> = offers.iter().map(|_| Foresight::default()).collect();

    for planned in effects_of_patches(present.world, &patches) {
        let owner = if planned.already {
            owners.naming(&planned.effect.object)
        } else {
            Some(owners.causing([&planned.effect.object], None)?)
        };
        if let Some(owner) = owner {
            foreseen[owner].effects.push(planned);
        }
    }
    for new in audit(&world_after(present.world, &patches), present.options).findings {
        let was_known = present
            .findings
            .counterpart(&new)
            .is_some_and(|old| old.severity == new.severity);
        if new.severity == Severity::Error && !was_known {
            foreseen[owners.causing(evidence_of(&new), new.subject.shoot())?]
                .revealed
                .push(new);
        }
    }
    for doubt in doubts(present, offers) {
        if let Some(owner) = owners.naming(&doubt.object)
            && adopts_field_of(offers[owner], &doubt)
        {
            foreseen[owner].false_premise.get_or_insert(doubt);
        }
    }
    Some(foreseen)
}

/// The findings of the rules that the fixes trust, whether those were selected or not.
fn doubts(present: Present, offers: &[&Offer]) -> Vec<Finding> {
    let fixes = offers.iter().flat_map(|offer| &offer.fixes);
    let trusted: Vec<&str> = fixes.flat_map(|fix| fix.trusts).copied().collect();
    let rules: Vec<_> = crate::families::rules()
        .filter(|rule| trusted.contains(&rule.id))
        .collect();
    if rules.is_empty() {
        return Vec::new();
    }
    let selection = Selection {
        rules,
        ..Selection::default()
    };
    audit(
        present.world,
        &Options {
            selection,
            ..present.options.clone()
        },
    )
    .findings
}

fn adopts_field_of(offer: &Offer, doubt: &Finding) -> bool {
    let own = offer
        .findings
        .iter()
        .filter(|own| own.object == doubt.object);
    let mut adopted = own.flat_map(|own| &own.differences);
    adopted.any(|own| {
        doubt
            .differences
            .iter()
            .any(|other| other.path.overlaps(&own.path))
    })
}

/// Which offer an object, a shoot or a cluster belongs to. None stands for several.
struct Owners<'o> {
    count: usize,
    objects: HashMap<Key, Option<usize>>,
    shoots: HashMap<&'o str, Option<usize>>,
    clusters: HashMap<&'o str, Option<usize>>,
}

fn claim<K: std::hash::Hash + Eq>(owners: &mut HashMap<K, Option<usize>>, key: K, position: usize) {
    let owner = owners.entry(key).or_insert(Some(position));
    if *owner != Some(position) {
        *owner = None;
    }
}

impl<'o> Owners<'o> {
    fn of(offers: &[&'o Offer]) -> Owners<'o> {
        let mut owners = Owners {
            count: offers.len(),
            objects: HashMap::new(),
            shoots: HashMap::new(),
            clusters: HashMap::new(),
        };
        for (position, offer) in offers.iter().enumerate() {
            for object in offer.evidence() {
                claim(&mut owners.objects, object.key(), position);
                claim(&mut owners.clusters, &*object.cluster, position);
            }
            for shoot in offer
                .findings
                .iter()
                .filter_map(|finding| finding.subject.shoot())
            {
                claim(&mut owners.shoots, shoot, position);
            }
        }
        owners
    }

    fn naming(&self, object: &Obj) -> Option<usize> {
        *self.objects.get(&object.key())?
    }

    /// The offer that must have brought something new about these objects.
    fn causing<'e>(
        &self,
        objects: impl IntoIterator<Item = &'e Obj>,
        shoot: Option<&str>,
    ) -> Option<usize> {
        if self.count == 1 {
            return Some(0);
        }
        let objects: Vec<&Obj> = objects.into_iter().collect();
        let by_object = objects.iter().find_map(|object| self.naming(object));
        let by_shoot = || *self.shoots.get(shoot?)?;
        let by_cluster = || *self.clusters.get(&*objects.first()?.cluster)?;
        by_object.or_else(by_shoot).or_else(by_cluster)
    }
}
