use crate::support::mock::kubeconfig;
use crate::support::*;
use serde_json::{Value, json};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// Groups, each with its versions and kinds. A `!` marks a kind that is not namespaced. Gardener's own API server
/// is not run, so CRDs stand in for the garden's kinds.
const KINDS: [(&str, &str, &str); 10] = [
    (
        "machine.openshift.io",
        "v1beta1",
        "Machine MachineSet MachineHealthCheck",
    ),
    ("machine.openshift.io", "v1", "ControlPlaneMachineSet"),
    (
        "config.openshift.io",
        "v1",
        "!Infrastructure !ClusterVersion",
    ),
    ("cluster.x-k8s.io", "v1beta2", "Cluster MachinePool"),
    (
        "infrastructure.cluster.x-k8s.io",
        "v1beta1",
        "AzureMachinePool AzureMachinePoolMachine",
    ),
    (
        "core.gardener.cloud",
        "v1beta1",
        "Shoot ShootState !Seed !CloudProfile !ControllerRegistration !ControllerInstallation",
    ),
    ("core.gardener.cloud", "v1", "!ControllerDeployment"),
    ("druid.gardener.cloud", "v1alpha1", "Etcd"),
    (
        "extensions.gardener.cloud",
        "v1alpha1",
        "!Cluster Infrastructure Worker",
    ),
    (
        "machine.sapcloud.io",
        "v1alpha1",
        "Machine MachineSet MachineDeployment",
    ),
];

pub const GARDEN: &str = "core.gardener.cloud";

/// The servers end when the test process closes the pipe, however it ends.
const START: &str = r#"
openssl genrsa -out sa.key 2048
openssl req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.crt -subj /CN=clients
openssl req -x509 -newkey rsa:2048 -nodes -keyout client.key -out client.crt -subj /O=system:masters/CN=client \
  -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE
printf 'admin,admin,1,system:masters\nviewer,viewer,2,viewers\n' > tokens.csv
C=http://127.0.0.1:$1 P=http://127.0.0.1:$2
etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls $C --advertise-client-urls $C \
  --listen-peer-urls $P --initial-advertise-peer-urls $P --initial-cluster default=$P & etcd=$!
kube-apiserver --etcd-servers $C --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port $3 \
  --endpoint-reconciler-type none --cert-dir certs --token-auth-file tokens.csv --authorization-mode RBAC \
  --client-ca-file ca.crt --service-account-key-file sa.key --service-account-signing-key-file sa.key \
  --service-account-issuer https://127.0.0.1:$3 --service-cluster-ip-range 10.0.0.0/24 & server=$!
read -r _
kill -9 $server $etcd
folder=$PWD; cd /; sleep 1; rm -rf "$folder"
"#;

pub struct Server {
    pub home: Scratch,
    pub url: String,
    pub etcd: String,
    /// What the latest test loaded.
    loaded: Vec<Value>,
    _keeper: Child,
}

/// The shared server, for one test at a time, with these objects and no others.
pub fn server_with(objects: &[Value]) -> MutexGuard<'static, Server> {
    static SHARED: LazyLock<Mutex<Server>> = LazyLock::new(|| Mutex::new(Server::start()));
    let mut server = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    server.load(objects);
    server
}

/// The same for a server that, like a real garden, serves none of the kinds that live on a seed.
pub fn garden_with(objects: &[Value]) -> MutexGuard<'static, Server> {
    static SHARED: LazyLock<Mutex<Server>> = LazyLock::new(|| {
        let server = Server::bare();
        let kinds = KINDS.into_iter().filter(|(group, ..)| *group == GARDEN);
        server.define(kinds.chain([(GARDEN, "v1beta1", "NamespacedCloudProfile")]));
        Mutex::new(server)
    });
    let mut server = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    server.load(objects);
    server
}

pub fn objects_of(name: &str) -> Vec<Value> {
    objects_under(&case(name).join("input"))
}

impl Server {
    /// With upstream's CRDs where `DRIFT_CRDS` names a folder of them, and minimal ones for the rest.
    pub fn start() -> Server {
        let server = Server::bare();
        if let Some(folder) = std::env::var_os("DRIFT_CRDS") {
            server.kubectl("create -R -f").arg(folder).run().expect(0);
        }
        server.define(KINDS.into_iter());
        server
    }

    fn bare() -> Server {
        let home = Scratch::new();
        ["etcd", "kube-apiserver"]
            .iter()
            .for_each(|program| _ = home.program(program).arg("--version").run().expect(0));
        let ports = [(); 3]
            .map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|listener| listener.local_addr().unwrap().port().to_string());
        let log = std::fs::File::create(home.path("log")).unwrap();
        let keeper = home
            .program("sh")
            .args(["-c", START, "sh"])
            .args(&ports)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log)
            .spawn()
            .unwrap();
        let server = Server {
            url: format!("https://127.0.0.1:{}", ports[2]),
            etcd: format!("http://127.0.0.1:{}", ports[0]),
            loaded: Vec::new(),
            _keeper: keeper,
            home,
        };
        server.home.write(
            "kubeconfig",
            kubeconfig(&[server.context("admin", "admin")]),
        );
        assert!(
            eventually(|| server.kubectl("get --raw /readyz").run().status == 0),
            "{}",
            server.home.read("log")
        );
        server
    }

    /// Gives a minimal CRD to each of the kinds that has none.
    fn define(&self, kinds: impl Iterator<Item = (&'static str, &'static str, &'static str)>) {
        let present = self.kubectl("get crds -o name").run().out;
        let definitions = kinds.flat_map(|(group, version, kinds)| {
            kinds
                .split(' ')
                .map(move |kind| definition(group, version, kind))
        });
        let missing: Vec<Value> = definitions
            .filter(|crd| !present.contains(&format!("/{}\n", text(&crd["metadata"]["name"]))))
            .collect();
        self.kubectl("create -f -")
            .feed(as_list(&missing).as_bytes())
            .expect(0);
        assert!(eventually(|| self
            .kubectl("wait --for condition=Established crds --all")
            .run()
            .status
            == 0));
    }

    pub fn context<'n>(&self, name: &'n str, token: &str) -> (&'n str, Value, Value) {
        (
            name,
            json!({"server": self.url, "certificate-authority": self.home.path("certs/apiserver.crt")}),
            json!({ "token": token }),
        )
    }

    /// A folder whose kubeconfig has the contexts `admin`, the current one, and `viewer`.
    pub fn scratch(&self) -> Scratch {
        Scratch::with(
            "kubeconfig",
            kubeconfig(&[
                self.context("admin", "admin"),
                self.context("viewer", "viewer"),
            ]),
        )
    }

    pub fn kubectl(&self, arguments: &str) -> Command {
        kubectl(&self.home, arguments)
    }

    pub fn get(&self, what: &str) -> Value {
        self.kubectl(&format!("get {what} -o json"))
            .run()
            .expect(0)
            .json()
    }

    pub fn patch(&self, what: &str, path: &str, value: Value) {
        self.kubectl(&format!("patch {what} --type json -p"))
            .arg(json!([{"op": "add", "path": path, "value": value}]).to_string())
            .run()
            .expect(0);
    }

    pub fn load(&mut self, objects: &[Value]) {
        if !self.loaded.is_empty() {
            self.kubectl("delete --wait=false --ignore-not-found -f -")
                .feed(as_list(&self.loaded).as_bytes())
                .expect(0);
        }
        self.loaded = objects.to_vec();
        for metadata in self
            .loaded
            .iter_mut()
            .map(|object| object["metadata"].as_object_mut().unwrap())
        {
            metadata.retain(|key, _| {
                !matches!(
                    key.as_str(),
                    "uid" | "resourceVersion" | "finalizers" | "generation"
                )
            });
        }
        if objects.is_empty() {
            return;
        }
        let namespaces: std::collections::BTreeSet<&str> = objects
            .iter()
            .filter_map(|object| object["metadata"]["namespace"].as_str())
            .collect();
        let namespaces: Vec<Value> = namespaces
            .iter()
            .map(
                |name| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}),
            )
            .collect();
        self.kubectl("apply -f -")
            .feed(as_list(&namespaces).as_bytes());
        let created = self
            .kubectl("create --validate=false -o json -f -")
            .feed(as_list(&self.loaded).as_bytes())
            .expect(0)
            .out;
        let created = serde_json::Deserializer::from_str(&created)
            .into_iter::<Value>()
            .map(Result::unwrap);
        let created = created.flat_map(|reply| {
            reply["items"]
                .as_array()
                .cloned()
                .unwrap_or_else(|| vec![reply])
        });
        let with_status = created
            .zip(objects)
            .filter(|(_, given)| {
                given["status"]
                    .as_object()
                    .is_some_and(|status| !status.is_empty())
            })
            .map(|(mut stored, given)| {
                stored["status"] = given["status"].clone();
                stored
            });
        let with_status: Vec<Value> = with_status.collect();
        if !with_status.is_empty() {
            self.kubectl("replace --validate=false --subresource status -f -")
                .feed(as_list(&with_status).as_bytes())
                .expect(0);
        }
    }
}

pub fn kubectl(scratch: &Scratch, arguments: &str) -> Command {
    let mut command = scratch.program("kubectl");
    command.args(arguments.split_whitespace());
    command
}

pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..240).any(|_| {
        holds() || {
            std::thread::sleep(std::time::Duration::from_millis(500));
            false
        }
    })
}

/// Lets the group `viewers` use these verbs on the resources of these groups, everywhere or in one namespace.
pub fn grant(
    name: &str,
    namespace: Option<&str>,
    groups: &[&str],
    resources: &[&str],
    verbs: &[&str],
) -> [Value; 2] {
    let (api, kind) = (
        "rbac.authorization.k8s.io",
        if namespace.is_some() {
            "Role"
        } else {
            "ClusterRole"
        },
    );
    let head = |kind: &str| json!({"apiVersion": format!("{api}/v1"), "kind": kind, "metadata": {"name": name, "namespace": namespace}});
    let (mut role, mut binding) = (head(kind), head(&format!("{kind}Binding")));
    role["rules"] = json!([{"apiGroups": groups, "resources": resources, "verbs": verbs}]);
    binding["roleRef"] = json!({"apiGroup": api, "kind": kind, "name": name});
    binding["subjects"] = json!([{"apiGroup": api, "kind": "Group", "name": "viewers"}]);
    [role, binding]
}

fn definition(group: &str, version: &str, kind: &str) -> Value {
    let name = kind.trim_start_matches('!');
    let plural = format!("{}s", name.to_lowercase());
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "scope": if kind == name { "Namespaced" } else { "Cluster" },
            "names": {"kind": name, "plural": plural},
            "versions": [{"name": version, "served": true, "storage": true, "schema": schema, "subresources": {"status": {}}}],
        },
    })
}
