"""Gathers what people have done that bears on a case."""

from evidence.ontology.context import Context
from evidence.sources.circumstances import Blocker, Circumstances
from governance.accounts.roles import group_of, members
from governance.judgment.case import Case
from governance.judgment.explanation import in_language
from governance.reviews.authorship import authors_of, has_known_actor
from governance.reviews.journal import ReviewJournal
from governance.reviews.models import open_reviews
from governance.reviews.projection import from_log


def circumstances(journal: ReviewJournal, context: Context) -> Circumstances:
    review = journal.review
    if context.mode == "observe":
        return Circumstances()
    if review.kind == "catalog":
        return Circumstances(base_moved=review.base != journal.releases.catalog_receipt)
    authors = authors_of(review)
    is_known = has_known_actor(authors, journal.catalog.profile.automations)
    is_readiness = review.kind == "readiness"
    roles = [each.role for each in context.catalog.approvals] if is_readiness else []
    return Circumstances(
        covers=journal.scope.covers(journal.now, journal.barred),
        unknown_actor=None if is_known else ", ".join(filter(None, authors.actors)) or "-",
        unbound_roles=tuple(role for role in roles if not members(group_of(role, context.owner))),
        blockers=_blockers(journal) if is_readiness else (),
    )


def _blockers(journal: ReviewJournal) -> tuple[Blocker, ...]:
    review, blockers = journal.review, set()
    changes = open_reviews().filter(
        kind="change", target=review.target, environment=review.environment
    )
    for pk in changes.values_list("pk", flat=True):
        case = journal.facts.load(from_log(pk).case, Case)
        for each in case.findings:
            severity = "high" if each.preexisting else each.severity
            if each.result == "fail" and severity in ("critical", "high"):
                message = in_language(case.messages[each.key], "en")
                blockers.add(Blocker(each.rule, each.address, severity, each.scanner, message))
    return tuple(sorted(blockers))
