#!/usr/bin/env python3
"""Measures profconv beside its peers, and prints the tables of docs/performance.md.

RECORDINGS is a directory with server.jfr, compile.jfr and compile-long.jfr, plain or as .xz.
The table `jdk` also needs javac.jfr and large.jfr there, which Javac.java and `report_scores.py large` record.
JFRCONV, GO and JAVA_HOME name the peers; without one, its rows show our side alone. Inputs that are made here,
up to 11 GB, go to $TMPDIR.
"""
import argparse
import gzip
import lzma
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Callable

import chrome_trace
from harness import PROFCONV, ROOT, Command, Cost, measure, print_header, print_row

JFRCONV = os.environ.get("JFRCONV")
GO = os.environ.get("GO")
BUILD = Path(PROFCONV).parent
LONG = "compile-long.jfr"
JDK_RECORDINGS = {"JDK": "javac.jfr", "waits": "large.jfr"}


def convert(*arguments: str) -> Command:
    return [PROFCONV, "convert", *arguments]


def seconds(cost: Cost) -> str:
    return f"{cost.seconds:.3g} s"


def megabytes(cost: Cost) -> str:
    return f"{cost.peak_mb:,.0f} MB"


def compare(name: str, ours: Command, peer: str | None, arguments: str, runs: int, floor_of: str = "") -> None:
    commands: list[Command] = [ours, [peer, *arguments.split()]] if peer else [ours]
    floors: list[Command] = [[BUILD / "bench/varint_floor", floor_of]] if floor_of else []
    costs = measure(*commands, *floors, runs=runs)
    us, them, floor = costs[0], costs[len(commands) - 1], seconds(costs[-1]) if floor_of else ""
    if peer:
        print_row(name, seconds(us), seconds(them), f"{them.seconds / us.seconds:.1f}", megabytes(us),
                  megabytes(them), f"{us.peak_mb / them.peak_mb:.0%}", floor)
    else:
        print_row(name, seconds(us), "", "", megabytes(us), "", "", floor)


def peers() -> None:
    print_header("Row", "profconv", "Peer", "Times as fast", "Memory", "Peer's", "Share", "Varint floor")
    cpu = ["--metric", "cpu"]
    compare("small", convert("jdk17.jfr", "-o", "ours.html"), JFRCONV, "jdk17.jfr theirs.html", 9)
    compare("server", convert("server.jfr", "--metric", "alloc", "-o", "ours.html"),
            JFRCONV, "--alloc --total server.jfr theirs.html", 9, "server.jfr")
    compare("compile", convert("compile.jfr", *cpu, "-o", "ours.html"),
            JFRCONV, "--cpu compile.jfr theirs.html", 9, "compile.jfr")
    compare("long", convert(LONG, *cpu, "-o", "ours.html"), JFRCONV, f"--cpu {LONG} theirs.html", 5, LONG)
    compare("window", convert(LONG, *cpu, "--from", "200s", "--to", "210s", "-o", "ours.html"),
            JFRCONV, f"--cpu --from 200000 --to 210000 {LONG} theirs.html", 3)
    compare("pprof", convert(LONG, *cpu, "-o", "ours.pb.gz"), JFRCONV, f"--cpu {LONG} theirs.pb.gz", 5)
    compare("to text", convert("compile.jfr", *cpu, "-o", "ours.collapsed"),
            JFRCONV, "--cpu compile.jfr theirs.collapsed", 9)
    for extension in "collapsed", "pb.gz":  # Both sides read the same file.
        os.rename(f"{'theirs' if JFRCONV else 'ours'}.{extension}", f"in.{extension}")
    compare("from text", convert("in.collapsed", "-o", "ours.html"), JFRCONV, "in.collapsed theirs.html", 9)
    compare("top", [PROFCONV, "top", "in.pb.gz"], GO, "tool pprof -top in.pb.gz", 3)


def jdk() -> None:
    jfr = f"{os.environ['JAVA_HOME']}/bin/jfr" if "JAVA_HOME" in os.environ else None
    print_header("Row", "profconv", "Peer", "Times as fast", "Memory", "Peer's", "Share", "Varint floor")
    for title, name in JDK_RECORDINGS.items():
        if not Path(name).exists():
            print_row(title, f"skipped, as there is no {name}")
            continue
        cpu = [name, "--metric", "cpu"]
        compare(title, convert(*cpu, "-o", "ours.html"), JFRCONV, f"{name} theirs.html", 5, name)
        compare(f"{title}, all metrics", convert(name, "-o", "ours.html"), JFRCONV, f"{name} theirs.html", 3)
        compare(f"{title} to text", convert(*cpu, "-o", "ours.collapsed"), JFRCONV, f"{name} theirs.collapsed", 3)
        compare(f"{title}, top", [PROFCONV, "top", name], jfr, f"view hot-methods {name}", 3)


def gzipped() -> None:
    print_header("Gzipped, to the page", "profconv", "`gzip -dc`", "Time over gzip's", "Memory", "For plain")
    for name, metric in ("server.jfr", "alloc"), (LONG, "cpu"):
        with open(f"{name}.gz", "wb") as packed:
            subprocess.run(["gzip", "-c", name], stdout=packed, check=True)
        ours, peer, plain = measure(convert(f"{name}.gz", "--metric", metric, "-o", "ours.html"),
                                    ["gzip", "-dc", f"{name}.gz"],
                                    convert(name, "--metric", metric, "-o", "ours.html"))
        print_row(name, seconds(ours), seconds(peer), f"{ours.seconds / peer.seconds:.2f}", megabytes(ours),
                  megabytes(plain))


def threads() -> None:
    with open(LONG, "rb") as recording:
        header = recording.read(16)
        Path("chunk.jfr").write_bytes(header + recording.read(int.from_bytes(header[8:], "big") - 16))
    print_header("To the page", "One thread", "Two", "Speed-up", "Serial share")
    for title, name in ("long", LONG), ("its first chunk alone", "chunk.jfr"):
        one, two = measure(*(convert(name, "--metric", "cpu", "--jobs", jobs, "-o", "ours.html") for jobs in "12"),
                           runs=9)
        # Amdahl's law, solved for the share that two threads did not halve.
        print_row(title, seconds(one), seconds(two), f"{one.seconds / two.seconds:.2f}",
                  f"{2 * two.seconds / one.seconds - 1:.0%}")


def many_files() -> None:
    os.mkdir("many")
    for number in range(1000):
        shutil.copy("jdk17.jfr", f"many/{number}.jfr")  # Links to one file would be read once.
    one, batch, merged = measure(convert("jdk17.jfr", "-o", "ours.html"), convert("many", "--out-dir", "pages"),
                                 convert("many", "-o", "ours.html"))
    print_header("Small files", "Time for each", "Memory")
    for title, cost, files in ("one", one, 1), ("1,000 with `--out-dir`", batch, 1000), ("1,000 merged", merged, 1000):
        print_row(title, f"{cost.seconds * 1000 / files:.1f} ms", megabytes(cost))


def scale() -> None:
    content = Path("server.jfr").read_bytes()
    copies = round(1e9 / len(content))
    for name, count in ("1.jfr", copies), ("10.jfr", copies * 10):
        with open(name, "wb") as repeated:
            repeated.writelines([content] * count)
    os.sync()  # Or the first row would share the machine with their writing.
    text = ["--metric", "alloc", "-o", "ours.collapsed"]
    piped = ["sh", "-c", 'cat 10.jfr | "$0" convert - "$@"', PROFCONV, *text]
    print_header("server.jfr repeated", "Time", "Memory")
    rows: list[tuple[str, Command]] = [
        ("1 GB to text", convert("1.jfr", *text)),
        ("10 GB to text", convert("10.jfr", *text)),
        ("10 GB to text, from a pipe", piped),
        ("10 GB to JFR, every event", convert("10.jfr", "--format", "jfr", "-o", "/dev/null")),
    ]
    for title, command in rows:
        cost, = measure(command, runs=1)
        print_row(title, seconds(cost), megabytes(cost))


TABLES: dict[str, Callable[[], None]] = {
    "peers": peers, "jdk": jdk, "gzip": gzipped, "threads": threads, "files": many_files,
    "scale": scale, "chrome": chrome_trace.main,
}


def unpack(recordings: Path) -> None:
    Path("jdk17.jfr").write_bytes(gzip.decompress((ROOT / "testdata/jfr/jdk17.jfr.gz").read_bytes()))
    for name in JDK_RECORDINGS.values():
        os.symlink(recordings / name, name)
    for name in "server.jfr", "compile.jfr", LONG:
        if (recordings / name).exists():
            os.symlink(recordings / name, name)
            continue
        with lzma.open(recordings / f"{name}.xz") as packed, open(name, "wb") as plain:
            shutil.copyfileobj(packed, plain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", metavar="RECORDINGS", type=Path)
    parser.add_argument("--only", action="append", choices=TABLES, help="this table; may be repeated")
    options = parser.parse_args()
    recordings = options.recordings.resolve()
    subprocess.run(["cmake", "--build", BUILD, "--target", "profconv", "varint_floor", "simdjson_pass"],
                   stdout=subprocess.DEVNULL, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        unpack(recordings)
        for name in options.only or TABLES:
            TABLES[name]()


if __name__ == "__main__":
    main()
