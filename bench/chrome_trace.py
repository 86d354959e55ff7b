#!/usr/bin/env python3
"""Converts a 1 GB Chrome trace to the page, beside a bare simdjson pass over it.

Usage: chrome_trace.py [MEGABYTES]

Build the pass first, with `cmake --build build --target simdjson_pass`. The trace is made in $TMPDIR.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PROFCONV, measure, print_header, print_row
from make_trace import write_trace

BARE_PASS = Path(PROFCONV).parent / "bench/simdjson_pass"


def check_total(trace: Path, total_ns: int) -> None:
    text = subprocess.run([PROFCONV, "convert", trace, "-o", "-"], stdout=subprocess.PIPE, text=True,
                          check=True).stdout
    seen_ns = sum(int(line.rpartition(" ")[2]) for line in text.splitlines())
    if seen_ns != total_ns:
        sys.exit(f"the trace holds {total_ns} ns, but profconv found {seen_ns}")


def main(megabytes: int = 1000) -> None:
    if not BARE_PASS.exists():
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        trace = Path(scratch, "trace.json")
        check_total(trace, write_trace(trace, megabytes * 10**6))
        output = Path(scratch, "page.html")
        page, bare = measure([PROFCONV, "convert", trace, "-o", output], [BARE_PASS, trace])
    print_header("Chrome trace", "Time", "CPU time", "Peak memory", "Time over the bare pass")
    for name, cost in ("bare simdjson pass", bare), (f"{megabytes} MB to the page", page):
        print_row(name, f"{cost.seconds:.2f} s", f"{cost.cpu_seconds:.2f} s", f"{cost.peak_mb:.0f} MB",
                  f"{cost.seconds / bare.seconds:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
