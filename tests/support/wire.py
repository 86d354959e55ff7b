"""Protobuf by field number, so that tests share no code with the readers and writers."""


class Fixed(int):
    """A fixed64."""


def varint(number):
    number &= 2**64 - 1
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number, value):
    """A list repeats the field, a tuple is packed, and a dict is a message."""
    if isinstance(value, list):
        return b"".join(field(number, item) for item in value)
    if isinstance(value, Fixed):
        return varint(number << 3 | 1) + value.to_bytes(8, "little")
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    if isinstance(value, tuple):
        value = b"".join(map(varint, value))
    elif isinstance(value, dict):
        value = message(value)
    elif isinstance(value, str):
        value = value.encode()
    return varint(number << 3 | 2) + varint(len(value)) + value


def message(fields):
    return b"".join(field(number, value) for number, value in fields.items())


def take_varint(data, at):
    number = shift = 0
    while True:
        number |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return number, at


def parse(data):
    """The values of each field, as numbers or bytes."""
    fields, at = {}, 0
    while at < len(data):
        tag, at = take_varint(data, at)
        if tag & 7 == 1:
            value, at = int.from_bytes(data[at:at + 8], "little"), at + 8
        else:
            value, at = take_varint(data, at)
        if tag & 7 == 2:
            value, at = data[at:at + value], at + value
        fields.setdefault(tag >> 3, []).append(value)
    return fields


class Strings(list):
    """A string table. Calling it gives a text's index."""

    def __init__(self):
        super().__init__([""])

    def __call__(self, text):
        if text not in self:
            self.append(text)
        return self.index(text)
