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
use crate::families::{Family, Judging, Question, RuleInfo};
use crate::model::{
    Action, Change, Cluster, Effect, Finding, Intake, Known, Outline, Overview, State, Subject,
    World, Write,
};
use controller::installer::Manifests;
use controller::instances::Instances;
use controller::machine_sets::MachineSets;
use controller::masters::Masters;
use controller::mirror::Mirrors;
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
                judging.apply(rules::ON_MANIFESTS, &Manifests::of(cluster), &subject);
            }
            if judging.wants(rules::ON_INSTANCES) {
                judging.apply(rules::ON_INSTANCES, &Instances::of(cluster), &subject);
            }
            if cluster.in_scope(NAMESPACE) && judging.wants(rules::ON_MASTERS) {
                judging.apply(rules::ON_MASTERS, &Masters::of(cluster), &subject);
            }
            if judging.wants(rules::ON_MACHINE_SETS) {
                judging.apply(rules::ON_MACHINE_SETS, &MachineSets::of(cluster), &subject);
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

    fn overviews(&self, world: &World, question: Question) -> Vec<Overview> {
        let mut overviews = Vec::new();
        for cluster in &world.clusters {
            if cluster.in_scope(NAMESPACE) && question.wants(rules::ON_MANIFESTS) {
                overviews.extend(overview::of_manifests(cluster));
            }
            if cluster.in_scope(NAMESPACE) && question.wants(rules::ON_MASTERS) {
                overviews.extend(overview::of_masters(cluster));
            }
            if question.wants(rules::ON_MACHINE_SETS) {
                overviews.extend(overview::of_machine_sets(cluster));
            }
        }
        overviews
    }
}
