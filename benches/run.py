#!/usr/bin/env python3
"""Times kubectl-drift against the tools that people use just to look at the same input, and prints a Markdown table.

Needs PyYAML, and on PATH: GNU time, grep, gzip, tar, jq, yq (the Go one), kubectl, etcd, etcdctl and kube-apiserver.
"""

import argparse
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cluster
import inputs

Command = Sequence[str | Path]
SELECT = '.items[] | select(.metadata.name == "demo-master-1")'
FAULT = "error  cpms/template-drift"


def measure(command: Command) -> tuple[float, int, str]:
    """Wall seconds, peak megabytes, and what it printed. A child of this process would inherit its peak; one of time's does not."""
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile("w+") as out:
        started = time.perf_counter()
        subprocess.run(
            ["time", "-f", "%M", "-o", peak.name, *command], stdout=out, stderr=subprocess.DEVNULL, check=False
        )
        seconds = time.perf_counter() - started
        out.seek(0)
        return seconds, int(peak.read().split()[-1]) * 1024 // 10**6, out.read()


@dataclass
class Bench:
    binary: Path
    folder: Path
    runs: int

    def compare(self, name: str, ours: Command, peer_name: str, peer: Command, finds: str = FAULT) -> None:
        # The first of each only warms the caches.
        pairs = [(measure([self.binary, *ours]), measure(peer)) for _ in range(self.runs + 1)][1:]
        if not all(finds in own[2] for own, _ in pairs):
            raise SystemExit(f"{name}: the report lacks {finds!r}")
        own_time, peer_time = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
        ratio = statistics.median(own[0] / other[0] for own, other in pairs)
        peak = max(own[1] for own, _ in pairs)
        print(f"| {name} | {own_time:.2f} s | {peer_name} | {peer_time:.2f} s | {ratio:.2f}× | {peak} MB |", flush=True)

    def dumps(self) -> None:
        tree, archive = self.folder / "must-gather", self.folder / "must-gather.tar.gz"
        inputs.write_must_gather(tree, 10**9)
        inputs.write_archive(archive, tree)
        self.compare(
            "1 GB must-gather directory", ["audit", tree], "`grep -rlF`", ["grep", "-rlF", "absent-word", tree]
        )
        self.compare("the same as `.tar.gz`", ["audit", archive], "`gzip -t`", ["gzip", "-t", archive])

    def lists(self) -> None:
        small, in_json, in_yaml = (self.folder / name for name in ("1400.json", "14000.json", "30000.yaml"))
        for path in (small, in_json, in_yaml):
            inputs.write_list(path, int(path.stem))
        self.compare("JSON List of 14,000 Machines", ["audit", in_json], "`jq`", ["jq", SELECT, in_json])
        self.compare("YAML List of 30,000 Machines", ["audit", in_yaml], "`yq`", ["yq", SELECT, in_yaml])
        self.compare("14,000 Machines", ["audit", in_json], "ourselves on 1,400", [self.binary, "audit", small])

    def moves(self) -> None:
        def preflight(shoots: int) -> Command:
            root = self.folder / f"move-{shoots}"
            inputs.write_move(root, shoots)
            return ["preflight", "--to=az-weu-2", *(f"--{file.stem}={file}" for file in sorted(root.iterdir()))]

        self.compare(
            "`preflight` of 2,000 shoots",
            preflight(2000),
            "ourselves on 200",
            [self.binary, *preflight(200)],
            "2000 go",
        )

    def live(self) -> None:
        with cluster.running(self.folder) as server, socket.create_server(("127.0.0.1", 0)) as silent:
            server.fill(10)
            contexts = {"down": f"https://127.0.0.1:{silent.getsockname()[1]}"} | {
                f"up-{n}": server.url for n in range(39)
            }
            seconds, peak, report = measure(
                [self.binary, "audit", "--all-contexts", "--kubeconfig", server.write_kubeconfig(contexts)]
            )
            if report.count("1 error, ") != 39:
                raise SystemExit("the fleet's report lacks some clusters")
            print(f"| 40 contexts, one of which never answers | {seconds:.2f} s | | | | {peak} MB |", flush=True)

            small, large = self.folder / "small.db", self.folder / "large.db"
            server.fill(1400)
            server.snapshot(small)
            flags: Command = ["--kubeconfig", server.write_kubeconfig({"only": server.url})]
            get: Command = [
                "kubectl",
                "get",
                "machines,machinesets,controlplanemachinesets,nodes",
                "-A",
                "-o",
                "json",
                *flags,
            ]
            self.compare("1,400 Machines on a real API server", ["audit", *flags], "`kubectl get -o json`", get)
            server.fill(14000)
            server.snapshot(large)
        sizes = f"{large.stat().st_size // 10**6} MB etcd snapshot", f"ourselves on {small.stat().st_size // 10**6} MB"
        self.compare(sizes[0], ["audit", large], sizes[1], [self.binary, "audit", small])


def main() -> None:
    parts = ("dumps", "lists", "moves", "live")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of kubectl-drift")
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print("| input | our time | peer | its time | ratio | our peak memory |\n| --- | --- | --- | --- | --- | --- |")
    for part in options.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            getattr(Bench(options.binary.resolve(), Path(folder), options.runs), part)()


if __name__ == "__main__":
    main()
