#!/usr/bin/env python3
"""Fuzzes each target for some minutes, and prints a table of what it found.

Inputs that reach new code are kept in build/fuzz/corpus/TARGET, so a later run goes on from them; real
files put there help it along. To see a finding again:

    PROFCONV_FUZZ_TARGET=jfr build/fuzz/fuzz/profconv_fuzz build/fuzz/findings/jfr-crash-...
"""
import argparse
import math
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build/fuzz"
FUZZER = BUILD / "fuzz/profconv_fuzz"
FINDINGS = BUILD / "findings"
MOST_FINDINGS = 4  # A shallow fault is found again at each restart.


@dataclass
class Result:
    seconds: float = 0
    cpu_seconds: float = 0
    inputs: int = 0
    edges: int = 0
    findings: list[str] = field(default_factory=list)


def run_once(target: str, seconds: int, result: Result) -> None:
    corpus = BUILD / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    fuzzer = subprocess.Popen(
        [FUZZER, corpus, ROOT / "testdata/seeds" / target, f"-max_total_time={seconds}", "-timeout=60",
         "-malloc_limit_mb=512", "-rss_limit_mb=4096", "-print_final_stats=1", "-entropic=0",
         f"-artifact_prefix={FINDINGS}/{target}-"],
        env={"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ, "PROFCONV_FUZZ_TARGET": target},
        stderr=subprocess.PIPE, text=True, errors="replace")
    assert fuzzer.stderr is not None
    log = fuzzer.stderr.read()
    _, status, usage = os.wait4(fuzzer.pid, 0)
    result.cpu_seconds += usage.ru_utime + usage.ru_stime
    result.inputs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
    result.edges = max([result.edges, *map(int, re.findall(r" cov: (\d+)", log))])
    if status != 0:
        saved = re.findall(r"Test unit written to (\S+)", log) or [f"{FINDINGS}/{target}-start"]
        Path(saved[-1] + ".log").write_text(log)
        result.findings.append(saved[-1])


def fuzz(target: str, seconds: float) -> Result:
    result = Result()
    start = time.monotonic()
    while result.seconds < seconds and len(result.findings) < MOST_FINDINGS:
        run_once(target, math.ceil(seconds - result.seconds), result)
        result.seconds = time.monotonic() - start
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", help="all, if none is given")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    known = subprocess.run([FUZZER], capture_output=True, text=True, check=True).stdout.split()
    if unknown := set(options.targets) - set(known):
        parser.error(f"there is no target {unknown.pop()}; the choices are {', '.join(known)}")
    targets = options.targets or known
    FINDINGS.mkdir(exist_ok=True)

    print("| Target | Minutes | CPU minutes | Inputs | Edges reached | Findings |\n|---|---|---|---|---|---|")
    found = False
    with ThreadPoolExecutor(options.jobs) as pool:
        for target, result in zip(targets, pool.map(lambda name: fuzz(name, options.minutes * 60), targets)):
            print(f"| {target} | {result.seconds / 60:.1f} | {result.cpu_seconds / 60:.1f} | {result.inputs:,} "
                  f"| {result.edges:,} | {' '.join(result.findings) or 'none'} |", flush=True)
            found = found or bool(result.findings)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
