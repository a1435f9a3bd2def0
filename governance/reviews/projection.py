"""Derives the review row from its events, and from nothing else."""

from collections.abc import Iterable

from msgspec import structs

from evidence.ledger.models import Event
from evidence.ledger.topics import Message, message_of
from governance.reviews import events
from governance.reviews.models import Review


def project(review: Review, event: Event, message: Message) -> None:
    review.events = event.sequence
    match message:
        case events.ReviewOpened():
            review.kind, review.target = message.kind, message.target
            review.environment, review.unit, review.key = (
                message.environment,
                message.unit,
                message.key,
            )
        case events.ChangeRevised():
            review.revision, review.digest = message.revision, message.digest
            review.change, review.counts = message.change, structs.asdict(message.counts)
            review.revised_at, review.revised_by = event.at, message.sender
            review.actor, review.snapshot = message.actor, ""
            review.drop_evidence()
            review.drop_case()
        case events.ChangeSubmitted():
            review.submitted_at = event.at
        case events.ContextPinned():
            review.snapshot = message.snapshot
        case events.EvidenceJoined():
            review.join_evidence(message.bundle, message.state)
        case events.CaseJudged():
            review.case, review.basis, review.judge = message.case, message.basis, message.judge
            move = review.stop if message.evaluation in ("held", "violated") else review.clear
            move(message.evaluation)
        case events.RecommendationRecorded():
            review.observe()


def rebuild(review_id: int, stream: Iterable[Event]) -> Review:
    review = Review(pk=review_id)
    for event in stream:
        project(review, event, message_of(event))
    return review
