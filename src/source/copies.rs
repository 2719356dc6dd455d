//! Which of two copies of one object counts.

use super::content::Content;
use crate::model::{Json, Object, Path, Problem};
use std::cmp::Ordering;

/// Leaves one copy of each object, sorted. A copy that is dropped is older, equal, or named in a problem.
pub fn deduplicate(content: &mut Content) {
    let mut objects = std::mem::take(&mut content.objects);
    objects.sort_by(|a, b| identity(a).cmp(&identity(b)));
    objects.dedup_by(|other, kept| {
        let is_copy = identity(other) == identity(kept);
        if is_copy {
            choose(kept, other, content);
        }
        is_copy
    });
    content.objects = objects;
}

fn identity(object: &Object) -> (crate::model::Kind, &str, &str) {
    (object.kind, &object.namespace, &object.name)
}

fn choose(kept: &mut Object, other: &mut Object, content: &mut Content) {
    if kept.json() == other.json() {
        // The one to patch is the cluster's own copy, or else one in a plain file.
        if (other.origin.live, other.origin.editable.is_some())
            > (kept.origin.live, kept.origin.editable.is_some())
        {
            std::mem::swap(kept, other);
        }
        kept.copies.push(other.origin.clone());
        return kept.copies.append(&mut other.copies);
    }
    let places = [&*kept, &*other]
        .map(|copy| {
            copy.origin
                .place()
                .unwrap_or_else(|| "the live cluster".into())
        })
        .join(" and ");
    let version = |copy: &Object| copy.resource_version.as_ref()?.parse::<u128>().ok();
    let uids_differ = kept.uid.is_some() && other.uid.is_some() && kept.uid != other.uid;
    let Some((own, theirs)) = version(kept).zip(version(other)).filter(|_| !uids_differ) else {
        let message = format!(
            "{} differs between {places}, and neither can be called newer. Give each cluster its own label (-f LABEL=PATH), or render the Kustomization first",
            kept.title()
        );
        let problem = Problem {
            file: other.origin.file.as_deref().map(str::to_owned),
            line: other.origin.line,
            ..Problem::new(message)
        };
        return content.damage(problem.hiding([kept.kind]));
    };
    match theirs
        .cmp(&own)
        .then(other.unknown.is_empty().cmp(&kept.unknown.is_empty()))
    {
        Ordering::Greater => std::mem::swap(kept, other),
        Ordering::Equal if kept.api_version == other.api_version && kept.unknown.is_empty() => {
            content.notes.push(format!(
                "{} differs between {places} at one resourceVersion; the first is used",
                kept.title()
            ));
        }
        _ => {}
    }
    unmask(kept, other);
}

/// Two copies of one generation have one spec, so the older may fill in what is masked in the newer.
fn unmask(kept: &mut Object, older: &Object) {
    let spec = Path::from("spec");
    if kept.is_unknown(&spec)
        && !older.is_unknown(&spec)
        && kept.has("metadata.generation")
        && kept.at("metadata.generation") == older.at("metadata.generation")
    {
        let mut value = kept.value().clone();
        spec.set(&mut value, older.at("spec").clone());
        *kept = kept.with_value(&value);
        kept.unknown.retain(|path| !path.starts_with(&spec));
    }
}
