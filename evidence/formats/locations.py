"""Backstage `Location` documents, which name further files by relative path or glob."""

import posixpath
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Literal

from msgspec import Meta, Struct

from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _
from evidence.formats.shapes import convert
from evidence.formats.yaml_documents import Document

_Target = Annotated[str, Meta(pattern=r"^[^\x00]*$", max_length=2000)]


class _Spec(Struct):
    target: _Target | None = None
    targets: list[_Target] = []
    presence: Literal["required", "optional"] = "required"


class _Metadata(Struct):
    name: str


class _Location(Struct):
    metadata: _Metadata
    spec: _Spec


def _targets(location: _Location) -> list[str]:
    return [*filter(None, [location.spec.target]), *location.spec.targets]


def _is_remote(target: str) -> bool:
    return "://" in target


def local_patterns(document: Document) -> list[str]:
    """The globs that a Location names, from the same folder as its own path. Never a URL."""
    folder = posixpath.dirname(document.source.path)
    return [
        posixpath.normpath(posixpath.join(folder, target))
        for target in _targets(convert(document, _Location, "bad_graph"))
        if not _is_remote(target)
    ]


def unfollowed(documents: Sequence[Document], paths: Sequence[str]) -> list[str]:
    """The Locations that name a URL. One whose local file is missing is an error."""
    given = set(paths)
    remote = set()
    for document in documents:
        location = convert(document, _Location, "bad_graph")
        if any(map(_is_remote, _targets(location))):
            remote.add(location.metadata.name)  # the name alone: a URL can hold a credential
        for pattern in local_patterns(document) if location.spec.presence == "required" else ():
            if pattern not in given and not _is_among(pattern, paths):
                raise BadInput(
                    "missing_file",
                    _("This Location names %(path)s, which is not there.") % {"path": pattern},
                    _("Correct the path, or mark the Location `presence: optional`."),
                    document.place(["spec"]),
                )
    return sorted(remote)


def _is_among(pattern: str, paths: Sequence[str]) -> bool:
    # Laxer than the glob that gathered the files, since here `*` also crosses folders.
    wild = pattern.replace("[", "[[]").replace("**/", "*")
    return any(fnmatchcase(path, wild) for path in paths)
