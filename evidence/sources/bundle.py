"""The evidence that one case rests on."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import Literal

from msgspec import Struct

from evidence.formats.change import Change
from evidence.formats.digests import digest
from evidence.formats.observations import Content, Fault
from evidence.ontology.context import Context
from evidence.ontology.receipts import Snapshot
from evidence.sources.circumstances import Circumstances


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True):
    lane: Literal["ontology", "state", "catalog", "document"]
    kind: str
    name: str
    source: str
    subject: str
    environment: str
    digest: str  # of the content, less timestamps and run ids
    observed_at: datetime | None  # None while a provider has never answered
    is_dated: bool = False  # by its own word, and not by when it came
    expires_at: datetime | None = None
    arrival: Literal["pinned", "pushed", "polled"]
    verified: bool = False
    content: Content | None = None
    fault: Fault | None = None
    detail: str = ""  # of the fault
    context: str | None = None  # as the releases that the item names would have cut it

    def is_stale(self, now: datetime) -> bool:
        return self.expires_at is not None and now >= self.expires_at

    def identity(self) -> str:
        """The same for the same testimony, whenever and however often it came."""
        about = [self.kind, self.name, self.subject, self.environment, self.context]
        source = None if self.arrival == "pinned" else self.source
        return digest([about, source, self.verified, self.digest, self.fault])


class Bundle(Struct, frozen=True):
    items: tuple[Item, ...] = ()
    deadline: datetime | None = None  # for everything that the case needs to have arrived
    circumstances: Circumstances = Circumstances()

    def identity(self, polled: bool = True) -> str:
        items = (each for each in self.items if polled or each.arrival != "polled")
        return digest(sorted({each.identity() for each in items}))


def bundled(items: Iterable[Item], deadline: datetime, circumstances: Circumstances) -> Bundle:
    """In an order of their own, so that the order of delivery leaves no trace."""
    distinct = {digest(each): each for each in items}
    in_order = sorted(distinct.items(), key=lambda each: (each[1].kind, each[1].name, each[0]))
    return Bundle(tuple(item for _, item in in_order), deadline, circumstances)


def pinned_items(
    change: Change, sender: str, sent_at: datetime, context: Context, snapshot: Snapshot
) -> list[Item]:
    """The change itself, and the slices of the two releases."""
    item = partial(
        Item,
        subject=context.target or "",
        environment=context.environment or "",
        arrival="pinned",
        verified=True,
        name="",
    )
    graph, catalog = snapshot.graph, snapshot.catalog
    items = [
        item(lane="state", kind="change", source=sender, digest=change.digest, observed_at=sent_at),
        item(
            lane="catalog",
            kind="catalog",
            source=catalog.published_by if catalog else "glitnir",
            digest=digest([context.catalog, context.intent]),
            observed_at=catalog.published_at if catalog else sent_at,
        ),
    ]
    if graph and context.graph:
        slice_of_graph = item(
            lane="ontology",
            kind="graph",
            source=graph.published_by,
            digest=digest(context.graph),
            observed_at=graph.published_at,
            expires_at=snapshot.fresh_until,
        )
        items.append(slice_of_graph)
    return items
