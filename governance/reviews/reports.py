"""A review as its readers see it."""

from datetime import datetime
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec import Struct, convert, structs

from evidence.ledger.facts import Facts
from evidence.ledger.journal import events_of
from evidence.ledger.topics import Message, message_of
from evidence.ontology.context import Context
from evidence.ontology.snapshots import load_snapshot
from evidence.sources.bundle import Bundle
from governance.judgment.case import Case
from governance.judgment.explanation import explain, explain_objectives, explain_options
from governance.judgment.join import status_of
from governance.judgment.report import Axes, EvidenceReport, ReviewReport
from governance.judgment.report_parts import lapse_in_words
from governance.judgment.scenario import Branch, branch
from governance.judgment.wording.assessments import assessment_in_words
from governance.reviews import events
from governance.reviews.axes import AuthorityAxis, EvaluationAxis, EvidenceAxis
from governance.reviews.models import Review


class TimelineEntry(Struct):
    sequence: int
    at: datetime
    agent: str
    topic: str
    message: str
    data: dict[str, Any]
    hash: str


def axes_of(review: Review) -> Axes:
    return convert(review, Axes, from_attributes=True)


def report_on(review: Review, facts: Facts, url: str) -> ReviewReport:
    case = facts.load(review.case, Case)
    snapshot = load_snapshot(facts, review.snapshot)
    return ReviewReport(
        **structs.asdict(explain(case, get_language() or "en")),
        id=str(review),
        url=url,
        kind=review.kind,
        target=review.target,
        environment=review.environment,
        unit=review.unit,
        key=review.key,
        revision=review.revision,
        digest=review.digest,
        case=review.case,
        basis=review.basis,
        decision=review.decision or None,
        axes=axes_of(review),
        affected=case.impact.affected,
        impact=case.impact,
        objectives=explain_objectives(case),
        options=explain_options(case),
        arbitration=case.arbitration,
        recommendation=case.recommendation,
        approvals=case.approvals,
        evidence=_evidence_of(review, facts, facts.load(case.context, Context)),
        graph_release=snapshot.graph.number if snapshot.graph else None,
        catalog_release=snapshot.catalog.number if snapshot.catalog else None,
    )


def _evidence_of(review: Review, facts: Facts, context: Context) -> list[EvidenceReport]:
    """Each item as it stood when the case was made. A later poll that agreed is not logged."""
    return [
        EvidenceReport(
            status=status_of(item, context, review.joined_at),
            **{
                name: getattr(item, name)
                for name in EvidenceReport.__struct_fields__
                if name != "status"
            },
        )
        for item in facts.load(review.bundle, Bundle).items
    ]


def scenario_of(review: Review, facts: Facts) -> Branch:
    case = facts.load(review.case, Case)
    return branch(facts.load(case.context, Context).graph, case.scenario)


def timeline_of(review: Review, after: int, limit: int) -> list[TimelineEntry]:
    entries = []
    for event in events_of(review.stream).filter(sequence__gt=after)[:limit]:
        message = message_of(event)
        words, data = _in_words(message), structs.asdict(message)
        entries.append(
            TimelineEntry(
                event.sequence, event.at, event.agent, event.topic, words, data, event.hash
            )
        )
    return entries


def _in_words(message: Message) -> str:
    values = structs.asdict(message)
    match message:
        case events.ReviewOpened():
            return _("Opened the review.")
        case events.ChangeRevised():
            return _("Recorded revision %(revision)d.") % values
        case events.ChangeSubmitted(actor=""):
            return _("Received a change from %(sender)s (%(tool)s).") % values
        case events.ChangeSubmitted():
            return _("Received a change from %(sender)s for %(actor)s (%(tool)s).") % values
        case events.EvidenceAttached():
            return (
                _("Received %(kind)s %(name)s from %(sender)s, for revision %(revision)d.") % values
            )
        case events.EvidenceRequested():
            return _("Was asked by %(sender)s to fetch the evidence again.") % values
        case events.Assessed(assessments=assessments):
            return " ".join(
                f"{each.objective}: {assessment_in_words(each)}" for each in assessments
            )
        case events.OptionsWeighed(arbitration=arbitration):
            return _("Weighed the options.") if arbitration.choice else _("Found a near tie.")
        case events.ContextPinned():
            return _("Pinned the graph and the catalog.")
        case events.EvidenceJoined(state=state):
            return _("Joined the evidence: %(state)s.") % {"state": EvidenceAxis(state).label}
        case events.CaseJudged(evaluation=state):
            return _("Judged the change: %(state)s.") % {"state": EvaluationAxis(state).label}
        case events.RecommendationRecorded():
            return _("Recorded the recommendation, which by itself authorises nothing.")
        case events.CatalogProposed():
            return _("Received a catalog.")
        case events.VoteCast(vote=vote):
            words = (
                _("%(voter)s approved.") if vote.verdict == "approve" else _("%(voter)s rejected.")
            )
            return words % {"voter": vote.voter}
        case events.VoteLapsed(voter=voter, cause=cause):
            return f"{voter}: {lapse_in_words(cause)}"
        case events.RevisionSpent():
            return _("Another change has passed the gate, so this revision is spent.")
        case events.AuthoritySettled(state=state):
            return _("Authority: %(state)s.") % {"state": AuthorityAxis(state).label}
        case events.DecisionMade():
            return _("Recorded the decision %(decision).12s.") % values
        case events.DecisionEnded():
            return _("The decision %(decision).12s has ended.") % values
        case events.EmergencyUsed():
            return _("Passed the gate in the emergency that %(holder)s opened.") % values
        case events.Enacted():
            return _("Took effect, through %(action_type)s.") % values
    raise ValueError(f"no sentence for the topic {message.topic}")
