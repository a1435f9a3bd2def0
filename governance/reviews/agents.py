"""The agents that carry a revision to its recommendation. None calls another: each listens."""

from collections.abc import Iterator

from evidence.formats.change import Change
from evidence.ledger.journal import listens
from evidence.ledger.topics import Agent, Message
from evidence.ontology.context import Context
from evidence.ontology.receipts import Snapshot
from evidence.ontology.releases import current_releases
from evidence.ontology.snapshots import keep_snapshot, load_snapshot, take_snapshot
from evidence.sources.bundle import bundle_evidence
from governance.judgment import judge
from governance.judgment.basis import basis_of
from governance.judgment.case import Case
from governance.reviews import events
from governance.reviews.journal import ReviewJournal


@listens(Agent.MEMORY, events.ChangeSubmitted)
def pin_context(journal: ReviewJournal, _: Message | None = None) -> Iterator[Message]:
    """Memory says nothing while what the review pinned is still what it would pin now."""
    review, facts, releases = journal.review, journal.facts, current_releases()
    context = releases.context(facts.load(review.change, Change), review.target, review.environment)
    purpose = f"{review} revision {review.revision}"
    snapshot = take_snapshot(facts, releases, context, purpose, journal.now)
    is_judged = review.snapshot and review.judge == judge.VERSION
    if not is_judged or _has_moved(load_snapshot(facts, review.snapshot), snapshot):
        yield events.ContextPinned(keep_snapshot(facts, snapshot), snapshot.context)


def _has_moved(pinned: Snapshot, current: Snapshot) -> bool:
    has_aged_out = pinned.fresh and pinned.fresh_until and pinned.fresh_until <= current.cutoff
    return bool(has_aged_out) or (pinned.context, pinned.fresh) != (current.context, current.fresh)


@listens(Agent.JUDGE, events.ContextPinned)
def judge_case(journal: ReviewJournal, pinned: events.ContextPinned) -> Iterator[Message]:
    review, facts = journal.review, journal.facts
    change, context = facts.load(review.change, Change), facts.load(pinned.context, Context)
    snapshot = load_snapshot(facts, pinned.snapshot)
    bundle = bundle_evidence(change, review.revised_by, review.revised_at, context, snapshot)
    case = judge.judge(change, context, bundle, journal.now)
    yield events.EvidenceJoined(facts.keep(bundle), case.evidence_state)
    if (digest := facts.keep(case)) != review.case:
        basis = basis_of(str(review), review.revision, digest)
        yield events.CaseJudged(digest, case.judge, case.evaluation, basis)


@listens(Agent.AUDITOR, events.CaseJudged)
def record_recommendation(journal: ReviewJournal, judged: events.CaseJudged) -> Iterator[Message]:
    case = journal.facts.load(judged.case, Case)
    yield events.RecommendationRecorded(judged.case, case.recommendation, mode="observe")
