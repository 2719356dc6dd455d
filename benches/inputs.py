"""Large synthetic inputs for the benchmark. The same arguments give the same bytes.

Each OpenShift input holds one fault: cpms/template-drift on demo-master-1.
"""

import json
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

Object = dict[str, Any]
CASES = Path(__file__).resolve().parents[1] / "tests/cases"
IMAGE = "must-gather.local.1/must-gather-sha256-" + "5d1e" * 16
WORDS = ("sync", "reconcile", "lease", "watch", "cache", "volume", "operator", "status", "node", "Machine", "secret")


def objects_of(folder: Path) -> list[Object]:
    documents = [
        document for file in sorted(folder.rglob("*.yaml")) for document in yaml.safe_load_all(file.read_text())
    ]
    return [item for document in documents for item in document.get("items", [document])]


def openshift(workers: int, *, nodes: bool) -> Iterator[tuple[Object, int]]:
    """Each object, with how many numbered copies of it there are. A copy's number replaces NUMBER."""
    cluster = objects_of(CASES / "inputs/kubectl-yaml-list/input")
    for item in cluster:
        yield item, 1
    for kind in ("Machine", "Node") if nodes else ("Machine",):
        text = json.dumps(next(item for item in cluster if item["kind"] == kind))
        for old, new in (
            ("master-0", "worker-NUMBER"),
            ("10-0-1-10", "NUMBER"),
            ("master", "worker"),
            ("control-plane", "worker"),
        ):
            text = text.replace(old, new)
        yield json.loads(text), workers


def copies(text: str, count: int) -> Iterator[str]:
    return (text.replace("NUMBER", f"n{number:06}") for number in range(count))


def write_list(path: Path, workers: int) -> None:
    with path.open("w") as out:
        if path.suffix == ".yaml":
            out.write("apiVersion: v1\nitems:\n")
            for item, count in openshift(workers, nodes=False):
                out.writelines(copies(yaml.safe_dump([item]), count))
            out.write("kind: List\n")
        else:
            rendered = (
                (json.dumps(item, indent=4).replace("\n", "\n" + " " * 8), count)
                for item, count in openshift(workers, nodes=False)
            )
            items = ",\n        ".join(copy for text, count in rendered for copy in copies(text, count))
            out.write(f'{{\n    "apiVersion": "v1",\n    "items": [\n        {items}\n    ],\n    "kind": "List"\n}}\n')


def write_must_gather(root: Path, size: int) -> None:
    """300 Machines and their Nodes. Of the rest, three quarters are logs and one quarter lists that no rule reads."""

    def write(name: str, text: str) -> None:
        (root / IMAGE / name).parent.mkdir(parents=True, exist_ok=True)
        (root / IMAGE / name).write_text(text)

    for item, count in openshift(300, nodes=True):
        scope = (
            f"namespaces/{item['metadata']['namespace']}"
            if "namespace" in item["metadata"]
            else "cluster-scoped-resources"
        )
        folder = f"{scope}/{item['apiVersion'].rpartition('/')[0] or 'core'}/{item['kind'].lower()}s"
        for name, text in zip(
            copies(item["metadata"]["name"], count), copies(yaml.safe_dump(item), count), strict=True
        ):
            write(f"{folder}/{name}.yaml", text)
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
