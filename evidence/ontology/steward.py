"""The steward publishes the graph and the catalog, each whole, as immutable releases."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone
from msgspec import structs

from evidence.formats.backstage import read_graph
from evidence.formats.catalog import Catalog
from evidence.formats.dsse import sign
from evidence.formats.errors import BadInput
from evidence.formats.estate import sort_documents
from evidence.formats.graph import Graph
from evidence.formats.language import gettext as _
from evidence.formats.yaml_documents import Source
from evidence.ledger.journal import Journal
from evidence.ledger.keys import signing_key
from evidence.ledger.topics import Agent
from evidence.ontology.events import CatalogPublished, GraphPublished
from evidence.ontology.in_force import InForce
from evidence.ontology.models import Publication
from evidence.ontology.published import Published
from evidence.ontology.receipts import RELEASE_TYPE, Release
from evidence.ontology.releases import Releases, current_releases
from evidence.ontology.starter_rules import read_whole_catalog


class Proposal(NamedTuple):
    graph: Graph | None
    catalog: Catalog | None
    skipped: list[str]


def read_proposal(sources: Sequence[Source]) -> Proposal:
    estate = sort_documents(sources)
    if not estate.graph and not estate.catalog:
        raise BadInput(
            "nothing_to_publish",
            _("None of the files holds a Backstage entity or a Glitnir catalog document."),
            _("Check the path, or run `glitnir init` to write some."),
        )
    return Proposal(
        read_graph(estate.graph, [each.path for each in sources]) if estate.graph else None,
        read_whole_catalog(estate.catalog) if estate.catalog else None,
        sorted({document.source.path for document in estate.other}),
    )


def publish(proposal: Proposal, sender: str) -> Published:
    """The caller holds the releases' lock alone, and has whatever decision the catalog needs."""
    graph, catalog, skipped = proposal
    releases = current_releases()
    graph_release = catalog_release = None
    if graph is not None:
        graph = structs.replace(graph, confirmed_owners=_confirmed_owners(graph, releases))
        graph_release, receipt = _release(graph, releases.graph_release, sender)
        releases = releases._replace(graph_receipt=receipt)
    if catalog is not None:
        catalog_release, receipt = _release(catalog, releases.catalog_release, sender)
        releases = releases._replace(catalog_receipt=receipt)
    if graph_release or catalog_release:
        Publication.objects.create(graph=releases.graph_receipt, catalog=releases.catalog_receipt)
    entities, by_board = graph.entities if graph else [], releases.catalog_at(timezone.now()).owners
    held = graph.confirmed_owners.keys() - by_board.keys() if graph else set()
    return Published(
        graph_release,
        catalog_release,
        dangling=sorted({*(graph.dangling() if graph else []), *releases.undefined_subjects()}),
        unfollowed=graph.unfollowed if graph else [],
        unconfirmed_owners=[each.ref for each in entities if each.ref in held],
        skipped=skipped,
    )


def _confirmed_owners(graph: Graph, releases: Releases) -> dict[str, str]:
    """Under enforcement an entity keeps its owner, even across a release that leaves it out."""
    last = releases.topology
    if last is None or not releases.profile.enforces():
        return {}
    owners = {ref: entity.owner for ref, entity in last.entities.items()} | last.confirmed_owners
    owners |= releases.catalog_at(timezone.now()).owners
    named = {entity.ref: entity.owner for entity in graph.entities}
    return {ref: owner for ref, owner in owners.items() if named.get(ref) != owner}


def _release(content: Graph | Catalog, last: Release | None, sender: str) -> tuple[Release, str]:
    is_graph = isinstance(content, Graph)
    journal = Journal("graph" if is_graph else "catalog")
    release = Release(
        kind="graph" if is_graph else "catalog",
        number=last.number + 1 if last else 1,
        digest=journal.facts.keep(content),
        published_by=sender,
        published_at=journal.now,
        size=len(
            content.entities if isinstance(content, Graph) else InForce(content, journal.now).rules
        ),
        complete=not (isinstance(content, Graph) and content.unfollowed),
    )
    receipt = journal.facts.keep(sign(RELEASE_TYPE, release, signing_key()))
    shape = GraphPublished if is_graph else CatalogPublished
    journal.write(Agent.STEWARD, shape(release.number, release.digest, receipt))
    journal.close()
    return release, receipt
