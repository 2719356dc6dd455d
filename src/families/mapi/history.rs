//! What `diff` compares of an OpenShift cluster, and which of its Machines succeed which.

use super::controller::authority::controller_of;
use super::controller::machine_sets::{MachineSets, SET_LABEL};
use super::kinds::{
    CAPI_MACHINE, CAPI_MACHINE_SET, MASTER_MANIFESTS, MIRROR_NAMESPACE, instance, machine_set,
    owner,
};
use crate::compare::changes::{Decoded, Policy, covered};
use crate::families::common::machine_api::{
    CLUSTER_LABEL, CLUSTER_VERSION, CONTROL_PLANE_MACHINE_SET, INFRASTRUCTURE, MACHINE,
    MACHINE_HEALTH_CHECK, MACHINE_SET, cluster_infrastructure, cluster_version, control_plane_set,
    infrastructure, machine, set,
};
use crate::families::common::masters::{Roster, is_control_plane, name_index};
use crate::families::common::provider_spec;
use crate::families::history::{
    Account, Counterparts, Explainer, Shift, Span, Turnover, shifts, shows_absence,
};
use crate::model::{
    Assume, Both, Cluster, Coverage, Era, Field, Kind, Known, Missing, Partly, Path, Scope, View,
    known,
};
use std::cell::LazyCell;
use std::collections::BTreeMap;

const fn with_provider_spec(at: Field<Partly>) -> Policy {
    Policy {
        decoded: Some(Decoded {
            at: at.pattern(),
            edits: provider_spec::edits,
        }),
        ..Policy::PLAIN
    }
}

const OF_MACHINES: Policy = Policy {
    status: &[machine::PHASE.pattern()],
    ..with_provider_spec(machine::PROVIDER_SPEC)
};
const OF_CONTROL_PLANES: Policy = Policy {
    unordered: &["spec.template.machines_v1beta1_machine_openshift_io.failureDomains[*]"],
    ..with_provider_spec(set::PROVIDER_SPEC)
};
const OF_VERSIONS: Policy = Policy {
    status: &[cluster_version::DESIRED.pattern()],
    ..Policy::PLAIN
};
/// Cluster API's versions have other fields throughout.
const OF_CLUSTER_API: Policy = Policy {
    converted: &["spec"],
    ..Policy::PLAIN
};
const LISTED: [(Kind, &Policy); 6] = [
    (CONTROL_PLANE_MACHINE_SET, &OF_CONTROL_PLANES),
    (MACHINE_SET, &with_provider_spec(machine_set::PROVIDER_SPEC)),
    (MACHINE_HEALTH_CHECK, &Policy::PLAIN),
    (INFRASTRUCTURE, &Policy::PLAIN),
    (CLUSTER_VERSION, &OF_VERSIONS),
    (CAPI_MACHINE_SET, &Policy::PLAIN),
];

/// The Machines that can take each other's place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group<'w> {
    Index(i32),
    /// A master whose name ends in no index.
    Master(&'w str),
    Set {
        namespace: &'w str,
        name: &'w str,
    },
    Alone {
        namespace: &'w str,
        name: &'w str,
    },
}

/// The `infrastructureName`, or else the one that most Machines or sets are labelled with.
pub fn infrastructure_name(cluster: &Cluster) -> Option<&str> {
    let why = "a cluster with no name pairs as the only one left";
    let own = cluster_infrastructure(cluster)
        .and_then(|object| known::first(object, |object| object.get(infrastructure::ID)));
    let by_label = |kind| {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for object in cluster.seen(kind, Scope::Everywhere).or_assume_all(why) {
            if let Ok(Some(name)) = object.label(CLUSTER_LABEL) {
                *counts.entry(name).or_default() += 1;
            }
        }
        counts.remove("");
        let most = counts.into_iter().max_by_key(|(_, count)| *count);
        most.map(|(name, _)| name)
    };
    let labelled = [MACHINE, CONTROL_PLANE_MACHINE_SET, MACHINE_SET];
    own.or_assume(None, why)
        .or_else(|| labelled.into_iter().find_map(by_label))
}

pub fn account(span: Span<'_>) -> Account<'_> {
    let mut account = Account::default();
    for &clusters in span.clusters {
        for (kind, policy) in LISTED {
            let objects = Counterparts::listed_in(clusters, kind, policy);
            account.objects.extend(objects);
        }
        add_machines(clusters, &mut account);
        add_cluster_api(clusters, &mut account);
    }
    account
}

/// These come and go with the machines that they describe. Only an edit of one is told, and none
/// of a copy that a controller keeps in step.
fn add_cluster_api<'w>(clusters: Both<&'w Cluster>, account: &mut Account<'w>) {
    let kinds = MASTER_MANIFESTS.iter().filter(|kind| **kind != MACHINE);
    for kind in kinds.chain([&CAPI_MACHINE]) {
        for mut pair in Counterparts::listed_in(clusters, *kind, &OF_CLUSTER_API) {
            pair.is_told_elsewhere = pair
                .both()
                .is_none_or(|both| both.new.namespace() == MIRROR_NAMESPACE);
            account.objects.push(pair);
        }
    }
}

fn add_machines<'w>(clusters: Both<&'w Cluster>, account: &mut Account<'w>) {
    let shortfalls = clusters.map(|cluster| LazyCell::new(move || Shortfalls::of(cluster)));
    let mut machines = Counterparts::in_cluster(clusters, MACHINE, &OF_MACHINES, |era, lacked| {
        let group = Group::of(clusters.of(era.other()), lacked);
        shortfalls.of(era).spare(group)
    });
    let groups = shifts(&mut machines, instance::PROVIDER_ID, |era, machine| {
        Group::of(clusters.of(era), machine).or_assume(
            Group::alone(machine),
            "it is then told without its successor",
        )
    });
    for (group, shifts) in groups {
        let told = shifts.into_iter().map(|shift| tell(clusters, group, shift));
        account.machines.extend(told);
    }
    account.objects.extend(machines);
}

impl<'w> Group<'w> {
    fn of(cluster: &'w Cluster, machine: View<'w>) -> Known<Group<'w>> {
        if is_control_plane(cluster, machine)? {
            let index = name_index(machine.name());
            return Ok(index.map_or(Group::Master(machine.name()), Group::Index));
        }
        let namespace = machine.namespace();
        let name = match controller_of(machine)? {
            Some(owner) if owner.is(owner::KIND, MACHINE_SET.name())? => owner.get(owner::NAME)?,
            Some(_) => None,
            // A set adopts an orphan with its label.
            None => machine.label(SET_LABEL)?.filter(|name| {
                let is_held = matches!(cluster.given(MACHINE_SET, namespace, name), Ok(Some(_)));
                is_held || shows_absence(cluster, MACHINE_SET, namespace).is_err()
            }),
        };
        Ok(name.map_or(Group::alone(machine), |name| Group::Set { namespace, name }))
    }

    fn alone(machine: View<'w>) -> Group<'w> {
        Group::Alone {
            namespace: machine.namespace(),
            name: machine.name(),
        }
    }
}

/// Where the sets of one side count more Machines than its files hold.
struct Shortfalls<'w> {
    masters: Known<()>,
    sets: BTreeMap<&'w str, Missing>,
}

impl<'w> Shortfalls<'w> {
    fn of(cluster: &'w Cluster) -> Shortfalls<'w> {
        let mut shortfalls = Shortfalls {
            masters: Ok(()),
            sets: BTreeMap::new(),
        };
        if cluster.coverage(MACHINE, Scope::Everywhere) == Coverage::Listed {
            return shortfalls;
        }
        shortfalls.masters =
            control_plane_set(cluster).and_then(|set| Roster::by_role(cluster, set).complete);
        for set in MachineSets::of(cluster).0 {
            let (found, counted_by) = (set.machines.len(), set.object.place(machine_set::COUNTED));
            let holds_all = set.absent().and_then(|absent| {
                cluster.holds_counted(MACHINE, found, found + absent, counted_by)
            });
            if let Err(missing) = holds_all {
                shortfalls.sets.insert(set.object.name(), missing);
            }
        }
        shortfalls
    }

    /// Fails if a Machine of the group may be among those that the files lack.
    fn spare(&self, group: Known<Group>) -> Known<()> {
        let doubt = match group {
            Ok(Group::Index(_) | Group::Master(_)) => return self.masters.clone(),
            Ok(Group::Set { name, .. }) => self.sets.get(name),
            Ok(Group::Alone { .. }) => None,
            Err(_) => self.masters.as_ref().err().or(self.sets.values().next()),
        };
        doubt.cloned().map_or(Ok(()), Err)
    }
}

fn tell(clusters: Both<&Cluster>, group: Group, shift: Shift) -> Turnover {
    let mut turnover = match group {
        Group::Index(_) | Group::Master(_) => shift.turnover("master", None),
        Group::Set { name, .. } => shift.turnover("machine", Some(name)),
        Group::Alone { .. } => shift.turnover("machine", None),
    };
    let mut edited = Vec::new();
    if let Shift::Replaced(machines) = shift {
        let specs = machines.map(|machine| machine.get(machine::PROVIDER_SPEC));
        turnover.is_cause_hidden = true;
        if let (Ok(old), Ok(new)) = (specs.old, specs.new) {
            let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
            let is_partial = !(old.unknown.is_empty() && new.unknown.is_empty());
            let edits = provider_spec::edits(&covered(old), &covered(new));
            edited.extend(edits.into_iter().map(|edit| edit.path));
            turnover.is_cause_hidden = is_partial && edited.is_empty();
        }
    }
    let below = |field: Field<Partly>| -> Vec<Path> {
        let base = Path::from(field.pattern());
        edited.iter().map(|path| base.join(path)).collect()
    };
    turnover.because = below(machine::PROVIDER_SPEC);
    let made_from = |era: Era| match group {
        Group::Index(_) | Group::Master(_) => control_plane_set(clusters.of(era)),
        Group::Set { namespace, name } => clusters.of(era).given(MACHINE_SET, namespace, name),
        Group::Alone { .. } => Ok(None),
    };
    let set = known::first([Era::New, Era::Old], made_from);
    turnover.explainer = set.or_assume(None, "it is only shown").map(|set| {
        let paths = if !shift.is_replacement() {
            vec![set.path_of(machine_set::REPLICAS)]
        } else if set.kind() == MACHINE_SET {
            below(machine_set::PROVIDER_SPEC)
        } else {
            below(set::PROVIDER_SPEC)
        };
        Explainer::new(set, paths)
    });
    turnover
}
