//! Which Machines are a control plane's masters, and whether the input shows them all.

use super::machine_api::{HOME, MACHINE, NAMESPACE, control_plane_set, is_master, set};
use super::many::{self, Latest};
use crate::compare::selector::Selector;
use crate::model::{Cluster, Coverage, Known, Missing, View, known, meta};

/// The masters that the input shows.
#[derive(Clone)]
pub struct Roster<'w> {
    /// By name. Deleting and failed ones are among them.
    pub masters: Vec<View<'w>>,
    /// Fails if a Machine's labels are masked.
    pub decided: Known<()>,
    /// Fails if there may be more, for that reason or any other.
    pub complete: Known<()>,
}

impl<'w> Roster<'w> {
    /// As the control plane machine set operator finds them. It can select no other Machines.
    pub fn selected_among(
        cluster: &'w Cluster,
        set: View<'w>,
        machines: &[View<'w>],
    ) -> Roster<'w> {
        Roster::of(cluster, Some(set), machines, selector_of(set))
    }

    /// By their role label. The set, if there is one, only counts them.
    pub fn by_role(cluster: &'w Cluster, set: Option<View<'w>>) -> Roster<'w> {
        Roster::of(cluster, set, &machines_of(cluster), is_master)
    }

    fn of(
        cluster: &'w Cluster,
        set: Option<View<'w>>,
        machines: &[View<'w>],
        belongs: impl Fn(View) -> Known<bool> + Sync,
    ) -> Roster<'w> {
        let answers = many::filter_map(machines, |machine| {
            let belongs = belongs(machine);
            belongs
                .map(|belongs| belongs.then_some(machine))
                .transpose()
        });
        let (mut masters, doubts) =
            known::partition(answers.into_iter().map(|answer| answer.map(Some)));
        let decided = doubts.into_iter().next().map_or(Ok(()), Err);
        masters.sort_by_key(|master| master.name());
        let is_one = |object: View| {
            object.kind() == MACHINE
                && matches!(object.namespace(), NAMESPACE | "")
                && belongs(object) == Ok(true)
        };
        let found = set.map_or(masters.len(), |set| {
            cluster.found_as_read(masters.len(), set, is_one)
        });
        let is_readable = cluster.is_readable(MACHINE, HOME);
        let counted = is_readable.and_then(|()| holds_all(cluster, set, found));
        Roster {
            masters,
            complete: decided.clone().and(counted),
            decided,
        }
    }
}

fn machines_of(cluster: &Cluster) -> Vec<View<'_>> {
    let machines = cluster.seen(MACHINE, HOME);
    machines.or_assume_all("a roster is not complete while Machines are hidden")
}

/// The Machines that may be the control plane's, by their role or by the set's selector.
pub fn candidates<'w>(cluster: &'w Cluster, set: View<'w>) -> Vec<View<'w>> {
    let selects = selector_of(set);
    let is_ruled_out = |machine| is_master(machine) == Ok(false) && selects(machine) == Ok(false);
    let shares = many::in_shares(&machines_of(cluster), |machines| {
        let mut latest = Latest::new();
        Vec::from_iter(machines.filter(|machine| {
            !latest.answer(machine.spelling_of(meta::LABELS), || is_ruled_out(*machine))
        }))
    });
    shares.concat()
}

/// Fails if the input may lack some masters, of which it has `found`.
pub fn holds_all(cluster: &Cluster, set: Option<View>, found: usize) -> Known<()> {
    let coverage = cluster.coverage(MACHINE, HOME);
    if coverage == Coverage::Listed {
        return Ok(());
    }
    let Some(set) = set else {
        return cluster.covers(MACHINE, HOME);
    };
    let (counted, counted_by) = match set.get(set::COUNTED)? {
        Some(counted) => (counted, set.place(set::COUNTED)),
        None if coverage == Coverage::Implied && cluster.came_as_list(MACHINE) => return Ok(()),
        None => (replicas(set)?, set.place(set::REPLICAS)),
    };
    let counted = usize::try_from(counted).unwrap_or_default();
    cluster.holds_counted(MACHINE, found, counted, counted_by)
}

/// The set's `spec.replicas`, or its default.
pub fn replicas(set: View) -> Known<i64> {
    Ok(set.get(set::REPLICAS)?.unwrap_or(3))
}

/// Tells whether the set selects a Machine.
pub fn selector_of(set: View<'_>) -> impl Fn(View) -> Known<bool> + Sync {
    let selector = set.get(set::SELECTOR).map(Selector::of);
    move |machine| selector.as_ref().map_err(Missing::clone)?.picks(machine)
}

/// The number that ends a master's name.
pub fn name_index(name: &str) -> Option<i32> {
    name.rsplit('-').next()?.parse().ok()
}

/// Whether the Machine has a master's role label, or the set selects it.
pub fn is_control_plane(cluster: &Cluster, machine: View) -> Known<bool> {
    if !matches!(machine.namespace(), NAMESPACE | "") {
        return Ok(false);
    }
    let is_selected = control_plane_set(cluster)
        .and_then(|set| set.map_or(Ok(false), |set| selector_of(set)(machine)));
    known::any([is_master(machine), is_selected])
}
