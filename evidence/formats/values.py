"""Attribute values: JSON, in which any leaf may be hidden.

A hidden leaf is `bytes`. No JSON value is, so a plan cannot pass its own text off as one.
"""

from typing import Any, TypeAlias

from msgspec import json

Value: TypeAlias = Any

UNKNOWN = b"\xffunknown"
# Followed by a keyed hash, so that a changed secret can be told from an unchanged one.
SECRET = b"\xffsecret:"


def is_secret(value: Value) -> bool:
    return isinstance(value, bytes | bytearray) and value.startswith(SECRET)


def is_hidden(value: Value) -> bool:
    return value == UNKNOWN or is_secret(value)


def holds_hidden(value: Value) -> bool:
    if type(value) is dict:
        return any(map(holds_hidden, value.values()))
    if type(value) is list:
        return any(map(holds_hidden, value))
    return isinstance(value, bytes | bytearray) and is_hidden(value)


def show(value: Value) -> str:
    """The value as a person reads it in a plan. It is code, so it is never translated."""
    if type(value) is dict:
        return "{" + ", ".join(f"{key} = {show(item)}" for key, item in sorted(value.items())) + "}"
    if type(value) is list:
        return "[" + ", ".join(map(show, value)) + "]"
    if type(value) is bytes:
        return "<secret>" if is_secret(value) else "<unknown>"
    return json.encode(value).decode()
