#!/usr/bin/env python3
"""Writes a large Chrome trace of a made-up server, and prints its total time in nanoseconds.

Usage: make_trace.py FILE [MEGABYTES]

It has what makes real traces costly: threads that flush their buffers in turn, X events that come
after their callees, B and E events on some threads, and an argument that never repeats.
"""
import random
import sys
from dataclasses import dataclass
from pathlib import Path

THREADS = 16
FUNCTIONS = 1500
REQUEST_KINDS = 100
REQUESTS_PER_FLUSH = 20
CATEGORIES = ["toplevel", "net,io", "devtools.timeline", "v8.execute"]


@dataclass
class Call:
    fields: str
    start_ns: int
    end_ns: int
    callees: list["Call"]


def make_call(rng: random.Random, start_ns: int, depth: int) -> Call:
    now_ns = start_ns + rng.randrange(200, 5000)
    callees = []
    for _ in range(rng.choice([2, 3] if depth < 2 else [0, 1, 1, 2]) if depth < 12 else 0):
        callees.append(make_call(rng, now_ns, depth + 1))
        now_ns = callees[-1].end_ns + rng.randrange(0, 3000)
    function = rng.randrange(FUNCTIONS if depth else 8)
    if depth == 0:
        args = '"request":{request}'
    else:
        args = f'"src_file":"../../src/part{function % 90}.cc"' if function % 3 == 0 else ""
    fields = (f'"cat":"{CATEGORIES[function % 4]}","name":"Module{function % 90}::Function{function}",'
              f'"args":{{{{{args}}}}}')
    return Call(fields, start_ns, now_ns, callees)


def add_events(call: Call, paired: bool, events: list[str], times_ns: list[int]) -> None:
    """Adds templates, whose numbered fields are the times."""
    def add(phase: str, time_ns: int, fields: str) -> None:
        time = "{" + str(len(times_ns)) + ":.3f}"
        events.append('{{"pid":4711,"tid":{tid},' + f'"ts":{time},"ph":"{phase}",{fields}' + "}}")
        times_ns.append(time_ns)

    if paired:
        add("B", call.start_ns, call.fields)
    for callee in call.callees:
        add_events(callee, paired, events, times_ns)
    if paired:
        add("E", call.end_ns, call.fields.partition(',"args"')[0])
    else:
        add("X", call.start_ns, f'{call.fields},"dur":{(call.end_ns - call.start_ns) / 1000}')


def template_of(request: Call, paired: bool) -> tuple[str, list[int]]:
    events: list[str] = []
    times_ns: list[int] = []
    add_events(request, paired, events, times_ns)
    return ",\n".join(events) + ",\n", times_ns


def write_trace(path: Path, size_bytes: int) -> int:
    rng = random.Random(1)
    requests = [make_call(rng, 0, 0) for _ in range(REQUEST_KINDS)]
    templates = [[template_of(request, paired) for request in requests] for paired in (False, True)]
    clocks_ns = [9_632_390_457_000] * THREADS
    total_ns = number = 0
    with path.open("w") as out:
        written = out.write('{"traceEvents":[\n')
        while written < size_bytes:
            thread = rng.randrange(THREADS)
            for kind in rng.choices(range(REQUEST_KINDS), k=REQUESTS_PER_FLUSH):
                text, times_ns = templates[thread % 4 == 0][kind]
                times = [(clocks_ns[thread] + time_ns) / 1000 for time_ns in times_ns]
                number += 1
                written += out.write(text.format(*times, tid=4711 + thread, request=number))
                total_ns += requests[kind].end_ns
                clocks_ns[thread] += requests[kind].end_ns + rng.randrange(1, 100_000)
        out.write('{"pid":4711,"tid":4711,"ph":"M","name":"process_name","args":{"name":"server"}}]}\n')
    return total_ns


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    print(write_trace(Path(sys.argv[1]), int(sys.argv[2] if len(sys.argv) > 2 else 1000) * 10**6))
