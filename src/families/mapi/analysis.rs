//! The masters of an installation that is yet to run, each paired with its Cluster API twin.

use super::conversions::Context;
use super::tables::{MACHINE, TABLES, Table};
use crate::families::legacy::compare::mapping::{self, Field, Side};
use crate::families::legacy::model::{Cluster, Json, Kind, Obj, Object, Path, ROLE_LABEL, World};
use crate::families::legacy::{Missing, Outcome};
use crate::families::legacy_openshift::{self as openshift, CLUSTER_LABEL, NAMESPACE, SPEC};
use serde_json::Value;
use std::collections::BTreeSet;

pub struct Manifests<'w> {
    pub cluster: &'w Cluster,
    pub masters: Vec<&'w Obj>,
    machines: Vec<&'w Obj>,
    infra_machines: Vec<&'w Obj>,
    pub bootstrap: Option<&'w Obj>,
    pub set: Option<&'w Obj>,
    pub pairs: Vec<Pair<'w>>,
    /// Each name that forms no pair: the object to report, and why.
    pub unpaired: Vec<(&'w Obj, Unpaired)>,
    pub context: Context,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unpaired {
    DefinedTwice,
    NoMapiMachine,
    NoCapiSide,
    HalfCapiSide,
    WrongReference,
}

pub struct Pair<'w> {
    pub table: &'static Table,
    pub master: &'w Obj,
    pub machine: &'w Obj,
    pub infra: &'w Obj,
    pub mapi: Value,
    pub capi: Value,
    /// The two documents as the installer's state file has them.
    pub saved_mapi: Option<Value>,
    pub saved_capi: Option<Value>,
}

pub fn analyse(world: &World) -> Vec<Manifests<'_>> {
    world
        .clusters
        .iter()
        .filter(|cluster| cluster.in_scope(NAMESPACE))
        .map(Manifests::of)
        .collect()
}

impl<'w> Manifests<'w> {
    pub fn of(cluster: &'w Cluster) -> Self {
        let manifests = |kind| {
            cluster
                .stored(kind)
                .iter()
                .filter(|object| object.uid.is_none())
        };
        let is_bootstrap = |object: &&Obj| object.name.ends_with("-bootstrap");
        let is_master = |object: &&Obj| {
            let installed_from = object
                .origin
                .file
                .as_deref()
                .is_some_and(|file| file.replace('\\', "/").contains("cluster-api/machines/"));
            let belongs = if cluster.install.is_some() {
                installed_from
            } else {
                object.label("cluster.x-k8s.io/control-plane").is_some()
            };
            belongs && !is_bootstrap(object)
        };
        let infra = || {
            TABLES
                .iter()
                .flat_map(|table| manifests(table.infra_machine))
        };
        let mut this = Manifests {
            cluster,
            masters: manifests(crate::families::legacy::kinds::MACHINE)
                .filter(|machine| machine.label(ROLE_LABEL) == Some("master"))
                .collect(),
            machines: manifests(crate::families::legacy::kinds::CAPI_MACHINE)
                .filter(is_master)
                .collect(),
            infra_machines: infra().filter(is_master).collect(),
            bootstrap: infra().find(is_bootstrap),
            set: openshift::control_plane_set(cluster).filter(|set| set.uid.is_none()),
            pairs: Vec::new(),
            unpaired: Vec::new(),
            context: Context::default(),
        };
        if this.has_both_sides() {
            let names: BTreeSet<&'w str> = this
                .masters
                .iter()
                .copied()
                .chain(this.capi_side())
                .map(|object| object.name.as_str())
                .collect();
            names.into_iter().for_each(|name| this.pair(name));
            this.context = this.read_context();
        }
        this
    }

    pub fn capi_side(&self) -> impl Iterator<Item = &'w Obj> {
        self.machines.iter().chain(&self.infra_machines).copied()
    }

    fn has_both_sides(&self) -> bool {
        !self.masters.is_empty() && self.capi_side().next().is_some()
    }

    pub fn state_copy(&self, object: &Object) -> Option<&'w Obj> {
        self.cluster.install.as_ref()?.state_copy(object)
    }

    fn pair(&mut self, name: &str) {
        let sides = [&self.masters, &self.machines, &self.infra_machines];
        let found = sides.map(|objects| objects.iter().copied().find(|object| object.name == name));
        let Some(first) = found.into_iter().flatten().next() else {
            return;
        };
        let mut duplicates = self
            .cluster
            .install
            .iter()
            .flat_map(|install| &install.duplicates);
        let twice = duplicates.any(|copy| copy.name == name)
            || sides
                .iter()
                .any(|objects| objects.iter().filter(|object| object.name == name).count() > 1);
        let why = match found {
            _ if twice => Unpaired::DefinedTwice,
            [None, ..] => Unpaired::NoMapiMachine,
            [_, None, None] => Unpaired::NoCapiSide,
            [Some(master), Some(machine), Some(infra)] => {
                match table_of(master).filter(|table| table.infra_machine == infra.kind) {
                    Some(table) if machine.text("spec.infrastructureRef.name") == name => {
                        let saved = self.state_copy(infra).map(|infra| {
                            capi_document(infra, self.state_copy(machine).unwrap_or(machine))
                        });
                        return self.pairs.push(Pair {
                            table,
                            mapi: master.at(SPEC).clone(),
                            capi: capi_document(infra, machine),
                            saved_mapi: self.state_copy(master).map(|copy| copy.at(SPEC).clone()),
                            saved_capi: saved,
                            master,
                            machine,
                            infra,
                        });
                    }
                    _ => Unpaired::WrongReference,
                }
            }
            _ => Unpaired::HalfCapiSide,
        };
        self.unpaired.push((first, why));
    }

    fn read_context(&self) -> Context {
        let id = self
            .masters
            .iter()
            .find_map(|master| master.label(CLUSTER_LABEL))
            .unwrap_or_default();
        let mut context = Context {
            id: id.to_owned(),
            ..Context::default()
        };
        let saved = self
            .masters
            .iter()
            .filter_map(|master| self.state_copy(master));
        for spec in saved
            .chain(self.masters.iter().copied())
            .map(|master| master.at(SPEC))
        {
            if let Some((subnet, zone)) = spec
                .word("subnet.id")
                .zip(spec.word("placement.availabilityZone"))
            {
                context
                    .zones
                    .entry(subnet.to_owned())
                    .or_insert_with(|| zone.to_owned());
            }
        }
        context
    }

    /// Counts the subjects of a rule that compares the two sides, and says so if one side is missing.
    pub fn require_both_sides(
        &self,
        subjects: usize,
        outcome: &mut Outcome,
    ) -> Result<(), Missing> {
        outcome.subjects = subjects;
        let has_table = self.masters.iter().any(|master| table_of(master).is_some())
            || self.capi_side().next().is_some();
        if self.cluster.install.is_none() || self.has_both_sides() || !has_table {
            return Ok(());
        }
        outcome.subjects = self.masters.len().max(self.machines.len()).max(1);
        Err(match self.masters.is_empty() {
            true => "the install directory has no Machine API masters (audit it before `create ignition-configs` consumes openshift/)",
            false => "the install directory has no Cluster API masters under cluster-api/machines/ (older installers write none)",
        }
        .into())
    }
}

fn table_of(master: &Object) -> Option<&'static Table> {
    TABLES
        .into_iter()
        .find(|table| table.provider_spec == master.at(SPEC).text("kind"))
}

fn capi_document(infra: &Object, machine: &Object) -> Value {
    let mut document = infra.at("spec").clone();
    Path::default()
        .key(MACHINE)
        .set(&mut document, machine.at("spec").clone());
    document
}

impl Pair<'_> {
    pub fn document(&self, side: Side) -> &Value {
        if side == Side::Left {
            &self.mapi
        } else {
            &self.capi
        }
    }

    pub fn saved(&self, side: Side) -> Option<&Value> {
        if side == Side::Left {
            self.saved_mapi.as_ref()
        } else {
            self.saved_capi.as_ref()
        }
    }

    pub fn fields(&self) -> Vec<Field<Context>> {
        mapping::fields(
            self.table.rows,
            &[(Side::Left, &self.mapi), (Side::Right, &self.capi)],
        )
    }

    pub fn is_masked(&self, field: &Field<Context>) -> bool {
        let capi = field.place(Side::Right).path(&self.capi);
        let in_machine = capi.strip_prefix(&Path::default().key(MACHINE));
        self.master
            .is_masked(Path::from(SPEC).join(field.place(Side::Left).path(&self.mapi)))
            || self.infra.is_masked(Path::from("spec").join(&capi))
            || in_machine.is_some_and(|path| self.machine.is_masked(Path::from("spec").join(path)))
    }

    pub fn differing(&self, context: &Context) -> Vec<Field<Context>> {
        let differs = |field: &Field<Context>| {
            !field.agree((Side::Left, &self.mapi), (Side::Right, &self.capi), context)
        };
        self.fields()
            .into_iter()
            .filter(|field| differs(field) && !self.is_masked(field))
            .collect()
    }

    /// Whether the state file shows an edit to this field on this side.
    pub fn was_edited(&self, field: &Field<Context>, side: Side, context: &Context) -> bool {
        self.saved(side)
            .is_some_and(|saved| field.changed(side, saved, self.document(side), context))
    }
}
