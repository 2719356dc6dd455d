//! Patches to the Cluster API manifests, also for a fix of `cpms/` that changes the masters.

use crate::compare::{mapping, patch};
use crate::families::common::machine_api::machine;
use crate::families::mapi::controller::installer::Manifests;
use crate::families::mapi::controller::pair::Pair;
use crate::families::mapi::kinds::{AWS_MACHINE, aws_machine, manifest};
use crate::families::mapi::mapping::{CAPI, CAPI_MACHINE_KEY, Context, MAPI};
use crate::model::{Cluster, Json, Partial, Patch, Path, View};

/// What takes a pair's Cluster API manifests to the document `capi`.
pub(super) fn patches(manifests: &Manifests, pair: &Pair, capi: &Partial) -> Vec<Patch> {
    let mut spec = capi.value.clone();
    let machine_spec = Path::default().key(CAPI_MACHINE_KEY).remove(&mut spec);
    let mut patches = vec![
        patch::set(pair.objects.infra_machine, manifest::SPEC, spec),
        patch::set(pair.objects.capi_machine, manifest::SPEC, machine_spec),
    ];
    // One image id anywhere stops the installer from copying the image in, which the bootstrap
    // machine relied on. All masters' fixes give it the same one, so that they share the patch.
    if let Some(own) = new_image(pair, capi)
        && let Some(bootstrap) = manifests.bootstrap
        && bootstrap.kind() == AWS_MACHINE
        && bootstrap.get(aws_machine::IMAGE) == Ok(None)
    {
        let first = manifests
            .pairs
            .iter()
            .find_map(|pair| known_image(&pair.mapi));
        patches.push(patch::set(
            bootstrap,
            aws_machine::IMAGE,
            first.unwrap_or(own),
        ));
    }
    patches
}

/// The AMI id of either side's document, if it is known to have one.
pub(super) fn known_image(document: &Partial) -> Option<&str> {
    match document.at(&"ami.id".into()) {
        Ok(id) => id.word(""),
        Err(_) => None,
    }
}

/// The AMI id that `capi` has in place of the pair's own.
pub(super) fn new_image<'d>(pair: &Pair, capi: &'d Partial) -> Option<&'d str> {
    known_image(capi).filter(|id| known_image(&pair.capi) != Some(id))
}

/// What Cluster API needs in order to follow patches to the masters.
pub struct Carried {
    pub patches: Vec<Patch>,
    /// The masters' patches also change a field that has no counterpart.
    pub leaves_some_out: bool,
    /// The input has Cluster API manifests.
    pub has_capi: bool,
}

/// None if a row cannot be written, or some master forms no pair.
pub fn carry_to_capi(cluster: &Cluster, to_masters: &[Patch]) -> Option<Carried> {
    let manifests = Manifests::of(cluster);
    if !manifests.unpaired.is_empty() || !manifests.doubts.is_empty() {
        return None;
    }
    let mut carried = Carried {
        patches: Vec::new(),
        leaves_some_out: false,
        has_capi: !manifests.pairs.is_empty(),
    };
    for pair in &manifests.pairs {
        let is_own = |patch: &&Patch| View::of(&patch.object).is_same_object(pair.objects.master);
        let Some(own) = to_masters.iter().find(is_own) else {
            continue;
        };
        let new = patched_spec(pair, own)?;
        let capi = following(pair, &new, manifests.context.clone())?;
        let outside_rows = |spec| pair.table.outside_rows((MAPI, spec));
        carried.leaves_some_out |= outside_rows(&new) != outside_rows(&pair.mapi);
        for patch in patches(&manifests, pair, &capi) {
            if !carried.patches.iter().any(|old| old.object == patch.object) {
                carried.patches.push(patch);
            }
        }
    }
    Some(carried)
}

fn patched_spec(pair: &Pair, patch: &Patch) -> Option<Partial> {
    let place = pair.objects.master.path_of(machine::PROVIDER_SPEC);
    let mut master = serde_json::Value::Null;
    place.set(&mut master, pair.mapi.value.clone());
    Some(Partial {
        value: place.remove(&mut patch::applied(&master, &patch.ops)?)?,
        unknown: pair.mapi.unknown.clone(),
    })
}

/// The Cluster API document with each row that `new` changes.
fn following(pair: &Pair, new: &Partial, mut context: Context) -> Option<Partial> {
    context.specs.push(new.clone());
    let mut links = mapping::links(pair.table.rows, &[pair.document(MAPI), (MAPI, new)]);
    links.retain(|link| {
        let mut places = link.places(MAPI);
        places.any(|place| place.read(&pair.mapi.value) != place.read(&new.value))
            && link.changed(MAPI, &pair.mapi, new, &context) != Ok(false)
    });
    let mut capi = pair.capi.clone();
    // A row that cannot be written may still follow another, as the zone follows the subnet.
    links.retain(|link| link.carry((MAPI, new), &mut capi, &context).is_err());
    let mut unwritten = links.iter();
    let follows =
        unwritten.all(|link| link.agree((MAPI, new), (CAPI, &capi), &context) == Ok(true));
    follows.then_some(capi)
}

/// Whether the installer's state file shows that no Cluster API manifest of a master was edited.
pub fn capi_is_unedited(cluster: &Cluster) -> bool {
    let manifests = Manifests::of(cluster);
    let spec = |object: View| object.get(manifest::SPEC)?.unwrap_or_default().whole();
    manifests.capi_side().all(|object| {
        let (now, saved) = (spec(object), manifests.saved_copy(object).map(spec));
        now.is_ok() && Some(now) == saved
    })
}
