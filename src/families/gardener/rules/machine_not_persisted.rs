//! Migrate saves only the Machines that it reaches from a MachineDeployment.

use crate::families::gardener::controller::machines::{Owners, has_vm, parent};
use crate::families::gardener::kinds::{CLUSTER, MACHINE, MACHINE_DEPLOYMENT, MACHINE_SET, SHOOT};
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Cluster, Coverage, Fault, Kind, Known, Role, Scope, View, known, meta};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/machine-not-persisted",
        run_by: RunBy::AuditAndPreflight,
        subjects: &[MACHINE, MACHINE_SET],
        evidence: &[SHOOT, CLUSTER, MACHINE_DEPLOYMENT],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A move would leave a Machine behind, and delete its VM",
            cause: "A move saves only the Machines that belong to a MachineSet that belongs to a \
                    MachineDeployment: by owner reference or, with no owner at all, by the label \
                    `name`. This one has been detached.",
            consequence: "After the move the destination finds a VM with no Machine, and deletes \
                          it without draining its node.",
            remedy: "Give the Machine back to its MachineSet, or drain and delete it before the \
                     move.",
        },
    },
    subjects,
    causes: &[Cause {
        id: "detached",
        test: detached,
    }],
};

fn subjects(shoot: &Shoot) -> Known<usize> {
    if shoot.is_restoring()? {
        return Ok(0);
    }
    let (machines, _) = shoot.on_seeds(MACHINE).split();
    Ok(machines.len().max(usize::from(shoot.holder().is_some())))
}

fn detached(shoot: &Shoot) -> Known<Faults> {
    let (_, hidden) = shoot.on_seeds(MACHINE).split();
    let mut faults = Faults::none().lacking(hidden);
    faults.add(unlisted(shoot));
    for seed in &shoot.seeds {
        faults.add(on_seed(shoot, seed));
    }
    Ok(faults)
}

/// Finds nothing, but lacks the Machines if the shoot should have some and none were looked for.
fn unlisted(shoot: &Shoot) -> Known<Faults> {
    let scope = Scope::In(&shoot.technical_id);
    let shows_machines = |cluster: &Cluster| match cluster.all(MACHINE, scope) {
        Ok(all) => !all.is_empty() || cluster.coverage(MACHINE, scope) == Coverage::Listed,
        Err(_) => false,
    };
    let sources = shoot
        .seeds
        .iter()
        .filter(|seed| seed.role != Some(Role::DestinationSeed));
    // A small landscape has its garden and a seed in one cluster.
    let garden = shoot.in_garden().and(shoot.garden.clusters.first());
    let mut holders = sources.chain(garden.filter(|garden| garden.role.is_none()));
    let is_shown = holders.any(|cluster| shows_machines(cluster));
    if is_shown || shoot.holder().is_none() || !shoot.should_have_machines()? {
        return Ok(Faults::none());
    }
    let kinds = [MACHINE, MACHINE_SET, MACHINE_DEPLOYMENT].into_iter();
    let absent =
        kinds.filter(|kind| *kind == MACHINE || shoot.on_seeds(*kind).split().0.is_empty());
    Ok(Faults::none().lacking(absent.map(|kind| shoot.lacks_on_seed(kind))))
}

fn on_seed(shoot: &Shoot, seed: &Cluster) -> Faults {
    let owners = owners_of(shoot, seed, MACHINE_SET).and_then(|sets| {
        let deployments = owners_of(shoot, seed, MACHINE_DEPLOYMENT)?;
        Ok(Owners { sets, deployments })
    });
    Faults::of_each(
        seed.seen(MACHINE, Scope::In(&shoot.technical_id)),
        |machine| {
            if machine.is_deleting() {
                return Ok(None);
            }
            let is_saved = owners
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|all| all.save(machine));
            if !known::all([has_vm(machine), known::not(is_saved)])? {
                return Ok(None);
            }
            has_no_masked_link(seed, machine)?;
            left_behind(shoot, machine).map(Some)
        },
    )
}

/// With Machines and none of these, the input is more likely partial than the shoot broken.
fn owners_of<'w>(shoot: &Shoot, seed: &'w Cluster, kind: Kind) -> Known<Vec<View<'w>>> {
    let scope = Scope::In(&shoot.technical_id);
    seed.covers(kind, scope)?;
    let seen = seed.seen(kind, scope);
    let mut owners = seen.or_assume_all("`has_no_masked_link` looks for the others");
    owners.retain(|owner| !owner.is_deleting());
    if owners.is_empty() {
        return Err(shoot.lacks_on_seed(kind));
    }
    Ok(owners)
}

/// Fails if a masked namespace, an owner's or its own, may be all that makes it seem detached.
fn has_no_masked_link(seed: &Cluster, machine: View) -> Known<()> {
    let scope = match machine.get(meta::NAMESPACE) {
        Ok(_) => Scope::MeantFor(machine.namespace()),
        Err(_) => Scope::Everywhere,
    };
    let [sets, deployments] = [MACHINE_SET, MACHINE_DEPLOYMENT].map(|kind| {
        let seen = seed.seen(kind, scope);
        let mut owners = seen.or_assume_all("they can only put a finding in doubt");
        owners.retain(|owner| !owner.is_deleting());
        owners
    });
    let possible = Owners { sets, deployments };
    if possible.save(machine) == Ok(false) {
        return Ok(());
    }
    machine.get(meta::NAMESPACE)?;
    for owner in possible.sets.iter().chain(&possible.deployments) {
        owner.get(meta::NAMESPACE)?;
    }
    Ok(())
}

fn left_behind(shoot: &Shoot, machine: View) -> Known<Fault> {
    let why = match parent(machine, MACHINE_SET)? {
        Some(name) => format!("it points to {name}, which is no MachineSet of a MachineDeployment"),
        None => "no MachineSet owns it".to_owned(),
    };
    let summary = format!("A move would leave this Machine behind: {why}");
    Ok(shoot.fault(shoot.on_move(), machine, summary))
}
