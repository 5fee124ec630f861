#!/usr/bin/env python3
"""Measures the runner itself: its cost per case and per step, its checking speed, and the time to a verdict."""

import argparse
import itertools
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from twins import ROOT, TWINS


@dataclass
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.mebibytes:.1f} MiB"


def cost(*command: str | Path) -> Cost:
    """The memory is the peak of the command's largest process."""
    start = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return Cost(time.monotonic() - start, usage.ru_maxrss / 1024)


def median(*command: str | Path) -> Cost:
    return sorted((cost(*command) for _ in range(5)), key=lambda cost: cost.seconds)[2]


def write(name: str, text: str) -> Path:
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def cases(runner: Path) -> None:
    for count in (1000, 10_000):
        file = write(
            "cases.yaml", f"matrix: {{a: {list(range(100))}, b: {list(range(count // 100))}}}\nsteps: [last_error]"
        )
        taken = cost(runner, "run", file, "--backend=cpu", "--json=report.json", "--junit=report.xml")
        print(f"run {count} empty cases: {taken}; {taken.seconds / count * 1000:.2f} ms a case")


def steps(runner: Path) -> None:
    for count in (10_000, 100_000):
        file = write(
            "steps.yaml", "streams: [s]\nevents: [e]\nsteps:\n" + "  - record: {event: e, stream: s}\n" * count
        )
        print(f"run {count} steps: {median(runner, 'run', file, '--backend=cpu')}")


def check(runner: Path) -> None:
    texts = (path.read_text() for path in sorted((ROOT / "scenarios").rglob("*.yaml")))
    alone = [text for text in texts if "description:" in text and not re.search("include:|extends:|source:", text)]
    for number, text in zip(range(1000), itertools.cycle(alone)):
        write(f"files/{number}.yaml", re.sub(r"(?m)^name: .*\n", "", text))
    two_cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    taken = median("taskset", "-c", two_cores, runner, "check", "files", "--backend=cpu")
    print(f"check 1000 copies of shipped files on two cores: {taken}")


def launches(count: int, fields: str) -> str:
    return f"""
streams: [s]
buffers: {{data: {{size: 4_000_000}}}}
kernels: {{empty: {{builtin: empty}}, affine: {{builtin: affine}}}}
steps:
  - {{repeat: {count}, steps: [launch: {{stream: s, {fields}}}]}}
  - sync: s
"""


def against(runner: Path, baseline: Path) -> None:
    """The two take turns, each going first in half of them, so that the machine's load falls on both."""
    empty = "steps: [last_error]"
    many = f"matrix: {{a: {list(range(200))}}}\n{empty}"
    for title, text, turns in (
        ("one empty case", empty, 200),
        ("200 empty cases", many, 20),
        ("500,000 launches of `empty`", launches(500_000, "kernel: empty"), 40),
        ("500,000 launches of `affine` over one element", launches(500_000, "kernel: affine, args: [data, 1]"), 40),
        (
            "200 launches of `affine` over a million elements",
            launches(200, "kernel: affine, grid: 4096, block: 256, args: [data, 1_000_000]"),
            40,
        ),
    ):
        arguments = ("run", write("case.yaml", text), "--backend=cpu")
        pairs = []
        for turn in range(turns):
            order = 1 if turn % 2 else -1
            pairs.append([cost(binary, *arguments).seconds for binary in (runner, baseline)[::order]][::order])
        ours, theirs = (statistics.median(column) * 1000 for column in zip(*pairs, strict=True))
        ratio = statistics.median(new / old for new, old in pairs)
        print(f"run {title}: {ours:.2f} ms, against {theirs:.2f} ms; the median ratio is {ratio:.3f}")


def edit(runner: Path) -> None:
    """Both sides do one marked pass. The kernel is cached, as it is when an edit is to the steps."""
    build = [
        "nvcc",
        "-O3",
        "-arch=native",
        "-cudart=shared",
        f"-I{ROOT}/kernels",
        f"{TWINS}/profiler-pass.cu",
        "-o",
        "twin",
    ]
    text = (TWINS / "profiler-pass.yaml").read_text()
    interpreted, compiled = [], []
    for number in range(6):
        file = write("edited.yaml", text.replace("Launch_Kernel", f"Launch_{number}"))
        interpreted.append(cost(runner, "run", file, "--backend=cuda", "--set=passes=1").seconds)
        compiled.append(cost(*build).seconds + cost("./twin", "passes=1").seconds)
    ours, theirs = statistics.median(interpreted[1:]), statistics.median(compiled[1:])
    print(f"edit to verdict on CUDA: {ours:.2f} s, and {interpreted[0]:.2f} s the first time")
    print(f"nvcc and a run of the twin: {theirs:.2f} s, or {theirs / ours:.1f} times as long")


def main() -> None:
    measures = {measure.__name__: measure for measure in (cases, steps, check, edit)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=measures)
    parser.add_argument("--baseline", type=Path, help="another binary, to compare the time of cases and launches with")
    parser.add_argument("--runner", type=Path, default=ROOT / "target/release/scenario-runner")
    options = parser.parse_args()
    runner = options.runner.resolve()
    baseline = options.baseline and options.baseline.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.names:
            measures[name](runner)
        if baseline:
            against(runner, baseline)


if __name__ == "__main__":
    main()
