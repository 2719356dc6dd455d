"""Large synthetic inputs for the benchmark. The same arguments give the same bytes.

Each OpenShift input holds one fault: cpms/template-drift on demo-master-1.
"""

import io
import json
import random
import subprocess
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

Object = dict[str, Any]
CASES = Path(__file__).resolve().parents[1] / "tests/cases"
IMAGE = "must-gather.local.1/must-gather-sha256-" + "5d1e" * 16
WORKERS = "demo-worker"
WORDS = ("sync", "reconcile", "lease", "watch", "cache", "volume", "operator", "status", "node", "Machine", "secret")


def objects_of(folder: Path) -> list[Object]:
    documents = [
        document for file in sorted(folder.rglob("*.yaml")) for document in yaml.safe_load_all(file.read_text())
    ]
    return [item for document in documents for item in document.get("items", [document])]


def as_worker(item: Object) -> Object:
    text = json.dumps(item)
    for old, new in (
        ("master-0", "worker-NUMBER"),
        ("10-0-1-10", "NUMBER"),
        ("master", "worker"),
        ("control-plane", "worker"),
    ):
        text = text.replace(old, new)
    worker: Object = json.loads(text)
    return worker


def machine_set(machine: Object, replicas: int) -> Object:
    """Takes from the Machine what only a master has, and returns the MachineSet that owns it from then on."""
    metadata, spec = machine["metadata"], machine["spec"]
    spec["lifecycleHooks"] = {}
    del spec["providerSpec"]["value"]["loadBalancers"], machine["status"]["conditions"][0]
    labels = {"machine.openshift.io/cluster-api-machineset": WORKERS}
    metadata["labels"] |= labels
    owner = {"apiVersion": machine["apiVersion"], "kind": "MachineSet"}
    metadata["ownerReferences"][0] |= owner | {"name": WORKERS}
    template = {"metadata": {"labels": labels}, "spec": {key: spec[key] for key in spec if key != "providerID"}}
    return owner | {
        "metadata": {"name": WORKERS, "namespace": metadata["namespace"], "uid": metadata["ownerReferences"][0]["uid"]},
        "spec": {"replicas": replicas, "selector": {"matchLabels": dict(labels)}, "template": template},
    }


def openshift(workers: int, *, nodes: bool, wrong: bool = False) -> Iterator[tuple[Object, int]]:
    """Each object, with how many numbered copies of it there are. A copy's number replaces NUMBER.

    If `wrong`, every worker runs on another type of instance than its spec says.
    """
    cluster = objects_of(CASES / "inputs/kubectl-yaml-list/input")
    machine, node = (as_worker(next(item for item in cluster if item["kind"] == kind)) for kind in ("Machine", "Node"))
    if wrong:
        machine["metadata"]["labels"]["machine.openshift.io/instance-type"] = "m6i.8xlarge"
    for item in (*cluster, machine_set(machine, workers)):
        yield item, 1
    yield machine, workers
    if nodes:
        yield node, workers


def copies(text: str, count: int) -> Iterator[str]:
    return (text.replace("NUMBER", f"n{number:06}") for number in range(count))


def write_list(path: Path, items: Iterable[tuple[Object, int]]) -> None:
    """As `kubectl get` prints it, in the format that the file's name ends with."""
    with path.open("w") as out:
        if path.suffix == ".yaml":
            out.write("apiVersion: v1\nitems:\n")
            for item, count in items:
                out.writelines(copies(yaml.safe_dump([item]), count))
            out.write("kind: List\n")
        else:
            rendered = ((json.dumps(item, indent=4).replace("\n", "\n" + " " * 8), count) for item, count in items)
            text = ",\n        ".join(copy for text, count in rendered for copy in copies(text, count))
            out.write(f'{{\n    "apiVersion": "v1",\n    "items": [\n        {text}\n    ],\n    "kind": "List"\n}}\n')


def multiplied(folder: Path, name: str, count: int) -> Iterator[tuple[Object, int]]:
    """The objects of a case. Those that hold the name come `count` times, each time with a name and uids of its own."""
    texts = [json.dumps(item, default=str) for item in objects_of(folder)]
    own = [json.loads(text)["metadata"].get("uid") for text in texts if name in text]
    for text in texts:
        if name not in text:
            yield json.loads(text), 1
            continue
        for uid in filter(None, own):
            text = text.replace(uid, f"{uid[:-7]}NUMBER")
        yield json.loads(text.replace(name, f"{name[:4]}-NUMBER")), count


def wrong_machines(count: int) -> Iterator[tuple[Object, int]]:
    return openshift(count, nodes=False, wrong=True)


def wrong_pools(count: int) -> Iterator[tuple[Object, int]]:
    return multiplied(CASES / "capz/gallery-plan-rolls-forever/input", "larch", count)


def wrong_shoots(count: int) -> Iterator[tuple[Object, int]]:
    return multiplied(CASES / "gardener/restore-loses-zone-annotation/input", "checkout", count)


def with_anchor(text: str) -> str:
    """The first item of a YAML List gets an anchor, so that the items cannot be read one by one."""
    return text.replace("  metadata:\n", "  metadata: &first\n", 1)


def write_tiny_files(root: Path, count: int) -> None:
    """The cluster, and this many files of one small Machine each."""
    root.mkdir()
    write_list(root / "cluster.yaml", openshift(0, nodes=False))
    text = "apiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata:\n  name: NUMBER\n  namespace: other\n"
    for number, copy in enumerate(copies(text, count)):
        (root / f"{number}.yaml").write_text(copy)


def write_dumps_archive(path: Path, count: int) -> None:
    """This many must-gathers, each of a cluster of three masters."""
    files = [(place_in_dump(item), yaml.safe_dump(item).encode()) for item, _ in openshift(0, nodes=False)][:-2]
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for number in range(count):
            for name, data in files:
                member = tarfile.TarInfo(f"case-{number}/{IMAGE}/{name}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))


def place_in_dump(item: Object) -> str:
    metadata = item["metadata"]
    scope = f"namespaces/{metadata['namespace']}" if "namespace" in metadata else "cluster-scoped-resources"
    return f"{scope}/{item['apiVersion'].rpartition('/')[0] or 'core'}/{item['kind'].lower()}s/{metadata['name']}.yaml"


def write_must_gather(root: Path, size: int) -> None:
    """300 Machines and their Nodes. Of the rest, three quarters are logs and one quarter lists that no rule reads."""

    def write(name: str, text: str) -> None:
        (root / IMAGE / name).parent.mkdir(parents=True, exist_ok=True)
        (root / IMAGE / name).write_text(text)

    for item, count in openshift(300, nodes=True):
        for name, text in zip(copies(place_in_dump(item), count), copies(yaml.safe_dump(item), count), strict=True):
            write(name, text)
    rng = random.Random(1)
    messages = [" ".join(rng.choices(WORDS, k=14)) for _ in range(200)]
    blocks = [
        "".join(
            f"I0112 09:{n % 60:02}:{rng.random() * 60:09.6f} {rng.choice(messages)} id={rng.getrandbits(16):x}\n"
            for n in range(1000)
        )
        for _ in range(48)
    ]
    events = "".join(
        f"- apiVersion: v1\n  kind: Event\n  message: {message}\n  metadata:\n    name: e\n" for message in messages
    )
    for namespace in range(60):
        write(
            f"namespaces/area-{namespace}/core/events.yaml",
            f"apiVersion: v1\nitems:\n{events * (size // 240 // len(events))}kind: EventList\n",
        )
        for pod in range(40):
            write(
                f"namespaces/area-{namespace}/pods/app-{pod}/main/main/logs/current.log",
                "".join(rng.choices(blocks, k=3))[: size // 3200],
            )


def write_archive(path: Path, folder: Path) -> None:
    subprocess.run(["tar", "-czf", path, "-C", folder, "."], check=True)


def write_move(root: Path, shoots: int) -> None:
    """A garden, a source and a destination, with this many copies of a shoot that may move."""
    root.mkdir()
    for side in ("garden", "source-seed", "destination-seed"):
        texts = [json.dumps(item, default=str) for item in objects_of(CASES / "gardener/preflight-go/input" / side)]
        own = [
            copy
            for text in texts
            if "storefront" in text
            for copy in copies(text.replace("storefront", "shop-NUMBER"), shoots)
        ]
        common = [text.replace('"shoots": "250"', '"shoots": "9000"') for text in texts if "storefront" not in text]
        (root / f"{side}.json").write_text("\n".join(own + common))
