"""A real etcd and kube-apiserver on loopback, filled with Machines."""

import json
import socket
import ssl
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPSConnection
from pathlib import Path

from inputs import Object, copies, openshift

KINDS = (
    ("machine.openshift.io", "v1beta1", "Machine", "Namespaced"),
    ("machine.openshift.io", "v1beta1", "MachineSet", "Namespaced"),
    ("machine.openshift.io", "v1", "ControlPlaneMachineSet", "Namespaced"),
    ("config.openshift.io", "v1", "Infrastructure", "Cluster"),
)


@dataclass
class Cluster:
    folder: Path
    url: str
    etcd: str

    def post(self, items: Sequence[Object]) -> None:
        """On one connection, since a handshake costs more than a write."""
        trust = ssl.create_default_context(cafile=self.folder / "certs/apiserver.crt")
        headers = {"Authorization": "Bearer admin", "Content-Type": "application/json"}
        with closing(HTTPSConnection(self.url.removeprefix("https://"), context=trust, timeout=30)) as connection:
            for item in items:
                api = f"apis/{item['apiVersion']}" if "/" in item["apiVersion"] else "api/v1"
                scope = f"/namespaces/{item['metadata']['namespace']}" if "namespace" in item["metadata"] else ""
                item["metadata"].pop("resourceVersion", None)
                connection.request("POST", f"/{api}{scope}/{item['kind'].lower()}s", json.dumps(item), headers)
                reply = connection.getresponse()
                body = reply.read()
                if reply.status not in (HTTPStatus.CREATED, HTTPStatus.CONFLICT):
                    raise OSError(body.decode())

    def create(self, *items: Object) -> None:
        for _ in range(120):
            try:
                return self.post(items)
            except OSError:
                # The server is still starting, or has yet to serve a new kind.
                time.sleep(0.5)
        return self.post(items)

    def fill(self, workers: int) -> None:
        """Brings the number of worker Machines, each with its Node, up to this."""
        wanted = [(item, count) for item, count in openshift(workers, nodes=True) if item["kind"] != "Secret"]
        items = [json.loads(copy) for item, count in wanted for copy in copies(json.dumps(item), count)]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda start: self.create(*items[start : start + 200]), range(0, len(items), 200)))

    def snapshot(self, path: Path) -> None:
        subprocess.run(["etcdctl", "--endpoints", self.etcd, "snapshot", "save", path], check=True, capture_output=True)

    def write_kubeconfig(self, contexts: dict[str, str]) -> Path:
        authority = {"certificate-authority": str(self.folder / "certs/apiserver.crt")}
        return write_kubeconfig(self.folder, contexts, authority)


def write_kubeconfig(folder: Path, contexts: dict[str, str], trust: Object) -> Path:
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": next(iter(contexts)),
        "clusters": [{"name": name, "cluster": {"server": url} | trust} for name, url in contexts.items()],
        "contexts": [{"name": name, "context": {"cluster": name, "user": "admin"}} for name in contexts],
        "users": [{"name": "admin", "user": {"token": "admin"}}],
    }
    path = folder / f"kubeconfig-{len(contexts)}"
    path.write_text(json.dumps(config))
    return path


def definition(group: str, version: str, kind: str, scope: str) -> Object:
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": version, "served": True, "storage": True, "schema": schema}]
    spec = {"group": group, "scope": scope, "names": {"kind": kind, "plural": f"{kind.lower()}s"}, "versions": versions}
    metadata = {"name": f"{kind.lower()}s.{group}"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": metadata,
        "spec": spec,
    }


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(folder: Path) -> Iterator[Cluster]:
    client, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    (folder / "tokens.csv").write_text("admin,admin,1,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", "sa.key", "2048"], cwd=folder, check=True, capture_output=True)
    commands = (
        (
            f"etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls {client} --advertise-client-urls {client} "
            f"--listen-peer-urls {peer} --initial-advertise-peer-urls {peer} --initial-cluster default={peer}"
        ),
        (
            f"kube-apiserver --etcd-servers {client} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port {port} "
            "--endpoint-reconciler-type none --cert-dir certs --token-auth-file tokens.csv --authorization-mode RBAC "
            "--service-account-key-file sa.key --service-account-signing-key-file sa.key "
            f"--service-account-issuer https://127.0.0.1:{port} --service-cluster-ip-range 10.0.0.0/24"
        ),
    )
    with ExitStack() as stack, (folder / "log").open("w") as log:
        for command in commands:
            stack.callback(
                stack.enter_context(subprocess.Popen(command.split(), cwd=folder, stdout=log, stderr=log)).kill
            )
        cluster = Cluster(folder, f"https://127.0.0.1:{port}", client)
        cluster.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "openshift-machine-api"}})
        for kind in KINDS:
            cluster.create(definition(*kind))
        yield cluster
