//! Two healthy seeds, `old` and `new`, and one ordinary shoot on the first.

use crate::support::*;
use serde_json::{Value, json};

pub const PROVIDERS: [&str; 5] = ["aws", "azure", "gcp", "openstack", "local"];
pub const MOVE: &str = "preflight --garden garden.json --source-seed source.json --to new";
const ID: &str = "shoot--post--letters";
const CORE: &str = "core.gardener.cloud/v1beta1";
const EXTENSIONS: &str = "extensions.gardener.cloud/v1alpha1";
const MCM: &str = "machine.sapcloud.io/v1alpha1";

pub struct Landscape {
    pub garden: Vec<Value>,
    pub source: Vec<Value>,
}

fn object(api_version: &str, kind: &str, name: &str, mut body: Value) -> Value {
    (body["apiVersion"], body["kind"]) = (api_version.into(), kind.into());
    body["metadata"]["name"] = name.into();
    if let Some((namespace, name)) = name.split_once('/') {
        body["metadata"]["namespace"] = namespace.into();
        body["metadata"]["name"] = name.into();
    }
    body["metadata"]["generation"] = 1.into();
    body
}

fn seed(name: &str) -> Value {
    let body = json!({
        "spec": {
            "backup": {"provider": "store"},
            "dns": {"internal": {"domain": "internal.example.net", "type": "names"}},
            "networks": {"pods": "10.1.128.0/17", "services": "10.1.64.0/18"},
            "provider": {"type": "host", "zones": ["a", "b", "c"]},
        },
        "status": {
            "conditions": [
                {"type": "GardenletReady", "status": "True"},
                {"type": "SeedSystemComponentsHealthy", "status": "True"},
            ],
            "gardener": {"version": "v1.148.2"},
            "observedGeneration": 1,
        },
    });
    object(CORE, "Seed", name, body)
}

fn shoot(provider: &str) -> Value {
    let pool = json!({
        "name": "main",
        "minimum": 1,
        "maximum": 2,
        "zones": ["1"],
        "machine": {"type": "big", "image": {"name": "gardenlinux", "version": "1877.5.0"}},
    });
    let config = json!({"zoned": true, "networks": {"workers": "10.250.0.0/19"}});
    let body = json!({
        "spec": {
            "cloudProfile": {"kind": "CloudProfile", "name": "cloud"},
            "kubernetes": {"version": "1.33.4"},
            "networking": {"nodes": "10.250.0.0/16", "type": "calico"},
            "provider": {"type": provider, "infrastructureConfig": config, "workers": [pool]},
            "seedName": "old",
        },
        "status": {
            "conditions": [
                {"type": "ControlPlaneHealthy", "status": "True", "reason": "ControlPlaneRunning"},
            ],
            "gardener": {"version": "v1.148.2"},
            "lastOperation": {
                "type": "Reconcile",
                "state": "Succeeded",
                "lastUpdateTime": "2026-07-14T09:30:00Z",
            },
            "observedGeneration": 1,
            "seedName": "old",
            "technicalID": ID,
        },
    });
    object(CORE, "Shoot", "garden-post/letters", body)
}

fn registration(provider: &str) -> Value {
    let offers = [
        ("BackupBucket", "store"),
        ("BackupEntry", "store"),
        ("ControlPlane", "host"),
        ("DNSRecord", "names"),
        ("Network", "calico"),
        ("OperatingSystemConfig", "gardenlinux"),
        ("ControlPlane", provider),
        ("Infrastructure", provider),
        ("Worker", provider),
    ];
    let resources = offers.map(|(kind, name)| json!({"kind": kind, "type": name}));
    object(
        CORE,
        "ControllerRegistration",
        "all",
        json!({"spec": {"resources": resources}}),
    )
}

fn owned_by(kind: &str, name: &str) -> Value {
    json!({"ownerReferences": [{"apiVersion": MCM, "kind": kind, "name": name, "uid": name}]})
}

impl Landscape {
    pub fn on(provider: &str) -> Landscape {
        let on_seed =
            |api, kind, name: &str, body| object(api, kind, &format!("{ID}/{name}"), body);
        let (deployment, set) = (format!("{ID}-main-z1"), format!("{ID}-main-z1-6d4f8"));
        let etcd = json!({
            "spec": {"replicas": 1},
            "status": {"ready": true, "conditions": [{"type": "BackupReady", "status": "True"}]},
        });
        let profile = object(
            CORE,
            "CloudProfile",
            "cloud",
            json!({"spec": {"type": provider}}),
        );
        let copies = json!({
            "spec": {"shoot": shoot(provider), "seed": seed("old"), "cloudProfile": profile},
        });
        let machine =
            json!({"metadata": owned_by("MachineSet", &set), "spec": {"providerID": "vm"}});
        Landscape {
            garden: vec![
                shoot(provider),
                seed("old"),
                seed("new"),
                profile,
                registration(provider),
            ],
            source: vec![
                object(EXTENSIONS, "Cluster", ID, copies),
                on_seed("druid.gardener.cloud/v1alpha1", "Etcd", "etcd-main", etcd),
                on_seed(
                    MCM,
                    "MachineDeployment",
                    &deployment,
                    json!({"spec": {"replicas": 1, "template": {}}}),
                ),
                on_seed(
                    MCM,
                    "MachineSet",
                    &set,
                    json!({"metadata": owned_by("MachineDeployment", &deployment)}),
                ),
                on_seed(MCM, "Machine", &format!("{set}-k2x9q"), machine),
            ],
        }
    }

    /// Adds what a reconcile leaves on the seed, with the names that Gardener's own hash gives. The
    /// pool on AWS has a `providerConfig`, for which the extension's version is needed.
    pub fn reconciled(provider: &str) -> Landscape {
        let mut pool = shoot(provider)["spec"]["provider"]["workers"][0].take();
        pool["volume"] = json!({"size": "50Gi", "type": "ssd"});
        let class = match provider {
            "aws" => {
                pool["providerConfig"] = json!({
                    "apiVersion": "aws.provider.extensions.gardener.cloud/v1alpha1",
                    "kind": "WorkerConfig",
                    "volume": {"iops": 4000},
                });
                "z1-55673"
            }
            "azure" => "a91f7-z1",
            _ => "z1-a91f7",
        };
        let workers = json!({"spec": {"provider": {"workers": [pool]}}});
        let class = json!({"kind": "MachineClass", "name": format!("{ID}-main-{class}")});
        let deployed = json!({"spec": {"template": {"spec": {"class": class}}}});
        let registered = json!({"spec": {"deployment": {"deploymentRefs": [{"name": "all"}]}}});
        let mut all = Landscape::on(provider)
            .with("Cluster", json!({"spec": {"shoot": workers}}))
            .with("Shoot", workers)
            .with("MachineDeployment", deployed)
            .with("ControllerRegistration", registered);
        let chart = json!({"helm": {"ociRepository": {"ref": "registry.example/chart:v1.70.0"}}});
        all.garden.push(object(
            "core.gardener.cloud/v1",
            "ControllerDeployment",
            "all",
            chart,
        ));

        let on_seed = json!({
            "machineType": pool["machine"]["type"],
            "machineImage": pool["machine"]["image"],
            "machine": null,
            "kubernetesVersion": "1.33.4",
            "maxSurge": 1,
            "maxUnavailable": 0,
            "nodeAgentSecretName": "gardener-node-agent-main-2136a1b65c1dabbd",
            "userDataSecretRef": {"name": "user-data", "key": "cloud_config"},
        });
        json_patch::merge(&mut pool, &on_seed);
        let config = shoot(provider)["spec"]["provider"]["infrastructureConfig"].take();
        for (kind, mut spec) in [
            ("Worker", json!({"pools": [pool]})),
            ("Infrastructure", json!({"providerConfig": config})),
        ] {
            let common =
                json!({"type": provider, "region": "north", "secretRef": {"name": "cloud"}});
            json_patch::merge(&mut spec, &common);
            let name = format!("{ID}/letters");
            all.source
                .push(object(EXTENSIONS, kind, &name, json!({"spec": spec})));
        }
        all
    }

    /// Lays a merge patch over each object of a kind, or over the one that `Kind/name` means.
    pub fn with(mut self, what: &str, patch: Value) -> Landscape {
        for object in self.garden.iter_mut().chain(&mut self.source) {
            let (kind, name) = (text(&object["kind"]), text(&object["metadata"]["name"]));
            if what == kind || what == format!("{kind}/{name}") {
                json_patch::merge(object, &patch);
            }
        }
        self
    }

    pub fn without(mut self, kind: &str) -> Landscape {
        self.garden.retain(|object| object["kind"] != kind);
        self.source.retain(|object| object["kind"] != kind);
        self
    }

    pub fn written(&self) -> Scratch {
        let scratch = Scratch::with("garden.json", as_list(&self.garden));
        scratch.write("source.json", as_list(&self.source));
        scratch
    }

    /// What `preflight` makes of a rule: its finding's severity, or else its status.
    pub fn outcome(&self, rule: &str) -> String {
        let report = self.written().report(MOVE);
        let severity = finding(&report, rule)["severity"].as_str();
        severity
            .unwrap_or(text(&check(&report, rule)["status"]))
            .to_owned()
    }
}
