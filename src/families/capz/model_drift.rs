use super::record::Record;
use super::round_trip::{Controller, Form, read_back};
use super::{IMAGE, Pool, churn};
use crate::families::capz::Check;
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{Difference, Finding, Fix, Json, Obj, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use serde_json::{Value, json};
use std::sync::Arc;

pub const RULE: Rule<Check> = Rule {
    id: "capz/model-drift",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: ["Azure", "spec"],
    strategies: &["adopt-azure"],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "The scale set differs from the pool's spec",
        cause: "Its image, size or zones differ, in letter case or order too. On v1.11.0 to v1.16.0 a foreign tag counts as well. Someone changed it in Azure, a policy does, or an edit to the spec is not yet applied.",
        consequence: "CAPZ rewrites the model, surges and deletes machines; for ever, if Azure or a policy keeps its own value.",
        remedy: "If Azure's value is right, put it in the spec. Otherwise let the rollout run, and look for a policy if it never ends.",
    },
};

const OWN_TAGS: [&str; 2] = [
    "sigs.k8s.io_cluster-api-provider-azure_",
    "kubernetes.io_cluster_",
];

/// A difference, and whether Azure's value can be taken with no intent lost.
type Drift = (Difference, bool);

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    let scale_set = &pool.azure()?;
    if pool.is_in_flight() {
        return Ok(());
    }
    let drifts = image(pool, scale_set)
        .into_iter()
        .chain(size(pool, scale_set))
        .chain(tags(pool, scale_set));
    report(
        Finding::new(
            Severity::Warning,
            pool.object,
            "The scale set differs from the pool's spec",
        ),
        drifts.collect(),
        scale_set,
        outcome,
    );

    let owner = pool.machine_pool.ok_or(
        "a pool's MachinePool, which has its zones, is not in the input (add: kubectl get machinepools -A -o yaml)",
    )?;
    let wanted: Vec<String> = owner
        .items("spec.failureDomains")
        .iter()
        .map(|zone| zone.spelt(""))
        .collect();
    if wanted != scale_set.zones {
        let lacks_one = scale_set.zones.iter().any(|zone| !wanted.contains(zone));
        let mut finding = Finding::new(
            Severity::error_if(lacks_one),
            owner,
            "The scale set's zones differ from the MachinePool's failureDomains",
        )
        .related([pool.object]);
        if lacks_one {
            finding = finding
                .consequence("Azure removes no zone from a scale set, so CAPZ sees a model change on every pass.");
        }
        let is_adoptable = lacks_one || wanted.iter().all(|zone| scale_set.zones.contains(zone));
        report(
            finding,
            vec![drift(
                owner,
                "spec.failureDomains".into(),
                json!(scale_set.zones),
                is_adoptable,
            )],
            scale_set,
            outcome,
        );
    }
    Ok(())
}

fn drift(object: &Obj, path: Path, expected: Value, is_adoptable: bool) -> Drift {
    (
        Difference {
            actual: path.read(object.value()).clone(),
            expected,
            path,
        },
        is_adoptable,
    )
}

fn image(pool: &Pool, scale_set: &Record) -> Option<Drift> {
    pool.request()
        .filter(|request| *request != scale_set.reference)?;
    let mut theirs = read_back(
        &scale_set.reference,
        scale_set.plan.is_some(),
        Controller(None),
    );
    let Some(own) = pool.image.filter(|_| pool.has_image_of(scale_set)) else {
        return Some(drift(pool.object, IMAGE.into(), theirs, false));
    };
    // Only the letter case differs. What is not part of the reference stays as the spec has it.
    match own.form {
        Form::Id => theirs = json!({"id": scale_set.reference.get("id")}),
        form if theirs.has(form.key()) => {
            for kept in ["plan", "thirdPartyImage"] {
                Path::from(form.key())
                    .key(kept)
                    .put(&mut theirs, own.fields[kept].clone());
            }
        }
        _ => return Some(drift(pool.object, IMAGE.into(), theirs, false)),
    }
    Some(drift(pool.object, IMAGE.into(), theirs, true))
}

fn size(pool: &Pool, scale_set: &Record) -> Option<Drift> {
    let own = pool.object.text("spec.template.vmSize");
    let theirs = scale_set.size.as_deref().filter(|size| *size != own)?;
    Some(drift(
        pool.object,
        "spec.template.vmSize".into(),
        theirs.into(),
        theirs.eq_ignore_ascii_case(own),
    ))
}

fn tags(pool: &Pool, scale_set: &Record) -> Vec<Drift> {
    let is_foreign = |key: &str| {
        key != "Name"
            && !OWN_TAGS.iter().any(|own| key.starts_with(own))
            && pool.object.at("spec.additionalTags").get(key).is_none()
    };
    let foreign = scale_set
        .tags
        .iter()
        .filter(|(key, _)| pool.controller.compares_tags() && is_foreign(key));
    foreign
        .map(|(key, value)| {
            drift(
                pool.object,
                Path::from("spec.additionalTags").key(key),
                value.as_str().into(),
                true,
            )
        })
        .collect()
}

fn report(
    finding: Finding,
    mut drifts: Vec<Drift>,
    scale_set: &Arc<Record>,
    outcome: &mut Outcome,
) {
    let object = finding.object.clone();
    if ["spec.template", "spec.failureDomains"]
        .iter()
        .any(|path| object.is_masked(*path))
    {
        outcome.skip("a pool's spec is masked, or holds a variable");
        drifts.retain(|(difference, _)| !object.is_masked(&difference.path));
    }
    if drifts.is_empty() {
        return;
    }
    let adoptable = drifts.iter().filter(|drift| drift.1);
    let patch = patch::edit(&object, |copy| {
        adoptable.for_each(|(difference, _)| difference.path.set(copy, difference.expected.clone()))
    });
    let description = format!(
        "Take Azure's value where no intent is lost. {}",
        churn::GITOPS
    );
    let fix = Fix {
        assumes: Some("Azure's value, not the spec's, is to stay".into()),
        mitigates: drifts.iter().any(|drift| !drift.1),
        ..Fix::new(
            "adopt-azure",
            description,
            "CAPZ no longer sees a model change in these fields.",
            [patch],
        )
    };
    outcome.report(
        finding
            .related([&scale_set.object])
            .differences(drifts.into_iter().map(|drift| drift.0))
            .fixes([fix]),
    );
}
