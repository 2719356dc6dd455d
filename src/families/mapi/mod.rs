//! `mapi/`: OpenShift's Machine API: its Machines against Cluster API, against the instances that
//! run and against their MachineSets, and the health of its masters.

mod controller;
mod fixes;
mod history;
mod kinds;
mod mapping;
mod outlines;
mod overview;
mod rules;

pub use controller::masters::{deletion_hangs, is_let_go_early};
pub use fixes::capi_side::{capi_is_unedited, carry_to_capi};

use crate::families::common::machine_api::{MACHINE, MACHINE_SET, NAMESPACE};
use crate::families::history::{Account, Span};
use crate::families::{Family, Judging, RuleInfo};
use crate::model::{
    Action, Change, Cluster, Effect, Finding, Intake, Known, Outline, State, Subject, World, Write,
};
use controller::installer::Manifests;
use controller::instances::Instances;
use controller::masters::Masters;
use controller::mirror::Mirrors;
use controller::stamp::ComparedSets;
use controller::{admission, workers};

/// OpenShift's Machines, MachineSets and install manifests.
pub struct Mapi;

impl Family for Mapi {
    fn kinds(&self) -> Vec<&'static Intake> {
        kinds::KINDS.iter().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::all()
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        for cluster in &world.clusters {
            let subject = Subject::Cluster(cluster.name.clone());
            if cluster.in_scope(NAMESPACE) && judging.wants(rules::ON_MANIFESTS) {
                let manifests = Manifests::of(cluster);
                judging.apply(rules::ON_MANIFESTS, &manifests, &subject);
                judging.show(|| overview::of_manifests(&manifests));
            }
            if judging.wants(rules::ON_INSTANCES) {
                judging.apply(rules::ON_INSTANCES, &Instances::of(cluster), &subject);
            }
            if cluster.in_scope(NAMESPACE) && judging.wants(rules::ON_MASTERS) {
                let masters = Masters::of(cluster);
                judging.apply(rules::ON_MASTERS, &masters, &subject);
                judging.show(|| overview::of_masters(&masters));
            }
            if judging.wants(rules::ON_MACHINE_SETS) {
                let sets = ComparedSets::of(cluster);
                judging.apply(rules::ON_MACHINE_SETS, &sets, &subject);
                judging.show(|| overview::of_machine_sets(&sets));
            }
            if judging.wants(rules::ON_MIRRORS) {
                judging.apply(rules::ON_MIRRORS, &Mirrors::of(cluster), &subject);
            }
        }
    }

    fn effects(&self, state: State) -> Vec<Effect> {
        let clusters = state.after.clusters.iter();
        clusters
            .flat_map(|cluster| workers::effects(state, cluster))
            .collect()
    }

    /// For a master it gives what goes to the Node, and `cpms/` gives the rest.
    fn answers_for(&self, change: &Change) -> bool {
        [MACHINE, MACHINE_SET].contains(&change.current().kind())
    }

    fn outlines(&self) -> &'static [Outline] {
        outlines::OUTLINES
    }

    fn refusal(&self, write: Write) -> Known<Option<String>> {
        admission::refusal(write)
    }

    fn restates(&self, finding: &Finding, effects: &[Effect]) -> bool {
        let says_it =
            |effect: &Effect| effect.action == Action::Ignore && effect.object == finding.object;
        finding.rule == rules::MACHINE_SET_DRIFT.id && effects.iter().any(says_it)
    }

    fn own_name<'w>(&self, cluster: &'w Cluster) -> Option<&'w str> {
        history::infrastructure_name(cluster)
    }

    fn account<'w>(&self, span: Span<'w>) -> Account<'w> {
        history::account(span)
    }
}
