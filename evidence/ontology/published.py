"""What `publish` sends and what it is told. The command shares these, so no Django here."""

from msgspec import Struct

from evidence.ontology.receipts import Release


class File(Struct, forbid_unknown_fields=True):
    path: str
    text: str


class Upload(Struct, forbid_unknown_fields=True):
    files: list[File]


class Published(Struct):
    """A half that had no documents is null, and stays as it was."""

    graph: Release | None
    catalog: Release | None
    dangling: list[str]
    unfollowed: list[str]
    skipped: list[str]
    unconfirmed_owners: list[str]
