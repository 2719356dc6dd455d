use super::running::{View, each_machine};
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{Cluster, Finding, Fix, Json, Kind, Obj, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use crate::families::legacy_openshift::{self as openshift, SPEC, TEMPLATE_SPEC, ZONE_LABEL};
use crate::families::mapi::Check;

pub const RULE: Rule<Check> = Rule {
    id: "mapi/instance-mismatch",
    subjects: &[crate::families::legacy::kinds::MACHINE],
    evidence: &[
        crate::families::legacy::kinds::NODE,
        crate::families::legacy::kinds::CONTROL_PLANE_MACHINE_SET,
    ],
    sides: ["instance", "Machine"],
    strategies: &["record-instance"],
    check: Check::Cluster(check),
    explanation: Explanation {
        title: "A running instance is not what its Machine says",
        cause: "An edit to the Machine was ignored, or the instance was resized by hand. The evidence is the labels of the \
                Machine and its Node, on AWS, Azure and GCP; disks and the rest cannot be seen from inside a cluster.",
        consequence: "No controller reconciles them. A ControlPlaneMachineSet judges by the spec, and a replacement will \
                      not be what runs now.",
        remedy: "Record the real type in the Machine. To get the type that was meant, change the template afterwards and \
                 let the Machine be replaced.",
    },
};

/// A field of a provider spec, and the labels that tell what the instance really has.
struct Evidence {
    provider_spec: &'static str,
    field: &'static str,
    is_type: bool,
    any_case: bool,
    machine_label: Option<&'static str>,
    node_label: Option<&'static str>,
}

const TYPE: Evidence = Evidence {
    provider_spec: "AWSMachineProviderConfig",
    field: "instanceType",
    is_type: true,
    any_case: false,
    machine_label: Some("machine.openshift.io/instance-type"),
    node_label: Some("node.kubernetes.io/instance-type"),
};
const ZONE: Evidence = Evidence {
    field: "placement.availabilityZone",
    is_type: false,
    machine_label: Some(ZONE_LABEL),
    node_label: Some("topology.kubernetes.io/zone"),
    ..TYPE
};
const EVIDENCE: [Evidence; 5] = [
    TYPE,
    ZONE,
    Evidence {
        provider_spec: "AzureMachineProviderSpec",
        field: "vmSize",
        any_case: true,
        ..TYPE
    },
    Evidence {
        provider_spec: "AzureMachineProviderSpec",
        field: "zone",
        node_label: None,
        ..ZONE
    },
    // GCP copies the Machine's label from its spec.
    Evidence {
        provider_spec: "GCPMachineProviderSpec",
        field: "machineType",
        machine_label: None,
        ..TYPE
    },
];

fn check(cluster: &Cluster, outcome: &mut Outcome) -> Decided {
    let judged = each_machine(cluster, |machine, view| judge(cluster, machine, &view));
    outcome.subjects = judged.len();
    for (findings, type_is_known) in judged {
        findings
            .into_iter()
            .for_each(|finding| outcome.report(finding));
        if !type_is_known {
            outcome.skip(
                "no label tells the instance type of a running Machine (add: oc get nodes -o yaml)",
            );
        }
    }
    Ok(())
}

/// Nothing, if the Machine is no subject.
fn judge(cluster: &Cluster, machine: &Obj, view: &View) -> Option<(Vec<Finding>, bool)> {
    let status = &view.status;
    if status.phase.as_deref() != Some("Running")
        || !matches!(status.authority.as_deref(), None | Some("" | "MachineAPI"))
    {
        return None;
    }
    let spec = serde_json::to_value(&view.spec.provider_spec.value).ok()?;
    let mut rows = EVIDENCE
        .iter()
        .filter(|row| row.provider_spec == spec.text("kind"))
        .peekable();
    rows.peek()?;
    let node = status
        .node_ref
        .as_ref()
        .and_then(|node| cluster.stored_one(crate::families::legacy::kinds::NODE, "", &node.name));
    let (mut findings, mut type_is_known) = (Vec::new(), false);
    for row in rows {
        let own = label(machine, row.machine_label);
        let Some(real) = own.or_else(|| label(node?, row.node_label)) else {
            continue;
        };
        let (claimed, path) = (spec.spelt(row.field), || Path::from(SPEC).join(row.field));
        if !machine.masked().is_empty() && machine.is_masked(path()) {
            continue;
        }
        type_is_known |= row.is_type;
        if claimed == real
            || (row.any_case && claimed.eq_ignore_ascii_case(real))
            || (!row.is_type && claimed.is_empty())
        {
            continue;
        }
        let summary = format!(
            "The instance has another {} than its Machine says",
            if row.is_type { "type" } else { "zone" }
        );
        let finding = Finding::new(Severity::Warning, machine, summary)
            .expecting(path(), real)
            .related(node);
        findings.push(match row.is_type {
            true => finding.fixes(own.map(|real| record_instance(cluster, machine, row.field, real))),
            false => finding.remedy("There is no patch, because the instance's subnet is unknown. Replace the Machine, or correct its zone and subnet together."),
        });
    }
    Some((findings, type_is_known))
}

fn label<'o>(object: &'o Obj, key: Option<&str>) -> Option<&'o str> {
    let is_masked = |key| {
        !object.masked().is_empty() && object.is_masked(Path::from("metadata.labels").key(key))
    };
    object
        .label(key.filter(|key| !is_masked(key))?)
        .filter(|value| !value.is_empty())
}

fn record_instance(cluster: &Cluster, machine: &Obj, field: &str, real: &str) -> Fix {
    let set = openshift::control_plane_set(cluster);
    let is_safe = set
        .is_some_and(|set| !openshift::is_active(set) || set.at(TEMPLATE_SPEC).text(field) == real);
    let disruptive = machine.is_master() && !is_safe;
    let effect = match disruptive {
        true => {
            "The instance is not touched, but an Active ControlPlaneMachineSet with another type in its template replaces the master."
        }
        false => {
            "The instance is not touched. To get the type that was meant, change the template afterwards."
        }
    };
    let patch = patch::set(machine, Path::from(SPEC).join(field), real);
    Fix {
        disruptive,
        assumes: Some("the instance that runs, not the Machine's spec, is to be recorded".into()),
        lasting: disruptive.then_some("a replacement that has begun goes on"),
        ..Fix::new(
            "record-instance",
            "Set the Machine's spec to the type that runs.",
            effect,
            [patch],
        )
    }
}
