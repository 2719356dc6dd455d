//! What `diff` compares of machine pools and of Azure's records, and why a pool's machines went.

use super::controller::holds_counted_machines;
use super::kinds::{
    AZURE_MACHINE_POOL, AZURE_POOL_MACHINE, CAPI_CLUSTER, FLEXIBLE_VM, MACHINE_POOL, POOL_LABEL,
    PROVIDER, SCALE_SET, UNIFORM_VM, controller, machine, owner, pool, resource,
};
use super::redact::CONTROLLER_IMAGE;
use crate::compare::changes::Policy;
use crate::families::common::kubernetes::{DEPLOYMENT, container};
use crate::families::history::{Account, Counterparts, Explainer, Span, shifts};
use crate::model::{Both, Cluster, Coverage, Era, Kind, Known, Need, Path, Scope, View};
use std::collections::HashMap;

const TEMPLATE: &str = "spec.template";

const NO_LIST: Need = Need {
    what: "Azure's records in the input need not be all that there are",
    how: "Give both sides the output of the same az commands.",
};

const OF_POOLS: Policy = Policy {
    ignored: &[pool::PROVIDER_IDS.pattern()],
    any_case: &[pool::PROVIDER_ID.pattern()],
    requests: &[pool::SPOT.pattern()],
    ..Policy::PLAIN
};
const OF_OWNERS: Policy = Policy {
    ignored: &[owner::PROVIDER_IDS.pattern()],
    converted: &[
        owner::MIN_READY.pattern(),
        owner::MACHINE_MIN_READY.pattern(),
        owner::DELETION.pattern(),
        owner::DRAIN_TIMEOUT.pattern(),
        owner::DETACH_TIMEOUT.pattern(),
        owner::DELETION_TIMEOUT.pattern(),
        "spec.template.spec.infrastructureRef.apiGroup",
        "spec.template.spec.infrastructureRef.apiVersion",
        "spec.template.spec.infrastructureRef.namespace",
        "spec.template.spec.infrastructureRef.uid",
        "spec.template.spec.bootstrap.configRef.apiGroup",
        "spec.template.spec.bootstrap.configRef.apiVersion",
        "spec.template.spec.bootstrap.configRef.namespace",
        "spec.template.spec.bootstrap.configRef.uid",
    ],
    unordered: &[owner::ZONES.pattern()],
    ..Policy::PLAIN
};
const OF_MACHINES: Policy = Policy {
    any_case: &[machine::PROVIDER_ID.pattern()],
    ..Policy::PLAIN
};
const OF_RECORDS: Policy = Policy {
    ignored: &[resource::SCALE_SET.pattern()],
    unordered: &["zones"],
    any_case: &["imageReference", "plan", "sku"],
    ..Policy::PLAIN
};
const LISTED: [(Kind, &Policy); 3] = [
    (MACHINE_POOL, &OF_OWNERS),
    (CAPI_CLUSTER, &Policy::PLAIN),
    (PROVIDER, &Policy::PLAIN),
];

/// The machines that can take each other's place.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Group<'w> {
    Pool {
        namespace: &'w str,
        name: &'w str,
    },
    /// Its label is absent or masked.
    Alone(&'w str),
}

pub fn account(span: Span<'_>) -> Account<'_> {
    let mut account = Account::default();
    for &clusters in span.clusters {
        for (kind, policy) in LISTED {
            let objects = Counterparts::listed_in(clusters, kind, policy);
            account.objects.extend(objects);
        }
        let mut deployments = Counterparts::listed_in(clusters, DEPLOYMENT, &Policy::PLAIN);
        deployments.retain(|pair| pair.latest().is_some_and(is_controller));
        account.objects.extend(deployments);
        add_pools(span, clusters, &mut account);
    }
    for kind in [SCALE_SET, UNIFORM_VM, FLEXIBLE_VM] {
        account.objects.extend(records(span, kind));
    }
    account
}

fn is_controller(deployment: View) -> bool {
    let mut containers = deployment.each_known(controller::CONTAINERS).into_iter();
    containers.any(|own| {
        let image = own.and_then(|own| own.get(container::IMAGE));
        matches!(image, Ok(Some(image)) if image.contains(CONTROLLER_IMAGE))
    })
}

/// They pair by id, in any letter case.
fn records(span: Span<'_>, kind: Kind) -> Vec<Counterparts<'_>> {
    let mut left = span
        .worlds
        .map(|world| Vec::from_iter(world.resources(kind)));
    let pairs = left.take_pairs(|_, record| record.uid().map(str::to_lowercase));
    let paired = pairs
        .into_iter()
        .map(|pair| Counterparts::new(kind, &OF_RECORDS, pair.map(|record| Ok(Some(record)))));
    let unpaired = Counterparts::of(kind, &OF_RECORDS, left, |_, _| Err(NO_LIST.missing()));
    paired.chain(unpaired).collect()
}

impl<'w> Group<'w> {
    fn of(machine: View<'w>) -> Group<'w> {
        match machine.label(POOL_LABEL) {
            Ok(Some(name)) => Group::of_pool(machine.namespace(), name),
            _ => Group::Alone(machine.name()),
        }
    }

    fn of_pool(namespace: &'w str, name: &'w str) -> Group<'w> {
        Group::Pool { namespace, name }
    }
}

/// How many machines the input has of each pool.
fn census(cluster: &Cluster) -> HashMap<Group<'_>, usize> {
    let seen = cluster.seen(AZURE_POOL_MACHINE, Scope::Everywhere);
    let mut counts = HashMap::new();
    for machine in seen.or_assume_all("too few are a reason for doubt") {
        *counts.entry(Group::of(machine)).or_default() += 1;
    }
    counts
}

/// Fails if the machine's pool counts more than the cluster's files hold.
fn holds_pool_of(cluster: &Cluster, counts: &HashMap<Group, usize>, lacked: View) -> Known<()> {
    let namespace = lacked.namespace();
    if cluster.coverage(AZURE_POOL_MACHINE, Scope::In(namespace)) == Coverage::Listed {
        return Ok(());
    }
    let name = lacked.label(POOL_LABEL)?.unwrap_or_default();
    let Some(own) = cluster.given(AZURE_MACHINE_POOL, namespace, name)? else {
        return Ok(());
    };
    let found = counts.get(&Group::of_pool(namespace, name)).unwrap_or(&0);
    holds_counted_machines(cluster, own, *found)
}

fn add_pools<'w>(span: Span<'w>, clusters: Both<&'w Cluster>, account: &mut Account<'w>) {
    let pools = Counterparts::listed_in(clusters, AZURE_MACHINE_POOL, &OF_POOLS);
    let counts = clusters.map(census);
    let is_counted = |era: Era, lacked| holds_pool_of(clusters.of(era), counts.of(era), lacked);
    let mut machines =
        Counterparts::in_cluster(clusters, AZURE_POOL_MACHINE, &OF_MACHINES, is_counted);
    let mut by_group = HashMap::new();
    for pair in &pools {
        if let Some(own) = pair.latest() {
            by_group.insert(Group::of_pool(own.namespace(), own.name()), pair);
        }
    }
    let groups = shifts(&mut machines, machine::PROVIDER_ID, |_, own| Group::of(own));
    for (group, shifts) in groups {
        let pair = by_group.get(&group);
        let changes = pair.map(|pair| (span.compare)(pair)).unwrap_or_default();
        let edited = changes.edits.into_iter().map(|edit| edit.path);
        let template = Path::from(TEMPLATE);
        let because: Vec<Path> = edited.filter(|path| path.starts_with(&template)).collect();
        let is_compared = pair.is_some_and(|pair| pair.sides.old.is_ok() && pair.sides.new.is_ok());
        let name = match group {
            Group::Pool { name, .. } => Some(name),
            Group::Alone(_) => None,
        };
        let own = pair.and_then(|pair| pair.latest());
        for shift in shifts {
            let mut turnover = shift.turnover("machine", name);
            turnover.is_cause_hidden = because.is_empty() && (changes.is_partial || !is_compared);
            turnover.because = because.clone();
            turnover.explainer = own.map(|own| Explainer::new(own, because.clone()));
            account.machines.push(turnover);
        }
    }
    account.objects.extend(pools);
    account.objects.extend(machines);
}
