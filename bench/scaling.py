#!/usr/bin/env python3
"""Measures every input format, and the main outputs, at a usual size and at ten times that."""
import argparse
import random
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PROFCONV, ROOT, Command, print_header, print_row, run_once

sys.path.insert(0, str(ROOT / "tests/support"))
from profile_texts import WRITERS, Sample  # type: ignore  # noqa: E402

RUNS = 2
# These are converted from the OTLP JSON, which holds all that they can.
CONVERTED = "jfr", "pprof", "otlp", "pstats"
COMMANDS = {
    "page": "convert IN -o ours.html",
    "svg": "convert IN -o ours.svg",
    "collapsed": "convert IN -o ours.txt",
    "pprof": "convert IN -o ours.pprof",
    "jfr": "convert IN -o ours.jfr",
    "otlp": "convert IN -o ours.otlp",
    "chrome": "convert IN -o ours.json",
    "speedscope": "convert IN -o ours.speedscope.json",
    "callgrind": "convert IN -o ours.callgrind",
    "pstats": "convert IN -o ours.pstats",
    "top": "top IN",
    "calls": "calls handle_1 IN",
    "diff": "diff IN IN",
    "check": "check IN --baseline IN --max-growth 5%",
    "info": "info IN",
}


def make_samples(count: int) -> list[Sample]:
    """Stacks of 5 to 20 frames wander down a call graph. Distinct names, stacks, threads, label keys
    and label values all grow in step with `count`.
    """
    chance = random.Random(1)
    names = [f"shop::Service{at % 97}::handle_{at}" for at in range(count // 4)]
    callees = [chance.sample(range(len(names)), 3) for _ in names]
    samples = []
    for _ in range(count):
        path = [chance.randrange(count // 200)]
        for call in chance.choices(range(3), (6, 2, 1), k=chance.randint(3, 18)):
            path.append(callees[path[-1]][call])
        labels = {"request": str(chance.randrange(count // 10)), f"key{chance.randrange(count // 2000)}": "on"}
        samples.append(Sample(["main", *(names[at] for at in path)], chance.randint(1, 5),
                              chance.randrange(count // 100) + 2, labels))
    return samples


def make_inputs(directory: Path, count: int) -> None:
    if (directory / f"{CONVERTED[-1]}.{count}").exists():
        return
    samples = make_samples(count)
    for name, write in WRITERS.items():
        (directory / f"{name}.{count}").write_text(write(samples))
    for name in CONVERTED:
        subprocess.run([PROFCONV, "convert", "--quiet", directory / f"otlp_json.{count}", "--format", name,
                        "-o", directory / f"{name}.{count}"], check=True)


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def least_cost(command: Command) -> tuple[float, float]:
    """CPU time and peak memory. Other work on the machine only adds, so the least is the truest."""
    costs = []
    for _ in range(RUNS):
        before = children_cpu_seconds()  # GNU time's own figure has only hundredths.
        peak_mb = run_once(command).peak_mb
        costs.append((children_cpu_seconds() - before, peak_mb))
    return min(costs)


def instructions(command: Command) -> int:
    valgrind = "valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"
    said = subprocess.run([*valgrind, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True).stderr
    return int(re.findall(rb"I +refs: +([\d,]+)", said)[-1].replace(b",", b""))


def compare(title: str, name: str, line: str, options: argparse.Namespace) -> None:
    directory = options.directory
    inputs = [directory / f"{name}.{count}" for count in (options.samples, 10 * options.samples)]
    verb, *words = line.split()
    small, large = ([PROFCONV, verb, "--jobs", "1",
                     *(str(path) if word == "IN" else word.replace("ours.", f"{directory}/ours.") for word in words)]
                    for path in inputs)
    (small_s, small_mb), (large_s, large_mb) = least_cost(small), least_cost(large)
    print_row(title, " / ".join(f"{path.stat().st_size / 1e6:.1f}" for path in inputs),
              f"{small_s:.2f} / {large_s:.2f}", f"{large_s / small_s:.0f}",
              f"{instructions(large) / instructions(small):.1f}" if options.instructions else "",
              f"{small_mb:.0f} / {large_mb:.0f}", f"{large_mb / small_mb:.1f}")


def measure_all(options: argparse.Namespace) -> None:
    for count in options.samples, 10 * options.samples:
        make_inputs(options.directory, count)
    columns = "Input, MB", "CPU, s", "Ratio", "Ratio of instructions", "Peak, MB", "Ratio"
    print_header("`info` of", *columns)
    for name in sorted([*WRITERS, *CONVERTED]):
        compare(name.replace("_", " "), name, COMMANDS["info"], options)
    print_header("From OTLP to", *columns)
    for title, line in COMMANDS.items():
        if title != "info":
            compare(title, "otlp", line, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=20_000, help="in the smaller input")
    parser.add_argument("--instructions", action="store_true",
                        help="adds what Valgrind counts, which no cache and no other load can change")
    with tempfile.TemporaryDirectory() as scratch:
        parser.add_argument("directory", nargs="?", type=Path, default=Path(scratch),
                            help="keeps the made-up inputs, which are then made only once")
        measure_all(parser.parse_args())


if __name__ == "__main__":
    main()
