#!/usr/bin/env python3
"""Measures `profconv record` beside `perf record --call-graph dwarf` and `perf script`, at 999 Hz.

Usage: bench/record.py [accuracy|shallow|deep|annotations]...     after a build with the tests
"""
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness import PROFCONV, print_header, print_row

PROGRAMS = Path(PROFCONV).parent / "programs"
WORKLOAD = str(PROGRAMS / "workload")
PERIOD_MS = 1000 / 999
ROUNDS = int(os.environ.get("ROUNDS", 11))

# perf copies 8 KB of stack unless it is told how much more is needed.
RECORDERS = {
    "profconv, perf events": [PROFCONV, "record", "-q", "--backend", "perf"],
    "profconv, timers": [PROFCONV, "record", "-q", "--backend", "timer"],
    "perf, 8 KB": ["perf", "record", "-qN", "-F999", "-ecpu-clock", "--call-graph", "dwarf"],
    "perf, 32 KB": ["perf", "record", "-qN", "-F999", "-ecpu-clock", "--call-graph", "dwarf,32768"],
}
PERF_SCRIPT = ["perf", "script", "--no-inline"]


def output_of(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def collapsed(*arguments: str) -> Counter[str]:
    lines = output_of([PROFCONV, "convert", *arguments, "-o", "-"]).splitlines()
    return Counter({stack: int(weight) for stack, weight in (line.rsplit(" ", 1) for line in lines)})


def stacks_of(recorder: list[str], *scene: str) -> tuple[Counter[str], int]:
    """The samples of each stack, and the size of the recording."""
    is_perf = recorder[0] == "perf"
    path = "perf.data" if is_perf else "profile.jfr"
    output_of([*recorder, "-o", path, "--", WORKLOAD, *scene])
    size = os.path.getsize(path)
    if is_perf:
        path = "script.txt"
        Path(path).write_text(output_of(PERF_SCRIPT))
    return collapsed(path), size


def percent(stacks: Counter[str], pattern: str) -> str:
    matching = sum(count for stack, count in stacks.items() if re.search(pattern, stack))
    return f"{100 * matching / stacks.total():.1f}%"


def accuracy() -> None:
    print_header("Recorder", "Share (75%)", "CPU time (2,000 ms)", "Whole", "Whole, 25 KB deep", "File")
    whole = r"(^|;)(_start|_dl_start_user|_*clone3?);"
    for name, recorder in RECORDERS.items():
        split, size = stacks_of(recorder, "split", "2000")
        descent, _ = stacks_of(recorder, "deep", "1000")
        print_row(name, percent(split, "shop::heavy"), f"{split.total() * PERIOD_MS:,.0f} ms",
                  percent(split, whole), percent(descent, whole), f"{size / 1000:,.0f} KB")


@dataclass
class Run:
    target_ms: float  # CPU time, as the target measured it.
    others_ms: float
    exit_to_result_ms: float


def children_cpu_ms() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (usage.ru_utime + usage.ru_stime)


def timed(recorder: list[str], target: list[str]) -> Run:
    is_perf = recorder[:1] == ["perf"]
    prefix = [*recorder, "-o", "perf.data" if is_perf else "page.html", "--"] if recorder else []
    before_ms = children_cpu_ms()
    with subprocess.Popen([*prefix, *target], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        target_ms = int(process.stdout.readline()) / 1000  # It prints this as it exits.
        exit_s = time.perf_counter()
    if is_perf:
        output_of(PERF_SCRIPT)
    return Run(target_ms, children_cpu_ms() - before_ms - target_ms, 1000 * (time.perf_counter() - exit_s))


def compare(recorders: dict[str, list[str]], target: list[str]) -> None:
    """Rounds are interleaved, so that a change in the machine's speed hits all alike."""
    rounds = [{"": timed([], target)} | {name: timed(recorders[name], target) for name in recorders}
              for _ in range(ROUNDS)]
    alone_ms = statistics.median(runs[""].target_ms for runs in rounds)
    print(f"\n{' '.join(target[1:])}: {alone_ms:.0f} ms alone")
    print_header("Recorder", "Added to the target", "Recorder's CPU", "Exit to result")
    for name in recorders:
        added = statistics.median(runs[name].target_ms / runs[""].target_ms - 1 for runs in rounds)
        own_ms = statistics.median(runs[name].others_ms for runs in rounds)
        wait_ms = statistics.median(runs[name].exit_to_result_ms for runs in rounds)
        print_row(name, f"{added:.1%}", f"{own_ms:,.0f} ms", f"{wait_ms:,.0f} ms")


def recorders_but(unfit: str) -> dict[str, list[str]]:
    return {name: recorder for name, recorder in RECORDERS.items() if name != unfit}


def shallow() -> None:
    compare(recorders_but("perf, 32 KB"), [WORKLOAD, "fixed", "1"])


def deep() -> None:
    compare(recorders_but("perf, 8 KB"), [WORKLOAD, "fixed", "100"])


def annotations() -> None:
    server = str(PROGRAMS / "server")
    record = [PROFCONV, "record", "-q"]
    output_of([*record, "--event", "alloc", "--", server, "heap"])
    print_header("Metric", "Estimate", "Truth")
    for metric, truth in [("alloc", "1,000 MB"), ("live", "200 MB")]:
        print_row(metric, f"{collapsed('profile.jfr', '--metric', metric).total() / 1e6:,.0f} MB", truth)
    for scene in ["map-of-strings", "only-malloc"]:
        compare({"--event alloc": [*record, "--event", "alloc"]}, [server, scene])

    print_header("One LabelScope", "CPU time")
    for name, recorder in {"without a recorder": list[str](), "while recording": record}.items():
        print_row(name, f"{timed(recorder, [server, 'million-scopes']).target_ms:.1f} ns")


def main() -> None:
    sections = {section.__name__: section for section in (accuracy, shallow, deep, annotations)}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[1:] or sections:
            sections[name]()


if __name__ == "__main__":
    main()
