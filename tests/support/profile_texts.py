"""Writes the same made-up samples in every text and JSON format, as its usual producer would."""
import json
from collections import Counter
from typing import Callable, Iterator, NamedTuple, Sequence


class Sample(NamedTuple):
    frames: Sequence[str]  # Callers first.
    weight: int = 1
    thread: int = 1
    labels: dict[str, str] = {}


Samples = Sequence[Sample]


class Tree:
    """Node 0 is the root, and a node comes after its parent."""

    def __init__(self, samples: Samples) -> None:
        self.names, self.own, self.leaves = ["(root)"], [0], []
        self.children: list[dict[str, int]] = [{}]
        for sample in samples:
            node = 0
            for name in sample.frames:
                node = self.children[node].setdefault(name, len(self.names))
                if node == len(self.names):
                    self.names.append(name)
                    self.own.append(0)
                    self.children.append({})
            self.own[node] += sample.weight
            self.leaves.append(node)
        self.totals = self.own.copy()
        for node in reversed(range(len(self.names))):
            self.totals[node] += sum(self.totals[child] for child in self.children[node].values())

    def walk(self) -> Iterator[tuple[int, int]]:
        """Each node and its depth, directly before its callees."""
        pending = [(0, 0)]
        while pending:
            node, depth = pending.pop()
            yield node, depth
            pending += [(child, depth + 1) for child in self.children[node].values()]


dump = json.JSONEncoder(ensure_ascii=False).encode


def rows(items: Sequence[object]) -> str:
    return "[\n" + ",\n".join(map(dump, items)) + "\n]"


def numbered(samples: Samples, first: int = 0) -> dict[str, int]:
    names = dict.fromkeys(name for sample in samples for name in sample.frames)
    return {name: first + at for at, name in enumerate(names)}


def collapsed(samples: Samples) -> str:
    return "".join(f"{';'.join(sample.frames)} {sample.weight}\n" for sample in samples)


def perf(samples: Samples) -> str:
    """The weight is the period."""
    return "".join(
        f"app {sample.thread:5} [000] {100 + at / 1000:.6f}: {sample.weight:10} cpu-clock: \n"
        + "".join(f"\t          401000 {name}+0x1f (/bin/app)\n" for name in reversed(sample.frames)) + "\n"
        for at, sample in enumerate(samples))


def dtrace(samples: Samples) -> str:
    return "CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s\n\n" + "".join(
        "\n" + "".join(f"              app`{name}+0x1f\n" for name in reversed(sample.frames))
        + f"{sample.weight:17}\n" for sample in samples)


def bpftrace(samples: Samples) -> str:
    return "Attaching 1 probe...\n\n" + "".join(
        "@[\n" + "".join(f"    {name}+31\n" for name in reversed(sample.frames)) + f"]: {sample.weight}\n"
        for sample in samples)


def callgrind(samples: Samples) -> str:
    own: Counter[str] = Counter()
    calls: dict[str, Counter[str]] = {name: Counter() for name in numbered(samples)}
    for sample in samples:
        own[sample.frames[-1]] += sample.weight
        for caller, callee in zip(sample.frames, sample.frames[1:]):
            calls[caller][callee] += sample.weight
    blocks = "".join(f"fn={name}\n1 {own[name]}\n"
                     + "".join(f"cfn={callee}\ncalls=1 1\n1 {cost}\n" for callee, cost in callees.items())
                     for name, callees in calls.items())
    return f"version: 1\ncreator: callgrind-3.19.0\nevents: Ir\n\n{blocks}\ntotals: {own.total()}\n"


def flamepage(samples: Samples) -> str:
    tree, numbers = Tree(samples), {"(root)": 0, **numbered(samples, 1)}
    names = ",\n".join(["'all'"] + [f"' {name}'" for name in list(numbers)[1:]])
    frames = "".join(f"f({numbers[tree.names[node]] * 8 + 3},{depth},0,{tree.totals[node]})\n"
                     for node, depth in tree.walk())
    return (f"<!DOCTYPE html>\n<canvas id='canvas'></canvas>\n<script>\nconst cpool = [\n{names}\n];\n"
            f"unpack(cpool);\n\n{frames}\nsearch();\n</script>\n")


def chrome(samples: Samples) -> str:
    """The weight is in nanoseconds."""
    events, now = [], 0
    for sample in samples:
        place = {"ph": "X", "pid": 1, "tid": sample.thread, "ts": now / 1000, "dur": sample.weight / 1000}
        events += [{"name": name, **place} for name in sample.frames]
        events[-1]["args"] = sample.labels
        now += sample.weight
    return f'{{"traceEvents": {rows(events)}}}\n'


def cpuprofile(samples: Samples) -> str:
    tree = Tree(samples)
    nodes = [{"id": node, "callFrame": {"functionName": name}, "children": list(tree.children[node].values())}
             for node, name in enumerate(tree.names)]
    hits = [leaf for leaf, sample in zip(tree.leaves, samples) for _ in range(sample.weight)]
    return f'{{"nodes": {rows(nodes)},\n"samples": {hits},\n"timeDeltas": {[1000] * len(hits)}}}\n'


def heapprofile(samples: Samples) -> str:
    tree, parts, last_depth = Tree(samples), [], -1
    for node, depth in tree.walk():
        parts += ["]}" * (last_depth + 1 - depth), "," * (depth <= last_depth),
                  f'\n{{"id": {node}, "callFrame": {{"functionName": {dump(tree.names[node])}}}, '
                  f'"selfSize": {tree.own[node]}, "children": [']
        last_depth = depth
    sizes = [{"nodeId": leaf, "size": sample.weight, "labels": sample.labels}
             for leaf, sample in zip(tree.leaves, samples)]
    return f'{{"head": {"".join(parts)}{"]}" * (last_depth + 1)},\n"samples": {rows(sizes)}}}\n'


def speedscope(samples: Samples) -> str:
    numbers = numbered(samples)
    threads: dict[int, list[Sample]] = {}
    for sample in samples:
        threads.setdefault(sample.thread, []).append(sample)
    profiles = [{"type": "sampled", "name": f"thread {thread}", "unit": "none",
                 "samples": [[numbers[name] for name in sample.frames] for sample in own],
                 "weights": [sample.weight for sample in own]} for thread, own in threads.items()]
    frames = rows([{"name": name} for name in numbers])
    return f'{{"shared": {{"frames": {frames}}},\n"profiles": {rows(profiles)}}}\n'


def otlp_json(samples: Samples) -> str:
    numbers = numbered(samples, 1)
    strings = {text: at for at, text in enumerate(["", "cpu", "nanoseconds"])}
    attributes: dict[tuple[str, str], int] = {}

    def string(text: str) -> int:
        return strings.setdefault(text, len(strings))

    def attributes_of(sample: Sample) -> list[int]:
        pairs = sample.labels.items() if sample.thread == 1 else [
            ("thread.name", f"thread {sample.thread}"), *sample.labels.items()]
        return [attributes.setdefault(pair, len(attributes) + 1) for pair in pairs]

    records = [{"stackIndex": at + 1, "values": [str(sample.weight)], "attributeIndices": attributes_of(sample),
                "timestampsUnixNano": [str(1_800_000_000 * 10**9 + at * 10**6)]}
               for at, sample in enumerate(samples)]
    tables: dict[str, list[object]] = {
        "locationTable": [{"lines": [{"functionIndex": number}]} for number in numbers.values()],
        "functionTable": [{"nameStrindex": string(name)} for name in numbers],
        "attributeTable": [{"keyStrindex": string(key), "value": {"stringValue": value}}
                           for key, value in attributes],
        "stackTable": [{"locationIndices": [numbers[name] for name in reversed(sample.frames)]}
                       for sample in samples]}
    dictionary = "".join(f'"{key}": {rows([{}, *table])},\n' for key, table in tables.items())
    return ('{"resourceProfiles": [{"scopeProfiles": [{"profiles": [{\n'
            f'"sampleType": {{"typeStrindex": 1, "unitStrindex": 2}}, "samples": {rows(records)}}}]}}]}}],\n'
            f'"dictionary": {{{dictionary}"stringTable": {rows(list(strings))}}}}}\n')


TEXT_WRITERS: dict[str, Callable[[Samples], str]] = {
    write.__name__: write for write in (collapsed, perf, dtrace, bpftrace, callgrind, flamepage)}
JSON_WRITERS: dict[str, Callable[[Samples], str]] = {
    write.__name__: write for write in (chrome, cpuprofile, heapprofile, speedscope, otlp_json)}
WRITERS = TEXT_WRITERS | JSON_WRITERS
