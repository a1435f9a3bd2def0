"""Rewrites an expression so that using a hidden value is an error of a kind we recognise.

CEL already treats errors as three-valued logic treats "unknown": `false && error` is false, and
`exists` is true once any element says so. So the result is that error exactly when the answer
hangs on a hidden leaf.
"""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NoReturn

from evidence.formats.cel.tree import FALSE, Node, string
from evidence.formats.values import UNKNOWN, Value, is_hidden

HIDDEN_ERROR = "depends on a hidden value"
# The hidden leaves that the running evaluation has stumbled on.
touched: ContextVar[list[bytes]] = ContextVar("touched")

# These pass a list or a map on without looking inside.
_SHALLOW = {"dyn", "type", "_+_", "_?_:_", "_&&_", "_||_", "!_", "@not_strictly_false"}
_VALUE = Node("name", "@value")


def guard(node: Node) -> Node:
    """No node of the result gives a hidden leaf, though a list or a map may hold some."""
    children = tuple(map(guard, node.children))
    rebuilt = node._replace(children=children)
    match rebuilt:
        case Node("name", name) if name.startswith("@"):  # a loop's own accumulator
            return rebuilt
        case Node("name" | "select") | Node("call", "_[_]"):
            return _checked_if("bytes", rebuilt, "@known")
        case Node("has", field):
            return _ours("@has", *children, string(field))
        case Node("loop") | Node("call" | "method", "size"):
            keyed = _checked_if("map", children[0], "@keys_known")
            return node._replace(children=(keyed, *children[1:]))
        case Node("call", "_==_" | "_!=_") if any(map(_is_scalar, children)):
            return rebuilt
        case Node("call", "_==_"):
            return _ours("@equal", *children)
        case Node("call", "_!=_"):
            return _call("!_", _ours("@equal", *children))
        case Node("call", "@in") if children[0][:2] != ("call", "type"):
            return _ours("@contains", *children)
        case Node("call" | "method", name) if name not in _SHALLOW:
            wholly_known = (_checked(child, _ours("@known", _VALUE)) for child in children)
            return node._replace(children=tuple(wholly_known))
    return rebuilt


def _call(function: str, *arguments: Node) -> Node:
    return Node("call", function, arguments)


def _ours(function: str, *arguments: Node) -> Node:
    # The engine dispatches on concrete types, so arguments of any type travel in a list.
    return _call(function, Node("list", children=arguments))


def _checked(node: Node, check: Node) -> Node:
    """The node's value, computed once, unless `check` raises on it."""
    result = _call("_?_:_", check, _VALUE, _VALUE)
    return Node("loop", "@none", (Node("list"), node, FALSE, _VALUE, result), accumulator="@value")


def _checked_if(kind: str, node: Node, check: str) -> Node:
    is_kind = _call("_==_", _call("type", _VALUE), Node("name", kind))
    return _checked(node, _call("_?_:_", is_kind, _ours(check, _VALUE), FALSE))


def _is_scalar(node: Node) -> bool:
    return node.kind == "constant" or node[:2] == ("call", "type")


def _stumble(leaves: list[bytes]) -> NoReturn:
    touched.get().extend(leaves)
    raise ValueError(HIDDEN_ERROR)


def _hidden_leaves(value: Value) -> list[bytes]:
    if type(value) in (dict, list):
        items = value.values() if type(value) is dict else value
        return [leaf for item in items for leaf in _hidden_leaves(item)]
    return [value] if is_hidden(value) else []


def _known(value: Value) -> bool:
    if leaves := _hidden_leaves(value):
        _stumble(leaves)
    return True


def _keys_known(attributes: Value) -> bool:
    return all(_has(attributes, name) for name in attributes)


def _has(attributes: Value, name: Value) -> bool:
    if type(attributes) is not dict:
        raise TypeError(f"has() needs a map, but was given a {type(attributes).__name__}")
    # An unknown may yet turn out null, which reads as absent. A secret is surely there.
    if attributes.get(name) == UNKNOWN:
        _stumble([UNKNOWN])
    return name in attributes


def _may_equal(left: Value, right: Value, doubts: list[bytes]) -> bool:
    """False if the known leaves already differ. The hidden ones that matter go in `doubts`."""
    if is_hidden(left) or is_hidden(right):
        doubts += _hidden_leaves([left, right])
        return True
    if type(left) is dict and type(right) is dict:
        unmatched = [left.get(name, right.get(name)) for name in left.keys() ^ right.keys()]
        doubts += [UNKNOWN] * len(unmatched)  # an unknown may turn out null, and so absent
        return all(item == UNKNOWN for item in unmatched) and all(
            _may_equal(left[name], right[name], doubts) for name in left.keys() & right.keys()
        )
    if type(left) is list and type(right) is list:
        return len(left) == len(right) and all(
            _may_equal(first, second, doubts) for first, second in zip(left, right, strict=True)
        )
    # Python alone holds that true equals 1.
    return (type(left) is bool) == (type(right) is bool) and bool(left == right)


def _equal(left: Value, right: Value) -> bool:
    return _contains(left, [right])


def _contains(element: Value, container: Value) -> bool:
    if type(container) is dict:
        return _known(element) and _has(container, element)
    if type(container) is not list:
        raise TypeError(f"`in` needs a list or a map, but was given a {type(container).__name__}")
    undecided = []
    for item in container:
        doubts: list[bytes] = []
        if _may_equal(element, item, doubts):
            if not doubts:
                return True
            undecided += doubts
    if undecided:
        _stumble(undecided)
    return False


FUNCTIONS: dict[str, Callable[..., bool]] = {
    "@known": _known,
    "@keys_known": _keys_known,
    "@has": _has,
    "@equal": _equal,
    "@contains": _contains,
}
