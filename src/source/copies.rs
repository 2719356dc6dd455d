//! Which of two copies of one object counts.

use super::content::Content;
use crate::compare::diff;
use crate::model::{Kind, Marking, Obj, Object, Path, Problem};
use std::collections::BTreeSet;

/// Leaves one copy of each object, sorted. A copy that is dropped is older, equal, in a version
/// that says the same as another, or named in a problem.
pub fn deduplicate(content: &mut Content) {
    let mut objects = std::mem::take(&mut content.objects);
    drop_unknown_versions(&mut objects, content);
    objects.sort_by(|a, b| identity(a).cmp(&identity(b)));
    objects.dedup_by(|other, kept| {
        let is_copy = identity(other) == identity(kept);
        if is_copy && let Err(problem) = choose(Obj::make_mut(kept), Obj::make_mut(other)) {
            content.damage(problem);
        }
        is_copy
    });
    content.objects = objects;
}

fn identity(object: &Object) -> (Kind, &str, &str) {
    (object.kind, &object.namespace, &object.name)
}

fn problem_with(object: &Object, message: String) -> Problem {
    let file = object.origin.file.as_deref().map(str::to_owned);
    Problem {
        file,
        line: object.origin.line,
        ..Problem::new(message)
    }
    .hiding([object.kind])
}

/// In another version, the same fields may mean something else.
fn drop_unknown_versions(objects: &mut Vec<Obj>, content: &mut Content) {
    let unknown: Vec<Obj> = objects
        .extract_if(.., |object| !object.kind.knows_version(object.version()))
        .collect();
    if unknown.is_empty() {
        return;
    }
    let known: BTreeSet<_> = objects.iter().map(|object| identity(object)).collect();
    for object in unknown
        .iter()
        .filter(|object| !known.contains(&identity(object)))
    {
        let message = format!(
            "{} has the apiVersion {}, which this release does not know. It reads {}",
            object.title(),
            object.api_version,
            object.kind.info().versions.join(", ")
        );
        content.damage(problem_with(object, message));
    }
}

fn choose(kept: &mut Object, other: &mut Object) -> Result<(), Problem> {
    if kept.has_content_of(other) {
        // The one to patch is the cluster's own copy, or else one in a plain file.
        let rank = |copy: &Object| (copy.origin.is_live(), copy.origin.editable.is_some());
        if rank(other) > rank(kept) {
            std::mem::swap(kept, other);
        }
        kept.copies.push(other.origin.clone());
        kept.copies.append(&mut other.copies);
        return Ok(());
    }
    let version = |copy: &Object| copy.resource_version.as_ref()?.parse::<u128>().ok();
    let (Some(own), Some(theirs)) = (version(kept), version(other)) else {
        return Err(conflict(kept, other, ""));
    };
    if kept.uid.is_some() && other.uid.is_some() && kept.uid != other.uid {
        return Err(conflict(kept, other, ""));
    }
    if was_edited_by_hand(kept, other, own == theirs) {
        return Err(conflict(
            kept,
            other,
            ". If one is an edit that you mean to make, see what it does with `kubectl drift plan -f EDITED --against ORIGINAL`, or leave it out with --exclude",
        ));
    }
    if (theirs, other.masked().is_empty()) > (own, kept.masked().is_empty()) {
        std::mem::swap(kept, other);
    }
    unmask(kept, other);
    Ok(())
}

fn conflict(kept: &Object, other: &Object, more: &str) -> Problem {
    let [first, second] = [kept, other].map(|copy| {
        copy.origin
            .place()
            .unwrap_or_else(|| "the live cluster".into())
    });
    let message = format!(
        "{} differs between {first} and {second}, and neither can be called newer. Give each cluster \
         its own label (-f LABEL=PATH), or render the Kustomization first{more}",
        kept.title()
    );
    problem_with(other, message)
}

/// A server never holds two contents at one resourceVersion, nor two specs at one generation.
fn was_edited_by_hand(a: &Object, b: &Object, is_one_version: bool) -> bool {
    if a.api_version != b.api_version {
        return false;
    }
    let compared = if is_one_version {
        Path::default()
    } else if a.kind.info().counts_generations && is_one_generation(a, b) {
        Path::from("spec")
    } else {
        return false;
    };
    let is_excused = |path: &Path, own: &_, theirs: &_| {
        let path = compared.join(path);
        own == theirs || a.is_unknown(&path) || b.is_unknown(&path)
    };
    !diff::differences(&a.value_at(&compared), &b.value_at(&compared), &is_excused).is_empty()
}

fn is_one_generation(a: &Object, b: &Object) -> bool {
    let [own, theirs] = [a, b].map(|copy| copy.value_at(&"metadata.generation".into()));
    own.is_number() && own == theirs
}

/// Two copies of one generation have one spec, so the older may fill in what is masked in the newer.
fn unmask(kept: &mut Object, older: &Object) {
    let spec = Path::from("spec");
    let is_masked = |copy: &Object| copy.masked().iter().any(|path| path.overlaps(&spec));
    if !kept.kind.info().counts_generations
        || !is_one_generation(kept, older)
        || !is_masked(kept)
        || is_masked(older)
    {
        return;
    }
    let mut value = kept.to_value();
    spec.set(&mut value, older.value_at(&spec));
    let own = kept
        .marks()
        .into_iter()
        .filter(|mark| !mark.path.starts_with(&spec));
    let theirs = older
        .marks()
        .into_iter()
        .filter(|mark| mark.path.starts_with(&spec) && mark.marking != Marking::Masked);
    *kept = kept.with_marked_value(&value, own.chain(theirs).collect());
}
