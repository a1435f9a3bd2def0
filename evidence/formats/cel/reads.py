"""Which parts of its variables an expression can read.

The answer may be too wide and is never too narrow: the expression gives the same result on
`project(value, reads)` as on the whole value.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from evidence.formats.cel.tree import Node
from evidence.formats.values import Value

# Field names lead to what is read below them. `None` reads everything; `{}` reads only that
# the value is there.
Reads: TypeAlias = "dict[str, Reads] | None"
Path: TypeAlias = tuple[str, ...]

EACH = "\0each"  # any element of a list; plans hold no key with NUL in it
_WHOLE = "\0whole"


def find_reads(tree: Node, variables: Iterable[str]) -> dict[str, Reads]:
    reads: Reads = {}
    for path in _paths(tree, {name: (name,) for name in variables}):
        branch: Reads = None if path[-1] == _WHOLE else {}
        for step in reversed(path):
            branch = branch if step == _WHOLE else {step: branch}
        reads = merge(reads, branch)
    return reads or {}


def merge(first: Reads, second: Reads) -> Reads:
    if first is None or second is None:
        return None
    return first | {
        name: merge(first[name], inner) if name in first else inner
        for name, inner in second.items()
    }


def project(value: Value, reads: Reads) -> Value:
    if reads is None:
        return value
    if type(value) is dict:
        if EACH in reads:
            return value
        part = {}
        for name, inner in reads.items():
            if name in value:
                part[name] = value[name] if inner is None else project(value[name], inner)
        return part
    if type(value) is list:
        # A list that is read as if it were a map fails whatever it holds.
        return [project(item, reads[EACH]) for item in value] if EACH in reads else []
    return value


def _paths(node: Node, scope: dict[str, Path | None], use: Path = (_WHOLE,)) -> Iterator[Path]:
    """The paths that `node` reads, when its own value is put to `use`."""
    match node:
        case Node("name", name):
            if path := scope.get(name):
                yield path + use
        case Node("select", field, (operand,)):
            yield from _paths(operand, scope, (field, *use))
        case Node("has", field, (operand,)):
            yield from _paths(operand, scope, (field,))
        case Node("call", "_[_]", (operand, index)):
            yield from _paths(operand, scope, (_key(index) or EACH, *use))
            yield from _paths(index, scope)
        case Node("call" | "method", "size", (operand,)):
            yield from _paths(operand, scope, (EACH,))
        case Node("loop", variable, (items, *body)):
            path = _place(items, scope)
            yield from _paths(items, scope, (EACH,) if path else (_WHOLE,))
            inner = scope | {variable: (*path, EACH) if path else None, node.accumulator: None}
            for child in body:
                yield from _paths(child, inner)
        case _:
            for child in node.children:
                yield from _paths(child, scope)


def _place(node: Node, scope: dict[str, Path | None]) -> Path | None:
    """Where in a variable the node's value lies, unless it is computed."""
    match node:
        case Node("name", name):
            return scope.get(name)
        case Node("select", field, (operand,)) if path := _place(operand, scope):
            return (*path, field)
        case Node("call", "_[_]", (operand, index)) if path := _place(operand, scope):
            return (*path, _key(index) or EACH)
    return None


def _key(node: Node) -> str:
    return node.name if node.kind == "constant" and "\0" not in node.name else ""
