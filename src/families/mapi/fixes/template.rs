//! Gives the ControlPlaneMachineSet's template what all masters agree on once they are in step.

use super::synced::{Synced, template_of};
use crate::compare::{patch, unset};
use crate::families::common::machine_api::set;
use crate::families::mapi::controller::installer::Manifests;
use crate::families::mapi::controller::pair::mapi_document;
use crate::families::mapi::mapping::{Link, MAPI};
use crate::model::{Assume, Json, Known, Partial, Patch, View, known};
use serde_json::Value;

/// The template's part in a fix.
pub struct Following {
    pub patch: Patch,
    pub overwrites_edit: bool,
}

/// None if there is no template, or it needs no change.
pub fn follow(manifests: &Manifests, synced: &[Synced]) -> Known<Option<Following>> {
    let (Some(set), Some(old)) = (manifests.set.clone()?, template_of(manifests)?) else {
        return Ok(None);
    };
    let Some(first) = synced.first() else {
        return Ok(None);
    };
    if old.at(&"kind".into())? != first.pair.table.provider_spec {
        return Ok(None);
    }
    let (mut new, mut overwrites_edit) = (old.clone(), false);
    for link in synced.iter().flat_map(|own| &own.pair.differing) {
        let is_due = known::all([
            is_left_to_template(set, link),
            link.changed(MAPI, &first.mapi, &new, &manifests.context),
            all_agree(manifests, synced, link, &first.mapi),
        ]);
        if is_due? {
            link.copy(MAPI, &first.mapi, &mut new);
            let edited = was_edited(manifests, set, &old, link);
            overwrites_edit |= edited.or_assume(true, "the fix is then the more guarded");
        }
    }
    spell_lists_alike(&old.value, &first.mapi.value, &mut new.value);
    let patch = patch::set(set, set::PROVIDER_SPEC, new.value);
    Ok((!patch.ops.is_empty()).then_some(Following {
        patch,
        overwrites_edit,
    }))
}

/// Failure domains, where there are any, place the masters.
fn is_left_to_template(set: View, link: &Link) -> Known<bool> {
    if !link.row.varies {
        return Ok(true);
    }
    let domains = set.get(set::FAILURE_DOMAINS)?.unwrap_or_default();
    Ok(domains.at(&"platform".into())?.word("").is_none())
}

/// Whether every master has the first one's value, on both sides.
fn all_agree(
    manifests: &Manifests,
    synced: &[Synced],
    link: &Link,
    first: &Partial,
) -> Known<bool> {
    let context = &manifests.context;
    let is_alike = |spec: &Partial| Ok(!link.changed(MAPI, first, spec, context)?);
    let agrees = |master: &View| {
        let own = synced
            .iter()
            .find(|own| own.pair.objects.master.is_same_object(*master));
        match own {
            Some(own) => known::all([own.agrees(link, context), is_alike(&own.mapi)]),
            None => is_alike(&mapi_document(*master)?),
        }
    };
    let unseen = manifests.unseen().into_iter().map(Err);
    known::all(manifests.masters.iter().map(agrees).chain(unseen))
}

fn was_edited(manifests: &Manifests, set: View, template: &Partial, link: &Link) -> Known<bool> {
    let Some(saved) = manifests.saved_copy(set) else {
        return Ok(false);
    };
    let saved = saved.get(set::PROVIDER_SPEC)?.unwrap_or_default();
    link.changed(MAPI, &saved, template, &manifests.context)
}

/// The rows copy a list's entry field by field. The operator also minds the entry's fields that
/// have no row, and the list's order.
fn spell_lists_alike(old: &Value, master: &Value, new: &mut Value) {
    for (key, models) in master.as_object().into_iter().flatten() {
        let Some(Value::Array(entries)) = new.get_mut(key) else {
            continue;
        };
        for added in entries.iter_mut().skip(old[key].items("").len()) {
            let leaves = unset::leaves(added);
            let holds_all =
                |model: &&Value| leaves.iter().all(|(path, leaf)| path.read(model) == leaf);
            if let Some(model) = models.items("").iter().find(holds_all) {
                *added = model.clone();
            }
        }
        if new[key] != old[key] && unset::same(&new[key], models) {
            new[key] = models.clone();
        }
    }
}
