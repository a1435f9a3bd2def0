"""Emergency authority, the retrospectives that it leaves, and the closing of any record."""

import logging
from datetime import timedelta

from django.utils.translation import gettext as _

from evidence.formats.catalog import BOARD
from evidence.formats.durations import parse_duration
from evidence.formats.errors import BadInput
from governance.accounts.roles import accounts_named, group_of, members
from governance.authority.acts import Act, Form, NotAllowed, NotNow, Statement, require_enforcement
from governance.reviews.authorship import barred_from
from governance.reviews.journal import ReviewJournal
from governance.reviews.projection import from_log
from governance.reviews.scope import Closed, Emergency, ExceptionRecord, Retrospective

logger = logging.getLogger(__name__)

LONGEST = timedelta(hours=4)


class EmergencyForm(Form):
    reason: Statement
    length: str = "1h"


def holders(journal: ReviewJournal) -> dict[str, str]:
    return members(group_of(journal.catalog.profile.emergency.role, journal.context.owner))


def open_emergency(journal: ReviewJournal, person: str, form: EmergencyForm) -> None:
    require_enforcement(journal)
    review, scope = journal.review, journal.scope
    if review.kind != "change":
        raise NotNow(
            "not_a_change", _("An emergency opens only the gate."), _("Have the board vote.")
        )
    if (membership := holders(journal).get(person)) is None:
        raise NotAllowed(
            "no_role", _("You do not hold the emergency role."), _("Ask someone who does.")
        )
    if not timedelta(0) < (length := parse_duration(form.length)) <= LONGEST:
        raise BadInput(
            "bad_time",
            _("An emergency lasts four hours at most."),
            _("Give a length such as `1h`."),
            "length",
        )
    until = journal.now + length
    scope.write(Emergency(scope.new_id("EMG"), review.pk, person, form.reason, until, membership))
    scope.write(Retrospective(scope.new_id("RET"), review.pk, person, "emergency", form.reason))
    logger.warning("%s opened %s in %r for an emergency", person, review.target, review.environment)


def emergency_for(journal: ReviewJournal) -> Emergency | None:
    """One that lets this change through. Its holder must still hold the role."""
    # With no known actor, the change could be the holder's own.
    is_anonymous = any(each.code == "actor_unknown" for each in journal.case.reasons)
    for each in journal.scope.emergencies(journal.now):
        is_own = is_anonymous or each.by in journal.barred
        may_use = not is_own or journal.catalog.profile.emergency.own_changes
        if may_use and holders(journal).get(each.by) == each.membership:
            return each
    return None


class ClosingForm(Form):
    id: str
    notes: Statement


def close_record(journal: ReviewJournal, person: str, form: ClosingForm) -> None:
    record, is_board = journal.scope.open.get(form.id), person in members(BOARD)
    match record:
        case Retrospective():
            involved = accounts_named([record.by]) | barred_from(from_log(record.review))
            may_close = is_board and person not in involved
        case ExceptionRecord():
            may_close = is_board or person in (record.by, record.owner)
        case Emergency():
            may_close = is_board or person == record.by
        case _:
            raise NotNow("not_open", _("No such record is open."), _("Read the review again."))
    if not may_close:
        raise NotAllowed("not_yours", _("You may not close this."), _("Ask a member of the board."))
    journal.scope.write(Closed(form.id, person, form.notes))


OPEN = Act(EmergencyForm, open_emergency, "Open the target and environment in an emergency")
CLOSE = Act(ClosingForm, close_record, "End an exception or an emergency, or close a retrospective")
