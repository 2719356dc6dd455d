//! Joins Gardener's objects by shoot, across clusters.

use super::analysis::{Embedded, Shoot};
use crate::families::legacy::model::{Cluster, Json, Kind, Obj, World};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The kinds that show a shoot on a seed even if nothing else of it is known.
const ON_SEED: [Kind; 4] = [
    crate::families::legacy::kinds::INFRASTRUCTURE,
    crate::families::legacy::kinds::MCM_MACHINE,
    crate::families::legacy::kinds::WORKER,
    crate::families::legacy::kinds::SECRET,
];

struct Joiner<'w> {
    world: &'w World,
    shoots: Vec<Shoot<'w>>,
    /// By technical id. Two gardens may each have a shoot of one name.
    by_id: BTreeMap<String, Vec<usize>>,
    by_name: BTreeMap<(String, String), Vec<usize>>,
}

/// Every shoot that the input knows anything of, by namespace and name.
pub fn analyse(world: &World) -> Vec<Shoot<'_>> {
    // Rules read the tree of nearly every one of these, and building them is most of their time.
    let read = [
        crate::families::legacy::kinds::SHOOT,
        crate::families::legacy::kinds::GARDENER_CLUSTER,
        crate::families::legacy::kinds::INFRASTRUCTURE,
        crate::families::legacy::kinds::MCM_MACHINE,
    ];
    read.iter()
        .flat_map(|kind| world.stored(*kind))
        .collect::<Vec<_>>()
        .par_iter()
        .for_each(|object| _ = object.value());
    let mut joiner = Joiner {
        world,
        shoots: Vec::new(),
        by_id: BTreeMap::new(),
        by_name: BTreeMap::new(),
    };
    for object in world.stored(crate::families::legacy::kinds::SHOOT) {
        let index = joiner.add(
            &object.namespace,
            &object.name,
            object.word("status.technicalID"),
        );
        joiner.shoots[index].shoot = Some(Embedded::itself(object));
    }
    for cluster in &world.clusters {
        cluster
            .stored(crate::families::legacy::kinds::GARDENER_CLUSTER)
            .iter()
            .filter(|object| !object.deleting)
            .for_each(|object| joiner.join_cluster(cluster, object));
    }
    world
        .stored(crate::families::legacy::kinds::SHOOT_STATE)
        .for_each(|state| joiner.join_state(state));
    for cluster in &world.clusters {
        for kind in ON_SEED {
            for objects in cluster
                .stored(kind)
                .chunk_by(|a, b| a.namespace == b.namespace)
            {
                joiner.join_namespace(cluster, &objects[0].namespace, kind.info().subject);
            }
        }
    }
    let mut shoots = joiner.shoots;
    for shoot in &mut shoots {
        shoot.destination = shoot
            .shoot
            .and_then(|shoot| shoot.value.word("spec.seedName"))
            .map(str::to_owned);
    }
    shoots.sort_by(|a, b| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
    shoots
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

impl<'w> Joiner<'w> {
    fn add(&mut self, namespace: &str, name: &str, id: Option<&str>) -> usize {
        let index = self.shoots.len();
        let ids = id.map_or_else(
            || likely_ids(namespace, name).to_vec(),
            |id| vec![id.to_owned()],
        );
        self.shoots.push(Shoot {
            world: self.world,
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            technical_id: ids[0].clone(),
            shoot: None,
            state: None,
            seeds: Vec::new(),
            preflight: false,
            destination: None,
        });
        ids.into_iter()
            .for_each(|id| self.by_id.entry(id).or_default().push(index));
        self.by_name
            .entry((namespace.to_owned(), name.to_owned()))
            .or_default()
            .push(index);
        index
    }

    /// Of several shoots of one name, those whose Shoot is in this very cluster, if there are any.
    fn nearest(&self, mut found: Vec<usize>, cluster: &str) -> Vec<usize> {
        let is_here = |index: &usize| {
            self.shoots[*index]
                .shoot
                .is_some_and(|shoot| &*shoot.holder.cluster == cluster)
        };
        if found.iter().any(is_here) {
            found.retain(is_here);
        }
        found
    }

    fn attach(&mut self, index: usize, cluster: &'w Cluster, id: &str) {
        let shoot = &mut self.shoots[index];
        if shoot.seeds.is_empty() {
            shoot.technical_id = id.to_owned();
        }
        if shoot.technical_id == id && shoot.seeds.iter().all(|seed| seed.name != cluster.name) {
            shoot.seeds.push(cluster);
        }
    }

    fn join_cluster(&mut self, cluster: &'w Cluster, object: &'w Obj) {
        let copy = Embedded::copy(object, "spec.shoot");
        let uid = object.word("spec.shoot.metadata.uid");
        let mut found = self.by_id.get(&object.name).cloned().unwrap_or_default();
        // A uid tells namesakes in several gardens apart. With one candidate it proves little: a restored garden has new ones.
        let has_uid = |index: &usize| {
            self.shoots[*index]
                .shoot
                .is_some_and(|shoot| shoot.value.word("metadata.uid") == uid)
        };
        if found.iter().any(has_uid) {
            found.retain(has_uid);
        }
        let mut found = self.nearest(found, &cluster.name);
        if found.is_empty() {
            let (namespace, name) = name_from_id(&object.name);
            let meta = object.at("spec.shoot.metadata");
            found.push(self.add(
                meta.word("namespace").unwrap_or(&namespace),
                meta.word("name").unwrap_or(name),
                Some(&object.name),
            ));
        }
        for index in found {
            self.attach(index, cluster, &object.name);
            let age = |shoot: Embedded| {
                (
                    shoot.at("metadata.generation").as_i64(),
                    shoot.text("metadata.resourceVersion").parse::<u64>().ok(),
                )
            };
            let known = &mut self.shoots[index].shoot;
            if known.is_none_or(|known| {
                known.holder.kind != crate::families::legacy::kinds::SHOOT
                    && copy.is_some_and(|copy| age(copy) > age(known))
            }) {
                *known = copy;
            }
        }
    }

    fn join_state(&mut self, state: &'w Obj) {
        let named = self
            .by_name
            .get(&(state.namespace.clone(), state.name.clone()))
            .cloned();
        let by_id = || {
            likely_ids(&state.namespace, &state.name)
                .iter()
                .find_map(|id| self.by_id.get(id).cloned())
        };
        let found = self.nearest(named.or_else(by_id).unwrap_or_default(), &state.cluster);
        // A second copy, such as a backup beside the live one, is judged by itself.
        let free = found
            .into_iter()
            .find(|index| self.shoots[*index].state.is_none());
        let index = free.unwrap_or_else(|| self.add(&state.namespace, &state.name, None));
        self.shoots[index].state = Some(state);
    }

    fn join_namespace(&mut self, cluster: &'w Cluster, namespace: &str, is_subject: bool) {
        let found = self.by_id.get(namespace).cloned().unwrap_or_default();
        if found.iter().any(|index| {
            self.shoots[*index]
                .seeds
                .iter()
                .any(|seed| seed.name == cluster.name)
        }) {
            return;
        }
        let mut found = self.nearest(found, &cluster.name);
        if found.is_empty() && is_subject {
            let (project, name) = name_from_id(namespace);
            found.push(self.add(&project, name, Some(namespace)));
        }
        found
            .into_iter()
            .for_each(|index| self.attach(index, cluster, namespace));
    }
}
