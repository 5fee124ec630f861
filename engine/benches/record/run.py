#!/usr/bin/env python3
"""Measures what `record` adds to an application's calls, and how long it takes to write a long one's scenario."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
Way = tuple[list[str], dict[str, str]]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def ways_on_hip(runner: Path, loop: Path, recording: list[str]) -> dict[str, Way]:
    """Real HIP 7.2 on the simulated device. It needs the C library that came with it."""
    libraries = Path(output(ROOT / ".ci/install-hip", "7.2"), "usr/lib/x86_64-linux-gnu")
    headers = output(ROOT / ".ci/install-headers", "hip-7.2")
    linking = f"-Wl,--dynamic-linker={libraries}/ld-linux-x86-64.so.2,-rpath={libraries},--disable-new-dtags"
    flags = ["-O2", "-w", "-D__HIP_PLATFORM_AMD__", "-isystem", headers, linking, "-Wl,--allow-shlib-undefined"]
    output("c++", *flags, HERE / "loop.cpp", libraries / "libamdhip64.so.7", libraries / "libhiprtc.so.7", "-o", loop)
    on_hip = [str(ROOT / ".ci/with-hip"), "7.2", str(runner)]
    device = output(*on_hip, "devices").partition("simulated by: ")[2].splitlines()[0]
    return {
        "alone": ([], {"LD_PRELOAD": device, "SIMULATED_SKIP_BINARY_KERNELS": "1"}),
        "recorded": ([*on_hip, "record", "--skip-binary-kernels", *recording], {}),
    }


def ways_on_cuda(runner: Path, loop: Path, recording: list[str], cupti: list[Path]) -> dict[str, Way]:
    header, library = cupti
    empty = loop.with_name("empty_callback.so")
    output("nvcc", "-O2", "-x", "cu", HERE / "loop.cpp", "-o", loop)
    linking = [f"-Xlinker={library},-rpath={library.parent}", "-cudart=none"]
    output(
        "nvcc", "-shared", "-Xcompiler=-fPIC", f"-I{header.parent}", *linking, HERE / "empty_callback.cpp", "-o", empty
    )
    return {
        "alone": ([], {}),
        "under CUPTI": ([], {"CUDA_INJECTION64_PATH": str(empty)}),
        "recorded": ([str(runner), "record", *recording], {}),
    }


def run(way: Way, loop: Path, what: str, passes: int) -> tuple[float, float, int]:
    """Gives the nanoseconds of a pass, the seconds after the application has printed those, and the most KiB."""
    command, variables = way
    with subprocess.Popen(
        [*command, str(loop), what, str(passes)],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdout is not None
        nanoseconds, printed = float(process.stdout.readline()), time.monotonic()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{command} ended with status {status}"
    return nanoseconds, time.monotonic() - printed, usage.ru_maxrss


def compare(ways: dict[str, Way], loop: Path, what: str, passes: int, turns: int) -> None:
    times: dict[str, list[float]] = {name: [] for name in ways}
    for turn in range(turns):
        for name in sorted(ways, reverse=turn % 2 == 1):
            times[name].append(run(ways[name], loop, what, passes)[0])
    recorded = times.pop("recorded")
    for name, others in times.items():
        pairs = list(zip(recorded, others, strict=True))
        ratio = statistics.median(ours / theirs for ours, theirs in pairs)
        added = statistics.median(ours - theirs for ours, theirs in pairs)
        print(f"{what}: {statistics.median(others):.0f} ns {name}; recorded {ratio:.2f} times that, or {added:+.0f} ns")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", type=Path, default=ROOT / "target/release/scenario-runner")
    parser.add_argument("--cupti", type=Path, nargs=2, metavar=("HEADER", "LIBRARY"), help="measure CUDA, and not HIP")
    parser.add_argument("--passes", type=int, default=20_000)
    parser.add_argument("--turns", type=int, default=7)
    parser.add_argument("--long", type=int, nargs="*", default=[], metavar="CALLS", help="also record so many calls")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        loop, recording = Path(scratch, "loop"), ["--out", f"{scratch}/loop.yaml", "--"]
        if options.cupti:
            ways = ways_on_cuda(options.runner, loop, recording, options.cupti)
        else:
            ways = ways_on_hip(options.runner, loop, recording)
        for what in ["loop", "launch", "record", "query"] if options.turns else []:
            compare(ways, loop, what, options.passes * (20 if what == "query" else 1), options.turns)
        for calls in options.long:
            # A pass has seven calls, and one in sixteen has three more.
            _, seconds, kibibytes = run(ways["recorded"], loop, "loop", calls * 16 // 115)
            lines = len(Path(scratch, "loop.yaml").read_text().splitlines())
            print(f"{calls} calls became {lines} lines in {seconds:.1f} s, with at most {kibibytes // 1024} MiB")


if __name__ == "__main__":
    main()
