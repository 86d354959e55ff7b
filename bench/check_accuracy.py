#!/usr/bin/env python3
"""Measures how often `profconv check` raises a false alarm, and how often it misses a real rise.

Each trial records Orders.java three times, each in a new JVM: a baseline, the same again, and once
with 5 points added to the share of `Orders.price`. Recordings that are already in DIRECTORY are
used again. New ones need a JDK, and the path of libasyncProfiler.so in ASYNC_PROFILER_LIB.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import PROFCONV, ROOT, print_header, print_row

PLANTED = "Orders.price"
# Some of the added time goes to reading the clock and to broken stacks, so 6 points show as about 5.
RISE_OF = {"base": 0, "same": 0, "risen": 6}
CPU_SECONDS = 3
# The first half of a run is the JIT compiler's warm-up.
SELECTION = ["--include", r"^Orders\.main$", "--from", "50%"]


def recording(directory: Path, kind: str, trial: int) -> Path:
    return directory / f"{kind}-{trial:02}.jfr"


def record(path: Path, rise: int, jvm_flag: str) -> None:
    library = os.environ.get("ASYNC_PROFILER_LIB") or sys.exit("set ASYNC_PROFILER_LIB to record")
    if not (path.parent / "Orders.class").exists():
        subprocess.run(["javac", "-d", path.parent, ROOT / "bench/Orders.java"], check=True)
    unfinished = path.with_suffix(".part")
    agent = f"-agentpath:{library}=start,event=cpu,interval=200us,jfr,quiet,file={unfinished}"
    subprocess.run(["java", agent, jvm_flag, "-XX:+UseSerialGC", "-Xmx128m", "-cp", path.parent,
                    "Orders", str(CPU_SECONDS), str(rise)], check=True)
    unfinished.rename(path)


def check(run: Path, baselines: list[Path], points: int) -> Any:
    report = run.parent / "report.json"
    command: list[str | Path] = [PROFCONV, "check", run, *SELECTION, f"--max-growth={points}%",
                                 "--report", report, *(f"--baseline={path}" for path in baselines)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    return json.loads(report.read_text())["rules"][0]


def top(run: Path) -> Any:
    return json.loads(subprocess.check_output([PROFCONV, "top", run, *SELECTION, "--json", "--quiet"]))


def describe_runs(directory: Path, trials: int) -> None:
    for kind in RISE_OF:
        tables = [top(recording(directory, kind, trial)) for trial in range(trials)]
        shares = [row["total_percent"] for table in tables for row in table["rows"] if row["name"] == PLANTED]
        print(f"{kind}: median {statistics.median(table['total'] for table in tables):.0f} samples; "
              f"{PLANTED} takes {statistics.mean(shares):.1f}%, deviation {statistics.stdev(shares):.1f}")


def measure(directory: Path, trials: int, baseline_count: int, points: int) -> None:
    false_alarms = inconclusive = caught = 0
    for trial in range(trials):
        baselines = [recording(directory, "base", (trial - back) % trials) for back in range(baseline_count)]
        same = check(recording(directory, "same", trial), baselines, points)
        risen = check(recording(directory, "risen", trial), baselines, points)
        false_alarms += same["outcome"] == "broken"
        inconclusive += same["outcome"] == "inconclusive"
        caught += any(finding["name"] == PLANTED for finding in risen["findings"])
    print_row(baseline_count, f"{points}%", false_alarms, inconclusive, caught)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", metavar="DIRECTORY", type=Path)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--racing-jit", action="store_true",
                        help="let the JVM compile in the background, so that its code differs between runs")
    options = parser.parse_args()

    options.directory.mkdir(parents=True, exist_ok=True)
    for trial in range(options.trials):
        for kind, rise in RISE_OF.items():
            if not (path := recording(options.directory, kind, trial)).exists():
                record(path, rise, "-XX:+BackgroundCompilation" if options.racing_jit else "-Xbatch")

    describe_runs(options.directory, options.trials)
    print(f"\nOf {options.trials} trials:")
    print_header("Baselines", "`--max-growth`", "False alarms", "Inconclusive", "Rise caught")
    for baseline_count in (1, 5):
        for points in (2, 3, 4):
            measure(options.directory, options.trials, baseline_count, points)


if __name__ == "__main__":
    main()
