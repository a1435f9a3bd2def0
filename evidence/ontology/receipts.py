"""What the signed receipts of releases and snapshots state."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

RELEASE_TYPE = "application/vnd.glitnir.release.v1+json"
SNAPSHOT_TYPE = "application/vnd.glitnir.snapshot.v1+json"


class Release(Struct, frozen=True):
    kind: Literal["graph", "catalog"]
    number: int
    digest: str
    published_by: str
    published_at: datetime
    size: int  # entities, or rules in force
    complete: bool


class Snapshot(Struct, frozen=True):
    """The releases that a review pinned, and the slice of them that it read."""

    purpose: str
    cutoff: datetime
    context: str
    graph: Release | None
    catalog: Release | None
    fresh_until: datetime | None
    fresh: bool
    complete: bool
