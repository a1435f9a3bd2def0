"""Attributes that differ in every plan, such as a commit tag, and so stay out of the digest."""

from collections.abc import Iterable

from evidence.formats.values import Value

# Providers repeat these attributes under a second name.
_MIRRORS = {
    "tags": ("tags_all",),
    "labels": ("effective_labels", "terraform_labels"),
    "input": ("output",),
}


def with_mirrors(paths: Iterable[str]) -> list[str]:
    return [
        name + dot + rest
        for head, dot, rest in (path.partition(".") for path in paths)
        for name in (head, *_MIRRORS.get(head, ()))
    ]


def without(value: Value, paths: Iterable[str]) -> Value:
    """A copy that lacks the dotted paths. Lists are looked through, and keys may hold dots."""
    for path in paths:
        value = _without(value, path)
    return value


def _without(value: Value, path: str) -> Value:
    if type(value) is list:
        return [_without(item, path) for item in value]
    if type(value) is not dict:
        return value
    kept = dict(value)
    kept.pop(path, None)
    head, rest = "", path
    while "." in rest:
        step, rest = rest.split(".", 1)
        head += step
        if head in kept:
            kept[head] = _without(kept[head], rest)
            # A map that held only the volatile key equals one that was never set.
            if kept[head] in ({}, None):
                del kept[head]
        head += "."
    return kept
