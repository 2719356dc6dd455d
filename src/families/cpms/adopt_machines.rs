//! The fixes that leave the masters as they are, so that the operator finds nothing to replace.

use super::analysis::{ControlPlane, Master, Template};
use super::domains::Domain;
use crate::families::legacy::compare::patch;
use crate::families::legacy::compare::typed::as_written;
use crate::families::legacy::model::{Fix, Json, Patch, Path};
use crate::families::legacy_openshift::{DOMAINS, SPEC, TEMPLATE_SPEC};
use serde_json::{Value, json};

const NOTHING_REPLACED: &str = "The operator finds every master up to date and replaces none.";

/// Makes the template say what the masters are, with the least change to the failure domains that works.
pub fn adopt_machines(plane: &ControlPlane, template: &Template) -> Option<Fix> {
    // A master that is not in the input may differ from the others.
    if plane.require_every_master().is_err() && plane.masters.len() < plane.replicas {
        return None;
    }
    let keep = Some((
        template.list.clone(),
        plane.set.at(DOMAINS).clone(),
        String::new(),
    ));
    let remove = Some((
        Vec::new(),
        Value::Null,
        " The failure domains are removed: placement is now fixed in the template.".to_owned(),
    ));
    [keep, domains_of_masters(plane, template), remove]
        .into_iter()
        .flatten()
        .find_map(|(list, domains, note)| {
            let patch = rewrite_template(plane, template, &list, domains)?;
            let mut description = format!("Write the masters' values into the template.{note}");
            if !plane.is_active() {
                description.push_str(" The set is Inactive, so its generator may overwrite this.");
            }
            if !plane.installed {
                description.push_str(
                    " Whether the instances get these values depends on the Cluster API manifests.",
                );
            }
            satisfies_operator(plane, std::slice::from_ref(&patch)).then(|| Fix {
                assumes: Some("the Machines, not the template, are what was meant".into()),
                trusts: &["mapi/capi-manifest-drift", "mapi/instance-mismatch"],
                ..Fix::new("adopt-machines", description, NOTHING_REPLACED, [patch])
            })
        })
}

fn domains_of_masters(
    plane: &ControlPlane,
    template: &Template,
) -> Option<(Vec<Domain>, Value, String)> {
    let domains = plane.domains(template.platform);
    let held = plane
        .masters
        .iter()
        .map(|master| master.domain.clone().filter(|domain| !domain.is_empty()));
    let mut list = held.collect::<Option<Vec<Domain>>>()?;
    list.sort_by_cached_key(|domain| domains.sort_key(domain));
    list.dedup();
    let mut note = String::new();
    for (verb, among, without) in [
        ("added", &list, &template.list),
        ("dropped", &template.list, &list),
    ] {
        let names: Vec<String> = among
            .iter()
            .filter(|domain| !without.contains(domain))
            .map(Domain::describe)
            .collect();
        if !names.is_empty() {
            note.push_str(&format!(" Failure domains {verb}: {}.", names.join(", ")));
        }
    }
    let entries: Vec<Value> = list.iter().map(|domain| domains.entry(domain)).collect();
    Some((
        list,
        json!({"platform": template.platform.name(), domains.list_key(): entries}),
        note,
    ))
}

fn rewrite_template(
    plane: &ControlPlane,
    template: &Template,
    list: &[Domain],
    domains: Value,
) -> Option<Patch> {
    let (platform, old, first) = (
        template.platform,
        plane.set.at(TEMPLATE_SPEC),
        plane.masters.first()?,
    );
    let mut new = first.written.clone();
    let mut kept = first.masked.clone();
    if let Some(image) = platform.boot_image().filter(|_| plane.ignores_boot_image()) {
        let in_both = image
            .paths(&template.decoded.value)
            .into_iter()
            .zip(image.paths(&first.decoded.as_ref()?.value));
        kept.extend(in_both.map(|(path, _)| path));
    }
    for path in kept {
        as_written(&path, &new).put(&mut new, as_written(&path, old).read(old).clone());
    }
    if !list.is_empty() {
        plane.domains(platform).clear(list, &mut new);
    }
    let decoded = platform.decode(&new, &template.masked).ok()?;
    let changed = platform.differences(&template.decoded.value, &decoded.value);
    Some(patch::edit(&plane.set, |set| {
        for difference in changed
            .iter()
            .filter(|difference| !template.masked.contains(&difference.path))
        {
            let target = Path::from(TEMPLATE_SPEC).join(as_written(&difference.path, old));
            match as_written(&difference.path, &new).get(&new) {
                Some(value) => target.set(set, value.clone()),
                None => drop(target.remove(set)),
            }
        }
        if &domains != plane.set.at(DOMAINS) {
            Path::from(DOMAINS).put(set, domains);
        }
    }))
}

/// Removes from the masters each empty list or map that the operator would have left out.
pub fn tidy_machines(plane: &ControlPlane) -> Option<Fix> {
    let tidy = |master: &Master| {
        patch::edit(&master.object, |machine| {
            for difference in &master.verdict.differences {
                if difference.expected.is_null()
                    && (difference.actual == json!([]) || difference.actual == json!({}))
                {
                    Path::from(SPEC)
                        .join(as_written(&difference.path, &master.written))
                        .remove(machine);
                }
            }
        })
    };
    let description = "Remove the empty lists and maps that alone make the masters differ.";
    let fix = Fix::new(
        "tidy-machines",
        description,
        NOTHING_REPLACED,
        plane.masters.iter().map(tidy),
    );
    satisfies_operator(plane, &fix.patches).then_some(fix)
}

/// Whether the operator would be content after the patches, and the API server would take them.
pub fn satisfies_operator(before: &ControlPlane, patches: &[Patch]) -> bool {
    let after = before.after(patches);
    let surplus = |plane: &ControlPlane| -> Vec<String> {
        plane
            .surplus()
            .unwrap_or_default()
            .iter()
            .map(|master| master.object.name.clone())
            .collect()
    };
    let miscounted = |plane: &ControlPlane| {
        plane
            .by_index()
            .is_ok_and(|indexes| indexes.len() != plane.replicas)
    };
    after.judged().is_ok_and(|masters| {
        masters
            .iter()
            .all(|master| !master.needs_update() && !master.ambiguous)
    }) && after.refusals.is_empty()
        && (!miscounted(&after) || miscounted(before))
        && surplus(&after)
            .iter()
            .all(|name| surplus(before).contains(name))
}
