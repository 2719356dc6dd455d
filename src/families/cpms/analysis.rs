//! What the operator sees of one control plane. It builds no findings and no fixes.

use super::domains::{Domain, Domains};
use super::provider_spec::Platform;
use super::verdict::{self, Verdict};
use super::{admission, balance, named_domains};
use crate::families::legacy::compare::selector;
use crate::families::legacy::compare::typed::Decoded;
use crate::families::legacy::compare::version::Version;
use crate::families::legacy::model::{Cluster, Json, Kind, Obj, Object, Patch, Path, World};
use crate::families::legacy_openshift::{
    self as openshift, CLUSTER_LABEL, DOMAINS, MACHINE_TEMPLATE, NAMESPACE, SPEC, TEMPLATE_SPEC,
    ZONE_LABEL,
};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// More than any control plane has. It bounds the work that a wrong `replicas` can ask for.
const MOST_REPLICAS: u64 = 1000;

pub struct ControlPlane<'w> {
    pub cluster: &'w Cluster,
    pub set: Obj,
    pub infrastructure: Option<&'w Obj>,
    pub id: Option<String>,
    pub release: Option<Version>,
    pub replicas: usize,
    pub installed: bool,
    /// The control plane Nodes.
    pub nodes: Vec<&'w Obj>,
    pub template: Option<Template>,
    /// By name.
    pub masters: Vec<Master>,
    /// Faults of the set that halt the operator.
    pub halts: Vec<String>,
    /// Faults of the set that the API server refuses.
    pub refusals: Vec<String>,
}

pub struct Template {
    pub platform: Platform,
    pub decoded: Decoded,
    pub masked: Vec<Path>,
    /// The failure domains, without repeats.
    pub list: Vec<Domain>,
}

pub struct Master {
    pub object: Obj,
    /// The provider spec as written.
    pub written: Value,
    pub masked: Vec<Path>,
    pub decoded: Option<Decoded>,
    pub domain: Option<Domain>,
    pub ready: bool,
    /// Why the operator halts on it.
    pub unusable: Option<String>,
    pub index: Option<i32>,
    pub ambiguous: bool,
    pub verdict: Verdict,
}

pub fn analyse(world: &World) -> Vec<ControlPlane<'_>> {
    let clusters = world
        .clusters
        .iter()
        .filter(|cluster| cluster.in_scope(NAMESPACE));
    clusters
        .filter_map(|cluster| {
            let set = openshift::control_plane_set(cluster)?;
            let selected = |machine: &&Obj| {
                selector::matches(set.at("spec.selector"), |key| machine.label(key))
            };
            Some(ControlPlane::new(
                cluster,
                set.clone(),
                openshift::at_home(cluster, crate::families::legacy::kinds::MACHINE)
                    .filter(selected)
                    .cloned()
                    .collect(),
            ))
        })
        .collect()
}

impl<'w> ControlPlane<'w> {
    fn new(cluster: &'w Cluster, set: Obj, mut machines: Vec<Obj>) -> Self {
        machines.sort_by(|a, b| a.name.cmp(&b.name));
        let infrastructure = cluster
            .stored(crate::families::legacy::kinds::OPEN_SHIFT_INFRASTRUCTURE)
            .iter()
            .find(|object| object.name == "cluster");
        let id = infrastructure.and_then(|object| known(object, "status.infrastructureName"));
        let is_control_plane = |node: &&Obj| {
            [
                "node-role.kubernetes.io/master",
                "node-role.kubernetes.io/control-plane",
            ]
            .iter()
            .any(|role| node.label(role) == Some(""))
        };
        let mut plane = ControlPlane {
            cluster,
            infrastructure,
            id: id
                .or(set.at(MACHINE_TEMPLATE).at("metadata.labels")[CLUSTER_LABEL].as_str())
                .map(str::to_owned),
            release: cluster
                .stored(crate::families::legacy::kinds::CLUSTER_VERSION)
                .first()
                .and_then(|version| release(version)),
            replicas: set
                .at("spec.replicas")
                .as_u64()
                .map_or(3, |replicas| replicas.min(MOST_REPLICAS) as usize),
            installed: machines
                .iter()
                .any(|machine| machine.has("status.phase") || machine.has("status.nodeRef")),
            nodes: cluster
                .stored(crate::families::legacy::kinds::NODE)
                .iter()
                .filter(is_control_plane)
                .collect(),
            template: None,
            masters: Vec::new(),
            halts: Vec::new(),
            refusals: Vec::new(),
            set,
        };
        let template = (!plane.template_is_withheld()).then(|| plane.read_template());
        let template = template.and_then(|read| read.map_err(|halt| plane.halts.push(halt)).ok());
        plane.masters = machines
            .into_iter()
            .map(|machine| plane.read_master(machine, template.as_ref()))
            .collect();
        if let Some(template) = &template {
            plane.refusals = admission::refusals(&plane, template);
            if !plane.lacks_infrastructure(template) {
                plane.judge(template);
            }
        }
        ControlPlane { template, ..plane }
    }

    fn judge(&mut self, template: &Template) {
        let mut masters = std::mem::take(&mut self.masters);
        let assigned = self.assign_indexes(template, &mut masters);
        self.masters = masters;
        let mut halts = BTreeSet::new();
        for position in 0..self.masters.len() {
            let master = &self.masters[position];
            if master.unusable.is_none() {
                match verdict::reach(
                    self,
                    template,
                    master,
                    master.index.and_then(|index| assigned.get(&index)),
                ) {
                    Ok(verdict) => self.masters[position].verdict = verdict,
                    Err(reasons) => halts.extend(reasons),
                }
            }
        }
        self.halts.extend(halts);
    }

    /// The same control plane as it would be after the patches.
    pub fn after(&self, patches: &[Patch]) -> ControlPlane<'w> {
        let patched = |object: &Obj| {
            let patch = patches
                .iter()
                .find(|patch| Arc::ptr_eq(&patch.object, object));
            let value = patch.and_then(|patch| {
                crate::families::legacy::compare::patch::applied(object.value(), &patch.ops)
            });
            value.map_or_else(
                || object.clone(),
                |value| Arc::new(object.with_value(&value)),
            )
        };
        ControlPlane::new(
            self.cluster,
            patched(&self.set),
            self.masters
                .iter()
                .map(|master| patched(&master.object))
                .collect(),
        )
    }

    fn read_template(&self) -> Result<Template, String> {
        let written = self.set.at(TEMPLATE_SPEC);
        let platform = Platform::of(written);
        let masked = self.set.unknown_below(TEMPLATE_SPEC);
        let decoded = platform
            .decode(written, &masked)
            .map_err(|why| format!("the template's provider spec {why}"))?;
        let domains = self.domains(platform);
        let mut list = Vec::new();
        if let Some(named) = self.set.at(DOMAINS).word("platform") {
            if named != platform.name() {
                return Err(format!(
                    "failureDomains.platform is {named}, but the template's platform is {}",
                    platform.name()
                ));
            }
            let may_be_empty = matches!(platform, Platform::Aws | Platform::Azure | Platform::Gcp);
            let entries = self.set.at(DOMAINS)[domains.list_key()]
                .as_array()
                .filter(|entries| may_be_empty || !entries.is_empty());
            for entry in entries
                .ok_or_else(|| format!("failureDomains names {named} but lists no domains"))?
            {
                let domain = domains.listed(entry);
                if !list.contains(&domain) {
                    list.push(domain);
                }
            }
        }
        if platform == Platform::Vsphere
            && !decoded.value.has("workspace")
            && named_domains::has_vsphere_domains(&domains)
        {
            return Err("the template has no workspace, which makes the operator panic".into());
        }
        Ok(Template {
            platform,
            decoded,
            masked,
            list,
        })
    }

    fn read_master(&self, object: Obj, template: Option<&Template>) -> Master {
        let (mut written, mut masked) = (object.at(SPEC).clone(), object.unknown_below(SPEC));
        // Insights masks the zone in the spec, but not in the label.
        let zone = Path::from("placement.availabilityZone");
        if let Some(label) = object.label(ZONE_LABEL).filter(|_| masked.contains(&zone)) {
            zone.set(&mut written, label);
            masked.retain(|path| *path != zone);
        }
        let decoded = template.map(|template| {
            let decoded = Platform::of(&written)
                .decode(&written, &masked)
                .map_err(|why| format!("its provider spec {why}"))?;
            if Platform::of(&written) != template.platform {
                Err("its provider spec is of another platform than the template".to_owned())
            } else if template.platform == Platform::Vsphere
                && !template.list.is_empty()
                && !decoded.value.has("workspace")
            {
                Err("its provider spec has no workspace".to_owned())
            } else {
                Ok(decoded)
            }
        });
        let (decoded, unusable) =
            decoded.map_or((None, None), |result| (result.clone().ok(), result.err()));
        let node_is_ready = match self.node_of(&object) {
            Some(node) => node.value().condition("Ready").text("status") == "True",
            None => !self.knows_every_node(),
        };
        let runs = object.has("status.nodeRef")
            && matches!(object.text("status.phase"), "Running" | "Deleting");
        Master {
            domain: template
                .zip(decoded.as_ref())
                .map(|(template, spec)| self.domains(template.platform).extract(&spec.value)),
            ready: !self.installed || (runs && node_is_ready),
            index: balance::name_index(&object.name),
            ambiguous: false,
            verdict: Verdict::default(),
            object,
            written,
            masked,
            decoded,
            unusable,
        }
    }

    /// Gives each index its domain, and an index to each master whose name has none.
    fn assign_indexes(&self, template: &Template, masters: &mut [Master]) -> BTreeMap<i32, Domain> {
        let domains = self.domains(template.platform);
        let base = domains.extract(&template.decoded.value);
        let mut assigned = BTreeMap::new();
        if !template.list.is_empty() {
            let mut list: Vec<Domain> = template
                .list
                .iter()
                .map(|domain| domain.completed(&base))
                .collect();
            list.sort_by_cached_key(|domain| domains.sort_key(domain));
            let mut oldest_first: Vec<&Master> = masters.iter().collect();
            oldest_first.sort_by_key(|master| master.object.created());
            let have: BTreeMap<i32, Domain> = oldest_first
                .iter()
                .filter_map(|master| master.index.zip(master.domain.clone()))
                .collect();
            let is_leaving = |index: &i32| {
                masters
                    .iter()
                    .all(|master| master.index != Some(*index) || master.object.deleting)
            };
            assigned = balance::assign(
                &list,
                &have,
                &have.keys().copied().filter(is_leaving).collect(),
                self.replicas,
            );
        }
        for master in masters
            .iter_mut()
            .filter(|master| master.index.is_none() && master.unusable.is_none())
        {
            let own = master.domain.as_ref().map(|domain| domain.completed(&base));
            let mut keys = assigned
                .iter()
                .filter(|(_, domain)| Some(*domain) == own.as_ref())
                .map(|(index, _)| *index);
            master.index = keys.next();
            master.ambiguous = keys.next().is_some();
            if master.index.is_none() {
                master.unusable =
                    Some("it has no index: its name ends in no number, and no listed failure domain is its own".into());
            }
        }
        assigned
    }

    pub fn domains(&self, platform: Platform) -> Domains<'_> {
        let infrastructure = self
            .infrastructure
            .map_or(&Value::Null, |object| object.value());
        Domains {
            platform,
            infrastructure,
            id: self.id.as_deref().unwrap_or_default(),
        }
    }

    pub fn template_is_withheld(&self) -> bool {
        let kind = Path::from(TEMPLATE_SPEC).key("kind");
        self.set
            .masked()
            .iter()
            .any(|masked| kind.starts_with(masked))
    }

    pub fn lacks_infrastructure(&self, template: &Template) -> bool {
        self.domains(template.platform).are_named()
            && !template.list.is_empty()
            && self.infrastructure.is_none()
    }
}

impl Master {
    /// Whether the field is masked on either side.
    pub fn cannot_be_compared(&self, template: &Template, field: &Path) -> bool {
        template
            .masked
            .iter()
            .chain(&self.masked)
            .any(|masked| masked.overlaps(field))
    }

    pub fn needs_update(&self) -> bool {
        !self.verdict.differences.is_empty()
    }
}

pub fn known<'o>(object: &'o Object, path: &str) -> Option<&'o str> {
    object.word(path).filter(|_| !object.is_masked(path))
}

fn release(version: &Object) -> Option<Version> {
    let from_channel = || Version::parse(version.text("spec.channel").rsplit('-').next()?);
    Version::parse(version.text("status.desired.version"))
        .or_else(from_channel)
        .map(|Version(major, minor, _)| Version(major, minor, 0))
}
