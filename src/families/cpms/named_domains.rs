//! vSphere and Nutanix failure domains, which the Infrastructure object defines by name.

use super::domains::Domains;
use super::provider_spec::Platform;
use crate::families::legacy::model::{Json, Path};
use serde_json::{Value, json};

const VM_GROUP: &str = "zoneAffinity.hostGroup.vmGroup";

pub fn fields(platform: Platform) -> &'static [&'static str] {
    match platform {
        Platform::Nutanix => &["failureDomain", "cluster", "subnets"],
        _ => &["workspace", "template", "network"],
    }
}

pub fn defined<'a>(domains: &Domains<'a>) -> &'a [Value] {
    domains.infrastructure.items(&format!(
        "spec.platformSpec.{}.failureDomains",
        domains.list_key()
    ))
}

pub fn definition<'a>(domains: &Domains<'a>, name: &str) -> Option<&'a Value> {
    defined(domains)
        .iter()
        .find(|domain| domain.text("name") == name)
}

pub fn has_vsphere_domains(domains: &Domains) -> bool {
    domains.infrastructure.text("spec.platformSpec.type") == "VSphere"
        && !defined(domains).is_empty()
}

pub fn name_of<'a>(domains: &Domains<'a>, spec: &Value) -> Option<&'a str> {
    if domains.platform == Platform::Nutanix {
        return definition(domains, spec.text("failureDomain.name"))?.word("name");
    }
    let workspace = spec.at("workspace");
    let holds = |domain: &&Value| {
        let pairs = [
            ("server", "server"),
            ("datacenter", "topology.datacenter"),
            ("datastore", "topology.datastore"),
            ("vmGroup", VM_GROUP),
        ];
        pairs
            .iter()
            .all(|(field, defined)| workspace.text(field) == domain.text(defined))
            && clean(workspace.text("resourcePool")) == clean(domain.text("topology.resourcePool"))
    };
    defined(domains)
        .iter()
        .find(holds)
        .filter(|_| has_vsphere_domains(domains))?
        .word("name")
}

pub fn inject(domains: &Domains, name: &str, spec: &mut Value) -> Result<(), String> {
    if name.is_empty() {
        return Ok(());
    }
    let domain = definition(domains, name).ok_or(name)?;
    match domains.platform {
        Platform::Nutanix => inject_nutanix(domain, spec),
        _ => inject_vsphere(domain, domains.id, spec),
    }
    Ok(())
}

fn inject_nutanix(domain: &Value, spec: &mut Value) {
    let identifier = |of: &Value| json!({"type": of.text("type").to_lowercase(), "uuid": of["uuid"], "name": of["name"]});
    Path::from("failureDomain").set(spec, json!({"name": domain["name"]}));
    Path::from("cluster").set(spec, identifier(&domain["cluster"]));
    Path::from("subnets").set(
        spec,
        domain
            .items("subnets")
            .iter()
            .map(identifier)
            .collect::<Value>(),
    );
}

fn inject_vsphere(domain: &Value, id: &str, spec: &mut Value) {
    let topology = &domain["topology"];
    let or = |field: &str, otherwise: String| topology.word(field).map_or(otherwise, str::to_owned);
    let workspace = json!({
        "server": domain.text("server"),
        "datacenter": topology.text("datacenter"),
        "datastore": topology.text("datastore"),
        "vmGroup": domain.text(VM_GROUP),
        "resourcePool": or("resourcePool", clean(&format!("/{}/Resources", topology.text("computeCluster")))),
        "folder": or("folder", format!("/{}/vm/{id}", topology.text("datacenter"))),
    });
    Path::from("workspace").set(spec, workspace);
    let template = or(
        "template",
        format!(
            "{id}-rhcos-{}-{}",
            domain.text("region"),
            domain.text("zone")
        ),
    );
    Path::from("template").set(spec, last_segment(&template));

    let networks = topology.items("networks");
    if !networks.is_empty()
        && spec
            .items("network.devices[0].addressesFromPools")
            .is_empty()
    {
        Path::from("network.devices").set(spec, json!([]));
    }
    for (index, network) in networks.iter().enumerate() {
        Path::from("network.devices")
            .index(index)
            .key("networkName")
            .set(spec, network.clone());
    }
}

pub fn clear(platform: Platform, spec: &mut Value) {
    if platform == Platform::Nutanix {
        return fields(platform)
            .iter()
            .for_each(|field| drop(Path::from(*field).remove(spec)));
    }
    let mut pooled: Vec<Value> = spec
        .items("network.devices")
        .iter()
        .filter(|device| device.has("addressesFromPools"))
        .cloned()
        .collect();
    for device in &mut pooled {
        ["networkName", "ipAddrs", "gateway"]
            .iter()
            .for_each(|field| drop(Path::from(*field).remove(device)));
    }
    // The operator panics on a nil workspace.
    Path::from("workspace").set(spec, json!({}));
    Path::from("template").set(spec, "");
    Path::from("network.devices").put(
        spec,
        if pooled.is_empty() {
            Value::Null
        } else {
            pooled.into()
        },
    );
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Go's `path.Clean`.
fn clean(path: &str) -> String {
    let rooted = path.starts_with('/');
    let mut steps: Vec<&str> = Vec::new();
    for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
        match (step, steps.last()) {
            ("..", Some(last)) if *last != ".." => drop(steps.pop()),
            ("..", _) if rooted => {}
            _ => steps.push(step),
        }
    }
    format!("{}{}", if rooted { "/" } else { "" }, steps.join("/"))
}
