#!/usr/bin/env python3
"""Fuzzes each target for some minutes of CPU time, and prints a table of what it found.

Inputs that reach new code are kept in build/fuzz/corpus/TARGET, so a later run goes on from them; real
files put there help it along. To see a finding again:

    PROFCONV_FUZZ_TARGET=jfr build/fuzz/fuzz/profconv_fuzz build/fuzz/findings/jfr-crash-...
"""
import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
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
    cpu_seconds: float = 0
    inputs: int = 0
    edges: int = 0
    findings: list[str] = field(default_factory=list)


def cpu_seconds_of(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_once(target: str, seconds: float, result: Result) -> None:
    corpus = BUILD / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile("w+", errors="replace") as said:
        fuzzer = subprocess.Popen(
            [FUZZER, corpus, ROOT / "testdata/seeds" / target, "-timeout=60", "-malloc_limit_mb=512",
             "-rss_limit_mb=4096", "-print_final_stats=1", "-entropic=0", f"-artifact_prefix={FINDINGS}/{target}-"],
            env={"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ, "PROFCONV_FUZZ_TARGET": target},
            stdout=subprocess.DEVNULL, stderr=said)
        # libFuzzer's own limit is by the clock, of which a busy machine gives it only a part.
        used = 0.0
        while fuzzer.poll() is None:
            used = cpu_seconds_of(fuzzer.pid)
            if used >= seconds:
                fuzzer.send_signal(signal.SIGUSR1)
            time.sleep(1)
        said.seek(0)
        log = said.read()
    result.cpu_seconds += used
    result.inputs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
    result.edges = max([result.edges, *map(int, re.findall(r" cov: (\d+)", log))])
    if fuzzer.returncode != 0:
        saved = re.findall(r"Test unit written to (\S+)", log) or [f"{FINDINGS}/{target}-start"]
        Path(saved[-1] + ".log").write_text(log)
        result.findings.append(saved[-1])


def fuzz(target: str, seconds: float) -> Result:
    result = Result()
    while result.cpu_seconds < seconds and len(result.findings) < MOST_FINDINGS:
        run_once(target, seconds - result.cpu_seconds, result)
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

    print("| Target | CPU minutes | Inputs | Edges reached | Findings |\n|---|---|---|---|---|")
    found = False
    with ThreadPoolExecutor(options.jobs) as pool:
        for target, result in zip(targets, pool.map(lambda name: fuzz(name, options.minutes * 60), targets)):
            print(f"| {target} | {result.cpu_seconds / 60:.1f} | {result.inputs:,} "
                  f"| {result.edges:,} | {' '.join(result.findings) or 'none'} |", flush=True)
            found = found or bool(result.findings)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
