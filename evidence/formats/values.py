"""Attribute values: JSON, in which any leaf may be hidden.

A hidden leaf is `bytes`. No JSON value is, so a plan cannot pass its own text off as one.
"""

from typing import Any, TypeAlias

from msgspec import json, msgpack

Value: TypeAlias = Any

UNKNOWN = b"\xffunknown"
# Followed by a keyed hash, so that a changed secret can be told from an unchanged one.
SECRET = b"\xffsecret:"


def is_secret(value: Value) -> bool:
    return isinstance(value, bytes | bytearray) and value.startswith(SECRET)


def is_hidden(value: Value) -> bool:
    return isinstance(value, bytes | bytearray) and (value == UNKNOWN or is_secret(value))


def holds_hidden(value: Value) -> bool:
    # Text never holds the byte that opens a marker, and one search beats a walk in Python.
    content = msgpack.encode(value)
    return UNKNOWN in content or SECRET in content


def show(value: Value) -> str:
    """The value as a person reads it in a plan. It is code, so it is never translated."""
    if type(value) is dict:
        return "{" + ", ".join(f"{key} = {show(item)}" for key, item in sorted(value.items())) + "}"
    if type(value) is list:
        return "[" + ", ".join(map(show, value)) + "]"
    if type(value) is bytes:
        return "<secret>" if is_secret(value) else "<unknown>"
    return json.encode(value).decode()
