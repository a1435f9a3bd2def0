"""The rules that ship with Glitnir, and the set that a catalog leaves in force."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

from evidence.formats.catalog import (
    ArchitectureConstraint,
    Catalog,
    Constraint,
    Profile,
    StarterRules,
)
from evidence.formats.catalog_reader import profile_place, read_catalog
from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _
from evidence.formats.yaml_documents import Document, Source, read_documents


@cache
def starter_rules() -> dict[str, Constraint]:
    # Not through `read_catalog`: a check compiles only the rules that its plan needs.
    entries = [
        msgspec.convert(document.value, ArchitectureConstraint)
        for path in sorted(Path(__file__).with_name("rules").glob("*.yaml"))
        for document in read_documents(Source(path.name, path.read_text("utf-8")))
    ]
    return {entry.metadata.name: entry.spec for entry in entries}


def starter_rules_for(profile: Profile) -> dict[str, Constraint]:
    choice = profile.starter_rules
    if choice is False:
        return {}
    left_out = choice.left_out if isinstance(choice, StarterRules) else ()
    return {name: rule for name, rule in starter_rules().items() if name not in left_out}


def read_whole_catalog(documents: Sequence[Document]) -> Catalog:
    """The catalog, checked against the starter rules that it names too."""
    catalog = read_catalog(documents)
    choice = catalog.profile.starter_rules
    for name in choice.left_out if isinstance(choice, StarterRules) else ():
        if name not in starter_rules():
            raise BadInput(
                "bad_catalog",
                _("There is no starter rule named `%(name)s`.") % {"name": name},
                _("`glitnir rules` lists them."),
                profile_place(documents, "starterRules", "except"),
            )
    return catalog
