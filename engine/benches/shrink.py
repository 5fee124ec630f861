#!/usr/bin/env python3
"""Times `shrink` on exit-hang.yaml, on real HIP 6.3 on the simulated device. It can compare two builds."""

import argparse
import statistics
import tempfile
from pathlib import Path

from runner import cost
from twins import ROOT


def seconds(runner: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder, "small.yaml")
        hang = ROOT / "engine/benches/exit-hang.yaml"
        taken = cost(ROOT / ".ci/with-hip", "6.3", runner, "shrink", hang, "--out", small, "--runs=3").seconds
        print(f"{runner}: {taken:.1f} s, to {small.read_text().count('  - ')} steps")
        return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, nargs="?", help="the other build")
    parser.add_argument("--runner", type=Path, default=ROOT / "target/release/scenario-runner")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    if not options.baseline:
        print(f"the median is {statistics.median(seconds(options.runner) for _ in range(options.turns)):.1f} s")
        return
    ratios = []
    for turn in range(options.turns):
        order = 1 if turn % 2 else -1
        ours, theirs = [seconds(binary) for binary in (options.runner, options.baseline)[::order]][::order]
        ratios.append(theirs / ours)
    print(f"the baseline takes {statistics.median(ratios):.1f} times as long, by the median of the turns")


if __name__ == "__main__":
    main()
