#!/usr/bin/env python3
"""Collapses `perf script` text with profconv and with stackcollapse-perf.pl.

Usage: STACKCOLLAPSE_PERF=FlameGraph/stackcollapse-perf.pl bench/perf_script.py [TEXT]

TEXT holds one event, with periods. Without it, a seeded text of about 45 MB is made up.
"""
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PROFCONV, Command, measure, print_header, print_row


def make_text(path: Path) -> None:
    """Stacks wander down a call graph of 5,000 functions, and a leaf's address varies."""
    chance = random.Random(1)
    functions = range(5000)
    callees = [chance.sample(functions, 3) for _ in functions]

    def frame(function: int, offset: int) -> str:
        name = f"shop::Service{function % 97}::handle_{function}(Request const&)"
        return f"\t{0x400000 + function * 512 + offset:16x} {name}+{offset:#x} (/usr/bin/shop)\n"

    with path.open("w") as text:
        for sample in range(30_000):
            function, frames = 0, []
            for _ in range(chance.randint(5, 30)):
                call = chance.choices(range(3), (12, 2, 1))[0]
                frames.append(frame(function, 16 + call * 32))
                function = callees[function][call]
            frames.append(frame(function, chance.randrange(512)))
            text.write(f"shop  4711/{4711 + sample % 8}  [{sample % 4:03}] {1000 + sample / 999:.6f}:"
                       f"    1001001 cpu-clock: \n{''.join(reversed(frames))}\n")


def total(command: Command) -> int:
    lines = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    return sum(int(line.rpartition(b" ")[2]) for line in lines)


def compare(text: Path) -> None:
    # The options make ours do what the script does: sum periods, under the command's name.
    commands: dict[str, Command] = {
        "profconv": [PROFCONV, "convert", text, "--weight", "value", "--group-by", "thread", "-o", "-"]}
    if script := os.environ.get("STACKCOLLAPSE_PERF"):
        commands["stackcollapse-perf.pl"] = ["perl", script, text]
    costs = measure(*commands.values())
    print_header(f"{text.stat().st_size / 1e6:.0f} MB of perf script", "Time", "Times ours", "Peak", "Total")
    for (name, command), cost in zip(commands.items(), costs):
        print_row(name, f"{cost.seconds:.2f} s", f"{cost.seconds / costs[0].seconds:.0f}",
                  f"{cost.peak_mb:.0f} MB", f"{total(command):,}")


def main() -> None:
    if len(sys.argv) > 1:
        compare(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch, "perf.txt")
        make_text(text)
        compare(text)


if __name__ == "__main__":
    main()
