//! A final ShootState must hold each extension's state, and the resources that those refer to.

use crate::families::gardener::controller::saved::{self, missing_entry};
use crate::families::gardener::kinds::{
    CLUSTER, CONTAINER_RUNTIME, CONTROL_PLANE, DNS_RECORD, EXTENSION, INFRASTRUCTURE, NETWORK,
    OPERATING_SYSTEM_CONFIG, SHOOT, SHOOT_STATE, SHOOTS, extension_object, reference,
    saved_extension, shoot, shoot_state,
};
use crate::families::gardener::shoot::{Shoot, is_being_restored};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Field, Known, Text, View, known};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/shootstate-incomplete",
        run_by: RunBy::AuditAndPreflight,
        subjects: &[SHOOT_STATE],
        evidence: &[
            SHOOT,
            CLUSTER,
            INFRASTRUCTURE,
            CONTROL_PLANE,
            NETWORK,
            DNS_RECORD,
            EXTENSION,
            CONTAINER_RUNTIME,
            OPERATING_SYSTEM_CONFIG,
        ],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A ShootState lacks an extension's state, or a resource that one refers to",
            cause: "The migrate step did not save it, or it was removed afterwards.",
            consequence: "The restore goes on without it, and the extension starts from nothing: \
                          it may create again what already exists.",
            remedy: "Take the entry from an earlier backup, or from the object on the source \
                     seed if that is still there.",
        },
    },
    subjects: saved::final_states,
    causes: &[
        Cause {
            id: "dangling-resource",
            test: dangling_resource,
        },
        Cause {
            id: "extension-state",
            test: extension_state,
        },
        Cause {
            id: "infrastructure-state",
            test: infrastructure_state,
        },
    ],
};

/// The providers whose Infrastructure always has a state.
const STATEFUL: [&str; 4] = ["azure", "aws", "gcp", "openstack"];

fn dangling_resource(shoot: &Shoot) -> Known<Faults> {
    let state = saved::unstripped(saved::required(shoot)?)?;
    let entries = state.each(shoot_state::EXTENSIONS)?.into_iter();
    let references = entries.flat_map(|entry| entry.each_known(saved_extension::REFERENCES));
    let dangling = references.map(|wanted| {
        let wanted = wanted?;
        let resources = state.each_known(shoot_state::RESOURCES).into_iter();
        if known::any(resources.map(|resource| is_same(resource?, wanted)))? {
            return Ok(None);
        }
        let (kind, name) = (wanted.get(reference::KIND)?, wanted.get(reference::NAME)?);
        Ok(Some(format!(
            "{}/{}",
            kind.unwrap_or_default(),
            name.unwrap_or_default()
        )))
    });
    Ok(report(shoot, state, "spec.resources", dangling))
}

fn is_same(resource: View, wanted: View) -> Known<bool> {
    let fields = [reference::API_VERSION, reference::KIND, reference::NAME];
    known::all(fields.map(|field| Ok(resource.get(field)? == wanted.get(field)?)))
}

fn extension_state(shoot: &Shoot) -> Known<Faults> {
    let state = saved::required(shoot)?;
    let mut unsaved = Vec::new();
    for kind in RULE
        .info
        .evidence
        .iter()
        .filter(|kind| !SHOOTS.contains(kind))
    {
        let (objects, hidden) = shoot.on_seeds(*kind).split();
        unsaved.extend(hidden.map(Err));
        unsaved.extend(objects.into_iter().map(|object| {
            Ok(is_unsaved(object, state)?.then(|| format!("{}/{}", kind.name(), object.name())))
        }));
    }
    Ok(report(shoot, state, "spec.extensions", unsaved))
}

fn is_unsaved(object: View, state: View) -> Known<bool> {
    let has_resources = object
        .each(extension_object::RESOURCES)
        .map(|all| !all.is_empty());
    let entries = state.each_known(shoot_state::EXTENSIONS).into_iter();
    known::all([
        known::not(is_being_restored(object)),
        saved::predates(object, state),
        known::any([object.has(extension_object::STATE), has_resources]),
        known::not(known::any(entries.map(|entry| is_entry_of(entry?, object)))),
    ])
}

fn is_entry_of(entry: View, object: View) -> Known<bool> {
    let same_purpose = purpose(entry, saved_extension::PURPOSE)
        .and_then(|saved| Ok(saved == purpose(object, extension_object::PURPOSE)?));
    known::all([
        entry.is(saved_extension::KIND, object.kind().name()),
        entry.is(saved_extension::NAME, object.name()),
        same_purpose,
    ])
}

/// A ControlPlane with no purpose was saved as `normal`.
fn purpose(view: View<'_>, field: Field<Text>) -> Known<&str> {
    Ok(view.get(field)?.unwrap_or("normal"))
}

fn infrastructure_state(shoot: &Shoot) -> Known<Faults> {
    let (state, Some(object)) = (saved::required(shoot)?, shoot.given.clone()?) else {
        return Ok(Faults::none());
    };
    let provider = object.get(shoot::PROVIDER);
    let is_unsaved = known::all([
        provider.map(|provider| STATEFUL.contains(&provider.unwrap_or_default())),
        shoot.pools().map(|pools| !pools.is_empty()),
        saved::state_of(state, INFRASTRUCTURE.name()).map(|state| state.is_none()),
    ])?;
    let name = is_unsaved.then(|| format!("{}/{}", INFRASTRUCTURE.name(), shoot.name));
    Ok(report(shoot, state, "spec.extensions", [Ok(name)]))
}

fn report(
    shoot: &Shoot,
    state: View,
    list: &str,
    lacking: impl IntoIterator<Item = Known<Option<String>>>,
) -> Faults {
    let (names, doubts) = known::partition(lacking);
    let faults = Faults::when(!names.is_empty(), || {
        let summary = format!(
            "The ShootState has nothing saved for {}",
            some_of(&names, 4)
        );
        let entries = names.iter().map(|name| missing_entry(list, name));
        shoot
            .fault(shoot.on_restore(), state, summary)
            .differences(entries)
    });
    faults.lacking(doubts)
}
