"""Intake: takes a planned change in, as a new revision or as the same one again."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from evidence.formats.change import Change
from evidence.formats.digests import digest, sha256
from evidence.formats.errors import BadInput
from evidence.formats.terraform.plan import read_plan
from evidence.ledger.facts import Facts
from evidence.ledger.journal import events_of
from evidence.ledger.keys import hashing_key
from evidence.ledger.topics import Agent
from evidence.ontology.releases import current_releases
from evidence.sources.bundle import Bundle
from governance.judgment.judge import judge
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


def submit(content: bytes, submission: Submission) -> Answer:
    # Reading is most of the work, so it happens before any lock is taken.
    plan = read_plan(content, hashing_key(), current_releases().catalog.profile.volatile)
    file_sha256 = sha256(content)
    facts = Facts()
    change = facts.keep(plan.change)
    retry_keys = (
        [digest([submission.sender, submission.idempotency_key])]
        if submission.idempotency_key
        else []
    )
    request = digest([submission, file_sha256])

    with lock_review(submission.name, *retry_keys):
        if earlier := AnsweredRequest.objects.filter(pk__in=retry_keys).first():
            return _answer_again(earlier, request)
        with review_journal(submission.name, facts) as journal:
            review = journal.review
            is_new = not _is_current_revision(journal, plan.change, change)
            if is_new:
                revised = ChangeRevised(
                    revision=review.revision + 1,
                    digest=plan.change.digest,
                    change=change,
                    counts=plan.change.counts(),
                    sender=submission.sender,
                    actor=submission.actor,
                    authors=submission.authors,
                )
                journal.write(Agent.INTAKE, revised)
            submitted = ChangeSubmitted(
                review.revision, file_sha256, plan.tool, submission.sender, submission.actor
            )
            journal.write(Agent.INTAKE, submitted)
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
    # The desired state is the same, but a volatile value or what is marked secret differs.
    # If that alters the verdict, the old case would answer for a file that it does not fit.
    stored = journal.facts.load(review.change, Change)
    return _verdict(journal, change) == _verdict(journal, stored)


def _verdict(journal: ReviewJournal, change: Change) -> object:
    context = current_releases().context(change, journal.review.target, journal.review.environment)
    case = judge(change, context, Bundle(), journal.now)
    results = [(each.rule, each.address, each.result, each.severity) for each in case.findings]
    return results, [reason.code for reason in case.reasons], case.impact.affected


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
