"""Checks that the releases in force, now and before, are the ones that the log announced."""

from collections.abc import Iterator
from itertools import groupby

from evidence.ledger.journal import events_of
from evidence.ontology.models import Publication


def check_publications() -> Iterator[str]:
    for half in ("graph", "catalog"):
        receipts = Publication.objects.order_by("pk").values_list(half, flat=True)
        in_force = [receipt for receipt, __ in groupby(receipts) if receipt]
        logged = events_of(half).values_list("data", flat=True)
        if len(in_force) != len(logged) or not all(map(str.__contains__, logged, in_force)):
            yield f"the {half} releases that were in force are not those in the log"
