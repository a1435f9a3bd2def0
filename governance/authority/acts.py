"""The frame around everything that a signed-in person does to a review."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeAlias

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from evidence.formats.errors import BadInput
from evidence.ledger.facts import Facts
from governance.reviews.journal import ReviewJournal, lock_review, review_journal
from governance.reviews.models import Review, open_reviews
from governance.reviews.refresh import refresh_soon

Remark: TypeAlias = Annotated[str, Meta(max_length=4000, pattern=r"^[^\x00]*$")]
Statement: TypeAlias = Annotated[str, Meta(max_length=4000, pattern=r"^\s*[^\s\x00][^\x00]*$")]


class Form(Struct, forbid_unknown_fields=True):
    pass


class NotAllowed(BadInput):
    """This person may not do this."""


class NotNow(BadInput):
    """Nobody may do this while the review stands as it does."""


class Act(NamedTuple):
    """`perform` checks everything before it writes anything."""

    form: type[Form]
    perform: Callable[[ReviewJournal, str, Any], None]
    summary: str
    touches_others: Callable[[Any], bool] = lambda _form: True


def act(review: Review, user: User, what: Act, form: Form) -> tuple[Review, Facts]:
    refusal = None
    is_wide = what.touches_others(form)
    with lock_review(review.name, whole_scope=is_wide), review_journal(review.name) as journal:
        journal.judge()
        try:
            what.perform(journal, user.username, form)
        except BadInput as error:
            refusal = error  # raised after the commit, so that the page shows what has moved
        if is_wide and not refusal:
            journal.judge()
            _wake_neighbours(journal.review)
    if refusal:
        raise refusal
    return journal.review, journal.facts


def require_enforcement(journal: ReviewJournal) -> None:
    if journal.context.mode != "enforce":
        cause = _("Glitnir only observes in this environment, so there is nothing to authorise.")
        raise NotNow("observation_only", cause, _("Publish a profile with `mode: enforce`."))
    if journal.review.is_final:
        raise NotNow("already_enacted", _("This release has taken effect."), _("Publish another."))


def _wake_neighbours(review: Review) -> None:
    others = open_reviews().filter(target=review.target, environment=review.environment)
    refresh_soon(others.exclude(pk=review.pk).values_list("pk", flat=True))
