//! One shoot with one pool, `main`, and as much of its seed as a test asks for.

use crate::support::*;
use serde_json::{Value, json};

pub const NAMESPACE: &str = "shoot--p--a";

/// The objects of a test. Those that are null are not in the input.
#[derive(Clone)]
pub struct Landscape {
    pub shoot: Value,
    pub cluster: Value,
    pub worker: Value,
    pub deployment: Value,
    pub others: Vec<Value>,
}

pub fn merge(target: &mut Value, patch: Value) {
    json_patch::merge(target, &patch);
}

impl Landscape {
    pub fn new(provider: &str) -> Landscape {
        let pool = json!({
            "name": "main", "minimum": 2, "maximum": 4, "zones": ["1"],
            "machine": {"type": "big", "image": {"name": "gardenlinux", "version": "1877.5.0"}},
            "volume": {"size": "50Gi", "type": "ssd"},
            "cri": {"name": "containerd"},
        });
        let shoot = json!({
            "apiVersion": "core.gardener.cloud/v1beta1", "kind": "Shoot",
            "metadata": {"name": "a", "namespace": "garden-p", "uid": "1", "generation": 3},
            "spec": {
                "cloudProfile": {"name": "cloud"}, "region": "north", "seedName": "one",
                "kubernetes": {"version": "1.33.4"},
                "provider": {"type": provider, "workers": [pool]},
            },
            "status": {
                "seedName": "one", "technicalID": NAMESPACE, "observedGeneration": 3,
                "gardener": {"version": "v1.149.3"},
                "lastOperation": {
                    "type": "Reconcile", "state": "Succeeded",
                    "lastUpdateTime": "2026-09-01T22:00:00Z",
                },
            },
        });
        Landscape {
            shoot,
            cluster: Value::Null,
            worker: Value::Null,
            deployment: Value::Null,
            others: Vec::new(),
        }
    }

    pub fn shoot(mut self, patch: Value) -> Landscape {
        merge(&mut self.shoot, patch);
        self
    }

    pub fn spec(self, patch: Value) -> Landscape {
        self.shoot(json!({"spec": patch}))
    }

    pub fn pool(mut self, patch: Value) -> Landscape {
        merge(&mut self.shoot["spec"]["provider"]["workers"][0], patch);
        self
    }

    pub fn with(mut self, object: Value) -> Landscape {
        self.others.push(object);
        self
    }

    /// The seed takes the Shoot as it is now: a Cluster, and a MachineDeployment of three nodes.
    pub fn reconciled(mut self) -> Landscape {
        self.cluster = json!({
            "apiVersion": "extensions.gardener.cloud/v1alpha1", "kind": "Cluster",
            "metadata": {"name": NAMESPACE},
            "spec": {"shoot": self.shoot, "seed": {"metadata": {"name": "one"}}},
        });
        self.deployment = json!({
            "apiVersion": "machine.sapcloud.io/v1alpha1", "kind": "MachineDeployment",
            "metadata": {"name": format!("{NAMESPACE}-main-z1"), "namespace": NAMESPACE},
            "spec": {"replicas": 3},
        });
        self
    }

    /// The same, and a Worker whose pool also has these fields.
    pub fn with_worker(self, fields: Value) -> Landscape {
        let mut all = self.reconciled();
        let spec = &all.shoot["spec"];
        let mut pool = spec["provider"]["workers"][0].clone();
        let own = json!({
            "machineType": pool["machine"]["type"], "machineImage": pool["machine"]["image"],
            "kubernetesVersion": spec["kubernetes"]["version"],
            "kubeletConfig": spec["kubernetes"]["kubelet"],
            "machine": null, "cri": null,
        });
        merge(&mut pool, own);
        merge(&mut pool, fields);
        all.worker = json!({
            "apiVersion": "extensions.gardener.cloud/v1alpha1", "kind": "Worker",
            "metadata": {"name": "a", "namespace": NAMESPACE},
            "spec": {"pools": [pool]},
        });
        all
    }

    pub fn with_class(mut self, ending: &str) -> Landscape {
        let class = json!({"name": format!("{NAMESPACE}-main-{ending}")});
        self.deployment["spec"]["template"] = json!({"spec": {"class": class}});
        self
    }

    pub fn with_seed(self, name: &str, gardenlet: &str) -> Landscape {
        self.with(json!({
            "apiVersion": "core.gardener.cloud/v1beta1", "kind": "Seed",
            "metadata": {"name": name}, "spec": {}, "status": {"gardener": {"version": gardenlet}},
        }))
    }

    pub fn with_profile(self, spec: Value) -> Landscape {
        self.with(json!({
            "apiVersion": "core.gardener.cloud/v1beta1", "kind": "CloudProfile",
            "metadata": {"name": "cloud"}, "spec": spec,
        }))
    }

    /// The provider extension's chart tag on the seeds `one` and `two`.
    pub fn with_extensions(mut self, tags: [&str; 2]) -> Landscape {
        let garden = |kind: &str, name: &str, spec: Value| {
            json!({
                "apiVersion": "core.gardener.cloud/v1beta1", "kind": kind,
                "metadata": {"name": name}, "spec": spec,
            })
        };
        let offer =
            json!({"kind": "Infrastructure", "type": self.shoot["spec"]["provider"]["type"]});
        let resources = json!({"resources": [offer]});
        self.others
            .push(garden("ControllerRegistration", "provider", resources));
        for (seed, tag) in ["one", "two"].into_iter().zip(tags) {
            let references = json!({
                "seedRef": {"name": seed}, "deploymentRef": {"name": tag},
                "registrationRef": {"name": "provider"},
            });
            self.others
                .push(garden("ControllerInstallation", seed, references));
            let mut chart = garden("ControllerDeployment", tag, Value::Null);
            chart["providerConfig"] = json!({"values": {"image": {"tag": tag}}});
            self.others.push(chart);
        }
        self
    }

    /// A folder with all of it in `state.json`.
    pub fn scratch(&self) -> Scratch {
        let own = [&self.shoot, &self.cluster, &self.worker, &self.deployment];
        let all = own.into_iter().chain(&self.others);
        let objects: Vec<Value> = all.filter(|object| !object.is_null()).cloned().collect();
        Scratch::with("state.json", as_list(&objects))
    }

    pub fn audit(&self) -> Value {
        self.scratch().report("audit -f state.json")
    }

    pub fn preflight(&self) -> Value {
        self.scratch()
            .report("preflight --garden state.json --source-seed state.json --to two")
    }
}

/// The rule's severity if it has a finding, else its status.
pub fn outcome(report: &Value, rule: &str) -> String {
    let status = text(&check(report, rule)["status"]);
    if status == "failed" {
        return text(&finding(report, rule)["severity"]).to_owned();
    }
    status.to_owned()
}
