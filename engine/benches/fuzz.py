#!/usr/bin/env python3
"""Compares the programs per second of `fuzz` with those of one process for each program."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def fuzz(command: list[str], folder: Path, *flags: str) -> tuple[int, float]:
    """Gives the folder's totals: its programs, and the seconds that went into writing, running and judging them."""
    known, report = folder.with_name("known.yaml"), folder.with_name("report.json")
    known.write_text("{version: 1, known_failures: [{id: '*', reason: shrinking is not measured}]}")
    paths = ["--out", str(folder), "--known-failures", str(known), "--json", str(report)]
    subprocess.run([*command, "fuzz", *paths, *flags], check=True, capture_output=True)
    totals = json.loads(report.read_text())["campaigns"][0]["samples"][-1]
    return totals["programs"], totals["fuzzing_seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", type=Path, default=ROOT / "target/release/scenario-runner")
    parser.add_argument("--hip", metavar="VERSION", help="use that HIP on the simulated device, and not the GPU")
    parser.add_argument("--warmup", type=int, default=2048, help="programs in which it learns what to avoid")
    parser.add_argument("--programs", type=int, default=1280, help="in each turn; a fortieth as many run alone")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    command = [str(ROOT / ".ci/with-hip"), options.hip, str(options.runner)] if options.hip else [str(options.runner)]
    ways = {
        "together": ["--programs", str(options.programs)],
        "alone": ["--programs", str(options.programs // 40), "--programs-per-process", "1"],
    }
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        warm = Path(scratch, "warm")
        programs_before, seconds_before = fuzz(command, warm, "--programs", str(options.warmup))
        for turn in range(options.turns):
            rates = {}
            for way in sorted(ways, reverse=turn % 2 == 0):
                folder = shutil.copytree(warm, Path(scratch, f"{way}{turn}"))
                programs, seconds = fuzz(command, folder, "--seed", str(turn + 1), *ways[way])
                rates[way] = (programs - programs_before) / (seconds - seconds_before)
            print(f"{rates['together']:.0f} programs/s together, and {rates['alone']:.1f} alone")
            ratios.append(rates["together"] / rates["alone"])
    print(f"together is {statistics.median(ratios):.1f} times as fast, by the median of the turns")


if __name__ == "__main__":
    main()
