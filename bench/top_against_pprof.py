#!/usr/bin/env python3
"""Compares `profconv top` with `go tool pprof -top`, function by function, for every column.

The path of the go command is taken from GO. The exit is 1 if any weight differs.
"""
import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from harness import PROFCONV

PPROF = [os.environ.get("GO", "go"), "tool", "pprof", "-symbolize=none"]
ROW = re.compile(r"^ *(-?\d+)\S* +\S+% +\S+% +(-?\d+)\S* +\S+%  (.*?)(?: \((?:partial-)?inline\))?$", re.M)

Table = dict[str, tuple[int, int]]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout


def columns_of(profile: Path) -> list[tuple[str, str]]:
    header = output_of(*PPROF, "-raw", profile).partition("Samples:\n")[2].partition("\n")[0]
    return re.findall(r"(\S+)/(\w+)", header)


def theirs(profile: Path, column: str, unit: str) -> Table:
    text = output_of(*PPROF, "-top", "-nodefraction=0", "-nodecount=0", f"-sample_index={column}",
                     f"-unit={unit}", profile)
    rows = ROW.findall(text.replace("<unknown>", "[unknown]"))
    return {name: (int(own), int(total)) for own, total, name in rows}


def ours(profile: Path, column: str, unit: str) -> Table:
    # A column with a standard name, such as cpu, stands for the metric, whose default is its count.
    weight = [] if unit == "count" else ["--weight=value"]
    text = output_of(PROFCONV, "top", profile, "--json", f"--metric={column}", *weight)
    return {row["name"]: (row["self"], row["total"]) for row in (json.loads(text)["rows"] if text else [])}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiles", metavar="PROFILE", type=Path, nargs="+")
    options = parser.parse_args()

    status = 0
    for profile in options.profiles:
        for column, unit in columns_of(profile):
            wanted, got = theirs(profile, column, unit), ours(profile, column, unit)
            differing = sorted(name for name in wanted | got if wanted.get(name) != got.get(name))
            print(f"{profile.name} {column}: {len(wanted)} functions, {len(differing)} differ",
                  *map(ascii, differing[:2]))
            status |= bool(differing)
    return status


if __name__ == "__main__":
    sys.exit(main())
