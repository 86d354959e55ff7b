#!/usr/bin/env python3
"""Estimates what many cores would give, on a machine that has few.

usage: bench/critical_path.py RECORDING.jfr

It records a conversion to the page with one thread and with 16, and divides the CPU time into the steps that can run
side by side and those that cannot.
"""
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import PROFCONV, print_header, print_row

CORES = 16
RUNS = 5
DECODE, SHARED_MERGE, MERGE = "Decode, side by side", "Merge, on idle threads", "Merge, in order"
ENCODE, COMPRESS, REST = "Encode, in three parts", "Compress, side by side", "Start and name"
ENCODERS = "TreeEncoder::add", "CallEncoder::add", "CellEncoder::add"
STEPS = DECODE, SHARED_MERGE, MERGE, ENCODE, COMPRESS, REST
LONGEST_ENCODER = "The longest of the three"


def step_of(stack: str) -> str:
    if any(encoder in stack for encoder in ENCODERS):
        return ENCODE
    if "html::" in stack:
        return COMPRESS if "deflate" in stack or "Base64" in stack else REST
    if "share_with_idle_threads" in stack or "do_shared_part" in stack:
        return SHARED_MERGE
    if "Collector::add" in stack or "Batch::finish_events" in stack:
        return MERGE
    return DECODE if "OrderedRun::take_part" in stack else REST


def milliseconds_by_step(recording: str, jobs: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        stacks = Path(folder, "run.collapsed")
        convert = [PROFCONV, "convert", recording, "--metric", "cpu", f"--jobs={jobs}", "-o", f"{folder}/page.html"]
        subprocess.run([PROFCONV, "record", "--quiet", "--frequency=1000", "-o", stacks, "--", *convert], check=True)
        milliseconds: Counter[str] = Counter()
        for stack, _, samples in (line.rpartition(" ") for line in stacks.read_text().splitlines()):
            milliseconds[step_of(stack)] += int(samples)
            milliseconds.update({encoder: int(samples) for encoder in ENCODERS if encoder in stack})
    milliseconds[LONGEST_ENCODER] = max(milliseconds[encoder] for encoder in ENCODERS)
    return milliseconds


def critical_path(times: dict[str, float]) -> float:
    """The merge overlaps with decoding, and compressing with encoding."""
    merge = times[MERGE] + times[SHARED_MERGE] / CORES
    reading = max(merge, (times[DECODE] + times[SHARED_MERGE] + times[MERGE]) / CORES)
    return reading + times[REST] + max(times[LONGEST_ENCODER], (times[ENCODE] + times[COMPRESS]) / CORES)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    runs = [[milliseconds_by_step(sys.argv[1], jobs) for jobs in (1, CORES)] for _ in range(RUNS)]
    one, many = ({step: statistics.median(run[step] for run in side) for step in (*STEPS, LONGEST_ENCODER)}
                 for side in zip(*runs))
    print_header("CPU time", "One thread", f"{CORES} threads")
    for step in STEPS:
        print_row(step, f"{one[step]:,.0f} ms", f"{many[step]:,.0f} ms")
    # Many threads on few cores evict each other's data, so their times are too high. One thread repeats no work.
    least, most = (sum(one[step] for step in STEPS) / critical_path(times) for times in (many, one))
    print(f"\nOn {CORES} cores: from {least:.1f} to {most:.1f} times as fast as one thread.")


if __name__ == "__main__":
    main()
