//! `cpms/`: will OpenShift's control plane machine set operator replace a master?

mod controller;
mod fixes;
mod kinds;
mod overview;
mod rules;

use super::common::machine_api::{
    CONTROL_PLANE_MACHINE_SET, INFRASTRUCTURE, MACHINE, NAMESPACE, cluster_infrastructure,
    cluster_version, infrastructure, machine, version_object,
};
use super::common::provider_spec::{Platform, Spec};
use super::{Description, Family, Judging, RuleInfo};
use crate::model::{
    Assume, Change, Cluster, Effect, Field, Finding, Intake, Known, Patch, Scope, State, Subject,
    Text, View, World, Write, known,
};
use controller::{ControlPlane, admission, planning};
use rules::RULES;

/// OpenShift's masters and their ControlPlaneMachineSet.
pub struct Cpms;

impl Family for Cpms {
    fn kinds(&self) -> Vec<&'static Intake> {
        kinds::KINDS.iter().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        RULES.iter().map(|rule| &rule.info).collect()
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        for cluster in clusters(world) {
            let subject = Subject::Cluster(cluster.name.clone());
            match ControlPlane::of(cluster) {
                Ok(Some(plane)) => {
                    judging.apply(RULES, &plane, &subject);
                    judging.show(|| [overview::of(&plane)]);
                }
                Ok(None) => {}
                Err(missing) => {
                    for rule in RULES {
                        judging.lack(&rule.info, &subject, missing.clone());
                    }
                }
            }
        }
    }

    fn effects(&self, state: State) -> Vec<Effect> {
        clusters(state.after)
            .flat_map(|cluster| planning::effects(state, cluster))
            .collect()
    }

    fn answers_for(&self, change: &Change) -> bool {
        [CONTROL_PLANE_MACHINE_SET, MACHINE, INFRASTRUCTURE].contains(&change.current().kind())
    }

    fn defaults(&self, write: Write) -> Option<Patch> {
        admission::defaults(write)
    }

    fn refusal(&self, write: Write) -> Known<Option<String>> {
        Ok(admission::refusal(write)?.map(|refusal| refusal.to_string()))
    }

    fn restates(&self, finding: &Finding, effects: &[Effect]) -> bool {
        let removes_it =
            |effect: &Effect| effect.action.is_removal() && effect.object == finding.object;
        rules::RESTATE_EFFECTS.contains(&finding.rule) && effects.iter().any(removes_it)
    }

    fn describe(&self, cluster: &Cluster) -> Description {
        let name = shown(cluster_infrastructure(cluster), infrastructure::ID);
        let id = shown(version_object(cluster), cluster_version::ID);
        let version = shown(version_object(cluster), cluster_version::DESIRED);
        Description {
            identity: name.or(id).map(str::to_owned),
            version: version.map(|version| format!("OpenShift {version}")),
            platform: platform(cluster),
        }
    }
}

fn platform(cluster: &Cluster) -> Option<&'static str> {
    let machines = cluster.seen(MACHINE, Scope::In(NAMESPACE));
    let first = *machines.or_assume_all("it is only displayed").first()?;
    match Spec::read(first, machine::PROVIDER_SPEC) {
        Ok(Ok(spec)) if spec.platform != Platform::Generic => Some(spec.platform.name()),
        _ => None,
    }
}

fn shown<'w>(object: Known<Option<View<'w>>>, field: Field<Text>) -> Option<&'w str> {
    object
        .and_then(|object| known::first(object, |object| object.get(field)))
        .or_assume(None, "it is only displayed")
}

fn clusters(world: &World) -> impl Iterator<Item = &Cluster> {
    let all = world.clusters.iter();
    all.filter(|cluster| cluster.in_scope(NAMESPACE))
}
