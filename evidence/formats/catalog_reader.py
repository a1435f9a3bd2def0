"""Reads catalog documents into a catalog, and refuses it whole if any one is wrong."""

from collections.abc import Sequence

from evidence.formats.catalog import ArchitectureConstraint, Catalog, Profile, ReviewProfile
from evidence.formats.cel.expression import APPROVAL, RULE, Dialect, compile_condition
from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _
from evidence.formats.shapes import convert
from evidence.formats.yaml_documents import Document

KINDS: dict[str, type[ArchitectureConstraint | ReviewProfile]] = {
    "ArchitectureConstraint": ArchitectureConstraint,
    "ReviewProfile": ReviewProfile,
}


def read_catalog(documents: Sequence[Document]) -> Catalog:
    rules = {}
    profile = Profile()
    seen: dict[str, Document] = {}
    for document in documents:
        entry = convert(document, _shape(document), "bad_catalog")
        if isinstance(entry, ReviewProfile):
            _claim("ReviewProfile", document, seen)
            profile = entry.spec
            for index, approval in enumerate(profile.approvals):
                if approval.when:
                    _compile(approval.when, APPROVAL, document, "approvals", index, "when")
        else:
            _claim(f"ArchitectureConstraint {entry.metadata.name}", document, seen)
            _compile(entry.spec.require, RULE, document, "require")
            rules[entry.metadata.name] = entry.spec
    return Catalog(rules, profile)


def profile_place(documents: Sequence[Document], *path: str) -> str:
    profile = next(each for each in documents if each.value["kind"] == "ReviewProfile")
    return profile.place(["spec", *path])


def _shape(document: Document) -> type[ArchitectureConstraint | ReviewProfile]:
    if shape := KINDS.get(str(document.value.get("kind"))):
        return shape
    raise BadInput(
        "bad_catalog",
        _("This kind of catalog document is not one that Glitnir reads."),
        _("Use one of: %(values)s.") % {"values": ", ".join(KINDS)},
        document.place(["kind"]),
    )


def _claim(name: str, document: Document, seen: dict[str, Document]) -> None:
    first = seen.setdefault(name, document)
    if first is not document:
        raise BadInput(
            "bad_catalog",
            _("%(name)s is already defined at %(place)s.") % {"name": name, "place": first.place()},
            _("Keep one of the two."),
            document.place(["metadata", "name"]),
        )


def _compile(source: str, dialect: Dialect, document: Document, *path: str | int) -> None:
    try:
        compile_condition(source, dialect)
    except BadInput as error:
        raise error.within(document.place(["spec", *path])) from None
