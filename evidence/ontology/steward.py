"""The steward publishes the graph and the catalog, each whole, as immutable releases."""

from collections.abc import Sequence

from evidence.formats.backstage import read_graph
from evidence.formats.catalog import Catalog
from evidence.formats.catalog_reader import profile_place
from evidence.formats.dsse import sign
from evidence.formats.errors import BadInput
from evidence.formats.estate import sort_documents
from evidence.formats.graph import Graph
from evidence.formats.language import gettext as _
from evidence.formats.yaml_documents import Document, Source
from evidence.ledger import jobs
from evidence.ledger.journal import Journal
from evidence.ledger.keys import signing_key
from evidence.ledger.locks import locked
from evidence.ledger.topics import Agent
from evidence.ontology.events import CatalogPublished, GraphPublished
from evidence.ontology.in_force import InForce
from evidence.ontology.models import Publication
from evidence.ontology.published import Published
from evidence.ontology.receipts import RELEASE_TYPE, Release
from evidence.ontology.releases import RELEASES_LOCK, current_releases
from evidence.ontology.starter_rules import read_whole_catalog


def publish(sources: Sequence[Source], sender: str) -> Published:
    estate = sort_documents(sources)
    if not estate.graph and not estate.catalog:
        raise BadInput(
            "nothing_to_publish",
            _("None of the files holds a Backstage entity or a Glitnir catalog document."),
            _("Check the path, or run `glitnir init` to write some."),
        )
    graph = read_graph(estate.graph, [each.path for each in sources]) if estate.graph else None
    catalog = _read_catalog(estate.catalog) if estate.catalog else None
    jobs.refuse_if_behind()
    with locked(RELEASES_LOCK):
        releases = current_releases()
        graph_release = catalog_release = None
        if graph is not None:
            graph_release, receipt = _release(graph, releases.graph_release, sender)
            releases = releases._replace(graph_receipt=receipt)
        if catalog is not None:
            catalog_release, receipt = _release(catalog, releases.catalog_release, sender)
            releases = releases._replace(catalog_receipt=receipt)
        Publication.objects.create(graph=releases.graph_receipt, catalog=releases.catalog_receipt)
    return Published(
        graph_release,
        catalog_release,
        dangling=sorted({*(graph.dangling() if graph else []), *releases.undefined_subjects()}),
        unfollowed=graph.unfollowed if graph else [],
        skipped=sorted({document.source.path for document in estate.other}),
    )


def _read_catalog(documents: Sequence[Document]) -> Catalog:
    catalog = read_whole_catalog(documents)
    if catalog.profile.enforces():
        raise BadInput(
            "enforce_unavailable",
            _("`enforce` needs approvals, which this version of Glitnir does not have."),
            _("Use `mode: observe`."),
            profile_place(documents, "mode"),
        )
    return catalog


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
