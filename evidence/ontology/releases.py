"""The releases in force. They are immutable, so each process reads one only once."""

from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from evidence.formats.catalog import Catalog
from evidence.formats.change import Change
from evidence.formats.dsse import Envelope, is_signed_by
from evidence.formats.durations import parse_duration
from evidence.formats.graph import Graph
from evidence.ledger.facts import DamagedFact, Facts
from evidence.ledger.keys import signing_key
from evidence.ontology.context import Context, slice_catalog, slice_graph
from evidence.ontology.models import Publication
from evidence.ontology.receipts import Release
from evidence.ontology.topology import Topology

# Publishing takes this lock alone; whoever pins releases shares it.
RELEASES_LOCK = "releases"


class Releases(NamedTuple):
    """The digests of the two receipts, each empty until its half is first published."""

    graph_receipt: str = ""
    catalog_receipt: str = ""

    @property
    def graph_release(self) -> Release | None:
        return _release(self.graph_receipt) if self.graph_receipt else None

    @property
    def catalog_release(self) -> Release | None:
        return _release(self.catalog_receipt) if self.catalog_receipt else None

    @property
    def catalog(self) -> Catalog:
        return _catalog(release.digest) if (release := self.catalog_release) else Catalog()

    @property
    def topology(self) -> Topology | None:
        return _topology(release.digest) if (release := self.graph_release) else None

    @property
    def fresh_until(self) -> datetime | None:
        if release := self.graph_release:
            return release.published_at + parse_duration(self.catalog.profile.graph_ttl)
        return None

    def context(self, change: Change, target: str, environment: str) -> Context:
        catalog, topology = self.catalog, self.topology
        graph = slice_graph(topology, catalog, change, target) if topology else None
        return Context(target, environment, slice_catalog(catalog, change), graph)


def current_releases() -> Releases:
    return Releases(*Publication.objects.values_list("graph", "catalog").last() or ())


@lru_cache(maxsize=64)
def _release(receipt: str) -> Release:
    envelope = Facts().load(receipt, Envelope)
    if not is_signed_by(envelope, signing_key().public_key()):
        raise DamagedFact(f"receipt {receipt} was not signed with this install's key")
    return envelope.statement(Release)


@lru_cache(maxsize=8)
def _catalog(digest: str) -> Catalog:
    return Facts().load(digest, Catalog)


@lru_cache(maxsize=2)
def _topology(digest: str) -> Topology:
    return Topology(Facts().load(digest, Graph))
