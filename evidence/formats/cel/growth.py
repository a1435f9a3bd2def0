"""A bound on how far an expression can blow up its input.

The engine limits iterations but not the size of strings, so `map(s, s + s)` chained thirty times
would fill the server's memory.
"""

from evidence.formats.cel.tree import Node

MAX_GROWTH = 1000
_MULTIPLYING = {"replace", "join", "format"}  # each can repeat an argument any number of times
_REPEATS = 30


def growth(node: Node, scope: dict[str, int]) -> int:
    """The most copies of any one input that a value inside the expression can hold."""
    if node.kind == "name":
        return scope.get(node.name, 1)
    if node.kind == "loop":
        items = growth(node.children[0], scope)
        inner = scope | {node.name: items, node.accumulator: 0}
        return max(items, *(growth(child, inner) for child in node.children[1:]))
    sizes = [growth(child, scope) for child in node.children]
    if node.kind in ("list", "map") or node.name == "_+_":
        return sum(sizes)
    if node.kind == "method" and node.name in _MULTIPLYING:
        return max(1, *sizes) * _REPEATS
    return max(sizes, default=0)
