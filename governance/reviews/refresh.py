"""Judges open reviews again, in the background, when a release comes or the graph goes stale."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from evidence.ledger import jobs
from evidence.ledger.journal import Journal, listens
from evidence.ledger.topics import Agent, Message
from evidence.ontology.events import CatalogPublished, GraphPublished
from evidence.ontology.releases import current_releases
from governance.reviews.agents import pin_context
from governance.reviews.journal import ReviewName, lock_review, review_journal
from governance.reviews.models import Review

# After this long without a submission, a review keeps its last verdict as history.
OPEN_FOR = timedelta(days=14)


@listens(Agent.MEMORY, GraphPublished, CatalogPublished)
def follow_release(journal: Journal, _: Message) -> Iterable[Message]:
    jobs.enqueue("refresh_all", "release")
    return ()


@jobs.handles("refresh_all")
def refresh_all(_: str) -> None:
    """One job for each open review, so that one that fails or is slow holds up no other."""
    now = timezone.now()
    for pk in Review.objects.filter(submitted_at__gte=now - OPEN_FOR).values_list("pk", flat=True):
        jobs.enqueue("refresh", str(pk))
    fresh_until = current_releases().fresh_until
    if fresh_until and fresh_until > now:
        jobs.enqueue("refresh_all", "graph_expiry", due_at=fresh_until)


@jobs.handles("refresh")
def refresh(review_id: str) -> None:
    name = ReviewName.of(Review.objects.get(pk=review_id))
    with lock_review(name), review_journal(name) as journal:
        journal.write(Agent.MEMORY, *pin_context(journal))
