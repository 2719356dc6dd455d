//! vSphere and Nutanix failure domains, which the Infrastructure defines and the set only names.

use super::flaw::Flaw;
use crate::families::common::machine_api::cluster_infrastructure;
use crate::families::common::provider_spec::{Facts, Platform, Spec};
use crate::families::cpms::kinds::platform_spec;
use crate::model::{Cluster, Json, Known, Path, known};
use serde_json::{Value, json};

const VM_GROUP: &str = "zoneAffinity.hostGroup.vmGroup";
const DEVICES: &str = "network.devices";

/// The failure domains that the Infrastructure defines for one platform.
#[derive(Clone)]
pub struct Definitions {
    platform: Platform,
    entries: Vec<Value>,
    /// The operator looks for a vSphere master's domain only if this holds.
    is_vsphere: Known<bool>,
}

impl Definitions {
    pub fn of(cluster: &Cluster, platform: Platform) -> Known<Definitions> {
        let object = cluster_infrastructure(cluster)?.ok_or_else(Facts::no_infrastructure)?;
        let field = match platform {
            Platform::Nutanix => platform_spec::NUTANIX_DOMAINS,
            _ => platform_spec::VSPHERE_DOMAINS,
        };
        Ok(Definitions {
            platform,
            entries: object.get(field)?.unwrap_or_default().items("").to_vec(),
            is_vsphere: object.is(platform_spec::TYPE, "VSphere"),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.entries.iter().find(|entry| entry.text("name") == name)
    }

    pub fn has_vsphere_domains(&self) -> Known<bool> {
        known::all([Ok(!self.is_empty()), self.is_vsphere.clone()])
    }

    /// The name of the domain that the spec lies in.
    pub fn name_of(&self, spec: &Spec) -> Known<Option<&str>> {
        if self.platform == Platform::Nutanix {
            let entry = self.get(spec.text("failureDomain.name")?);
            return Ok(entry.and_then(|entry| entry.word("name")));
        }
        if !self.has_vsphere_domains()? {
            return Ok(None);
        }
        for entry in &self.entries {
            if holds_workspace(entry, spec)? {
                return Ok(entry.word("name"));
            }
        }
        Ok(None)
    }

    pub fn inject(&self, name: &str, id: &Known<&str>, spec: &mut Spec) -> Result<(), Flaw> {
        if name.is_empty() {
            return Ok(());
        }
        let entry = self.get(name).ok_or_else(|| Flaw::Undefined(name.into()))?;
        if self.platform == Platform::Nutanix {
            inject_nutanix(entry, spec);
        } else {
            inject_workspace(entry, id, spec);
            inject_networks(entry.items("topology.networks"), spec);
        }
        Ok(())
    }
}

/// The fields of a provider spec that a named domain decides.
pub fn fields(platform: Platform) -> [&'static str; 3] {
    match platform {
        Platform::Nutanix => ["failureDomain", "cluster", "subnets"],
        _ => ["workspace", "template", DEVICES],
    }
}

fn holds_workspace(entry: &Value, spec: &Spec) -> Known<bool> {
    let pairs = [
        ("workspace.server", "server"),
        ("workspace.datacenter", "topology.datacenter"),
        ("workspace.datastore", "topology.datastore"),
        ("workspace.vmGroup", VM_GROUP),
    ];
    let alike = pairs.map(|(field, defined)| Ok(spec.text(field)? == entry.text(defined)));
    let same_pool = spec
        .text("workspace.resourcePool")
        .map(|pool| clean(pool) == clean(entry.text("topology.resourcePool")));
    known::all(alike.into_iter().chain([same_pool]))
}

fn inject_nutanix(entry: &Value, spec: &mut Spec) {
    let identifier = |of: &Value| {
        let form = of.text("type").to_lowercase();
        json!({"type": form, "uuid": of["uuid"], "name": of["name"]})
    };
    let subnets = entry.items("subnets").iter().map(identifier);
    spec.put("failureDomain", Ok(json!({"name": entry["name"]})));
    spec.put("cluster", Ok(identifier(&entry["cluster"])));
    spec.put("subnets", Ok(subnets.collect()));
}

fn inject_workspace(entry: &Value, id: &Known<&str>, spec: &mut Spec) {
    let topology = &entry["topology"];
    let datacenter = topology.text("datacenter");
    let defined = |field: &str| topology.word(field).map(str::to_owned);
    let root_pool = || clean(&format!("/{}/Resources", topology.text("computeCluster")));
    let workspace = json!({
        "server": entry.text("server"),
        "datacenter": datacenter,
        "datastore": topology.text("datastore"),
        "vmGroup": entry.text(VM_GROUP),
        "resourcePool": defined("resourcePool").unwrap_or_else(root_pool),
    });
    spec.put("workspace", Ok(workspace));

    let folder = match defined("folder") {
        Some(folder) => Ok(folder),
        None => id.clone().map(|id| format!("/{datacenter}/vm/{id}")),
    };
    spec.put("workspace.folder", folder.map(Value::from));

    let (region, zone) = (entry.text("region"), entry.text("zone"));
    let image = match defined("template") {
        Some(image) => Ok(image),
        None => id.clone().map(|id| format!("{id}-rhcos-{region}-{zone}")),
    };
    spec.put("template", image.map(|path| path.rsplit('/').next().into()));
}

fn inject_networks(networks: &[Value], spec: &mut Spec) {
    if networks.is_empty() {
        return;
    }
    match spec.is_empty("network.devices[0].addressesFromPools") {
        Ok(true) => spec.put(DEVICES, Ok(json!([]))),
        Ok(false) => {}
        Err(missing) => return spec.put(DEVICES, Err(missing)),
    }
    for (index, network) in networks.iter().enumerate() {
        let name = Path::from(DEVICES).index(index).key("networkName");
        spec.put(name, Ok(network.clone()));
    }
}

/// Takes out of a written spec what any named domain puts back.
pub fn clear(platform: Platform, spec: &mut Value) {
    if platform == Platform::Nutanix {
        for field in fields(platform) {
            Path::from(field).remove(spec);
        }
        return;
    }
    let mut pooled = spec.items(DEVICES).to_vec();
    pooled.retain(|device| device.has("addressesFromPools"));
    for device in &mut pooled {
        for field in ["networkName", "ipAddrs", "gateway"] {
            Path::from(field).remove(device);
        }
    }
    // The operator crashes on a nil workspace.
    Path::from("workspace").set(spec, json!({}));
    Path::from("template").set(spec, "");
    if pooled.is_empty() {
        Path::from(DEVICES).remove(spec);
    } else {
        Path::from(DEVICES).set(spec, pooled);
    }
}

/// Go's `path.Clean`.
fn clean(path: &str) -> String {
    let is_rooted = path.starts_with('/');
    let mut steps: Vec<&str> = Vec::new();
    for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
        match (step, steps.last()) {
            ("..", Some(last)) if *last != ".." => drop(steps.pop()),
            ("..", _) if is_rooted => {}
            _ => steps.push(step),
        }
    }
    format!("{}{}", if is_rooted { "/" } else { "" }, steps.join("/"))
}
