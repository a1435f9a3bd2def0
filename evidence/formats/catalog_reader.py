"""Reads catalog documents into a catalog, and refuses it whole if any one is wrong."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from evidence.formats import openslo
from evidence.formats.catalog import (
    Catalog,
    CatalogDocument,
    EvidenceSource,
    Ownership,
    ReviewProfile,
    period,
)
from evidence.formats.catalog_checks import complaints
from evidence.formats.errors import BadInput
from evidence.formats.graph import parse_reference
from evidence.formats.language import gettext as _
from evidence.formats.shapes import convert
from evidence.formats.yaml_documents import Document

KINDS: dict[str, type[CatalogDocument]] = {
    kind.__name__: kind for kind in get_args(CatalogDocument)
}

Entry = tuple[CatalogDocument, Document]


def read_catalog(documents: Sequence[Document]) -> Catalog:
    entries: list[Entry] = [
        (convert(each, _shape(each), "bad_catalog"), each)
        for each in documents
        if not openslo.is_openslo(each)
    ]
    sources = {
        entry.metadata.name: entry.spec
        for entry, __ in entries
        if isinstance(entry, EvidenceSource)
    }
    prometheus = {name for name, source in sources.items() if source.provider == "prometheus"}
    entries += openslo.read_objectives(list(filter(openslo.is_openslo, documents)), prometheus)
    for entry, document in entries:
        for path, error in complaints(entry, sources):
            raise error.within(document.place(["spec", *path]))
    _refuse_rivals(entries)
    in_order = sorted(entries, key=lambda each: (next(_claims(each[0])), period(each[0])))
    return Catalog(tuple(entry for entry, __ in in_order))


def profile_place(documents: Sequence[Document], *path: str) -> str:
    profile = next(each for each in documents if each.value["kind"] == "ReviewProfile")
    return profile.place(["spec", *path])


def _shape(document: Document) -> type[CatalogDocument]:
    if shape := KINDS.get(str(document.value.get("kind"))):
        return shape
    raise BadInput(
        "bad_catalog",
        _("This kind of catalog document is not one that Glitnir reads."),
        _("Use one of: %(values)s.") % {"values": ", ".join(KINDS)},
        document.place(["kind"]),
    )


def _claims(entry: CatalogDocument) -> Iterator[str]:
    """What only one document at a time may speak for."""
    kind = type(entry).__name__
    yield kind if isinstance(entry, ReviewProfile) else f"{kind} {entry.metadata.name}"
    if isinstance(entry, Ownership):
        yield f"{kind} {parse_reference(entry.spec.subject, 'component')}"


def _refuse_rivals(entries: list[Entry]) -> None:
    claimed: dict[str, list[Entry]] = defaultdict(list)
    for entry, document in entries:
        start, end = period(entry)
        for claim in _claims(entry):
            for rival, first in claimed[claim]:
                if start < period(rival)[1] and period(rival)[0] < end:
                    raise BadInput(
                        "bad_catalog",
                        _("%(name)s is already defined at %(place)s.")
                        % {"name": claim, "place": first.place()},
                        _("Keep one of the two, or give them effective dates that do not overlap."),
                        document.place(["metadata", "name"]),
                    )
            claimed[claim].append((entry, document))
