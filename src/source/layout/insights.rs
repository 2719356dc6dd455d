//! An Insights archive. Its objects are masked, and some lack their kind.

use super::dump::{Dump, Handling, Layout, Marker, PLAIN, Steps};
use crate::compare::pattern::Pattern;
use crate::families::common::machine_api::CONTROL_PLANE_MACHINE_SET;
use crate::model::{Coverage, Json, Object, Path, Why};
use crate::source::ClusterInput;

pub const LAYOUT: Layout = Layout {
    name: "insights",
    marker: Marker::Path(root),
    handling,
    read,
    ..PLAIN
};

const PROVIDER_SPECS: [&str; 2] = [
    "spec.providerSpec.value",
    "spec.template.spec.providerSpec.value",
];
const MASKED_IN_SPEC: [&str; 5] = [
    "placement.region",
    "placement.availabilityZone",
    "region",
    "projectID",
    "serviceAccounts[*].email",
];
const MASKED: [&str; 6] = [
    "spec.providerID",
    "status.infrastructureName",
    "status.platformStatus.aws.region",
    "status.platformStatus.gcp.region",
    "status.platformStatus.gcp.projectID",
    "status.platformStatus.azure.cloudName",
];

fn root(steps: Steps) -> Option<usize> {
    matches!(
        steps,
        [.., "insights-operator", "gathers.json"] | [.., "config", "id"]
    )
    .then(|| steps.len() - 2)
}

fn handling(steps: Steps) -> Handling {
    match steps {
        [.., "config", "infrastructure.json"] => {
            Handling::Implied("config.openshift.io/v1", "Infrastructure")
        }
        [.., "config", "version.json"] => {
            Handling::Implied("config.openshift.io/v1", "ClusterVersion")
        }
        [.., "config", "node", name] if name.ends_with(".json") => Handling::Implied("v1", "Node"),
        _ => Handling::Text,
    }
}

fn read(mut dump: Dump) -> Vec<ClusterInput> {
    // A file at the top was put there by hand.
    dump.retain(|steps| {
        matches!(
            steps,
            [_] | [
                "config",
                "machines" | "controlplanemachinesets" | "machinehealthchecks",
                _,
                _
            ] | ["machinesets", _, _]
        ) || handling(steps) != Handling::Text
    });
    let mut input = dump.into_input();
    input.content.objects_mut().for_each(mark_masks);
    input.coverage = Coverage::Partial(Why::Selective);
    vec![input]
}

fn mark_masks(object: &mut Object) {
    let value = &object.to_value();
    let in_specs = PROVIDER_SPECS
        .iter()
        .flat_map(|spec| MASKED_IN_SPEC.map(|field| format!("{spec}.{field}")));
    let places = in_specs
        .chain(MASKED.map(str::to_owned))
        .flat_map(|place| Pattern::parse(&place).paths(value));
    let labels = value
        .at("metadata.labels")
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, _)| Path::from("metadata.labels").key(key));
    let is_masked = |path: &Path| {
        path.read(value)
            .word("")
            .is_some_and(|text| text.chars().all(|c| c == 'x' || c == '-'))
    };
    let mut masked: Vec<Path> = places.chain(labels).filter(is_masked).collect();
    if object.kind == CONTROL_PLANE_MACHINE_SET && !value.has("spec.template") {
        masked.push("spec.template".into());
    }
    object.mask(masked);
}
