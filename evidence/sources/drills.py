"""A drill is about an entity, not about a change, so one serves every review that affects it."""

from collections.abc import Iterable

from evidence.formats.intent import Origin
from evidence.ledger.facts import Facts
from evidence.sources.bundle import Item
from evidence.sources.models import DrillRecord
from evidence.sources.trust import principals

_LATEST = 5  # the newest decides; a few more show a disagreement about it


def record_drill(item: Item, digest: str) -> None:
    assert item.observed_at, "whatever is sent has a time"
    record = DrillRecord(
        subject=item.subject,
        environment=item.environment,
        source=item.source,
        observed_at=item.observed_at,
        item=digest,
    )
    DrillRecord.objects.bulk_create([record], ignore_conflicts=True)


def latest_drills(
    subject: str, environment: str, sources: Iterable[Origin], facts: Facts
) -> list[Item]:
    """Only those of senders whom the catalog names: a stranger's word reaches no other review."""
    senders = {name for each in sources if "drill" in each.kinds for name in principals(each)}
    records = DrillRecord.objects.filter(
        subject=subject, environment=environment, source__in=senders
    )
    digests = records.order_by("-observed_at", "item").values_list("item", flat=True)[:_LATEST]
    return [facts.load(digest, Item) for digest in digests]
