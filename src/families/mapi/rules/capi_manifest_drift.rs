//! `mapi/capi-manifest-drift`: a master's two descriptions differ in a row of the mapping.

use crate::compare::conversion::Reading;
use crate::families::common::machine_api::machine;
use crate::families::mapi::controller::installer::Manifests;
use crate::families::mapi::controller::pair::Pair;
use crate::families::mapi::fixes::sync;
use crate::families::mapi::kinds::{AWS_MACHINE, BESIDE_MASTER_MANIFESTS, MASTER_MANIFESTS};
use crate::families::mapi::mapping::{CAPI, Context, Link, MAPI};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Difference, Fault, Known, Severity};
use serde_json::Value;

pub const RULE: Rule<Manifests> = Rule {
    info: RuleInfo {
        id: "mapi/capi-manifest-drift",
        run_by: RunBy::Audit,
        subjects: MASTER_MANIFESTS,
        evidence: BESIDE_MASTER_MANIFESTS,
        sides: ["Cluster API", "Machine API"],
        strategies: sync::STRATEGIES,
        explanation: Explanation {
            title: "A master's two manifests disagree",
            cause: "`openshift-install create manifests` describes each master twice: for the \
                    Machine API under `openshift/`, and for Cluster API under \
                    `cluster-api/machines/`. Only the second builds the instance, and nothing \
                    compares the two.",
            consequence: "The instance is built with Cluster API's values, while its Machine \
                          claims others. An Active ControlPlaneMachineSet replaces the master if \
                          the Machine also differs from its template; otherwise the mismatch stays \
                          unnoticed.",
            remedy: "Before `create cluster`, make both manifests and the ControlPlaneMachineSet's \
                     template agree. The default fix carries each edit to the side that lacks it.",
        },
    },
    subjects: |manifests| manifests.pair_count(),
    causes: &[Cause {
        id: "values-differ",
        test: values_differ,
    }],
};

fn values_differ(manifests: &Manifests) -> Known<Faults> {
    let mut faults = Faults::none().lacking(manifests.unseen());
    for (pair, fixes) in manifests.pairs.iter().zip(sync::fixes(manifests)) {
        let drift = Faults::when(!pair.differing.is_empty(), || {
            fault(pair, &manifests.context).fixes(fixes)
        });
        faults.add(drift.lacking(pair.uncompared.iter().cloned()));
    }
    Ok(faults)
}

fn fault(pair: &Pair, context: &Context) -> Fault {
    let objects = pair.objects;
    let links = || pair.differing.iter();
    let summary = "The master's Machine API and Cluster API manifests differ";
    let mut fault = Fault::error(objects.master, summary)
        .related([objects.infra_machine, objects.capi_machine])
        .differences(links().map(|link| difference(pair, link, context)));
    if objects.infra_machine.kind() == AWS_MACHINE && links().all(|link| link.row.name() == "tags")
    {
        fault.severity = Severity::Warning;
        return fault.consequence(
            "The instance is built with Cluster API's tags. The machine controller adds the \
             Machine's once it has adopted the instance.",
        );
    }
    fault
}

/// Cluster API's value is shown as the Machine API would spell it, where it can be.
fn difference(pair: &Pair, link: &Link, context: &Context) -> Difference {
    let (now, mut respelt) = (&pair.mapi.value, pair.mapi.clone());
    let carried = link.carry(pair.document(CAPI), &mut respelt, context);
    let place = link
        .places(MAPI)
        .find(|place| place.read(&respelt.value) != place.read(now))
        .unwrap_or_else(|| link.place(MAPI));
    let expected = match (carried, link.read(pair.document(CAPI), context)) {
        (Ok(()), _) => place.read(&respelt.value).clone(),
        (_, Ok(Reading::Value(value) | Reading::Invalid(value))) => value,
        _ => Value::Null,
    };
    let spec = pair.objects.master.path_of(machine::PROVIDER_SPEC);
    Difference {
        path: spec.join(place.path(now)),
        expected,
        actual: place.read(now).clone(),
    }
}
