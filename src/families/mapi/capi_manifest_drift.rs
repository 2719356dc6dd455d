use super::analysis::{Manifests, Pair};
use super::conversions::Context;
use super::sync;
use crate::families::legacy::compare::mapping::{Field, Reading, Side};
use crate::families::legacy::model::{Difference, Finding, Kind, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use crate::families::legacy_openshift::SPEC;
use crate::families::mapi::Check;
use serde_json::Value;

pub const RULE: Rule<Check> = Rule {
    id: "mapi/capi-manifest-drift",
    subjects: super::MANIFESTS,
    evidence: super::BESIDE_MANIFESTS,
    sides: ["Cluster API", "Machine API"],
    strategies: &["sync-to-capi", "sync-to-mapi", "keep-edits"],
    check: Check::Manifests(check),
    explanation: Explanation {
        title: "A master's two manifests disagree",
        cause: "`openshift-install create manifests` describes each master twice: for the Machine API under `openshift/`, \
                and for Cluster API under `cluster-api/machines/`. Only the second builds the instance, and nothing \
                compares the two.",
        consequence: "The instance is built with Cluster API's values while its Machine claims others. An Active \
                      ControlPlaneMachineSet replaces the master if the Machine also differs from its template; otherwise \
                      the mismatch stays unnoticed.",
        remedy: "Before `create cluster`, make both manifests and the set's template agree. The default fix carries each \
                 edit to the side that lacks it.",
    },
};

fn check(manifests: &Manifests, outcome: &mut Outcome) -> Decided {
    manifests.require_both_sides(manifests.pairs.len(), outcome)?;
    for (pair, fixes) in manifests.pairs.iter().zip(sync::fixes(manifests)) {
        if let Some(field) = pair.fields().iter().find(|field| pair.is_masked(field)) {
            outcome.skip(format!(
                "a masked value could not be compared: {} (render the manifests first)",
                field.row.name()
            ));
        }
        let fields = pair.differing(&manifests.context);
        if fields.is_empty() {
            continue;
        }
        let only_tags = pair.infra.kind == crate::families::legacy::kinds::AWS_MACHINE
            && fields.iter().all(|field| field.row.name() == "tags");
        let mut finding = Finding::new(
            Severity::error_if(!only_tags),
            pair.master,
            "The master's Machine API and Cluster API manifests differ",
        );
        if only_tags {
            finding = finding.consequence("The instance is built with Cluster API's tags. The machine controller adds the Machine's once it has adopted the instance.");
        }
        let differences = fields
            .iter()
            .map(|field| difference(pair, field, &manifests.context));
        outcome.report(
            finding
                .related([pair.infra, pair.machine])
                .differences(differences)
                .fixes(fixes),
        );
    }
    Ok(())
}

fn difference(pair: &Pair, field: &Field<Context>, context: &Context) -> Difference {
    // Cluster API's value is shown as the Machine API would spell it, where it can be.
    let mut respelt = pair.mapi.clone();
    let carried = field.carry(&pair.capi, Side::Left, &mut respelt, context);
    let mut places = field.places(Side::Left);
    let place = places
        .find(|place| place.read(&respelt) != place.read(&pair.mapi))
        .unwrap_or_else(|| field.place(Side::Left));
    let expected = match field.read(Side::Right, &pair.capi, context) {
        _ if carried => place.read(&respelt).clone(),
        Reading::Known(value) | Reading::Invalid(value) => value,
        Reading::Unknown => Value::Null,
    };
    Difference {
        path: Path::from(SPEC).join(place.path(&pair.mapi)),
        expected,
        actual: place.read(&pair.mapi).clone(),
    }
}
