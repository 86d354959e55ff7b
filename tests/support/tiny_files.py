"""The least files of the binary formats, each with parts that a test can blow up."""
import marshal

from wire import message


def pprof(sample=None, columns=((1, 2),), strings=(), lines=1):
    """Strings 1 to 3 are `hits`, `count` and `main`. Location 1 is in the function `main`."""
    return message({1: [{1: name, 2: unit} for name, unit in columns],
                    2: {1: (1,), 2: (1,) * len(columns), **(sample or {})}, 4: {1: 1, 4: [{1: 1}] * lines},
                    5: {1: 1, 2: 3}, 6: ["", "hits", "count", "main", *strings]})


def otlp(stack=(1,), attributes=(), columns=((1, 2),), strings=(), lines=1, value=None, samples=1):
    """The same strings and location. Attribute 1 is `hits=main`."""
    series = [{1: {1: name, 2: unit}, 2: [{1: 1, 2: attributes, 4: (1,)}] * samples} for name, unit in columns]
    return message({1: {2: {2: series}}, 2: {
        1: {}, 2: [{}, {3: [{1: 1}] * lines}], 3: [{}, {1: 3}], 5: ["", "hits", "count", "main", *strings],
        6: [{}, {1: 1, 2: value or {8: 3}}], 7: [{}, {1: stack}]}})


def pstats(names, file="~"):
    """Each function calls the next."""
    keys = [(file, line, name) for line, name in enumerate(names)]
    return marshal.dumps({key: (1, 1, float(key is keys[-1]), 1.0, {keys[at - 1]: (1, 1, 0.0, 1.0)} if at else {})
                          for at, key in enumerate(keys)})
