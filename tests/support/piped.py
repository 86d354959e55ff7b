"""Tests whose input is short enough to stand in the test, and is piped to the command."""
from command import CommandTest


def as_bytes(data):
    return data if isinstance(data, bytes) else data.encode()


class PipedTest(CommandTest):
    def read(self, data, *options):
        """The weight of each stack."""
        return self.stacks("-", *options, stdin=as_bytes(data))

    def said(self, data, *options, status=0):
        """The notes, warnings and errors."""
        return self.profconv("convert", "-", "-o", "-", *options, stdin=as_bytes(data), status=status).stderr

    def converted(self, data, name, *options):
        """The bytes of the output file `name`."""
        self.profconv("convert", "-", *options, "-o", name, stdin=as_bytes(data))
        return (self.dir / name).read_bytes()
