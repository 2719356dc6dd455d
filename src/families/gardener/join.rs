//! Joins Gardener's objects by shoot, across clusters.

use super::garden::{Garden, present};
use super::kinds::{
    CLUSTER, ETCD, INFRASTRUCTURE, MACHINE, MACHINE_DEPLOYMENT, SHOOT, SHOOT_STATE, WORKER,
    cluster, shoot,
};
use super::shoot::{Shoot, copy_in};
use crate::families::common::kubernetes::SECRET;
use crate::model::{
    Assume, Cluster, Field, Kind, Known, Role, Scope, Side, Text, View, World, meta,
};
use std::collections::HashMap;
use std::sync::Arc;

/// The kinds that show a shoot on a seed even if its Cluster is not in the input.
const ON_SEED: [Kind; 6] = [
    INFRASTRUCTURE,
    MACHINE,
    WORKER,
    MACHINE_DEPLOYMENT,
    ETCD,
    SECRET,
];

struct Joiner<'w> {
    shoots: Vec<Shoot<'w>>,
    /// By technical id. Two gardens may each have a shoot of one name.
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<(String, String), Vec<usize>>,
    /// For the shoots whose Shoot is not in the input.
    any_garden: Arc<Garden<'w>>,
}

/// Every shoot that the input knows anything of, in order of namespace and name.
pub fn shoots(world: &World) -> Vec<Shoot<'_>> {
    let mut joiner = Joiner {
        shoots: Vec::new(),
        by_id: HashMap::new(),
        by_name: HashMap::new(),
        any_garden: Arc::new(Garden::of(world, None)),
    };
    let (gardens, seeds) = (in_order(world, Side::Garden), in_order(world, Side::Seed));
    for garden in &gardens {
        joiner.join_shoots(world, garden);
    }
    for seed in &seeds {
        for object in present(seed, CLUSTER) {
            if !object.is_deleting() {
                joiner.join_cluster(seed, object);
            }
        }
    }
    for garden in &gardens {
        for state in present(garden, SHOOT_STATE) {
            joiner.join_state(garden, state);
        }
    }
    for seed in &seeds {
        for kind in ON_SEED {
            for objects in present(seed, kind).chunk_by(|a, b| a.namespace() == b.namespace()) {
                joiner.join_namespace(seed, objects[0].namespace(), kind);
            }
        }
    }
    let mut shoots = joiner.shoots;
    shoots.sort_by(|a, b| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
    shoots
}

/// One export of a whole landscape may be given as the garden and as a seed. What a cluster holds
/// of the other side counts only where that side's own clusters lack it.
fn is_off_side(cluster: &Cluster, side: Side) -> bool {
    let is_other = |role| (role == Role::Garden) != (side == Side::Garden);
    cluster.role.is_some_and(is_other)
}

fn in_order(world: &World, side: Side) -> Vec<&Cluster> {
    let mut clusters = Vec::from_iter(&world.clusters);
    clusters.sort_by_key(|cluster| is_off_side(cluster, side));
    clusters
}

/// The seed that a shoot's Cluster names in this cluster.
fn seed_named<'w>(holder: &'w Cluster, id: &str) -> Option<&'w str> {
    let object = holder.given(CLUSTER, "", id);
    let object = object.or_assume(None, "the refusal is told where the Cluster is read");
    hint(object, cluster::SEED_NAME)
}

/// The technical ids that a shoot of this name may have: today's, and that of old shoots.
fn likely_ids(namespace: &str, name: &str) -> [String; 2] {
    let project = namespace.strip_prefix("garden-").unwrap_or(namespace);
    [
        format!("shoot--{project}--{name}"),
        format!("shoot-{project}-{name}"),
    ]
}

fn name_from_id(id: &str) -> (String, &str) {
    match id
        .strip_prefix("shoot--")
        .and_then(|rest| rest.split_once("--"))
    {
        Some(("garden", name)) => ("garden".to_owned(), name),
        Some((project, name)) => (format!("garden-{project}"), name),
        None => (id.to_owned(), id),
    }
}

/// A name or an id, for which the join has another source.
fn hint(object: Option<View<'_>>, field: Field<Text>) -> Option<&str> {
    object?.get(field).or_assume(
        None,
        "the shoot's name and its technical id tell each other",
    )
}

/// The later of two copies of a Shoot.
fn newer<'w>(known: Option<View<'w>>, copy: Option<View<'w>>) -> Known<Option<View<'w>>> {
    let (Some(old), Some(new)) = (known, copy) else {
        return Ok(known.or(copy));
    };
    let age = |copy: View| -> Known<_> {
        let version = copy.get(meta::RESOURCE_VERSION)?;
        let version = version.and_then(|version| version.parse::<u64>().ok());
        Ok((copy.get(meta::GENERATION)?, version))
    };
    Ok(if age(new)? > age(old)? { copy } else { known })
}

impl<'w> Joiner<'w> {
    /// Adds a shoot of which no Shoot is known so far.
    fn add(&mut self, namespace: &str, name: &str, id: Option<&str>) -> usize {
        let index = self.shoots.len();
        let ids = id.map_or_else(
            || likely_ids(namespace, name).to_vec(),
            |id| vec![id.to_owned()],
        );
        let is_readable = self.any_garden.is_readable(SHOOT, Scope::In(namespace));
        self.shoots.push(Shoot {
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            technical_id: ids[0].clone(),
            given: is_readable.map(|()| None),
            state: None,
            seeds: Vec::new(),
            garden: self.any_garden.clone(),
            destination: None,
        });
        for id in ids {
            self.by_id.entry(id).or_default().push(index);
        }
        let key = (namespace.to_owned(), name.to_owned());
        self.by_name.entry(key).or_default().push(index);
        index
    }

    /// The shoots that have the namespace and name of a garden's object.
    fn named(&self, object: View) -> Option<&Vec<usize>> {
        let key = (object.namespace().to_owned(), object.name().to_owned());
        self.by_name.get(&key)
    }

    /// Those of the shoots whose garden's Shoot passes the test, or all if none does.
    fn prefer(&self, mut found: Vec<usize>, test: impl Fn(View) -> bool) -> Vec<usize> {
        let passes = |index: &usize| self.shoots[*index].in_garden().is_some_and(&test);
        if found.iter().any(passes) {
            found.retain(passes);
        }
        found
    }

    fn attach(&mut self, index: usize, seed: &'w Cluster, id: &str) {
        let shoot = &mut self.shoots[index];
        if shoot.seeds.is_empty() {
            id.clone_into(&mut shoot.technical_id);
        }
        let is_alike = |other: &&Cluster| seed_named(other, id) == seed_named(seed, id);
        let is_repeated = is_off_side(seed, Side::Seed) && shoot.seeds.iter().any(is_alike);
        if shoot.technical_id == id && !shoot.is_on(seed) && !is_repeated {
            shoot.seeds.push(seed);
        }
    }

    fn join_shoots(&mut self, world: &'w World, holder: &'w Cluster) {
        let objects = present(holder, SHOOT);
        if objects.is_empty() {
            return;
        }
        let garden = Arc::new(Garden::of(world, Some(holder)));
        for object in objects {
            if is_off_side(holder, Side::Garden) && self.named(object).is_some() {
                continue;
            }
            let id = hint(Some(object), shoot::TECHNICAL_ID);
            let index = self.add(object.namespace(), object.name(), id);
            self.shoots[index].given = Ok(Some(object));
            self.shoots[index].garden = garden.clone();
        }
    }

    fn join_cluster(&mut self, seed: &'w Cluster, object: View<'w>) {
        let id = object.name();
        let embedded = object
            .get(cluster::SHOOT)
            .or_assume(None, "it only names the shoot here");
        let found = self.by_id.get(id).cloned().unwrap_or_default();
        // A uid tells namesakes in several gardens apart. With one candidate it proves little: a
        // restored garden has new ones.
        let found = self.prefer(found, |own| own.uid() == hint(embedded, meta::UID));
        let mut found = self.prefer(found, |own| *own.cluster() == seed.name);
        if found.is_empty() {
            let (namespace, name) = name_from_id(id);
            let namespace = hint(embedded, meta::NAMESPACE).unwrap_or(&namespace);
            found.push(self.add(
                namespace,
                hint(embedded, meta::NAME).unwrap_or(name),
                Some(id),
            ));
        }
        for index in found {
            self.attach(index, seed, id);
            let shoot = &mut self.shoots[index];
            if shoot.in_garden().is_some() {
                continue;
            }
            shoot.given = match (shoot.given.clone(), copy_in(object)) {
                (Ok(known), Ok(copy)) => newer(known, copy),
                (known, Ok(None)) | (known @ Ok(Some(_)), Err(_)) => known,
                (_, copy) => copy,
            };
        }
    }

    fn join_state(&mut self, holder: &Cluster, state: View<'w>) {
        let (namespace, name) = (state.namespace(), state.name());
        let by_id = || {
            likely_ids(namespace, name)
                .iter()
                .find_map(|id| self.by_id.get(id))
        };
        let found = self
            .named(state)
            .or_else(by_id)
            .cloned()
            .unwrap_or_default();
        let found = self.prefer(found, |own| own.cluster() == state.cluster());
        let has_state = |index: &usize| self.shoots[*index].state.is_some();
        if is_off_side(holder, Side::Garden) && found.iter().any(has_state) {
            return;
        }
        // A second copy, such as a backup beside the live one, is judged by itself.
        let free = found.into_iter().find(|index| !has_state(index));
        let index = free.unwrap_or_else(|| self.add(namespace, name, None));
        self.shoots[index].state = Some(state);
    }

    fn join_namespace(&mut self, seed: &'w Cluster, namespace: &str, kind: Kind) {
        let found = self.by_id.get(namespace).cloned().unwrap_or_default();
        if found.iter().any(|index| self.shoots[*index].is_on(seed)) {
            return;
        }
        let mut found = self.prefer(found, |own| *own.cluster() == seed.name);
        if found.is_empty() && kind.info().subject {
            let (project, name) = name_from_id(namespace);
            found.push(self.add(&project, name, Some(namespace)));
        }
        for index in found {
            self.attach(index, seed, namespace);
        }
    }
}
