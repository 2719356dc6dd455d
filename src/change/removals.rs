//! What an apply may remove, where the state does not show what was applied before.

use super::admission::Admission;
use super::edits::{self, Grain};
use super::merge::Target;
use super::version::{Version, written_part};
use crate::compare::merge::client_side;
use crate::compare::opaque;
use crate::model::{Effect, History, Json, Path};
use serde_json::Value;

/// Without the last-applied annotation, any key that the manifest lacks may be removed.
pub fn doubt(mut admission: Admission, manifest: &Value, result: &Version) -> Option<Effect> {
    let why = why_history_is_unknown(admission.target)?;
    let old = admission.target.version;
    admission.target.applier = None;
    let mut barest = admission
        .target
        .apply(manifest, &written_part(&old.whole))
        .ok()?;
    old.restore_servers_own(&mut barest);
    let barest = admission.with_defaults(barest);
    let is_at_stake = |path: &Path| {
        let is_known = !opaque::covers(&old.whole, path);
        // Controllers set the finalizers, and a null is as good as absent.
        if *path == "metadata.finalizers".into() || path.read(&old.whole).is_null() {
            return false;
        }
        is_known || (path.get(&barest.whole).is_none() && !path.starts_with(&"metadata".into()))
    };
    let edits = edits::between(result, &barest, Grain::Leaves);
    let paths: Vec<Path> = edits
        .into_iter()
        .map(|edit| edit.path)
        .filter(is_at_stake)
        .collect();
    let summary = format!("the manifest lacks fields that the object has, and {why}");
    (!paths.is_empty()).then(|| Effect::unknown(result.view(), summary).because(paths))
}

fn why_history_is_unknown(target: Target) -> Option<&'static str> {
    let whole = &target.version.whole;
    let hides_owners = target.applier.is_some() && whole.at("metadata.managedFields").is_string();
    if hides_owners || client_side::hides_last_applied(whole) {
        return Some(
            "its last-applied annotation or its managedFields, which say whether an apply \
             removes them, are masked",
        );
    }
    let is_applied_again = client_side::last_applied(whole).is_object();
    (target.version.object.history == History::Lost && !is_applied_again).then_some(
        "this dump does not show whether an apply removes them. Collect it again with this \
         release",
    )
}
