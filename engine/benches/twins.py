#!/usr/bin/env python3
"""Runs each hand-written twin beside its scenario, and prints scenario time / C++ time.

A round runs the scenario, the twin and the twin again, each in a fresh process, in an order that rotates.
The two runs of the twin give the floor: what the same method says of a program against itself.
"""

import argparse
import itertools
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TWINS = ROOT / "engine/benches/twins"
SIMULATED_HIP = Path(os.environ.get("SIMULATED_HIP", ROOT / "target/simulated-hip")).resolve()
HIP_LIBRARY = SIMULATED_HIP / "rocm/lib/libamdhip64.so.6"
FEWEST_ROUNDS = 6


@dataclass
class Pair:
    name: str
    source: str
    params: dict[str, object]
    scenario: Path | None = None
    libraries: list[str] = field(default_factory=list)

    @property
    def is_hip(self) -> bool:
        return self.source.endswith(".cpp")


PAIRS = [
    Pair(
        "event-overflow",
        "event-overflow.cu",
        {"gpus": 1, "lanes": 4, "settle": "50ms", "duration": "200ms"},
        ROOT / "scenarios/reference/event-overflow.yaml",
    ),
    *(
        Pair(f"launches-{threads}", "launches.cu", {"launchers": threads, "launches": 40_000 // threads})
        for threads in (1, 4, 16, 64)
    ),
    Pair("profiler-pass", "profiler-pass.cu", {"passes": 2000}),
    *(
        Pair(
            f"module-load-{barrier}",
            "module-load-threads.cu",
            {"loaders": 128, "launches": 110, "spin": int(barrier == "spin"), "rounds": rounds},
            libraries=["-lcuda"],
        )
        for barrier, rounds in (("spin", 1), ("sleep", 4))
    ),
    Pair("file-roundtrip", "file-roundtrip.cu", {"mebibytes": 256}, libraries=["-lcufile"]),
    Pair("event-query", "event-query.cpp", {"queries": 5_000_000}),
]


class Bench:
    def __init__(self, runner: Path, folder: Path, pair: Pair) -> None:
        self.runner, self.folder, self.pair = runner, folder, pair
        self.scenario = pair.scenario or (TWINS / pair.source).with_suffix(".yaml")
        self.program = folder / Path(pair.source).stem
        self.params = [f"{name}={value}" for name, value in pair.params.items()]
        self.cache = folder / f"{self.program.name}-cache"
        self.variables = {"SCENARIO_RUNNER_CACHE": str(self.cache)}
        if pair.is_hip:
            # The twin can only preload the simulated device, so the scenario gets it in the same way.
            listed = self.run(runner, "devices", "--simulate", f"--library={HIP_LIBRARY}")
            self.variables["LD_PRELOAD"] = listed.partition("simulated by: ")[2].splitlines()[0]

    def run(self, *command: str | Path) -> str:
        variables = os.environ | self.variables
        ended = subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True)
        if ended.returncode != 0:
            raise SystemExit(f"{command[0]} failed:\n{ended.stdout}{ended.stderr}")
        return ended.stdout

    def build(self) -> None:
        common: list[str | Path] = ["-O3", "-std=c++17", TWINS / self.pair.source, "-o", self.program]
        if self.pair.is_hip:
            link = [str(HIP_LIBRARY), f"-Wl,-rpath,{HIP_LIBRARY.parent}", "-Wl,--allow-shlib-undefined"]
            self.run("c++", *common, "-D__HIP_PLATFORM_AMD__", *link)
        else:
            self.run("nvcc", *common, "-arch=native", "-cudart=shared", f"-I{ROOT}/kernels", *self.pair.libraries)

    def shuffle_heap(self) -> None:
        library = self.folder / "shuffled-heap.so"
        self.run("c++", "-O2", "-shared", "-fPIC", TWINS / "shuffled-heap.cpp", "-o", library)
        self.variables["LD_PRELOAD"] = f"{library} {self.variables.get('LD_PRELOAD', '')}"

    def warm_up(self) -> None:
        """Fills the kernel cache. A twin that loads a module then opens the same file, by the same path."""
        self.interpreted()
        if "-lcuda" in self.pair.libraries:
            (image,) = self.cache.rglob("*.image")
            self.variables["MODULE"] = str(image)

    def twin(self) -> float:
        return float(self.run(self.program, *self.params))

    def interpreted(self) -> float:
        hip = ["--backend=hip", f"--library={HIP_LIBRARY}"]
        flags = [*(hip if self.pair.is_hip else ["--backend=cuda"]), *(f"--set={param}" for param in self.params)]
        self.run(self.runner, "run", self.scenario, "--json=report.json", "--scratch=.", "--fail-on-skip", *flags)
        metrics = json.loads((self.folder / "report.json").read_text())["cases"][0]["metrics"]
        return float(metrics["unit"]["mean_ns"] if "unit" in metrics else 1e9 / metrics["jobs"]["rate"])


def interval(numerators: list[float], denominators: list[float]) -> tuple[float, float]:
    """The geometric mean of the paired ratios, and the half-width of its 95% interval as a fraction."""
    logs = [math.log(above / below) for above, below in zip(numerators, denominators, strict=True)]
    degrees = len(logs) - 1
    # Student's t from the normal quantile, by Fisher's expansion: within 1% from 5 degrees up.
    z = statistics.NormalDist().inv_cdf(0.975)
    t = z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
    return math.exp(statistics.mean(logs)), math.expm1(t * statistics.stdev(logs) / math.sqrt(len(logs)))


def compare(bench: Bench, resolution: float, seconds: float) -> str:
    scenario: list[float] = []
    twin: list[float] = []
    again: list[float] = []
    sides: list[tuple[list[float], Callable[[], float]]] = [
        (scenario, bench.interpreted),
        (twin, bench.twin),
        (again, bench.twin),
    ]
    deadline = time.monotonic() + seconds
    for order in itertools.cycle(itertools.permutations(sides)):
        for samples, measure in order:
            samples.append(measure())
        if len(twin) < FEWEST_ROUNDS:
            continue
        ratio, margin = interval(scenario, [math.sqrt(one * other) for one, other in zip(twin, again, strict=True)])
        if margin <= resolution or time.monotonic() > deadline:
            break
    floor, floor_margin = interval(again, twin)
    return (
        f"{len(twin):6}  {statistics.median(twin + again) / 1000:12.2f}  {statistics.median(scenario) / 1000:12.2f}"
        f"  {ratio:.3f} ± {margin:.3f}  {floor:.3f} ± {floor_margin:.3f}"
        + ("" if margin <= resolution else "  out of time")
    )


def main() -> None:
    names = [pair.name for pair in PAIRS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(names)}; by default all that are for CUDA")
    parser.add_argument("--runner", type=Path, default=ROOT / "target/release/scenario-runner")
    parser.add_argument("--resolution", type=float, default=0.02, help="stop once the interval is this narrow")
    parser.add_argument("--seconds", type=float, default=600, help="or once a pair has had this long")
    parser.add_argument("--shuffle-heap", action="store_true", help="lay out the heap differently in each process")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"there is no twin {', '.join(unknown)}")

    print(f"{'':18}  rounds       C++, µs  scenario, µs  ratio, 95%     twin / twin")
    with tempfile.TemporaryDirectory() as folder:
        for pair in PAIRS:
            if pair.name in options.names if options.names else not pair.is_hip:
                bench = Bench(options.runner.resolve(), Path(folder), pair)
                if not bench.program.exists():
                    bench.build()
                if options.shuffle_heap:
                    bench.shuffle_heap()
                bench.warm_up()
                print(f"{pair.name:18}  {compare(bench, options.resolution, options.seconds)}", flush=True)


if __name__ == "__main__":
    main()
