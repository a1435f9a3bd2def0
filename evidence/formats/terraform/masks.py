"""A plan says what is unknown or sensitive in masks: values of the same shape, with `true`."""

from collections.abc import Callable

from evidence.formats.values import UNKNOWN, Value


def marks_any(mask: Value) -> bool:
    if type(mask) is dict:
        return any(map(marks_any, mask.values()))
    if type(mask) is list:
        return any(map(marks_any, mask))
    return mask is True


def with_unknowns(value: Value, mask: Value) -> Value:
    """Put `UNKNOWN` in place; the plan leaves such attributes out, and such elements null."""
    if type(mask) is dict and type(value) is dict:
        for name, inner in mask.items():
            if inner is True:
                value[name] = UNKNOWN
            elif inner:
                value[name] = with_unknowns(value.get(name), inner)
        return value
    if not marks_any(mask):
        return value
    if type(mask) is list and (type(value) is list or value is None):
        items = value or []
        items += [None] * (len(mask) - len(items))
        items[: len(mask)] = map(with_unknowns, items, mask)
        return items
    return with_unknowns({}, mask) if value is None and type(mask) is dict else UNKNOWN


def with_secrets(value: Value, mask: Value, hide: Callable[[Value], Value]) -> Value:
    """Replace what the mask marks. Where the shapes disagree, the whole value goes."""
    if type(mask) is dict and type(value) is dict:
        for name, inner in mask.items():
            if inner and name in value:
                value[name] = with_secrets(value[name], inner, hide)
        return value
    if type(mask) is list and type(value) is list:
        value[: len(mask)] = (
            with_secrets(item, inner, hide) for item, inner in zip(value, mask, strict=False)
        )
        return value
    return hide(value) if marks_any(mask) else value
