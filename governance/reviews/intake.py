"""Intake: takes a planned change in, as a new revision or as the same one again."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from evidence.formats.change import Change
from evidence.formats.changes import read_change
from evidence.formats.digests import digest, sha256
from evidence.formats.errors import BadInput
from evidence.formats.evidence_files import EvidenceFile
from evidence.ledger.facts import Facts
from evidence.ledger.journal import events_of
from evidence.ledger.keys import hashing_key
from evidence.ledger.topics import Agent
from evidence.ontology.releases import current_releases
from evidence.sources.bundle import Bundle
from governance.judgment.join import needs
from governance.judgment.judge import judge
from governance.reviews.attaching import read_all, write_evidence
from governance.reviews.events import ChangeRevised, ChangeSubmitted
from governance.reviews.journal import ReviewJournal, ReviewName, lock_review, review_journal
from governance.reviews.models import AnsweredRequest, Review
from governance.reviews.projection import rebuild


class Submission(NamedTuple):
    name: ReviewName
    sender: str
    actor: str = ""
    authors: tuple[str, ...] = ()
    idempotency_key: str = ""


class Answer(NamedTuple):
    review: Review
    facts: Facts
    is_new_revision: bool


def submit(
    content: bytes,
    submission: Submission,
    base: bytes | None = None,
    evidence: Sequence[EvidenceFile] = (),
) -> Answer:
    """The change and its evidence go in together, so no verdict is ever given without it."""
    # Reading is most of the work, so it happens before any lock is taken.
    file = read_change(content, hashing_key(), current_releases().profile.volatile, base)
    observations = read_all(evidence, submission.sender)
    file_sha256 = sha256(content)
    facts = Facts()
    change = facts.keep(file.change)
    key = submission.idempotency_key
    retry_keys = [digest([submission.sender, key])] if key else []
    request = digest([submission, file_sha256, base and sha256(base), observations])

    with lock_review(submission.name, *retry_keys):
        if earlier := AnsweredRequest.objects.filter(pk__in=retry_keys).first():
            return _answer_again(earlier, request)
        with review_journal(submission.name, facts, asks_anew=True) as journal:
            review, sender, actor = journal.review, submission.sender, submission.actor
            is_new = not _is_current_revision(journal, file.change, change)
            if is_new:
                revised = ChangeRevised(
                    revision=review.revision + 1,
                    digest=file.change.digest,
                    change=change,
                    counts=file.change.counts(),
                    sender=sender,
                    actor=actor,
                    authors=submission.authors,
                )
                journal.write(Agent.INTAKE, revised)
            submitted = ChangeSubmitted(review.revision, file_sha256, file.tool, sender, actor)
            journal.write(Agent.INTAKE, submitted)
            write_evidence(journal, observations, sender, review.revision)
        for key in retry_keys:
            AnsweredRequest.objects.create(
                key=key, request=request, review=review, events=review.events
            )
    return Answer(review, facts, is_new)


def _is_current_revision(journal: ReviewJournal, change: Change, fact: str) -> bool:
    review = journal.review
    if change.digest != review.digest:
        return False
    if fact == review.change:
        return True
    # The desired state is the same, but the base, a volatile value or what is marked secret
    # differs. If that alters the verdict, the old case would answer for a file it does not fit.
    stored = journal.facts.load(review.change, Change)
    return _verdict(journal, change) == _verdict(journal, stored)


def _verdict(journal: ReviewJournal, change: Change) -> object:
    context = journal.context_of(change)
    case = judge(change, context, Bundle(), journal.now)
    results = [(each.rule, each.address, each.result, each.severity) for each in case.findings]
    codes = [reason.code for reason in case.reasons]
    steps = [(each.address, each.action) for each in change.resources if each.fingerprint]
    return results, codes, steps, case.impact.affected, needs(change, context)


def _answer_again(earlier: AnsweredRequest, request: str) -> Answer:
    if earlier.request != request:
        raise BadInput(
            "idempotency_key_reused",
            _("This Idempotency-Key was already used for another request."),
            _("Send a new key with each new request."),
            "Idempotency-Key",
        )
    # As it stood then: a later revision's verdict is no answer about this file.
    stream = events_of(Review(pk=earlier.review_id).stream)[: earlier.events]
    return Answer(rebuild(earlier.review_id, stream), Facts(), is_new_revision=False)
