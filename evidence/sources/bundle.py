"""The evidence that one case rests on."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from evidence.formats.change import Change
from evidence.formats.digests import digest
from evidence.ontology.context import Context
from evidence.ontology.receipts import Snapshot


class Item(Struct, frozen=True):
    lane: Literal["ontology", "state", "catalog", "document"]
    kind: str
    source: str
    subject: str
    digest: str  # of the content, less timestamps
    observed_at: datetime
    expires_at: datetime | None = None

    def is_stale(self, now: datetime) -> bool:
        return self.expires_at is not None and now >= self.expires_at


class Bundle(Struct, frozen=True):
    items: tuple[Item, ...] = ()

    def identity(self) -> str:
        """The same for the same content, whenever it came and whoever brought it."""
        return digest(
            sorted({(each.lane, each.kind, each.subject, each.digest) for each in self.items})
        )


def bundle_evidence(
    change: Change, sender: str, sent_at: datetime, context: Context, snapshot: Snapshot
) -> Bundle:
    subject = context.target or ""
    items = [Item("state", "plan", sender, subject, change.digest, sent_at)]
    if graph := snapshot.graph:
        source, at = graph.published_by, graph.published_at
        content = digest(context.graph)
        items.append(Item("ontology", "graph", source, subject, content, at, snapshot.fresh_until))
    catalog = snapshot.catalog
    source, at = (catalog.published_by, catalog.published_at) if catalog else ("glitnir", sent_at)
    items.append(Item("catalog", "rules", source, subject, digest(context.catalog), at))
    return Bundle(tuple(items))
