//! The masters of an installation that is yet to run, each paired with its Cluster API twin.

use super::pair::{Objects, Pair, mapi_document};
use crate::families::Unit;
use crate::families::common::machine_api::{
    CLUSTER_LABEL, HOME, MACHINE, ROLE_LABEL, control_plane_set,
};
use crate::families::common::masters::holds_all;
use crate::families::mapi::kinds::{
    CAPI_MACHINE, MASTER_MANIFESTS, capi_machine, instance, provider,
};
use crate::families::mapi::mapping::{Context, TABLES, Table};
use crate::model::{Assume, Cluster, Kind, Known, Missing, Need, Provenance, Scope, View, known};
use std::collections::BTreeSet;

const CONTROL_PLANE_LABEL: &str = "cluster.x-k8s.io/control-plane";

pub const WHOLE_DIRECTORY: Need = Need {
    what: "only a part of the install directory was given",
    how: "Give the directory that holds openshift/ and cluster-api/.",
};
pub const STATE_FILE: Need = Need {
    what: "the installer's state file is not in the input, and only it shows which values were \
           edited",
    how: "Audit the whole install directory, with its .openshift_install_state.json.",
};
const MAPI_SIDE: Need = Need {
    what: "the install directory has no master Machines under openshift/",
    how: "Audit it before `openshift-install create ignition-configs` consumes that folder. \
          A user-provisioned installation removes them on purpose.",
};
const CAPI_SIDE: Need = Need {
    what: "the install directory has no masters under cluster-api/machines/",
    how: "Older installers write none, and build the masters from openshift/ instead.",
};
const MAPPED_VERSION: Need = Need {
    what: "its API version has other fields than those that this release can compare",
    how: "Compare it with the master's Machine under openshift/ by hand.",
};

/// The manifests of one cluster's masters.
pub struct Manifests<'w> {
    pub cluster: &'w Cluster,
    pub set: Known<Option<View<'w>>>,
    /// The Machine API's.
    pub masters: Vec<View<'w>>,
    capi_machines: Vec<View<'w>>,
    pub infra_machines: Vec<View<'w>>,
    pub bootstrap: Option<View<'w>>,
    pub context: Context,
    pub pairs: Vec<Pair<'w>>,
    pub unpaired: Vec<Unpaired<'w>>,
    /// Why some object may or may not be a master's.
    pub undecided: Vec<Missing>,
    /// That, and why some name may or may not form a pair.
    pub doubts: Vec<Missing>,
}

impl Unit for Manifests<'static> {
    type Of<'w> = Manifests<'w>;
}

/// A name that forms no pair.
pub struct Unpaired<'w> {
    /// The Machine API Machine, else the Cluster API Machine, else the infra machine.
    pub object: View<'w>,
    pub flaw: Flaw,
}

/// Why a name forms no pair.
#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    DefinedTwice,
    NoMapiMachine,
    NoCapiSide,
    NoCapiMachine,
    NoInfraMachine,
    WrongReference,
    WrongPlatform,
}

/// Sorts out the masters' manifests, and remembers the objects that may be among them.
struct Picker<'w> {
    cluster: &'w Cluster,
    undecided: Vec<(View<'w>, Missing)>,
}

impl<'w> Picker<'w> {
    fn manifests(&self, kind: Kind) -> Vec<View<'w>> {
        let seen = self.cluster.seen(kind, Scope::Everywhere);
        let mut objects = seen.or_assume_all("`Manifests::all_read` asks what could not be read");
        objects.retain(|object| object.provenance() == Provenance::Manifest);
        objects
    }

    fn pick(&mut self, kind: Kind, belongs: impl Fn(View) -> Known<bool>) -> Vec<View<'w>> {
        let mut picked = Vec::new();
        for object in self.manifests(kind) {
            match belongs(object) {
                Ok(true) => picked.push(object),
                Ok(false) => {}
                Err(missing) => self.undecided.push((object, missing)),
            }
        }
        picked
    }
}

impl<'w> Manifests<'w> {
    pub fn of(cluster: &'w Cluster) -> Manifests<'w> {
        let mut picker = Picker {
            cluster,
            undecided: Vec::new(),
        };
        let on_capi_side = |object: View| is_on_capi_side(cluster, object);
        let masters = picker.pick(MACHINE, |machine| {
            Ok(machine.label(ROLE_LABEL)? == Some("master"))
        });
        let capi_machines = picker.pick(CAPI_MACHINE, on_capi_side);
        let infra_kinds = TABLES.map(|table| table.infra_machine);
        let infra_machines = infra_kinds.map(|kind| picker.pick(kind, on_capi_side));
        let mut all_infra = infra_kinds
            .into_iter()
            .flat_map(|kind| picker.manifests(kind));
        let is_manifest = |set: &View| set.provenance() == Provenance::Manifest;

        let mut manifests = Manifests {
            cluster,
            set: control_plane_set(cluster).map(|set| set.filter(is_manifest)),
            context: context_of(cluster, &masters),
            masters,
            capi_machines,
            infra_machines: infra_machines.concat(),
            bootstrap: all_infra.find(|object| is_bootstrap(*object)),
            pairs: Vec::new(),
            unpaired: Vec::new(),
            undecided: Vec::new(),
            doubts: Vec::new(),
        };
        manifests.pair_up(picker.undecided);
        manifests
    }

    fn pair_up(&mut self, undecided: Vec<(View<'w>, Missing)>) {
        let sure = self.masters.iter().copied().chain(self.capi_side());
        let mut names: BTreeSet<&str> = sure.map(View::name).collect();
        let may_have = |is_mapi: bool| {
            let mut objects = undecided.iter();
            objects.any(|(object, _)| (object.kind() == MACHINE) == is_mapi)
        };
        let may_have_mapi = !self.masters.is_empty() || may_have(true);
        let may_have_capi = self.capi_side().next().is_some() || may_have(false);
        if self.cluster.install.is_none() && !(may_have_mapi && may_have_capi) {
            return;
        }
        for (object, missing) in undecided {
            names.remove(object.name());
            self.undecided.push(missing.clone());
            self.doubts.push(missing);
        }
        if !self.has_both_sides() {
            return;
        }
        for name in names {
            if let Err(missing) = self.pair(name) {
                self.doubts.push(missing);
            }
        }
    }

    fn pair(&mut self, name: &str) -> Known<()> {
        let sides = [&self.masters, &self.capi_machines, &self.infra_machines].map(|side| {
            let namesakes = side.iter().copied().filter(|object| object.name() == name);
            namesakes.collect::<Vec<View>>()
        });
        let Some(object) = sides.iter().flatten().next().copied() else {
            return Ok(());
        };
        let flaw = match sides.each_ref().map(Vec::as_slice) {
            _ if self.duplicates_of(name).next().is_some() => Flaw::DefinedTwice,
            [[_, _, ..], _, _] | [_, [_, _, ..], _] | [_, _, [_, _, ..]] => Flaw::DefinedTwice,
            [[], _, _] => self.all_masters().map(|()| Flaw::NoMapiMachine)?,
            [_, [], []] => self.all_read().map(|()| Flaw::NoCapiSide)?,
            [_, [], _] => self.all_read().map(|()| Flaw::NoCapiMachine)?,
            [_, _, []] => self.all_read().map(|()| Flaw::NoInfraMachine)?,
            [_, [machine], _] if !machine.is(capi_machine::INFRA_MACHINE, name)? => {
                Flaw::WrongReference
            }
            [&[master], &[capi_machine], &[infra_machine]] => {
                return self.compare(Objects {
                    master,
                    capi_machine,
                    infra_machine,
                });
            }
        };
        self.unpaired.push(Unpaired { object, flaw });
        Ok(())
    }

    fn compare(&mut self, objects: Objects<'w>) -> Known<()> {
        let infra = objects.infra_machine;
        let table = table_of(objects.master)?.filter(|table| table.infra_machine == infra.kind());
        let Some(table) = table else {
            self.unpaired.push(Unpaired {
                object: objects.master,
                flaw: Flaw::WrongPlatform,
            });
            return Ok(());
        };
        if table.unmapped_versions.contains(&infra.version()) {
            return Err(MAPPED_VERSION.of(infra.title()));
        }
        let install = self.cluster.install.as_ref();
        self.pairs
            .push(Pair::of(table, objects, install, &self.context)?);
        Ok(())
    }

    pub fn capi_side(&self) -> impl Iterator<Item = View<'w>> {
        let objects = self.capi_machines.iter().chain(&self.infra_machines);
        objects.copied()
    }

    pub fn duplicates_of(&self, name: &str) -> impl Iterator<Item = View<'w>> {
        let install = self.cluster.install.iter();
        install.flat_map(move |install| install.duplicates_of(name))
    }

    pub fn saved_copy(&self, object: View) -> Option<View<'w>> {
        self.cluster.install.as_ref()?.saved_copy(object)
    }

    fn has_both_sides(&self) -> bool {
        !self.masters.is_empty() && self.capi_side().next().is_some()
    }

    /// Fails if a manifest that is not in the input may lie in a damaged file, or in a part of the
    /// install directory that was not given.
    fn all_read(&self) -> Known<()> {
        for kind in MASTER_MANIFESTS.iter().chain([&CAPI_MACHINE]) {
            self.cluster.is_readable(*kind, HOME)?;
        }
        match &self.cluster.install {
            Some(install) if !install.has_all_of_openshift || !install.has_all_capi_machines => {
                Err(WHOLE_DIRECTORY.missing())
            }
            _ => Ok(()),
        }
    }

    /// Fails if the Machine API may have masters that are not in the input.
    pub fn all_masters(&self) -> Known<()> {
        self.all_read()?;
        holds_all(self.cluster, self.set.clone()?, self.masters.len())
    }

    /// What keeps a rule on the pairs from passing, whatever those say.
    pub fn unseen(&self) -> Vec<Missing> {
        let doubts = self.doubts.iter().cloned();
        doubts.chain(self.all_masters().err()).collect()
    }

    /// The subjects of a rule on the pairs. A doubt may hide one.
    pub fn pair_count(&self) -> Known<usize> {
        self.name_count()?;
        Ok(self.pairs.len() + self.doubts.len())
    }

    /// The names that either side has. It fails if an install directory has only one side.
    pub fn name_count(&self) -> Known<usize> {
        let names = self.pairs.len() + self.unpaired.len();
        if let Some(missing) = self.doubts.first()
            && names == 0
        {
            return Err(missing.clone());
        }
        if self.cluster.install.is_none() || self.has_both_sides() {
            return Ok(names);
        }
        if self.capi_side().next().is_some() {
            self.all_read()?;
            return Err(MAPI_SIDE.missing());
        }
        let mapped = self
            .masters
            .iter()
            .map(|master| Ok(table_of(*master)?.is_some()));
        if !known::any(mapped)? {
            return Ok(0);
        }
        self.all_read()?;
        Err(CAPI_SIDE.missing())
    }
}

fn is_bootstrap(object: View) -> bool {
    object.name().ends_with("-bootstrap")
}

fn is_on_capi_side(cluster: &Cluster, object: View) -> Known<bool> {
    if is_bootstrap(object) {
        return Ok(false);
    }
    match &cluster.install {
        Some(install) => Ok(install.builds_from(object)),
        None => Ok(object.label(CONTROL_PLANE_LABEL)?.is_some()),
    }
}

fn table_of(master: View) -> Known<Option<&'static Table>> {
    let Some(spec) = master.get(instance::PROVIDER)? else {
        return Ok(None);
    };
    let kind = spec.get(provider::KIND)?;
    Ok(TABLES
        .into_iter()
        .find(|table| Some(table.provider_spec) == kind))
}

fn context_of(cluster: &Cluster, masters: &[View]) -> Context {
    let labelled = known::find(masters, |master| Ok(master.label(CLUSTER_LABEL)?.is_some()));
    let id = labelled.and_then(|master| known::first(master, |master| master.label(CLUSTER_LABEL)));
    let saved = masters
        .iter()
        .filter_map(|master| cluster.install.as_ref()?.saved_copy(*master));
    let read = |master| {
        let why = "a master whose provider spec is masked forms no pair, which skips the rules";
        mapi_document(master).or_assume(Default::default(), why)
    };
    Context {
        id: id.map(|id| id.unwrap_or_default().to_owned()),
        specs: saved.chain(masters.iter().copied()).map(read).collect(),
    }
}
