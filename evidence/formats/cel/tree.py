"""CEL's syntax tree, to and from the protobuf bytes that the engine speaks.

The engine ships no message classes, and importing protobuf would slow every `check`. The field
numbers are those of `cel.expr.Expr` in the CEL specification.
"""

from collections import defaultdict
from typing import Literal, NamedTuple

_PARSED_EXPRESSION = b"type.googleapis.com/cel.expr.ParsedExpr"
_LOOP_FIELDS = (2, 4, 5, 6, 7)


class Node(NamedTuple):
    """A loop's children are its range, start value, condition, step and result."""

    kind: Literal["constant", "name", "select", "has", "call", "method", "list", "map", "loop"]
    name: str = ""  # of the variable, field or function; or a string constant's text
    children: tuple["Node", ...] = ()
    constant: bytes = b""
    accumulator: str = ""


def string(text: str) -> Node:
    return Node("constant", text, constant=_field(6, text.encode()))


FALSE = Node("constant", constant=b"\x10\x00")


def read_tree(checked: bytes) -> Node:
    return _read(_fields(_fields(checked)[2][0])[4][0])


def write_tree(node: Node) -> bytes:
    return _field(1, _PARSED_EXPRESSION) + _field(2, _field(2, _write(node)))


def _read(message: bytes) -> Node:
    kind, (body,) = max(_fields(message).items())  # field 2 is the id; the other says the kind
    fields = _fields(body)

    def text(number: int) -> str:
        return b"".join(fields[number]).decode()

    def nodes(*numbers: int) -> tuple[Node, ...]:
        return tuple(_read(item) for number in numbers for item in fields[number])

    match kind:
        case 3:
            return Node("constant", text(6), constant=body)
        case 4:
            return Node("name", text(1))
        case 5:
            return Node("has" if fields[3] else "select", text(2), nodes(1))
        case 6:
            return Node("method" if fields[1] else "call", text(2), nodes(1, 3))
        case 7:
            return Node("list", children=nodes(1))
        case 8:
            entries = map(_fields, fields[2])
            parts = (part for entry in entries for part in entry[3] + entry[4])
            return Node("map", children=tuple(map(_read, parts)))
    return Node("loop", text(1), nodes(*_LOOP_FIELDS), accumulator=text(3))


def _write(node: Node) -> bytes:
    name = node.name.encode()
    children = [_write(child) for child in node.children]
    match node.kind:
        case "constant":
            return _field(3, node.constant)
        case "name":
            return _field(4, _field(1, name))
        case "select" | "has":
            test_only = b"\x18\x01" if node.kind == "has" else b""
            return _field(5, _field(1, *children) + _field(2, name) + test_only)
        case "call":
            return _field(6, _field(2, name) + _field(3, *children))
        case "method":
            return _field(6, _field(1, children[0]) + _field(2, name) + _field(3, *children[1:]))
        case "list":
            return _field(7, _field(1, *children))
        case "map":
            pairs = zip(children[::2], children[1::2], strict=True)
            return _field(8, _field(2, *(_field(3, key) + _field(4, item) for key, item in pairs)))
    parts = b"".join(map(_field, _LOOP_FIELDS, children))
    return _field(9, _field(1, name) + _field(3, node.accumulator.encode()) + parts)


def _fields(message: bytes) -> dict[int, list[bytes]]:
    fields: dict[int, list[bytes]] = defaultdict(list)
    at = 0
    while at < len(message):
        tag, start = _varint(message, at)
        if tag & 7 == 1:  # a double
            at = start + 8
        elif tag & 7 == 0:  # an integer
            _, at = _varint(message, start)
        else:
            length, start = _varint(message, start)
            at = start + length
        fields[tag >> 3].append(message[start:at])
    return fields


def _varint(message: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while message[at] & 0x80:
        number |= (message[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    return number | message[at] << shift, at + 1


def _field(number: int, *bodies: bytes) -> bytes:
    encoded = bytearray()
    for body in bodies:
        encoded.append(number << 3 | 2)
        length = len(body)
        while length > 0x7F:
            encoded.append(length & 0x7F | 0x80)
            length >>= 7
        encoded += bytes([length]) + body
    return bytes(encoded)
