#!/usr/bin/env python3
"""Measures kubectl-drift against other tools and against itself, and prints the tables of docs/performance.md.

Exits with 1 if a goal is missed. Needs PyYAML, and on PATH: GNU time, grep, gzip, tar, jq, yq (the Go one), kubectl, etcd,
etcdctl and kube-apiserver.
"""

import argparse
import json
import shutil
import socket
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cluster
import inputs
import swollen
from inputs import Object
from measuring import HEAD, Command, Goal, Job, Table, measure

SELECT = '.items[] | select(.metadata.name == "demo-master-1")'
FAULT = "error  cpms/template-drift"
MISMATCH = "mapi/instance-mismatch"
LINEAR = Goal(ratio=20)


@dataclass
class Bench:
    binary: Path
    folder: Path
    table: Table

    def drift(self, *arguments: str | Path, finds: Sequence[str] = (FAULT,)) -> Job:
        return Job([self.binary, *arguments], finds)

    def made(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.folder / name
        if not path.exists():
            write(path)
        return path

    def list_of(self, name: str, items: Iterator[tuple[Object, int]]) -> Path:
        return self.made(name, lambda path: inputs.write_list(path, items))

    def machines(self, count: int, ending: str = "json") -> Path:
        return self.list_of(f"{count}.{ending}", inputs.openshift(count, nodes=False))

    def dumps(self) -> None:
        """Large inputs, in wall time"""
        tree = self.made("must-gather", lambda path: inputs.write_must_gather(path, 10**9))
        archive = self.made("must-gather.tar.gz", lambda path: inputs.write_archive(path, tree))
        grep, gzip = Job(["grep", "-rlF", "absent-word", tree]), Job(["gzip", "-t", archive])
        compare = self.table.compare
        compare("1 GB must-gather directory", self.drift("audit", tree), "`grep -rlF`", grep, Goal(0.1, memory=32))
        compare("the same as `.tar.gz`", self.drift("audit", archive), "`gzip -t`", gzip, Goal(0.25, memory=32))

    def lists(self) -> None:
        """Long Lists, in wall time"""
        in_json, in_yaml = self.machines(14000), self.machines(30000, "yaml")
        audit, compare = self.drift("audit", in_json), self.table.compare
        jq, yq = Job(["jq", SELECT, in_json], ["demo-master-1"]), Job(["yq", SELECT, in_yaml], ["demo-master-1"])
        compare("JSON List of 14,000 Machines", audit, "`jq`", jq, Goal(0.12, memory=64))
        compare("YAML List of 30,000 Machines", self.drift("audit", in_yaml), "`yq`", yq, Goal(0.05, memory=100))
        compare("14,000 Machines", audit, "1,400", self.drift("audit", self.machines(1400)), Goal(12))

        resize = {"spec": {"template": {"spec": {"providerSpec": {"value": {"instanceType": "m6i.2xlarge"}}}}}}
        patch = f"machinesets.machine.openshift.io/{inputs.WORKERS}={json.dumps(resize)}"
        plan = self.drift("plan", "--against", in_json, "--patch", patch, finds=["m6i.2xlarge"])
        compare("`plan` on the JSON List", plan, "`audit`", audit, Goal(1.3, memory=160))

    def diffs(self) -> None:
        """Two long Lists, in wall time"""
        old = self.machines(14000)
        new = self.made("later.json", lambda path: path.write_text(old.read_text().replace("n007000", "n999999")))
        diff, audit = self.drift("diff", old, new, finds=["demo-worker-n999999"]), self.drift("audit", old)
        self.table.compare("`diff` of two JSON Lists", diff, "`audit` of one", audit, Goal(2.3, memory=160))

    def moves(self) -> None:
        """Migrations, in wall time"""

        def preflight(shoots: int) -> Job:
            root = self.made(f"move-{shoots}", lambda path: inputs.write_move(path, shoots))
            sides = (f"--{file.stem}={file}" for file in sorted(root.iterdir()))
            return self.drift("preflight", "--to=az-weu-2", *sides, finds=[f"{shoots} go"])

        self.table.compare("`preflight` of 2,000 shoots", preflight(2000), "200", preflight(200), Goal(12, memory=150))

    def fixes(self) -> None:
        """`fix` with ten times the findings, in CPU time"""
        copy, scripts = self.folder / "edited.yaml", self.folder / "scripts"
        forms: dict[str, tuple[list[str | Path], str]] = {
            "--dry-run": (["--dry-run"], "Dry run"),
            "--emit": (["--emit", scripts, "--yes"], "apply.sh"),
            "--in-place": (["--in-place", "--yes"], "Patched"),
        }

        def fix(source: Path, rule: str, form: str, count: int) -> Job:
            def prepare() -> None:
                shutil.copyfile(source, copy)
                shutil.rmtree(scripts, ignore_errors=True)

            flags, done = forms[form]
            command: Command = [
                "env",
                f"XDG_STATE_HOME={self.folder}",
                self.binary,
                "fix",
                copy,
                "--rule",
                rule,
                *flags,
            ]
            return Job(command, [f"{count} of {count}", done], prepare)

        for name, rule, objects in (
            ("Machines", MISMATCH, inputs.wrong_machines),
            ("Azure pools", "capz", inputs.wrong_pools),
            ("shoots", "gardener/zone-annotation-missing", inputs.wrong_shoots),
        ):
            small, large = (self.list_of(f"{objects.__name__}-{n}.yaml", objects(n)) for n in (100, 1000))
            for form in forms:
                ours, peer = fix(large, rule, form, 1000), fix(small, rule, form, 100)
                self.table.compare(f"`fix {form}`, 1,000 {name}", ours, "100", peer, LINEAR, "cpu")

        def anchored(count: int) -> Job:
            text = inputs.with_anchor((self.folder / f"wrong_machines-{count}.yaml").read_text())
            source = self.made(f"anchored-{count}.yaml", lambda path: path.write_text(text))
            return fix(source, MISMATCH, "--in-place", count)

        name = "`fix --in-place`, 1,000 Machines in a List with an anchor"
        self.table.compare(name, anchored(1000), "100", anchored(100), LINEAR, "cpu")

    def findings(self) -> None:
        """20,000 Machines that are all wrong, in peak memory"""
        wrong, right = self.list_of("wrong.json", inputs.wrong_machines(20000)), self.machines(20000)
        baseline = self.folder / "baseline.json"
        measure(self.drift("audit", wrong, "--report", f"json={baseline}"))

        def compare(name: str, command: str, *flags: str | Path, finds: str = MISMATCH) -> None:
            ours, peer = self.drift(command, wrong, *flags, finds=[finds]), self.drift("audit", right)
            self.table.compare(name, ours, "`audit`, none wrong", peer, Goal(3), "memory")

        for output in ("text", "json", "yaml", "sarif", "markdown", "html", "junit"):
            compare(f"`audit -o {output}`", "audit", "-o", output)
        compare("`audit --baseline`", "audit", "--baseline", baseline, finds="accepted")
        with tempfile.TemporaryDirectory() as folder:
            compare("`collect`", "collect", "--archive", f"{folder}/dump.tar.gz", finds="dump.tar.gz")

    def growth(self) -> None:
        """Ten times the edits, files, dumps or contexts, in CPU time"""

        def files(count: int) -> Job:
            return self.drift("audit", self.made(f"tiny-{count}", lambda path: inputs.write_tiny_files(path, count)))

        def dumps(count: int) -> Job:
            archive = self.made(f"dumps-{count}.tar.gz", lambda path: inputs.write_dumps_archive(path, count))
            return self.drift("audit", archive, finds=[FAULT, f"case-{count - 1}"])

        def edits(count: int) -> Job:
            state = self.machines(count)
            resized = state.read_text().replace('"instanceType": "m6i.xlarge"', '"instanceType": "m6i.2xlarge"')
            change = self.made(f"resized-{count}.json", lambda path: path.write_text(resized))
            return self.drift("plan", "--against", state, "-f", change, finds=["m6i.2xlarge"])

        self.table.compare("`plan` of edits to 3,000 Machines", edits(3000), "300", edits(300), LINEAR, "cpu")
        self.table.compare("20,000 tiny files", files(20000), "2,000", files(2000), LINEAR, "cpu")
        self.table.compare("3,000 dumps in one archive", dumps(3000), "300", dumps(300), LINEAR, "cpu")
        # A port that is bound, and not listened on, refuses every connection.
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))

            def contexts(count: int) -> Job:
                servers = {f"down-{n}": f"https://127.0.0.1:{closed.getsockname()[1]}" for n in range(count)}
                config = cluster.write_kubeconfig(self.folder, servers, {"insecure-skip-tls-verify": True})
                return self.drift("audit", "--all-contexts", "--kubeconfig", config, finds=[f"down-{count - 1}"])

            self.table.compare("2,000 contexts that refuse", contexts(2000), "200", contexts(200), LINEAR, "cpu")

    def limits(self) -> None:
        """Swollen input beside a good file, in CPU time"""
        for name, (title, content) in swollen.FILES.items():
            path = self.folder / name
            if not path.exists():
                path.write_bytes(content())
            job = self.drift("audit", f"swollen={path}", self.machines(0), finds=[FAULT, "limit"])
            self.table.alone(title, job, Goal(cpu=6, memory=600), "cpu")

    def live(self) -> None:
        """A real API server and its etcd, in wall time"""
        with (
            tempfile.TemporaryDirectory() as folder,
            cluster.running(Path(folder)) as server,
            socket.create_server(("127.0.0.1", 0)) as silent,
        ):
            server.fill(10)
            contexts = {f"up-{n}": server.url for n in range(39)}
            fleet = server.write_kubeconfig({"down": f"https://127.0.0.1:{silent.getsockname()[1]}"} | contexts)
            job = self.drift("audit", "--all-contexts", "--kubeconfig", fleet, finds=[FAULT, *contexts])
            self.table.alone("40 contexts, one of which never answers", job)

            small, large = self.folder / "small.db", self.folder / "large.db"
            server.fill(1400)
            server.snapshot(small)
            config = server.write_kubeconfig({"only": server.url})
            kinds = "machines,machinesets,controlplanemachinesets,nodes"
            get = Job(["kubectl", "get", kinds, "-A", "-o", "json", "--kubeconfig", config], ["demo-master-1"])
            audit = self.drift("audit", "--kubeconfig", config)
            self.table.compare("1,400 Machines", audit, "`kubectl get -o json`", get, Goal(0.75))
            server.fill(14000)
            server.snapshot(large)
        name, other = (f"{path.stat().st_size // 10**6} MB" for path in (large, small))
        self.table.compare(f"{name} etcd snapshot", self.drift("audit", large), other, self.drift("audit", small))


def main() -> int:
    parts = ("dumps", "lists", "diffs", "moves", "fixes", "findings", "growth", "limits", "live")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of kubectl-drift")
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--inputs", type=Path, help="a folder in which the inputs stay, for the next run or a profiler")
    options = parser.parse_args()
    table = Table(options.runs)
    with tempfile.TemporaryDirectory() as scratch:
        folder: Path = options.inputs or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(options.binary.resolve(), folder.resolve(), table)
        for name in options.only or parts:
            part = getattr(bench, name)
            print(f"\n## {part.__doc__}\n\n{HEAD}", flush=True)
            part()
    return 1 if table.missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
