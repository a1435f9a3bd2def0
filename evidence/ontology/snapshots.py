"""Pins the releases in force for one review."""

from datetime import datetime

from evidence.formats.dsse import Envelope, sign
from evidence.ledger.facts import Facts
from evidence.ledger.keys import signing_key
from evidence.ontology.context import Context
from evidence.ontology.receipts import SNAPSHOT_TYPE, Snapshot
from evidence.ontology.releases import Releases


def take_snapshot(
    facts: Facts, releases: Releases, context: Context, purpose: str, cutoff: datetime
) -> Snapshot:
    graph, fresh_until = context.graph, releases.fresh_until
    return Snapshot(
        purpose=purpose,
        cutoff=cutoff,
        context=facts.keep(context),
        graph=releases.graph_release,
        catalog=releases.catalog_release,
        fresh_until=fresh_until,
        fresh=fresh_until is not None and cutoff < fresh_until,
        complete=graph is not None and not graph.truncated and not graph.unfollowed,
    )


def keep_snapshot(facts: Facts, snapshot: Snapshot) -> str:
    return facts.keep(sign(SNAPSHOT_TYPE, snapshot, signing_key()))


def load_snapshot(facts: Facts, digest: str) -> Snapshot:
    return facts.load(digest, Envelope).statement(Snapshot)
