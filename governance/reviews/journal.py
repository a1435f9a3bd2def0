"""The one way to change a review: lock it, write events, and let the row follow."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.utils import timezone

from evidence.formats.change import Change
from evidence.ledger.facts import Facts
from evidence.ledger.journal import Journal
from evidence.ledger.locks import locked
from evidence.ledger.models import Event
from evidence.ledger.topics import Agent, Message
from evidence.ontology.context import Context
from evidence.ontology.releases import RELEASES_LOCK, current_releases
from governance.reviews.events import ReviewOpened
from governance.reviews.models import Review
from governance.reviews.projection import project


class ReviewName(NamedTuple):
    target: str
    environment: str
    unit: str
    key: str

    @classmethod
    def of(cls, review: Review) -> "ReviewName":
        return cls(review.target, review.environment, review.unit, review.key)


class Occasion:
    """Whatever opened the review is done, so the agents should look at it again. Never logged."""


class ReviewJournal(Journal):
    def __init__(self, review: Review, facts: Facts | None, is_new: bool, asks_anew: bool) -> None:
        super().__init__(review.stream, facts, is_new)
        self.review = review
        self.is_new = is_new
        self.asks_anew = asks_anew  # for evidence whose attempts have run out
        self.releases = current_releases()
        self.catalog = self.releases.catalog_at(self.now)

    def context_of(self, change: Change) -> Context:
        return self.releases.context(change, self.review.target, self.review.environment, self.now)

    def project(self, event: Event, message: Message) -> None:
        project(self.review, event, message)


@contextmanager
def lock_review(name: ReviewName, *others: str) -> Iterator[None]:
    # Sharing the releases' lock keeps a publish from slipping between our pin and our commit,
    # where the refresh that follows it would not see this review.
    with locked(repr(name), *others, shared=[RELEASES_LOCK]):
        yield


@contextmanager
def review_journal(
    name: ReviewName, facts: Facts | None = None, asks_anew: bool = False
) -> Iterator[ReviewJournal]:
    """Opens the review if it is new, and leaves it judged. The caller holds `lock_review`."""
    review = Review.objects.filter(**name._asdict()).first()
    is_new = review is None
    if review is None:
        now = timezone.now()
        review = Review.objects.create(
            **name._asdict(), submitted_at=now, active_at=now, revised_at=now, joined_at=now
        )
    journal = ReviewJournal(review, facts, is_new, asks_anew)
    if is_new:
        journal.write(Agent.INTAKE, ReviewOpened(review.kind, *name))
    yield journal
    journal.announce(Occasion())
    if journal.close():
        review.save(force_update=True)
