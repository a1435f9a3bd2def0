"""The functions that rules have beyond CEL's own."""

import msgspec
from cel_expr_python import cel

from evidence.formats.values import Value


def _parse_json(text: str) -> Value:
    if "\\u0000" in text:  # the engine would stop reading there
        raise ValueError("json() was given a NUL")
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        raise ValueError("json() was given text that is not JSON") from None


def _as_list(value: Value) -> Value:
    """Policy documents write one item bare, and several as a list."""
    return value if type(value) is list else [value]


def _covers_port(ports: str, port: int) -> bool:
    """Firewalls write `*`, `22` or `20-25`, and leave the field empty when it is unused."""
    if ports.strip() in ("*", ""):
        return bool(ports.strip())
    first, _, last = ports.partition("-")
    return int(first) <= port <= int(last or first)


def declarations() -> list[cel.FunctionDecl]:
    kinds = {"string": cel.Type.STRING, "list": cel.Type.LIST, "map": cel.Type.MAP}
    as_list = [
        cel.Overload(f"asList_{name}", cel.Type.DYN, [kind], impl=_as_list)
        for name, kind in kinds.items()
    ]
    parse = cel.Overload("json_string", cel.Type.DYN, [cel.Type.STRING], impl=_parse_json)
    covers = cel.Overload(
        "coversPort", cel.Type.BOOL, [cel.Type.STRING, cel.Type.INT], impl=_covers_port
    )
    overloads = {"json": [parse], "asList": as_list, "coversPort": [covers]}
    return [cel.FunctionDecl(*each) for each in overloads.items()]
