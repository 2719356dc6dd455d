"""Runs commands, and prints what they cost as the rows of a Markdown table."""

import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Command = Sequence[str | Path]
Quantity = Literal["time", "cpu", "memory"]
HEAD = "| job | ours | against | its | ratio | our peak | goal |\n| --- | --- | --- | --- | --- | --- | --- |"


@dataclass(frozen=True)
class Job:
    command: Command
    # What its output must hold, so that a run which failed early is never taken for a fast one.
    finds: Sequence[str] = ()
    prepare: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class Cost:
    time: float
    cpu: float
    memory: float


@dataclass(frozen=True)
class Goal:
    ratio: float | None = None
    cpu: float | None = None
    memory: float | None = None

    def __str__(self) -> str:
        parts = ((self.ratio, "×"), (self.cpu, " s"), (self.memory, " MB"))
        return ", ".join(f"{bound:g}{unit}" for bound, unit in parts if bound is not None)

    def is_met(self, ratio: float, cost: Cost) -> bool:
        pairs = ((ratio, self.ratio), (cost.cpu, self.cpu), (cost.memory, self.memory))
        return all(bound is None or figure <= bound for figure, bound in pairs)


NO_GOAL = Goal()


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(job: Job) -> Cost:
    job.prepare()
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile("w+") as out:
        started, cpu_before = time.perf_counter(), cpu_of_children()
        # A child of this process would inherit its peak of memory. One of time's does not.
        command = ["time", "-f", "%M", "-o", peak.name, *job.command]
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=out, stderr=out, check=False)
        seconds, cpu = time.perf_counter() - started, cpu_of_children() - cpu_before
        out.seek(0)
        printed = out.read()
        for words in job.finds:
            if words not in printed:
                raise SystemExit(f"{' '.join(map(str, job.command))} does not print {words!r}, but:\n{printed[-1500:]}")
        return Cost(seconds, cpu, int(peak.read().split()[-1]) * 1024 / 10**6)


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.time for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        max(cost.memory for cost in costs),
    )


def shown(cost: Cost, quantity: Quantity) -> str:
    return f"{cost.memory:.0f} MB" if quantity == "memory" else f"{getattr(cost, quantity):.2f} s"


@dataclass
class Table:
    runs: int
    missed: list[str] = field(default_factory=list)

    def compare(
        self, name: str, ours: Job, peer_name: str, peer: Job, goal: Goal = NO_GOAL, quantity: Quantity = "time"
    ) -> None:
        """The two take turns. A first round warms the caches, unless only memory counts."""
        if quantity == "memory":
            pairs = [(measure(ours), measure(peer))]
        else:
            pairs = [(measure(ours), measure(peer)) for _ in range(self.runs + 1)][1:]
        own, other = typical([pair[0] for pair in pairs]), typical([pair[1] for pair in pairs])
        ratio = statistics.median(getattr(a, quantity) / getattr(b, quantity) for a, b in pairs)
        cells = [shown(own, quantity), peer_name, shown(other, quantity), f"{ratio:.{3 if ratio < 1 else 1}f}×"]
        self.row(name, cells, own, goal, goal.is_met(ratio, own))

    def alone(self, name: str, ours: Job, goal: Goal = NO_GOAL, quantity: Quantity = "time") -> None:
        cost = measure(ours)
        self.row(name, [shown(cost, quantity), "", "", ""], cost, goal, goal.is_met(0, cost))

    def row(self, name: str, cells: list[str], cost: Cost, goal: Goal, is_met: bool) -> None:
        if not is_met:
            self.missed.append(name)
        verdict = str(goal) if is_met else f"{goal}: **missed**"
        print(f"| {' | '.join([name, *cells, shown(cost, 'memory'), verdict])} |", flush=True)
