"""The page of one review, and what a person does from it."""

from typing import Any

from django.contrib import messages
from django.contrib.admin import ModelAdmin
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from evidence.formats.catalog import BOARD
from evidence.formats.errors import BadInput
from evidence.ledger.facts import Facts
from evidence.ontology.context import Context
from evidence.ontology.releases import current_releases
from glitnir.api.authority import ACTS
from glitnir.api.problems import status_for
from glitnir.console.forms import read_form
from governance.accounts.roles import group_of, members
from governance.authority.acts import act
from governance.authority.exceptions import coverable
from governance.authority.reports import records_of, report_on
from governance.judgment.case import Case
from governance.judgment.report import Axes, ReviewReport, by_rule
from governance.reviews.models import Review
from governance.reviews.reports import timeline_of
from governance.reviews.scope import Scope, scope_stream

# A page shows the start of each long list, and links to the API for the whole.
SHOWN = 15
LATEST_EVENTS = 50


def review_page(request: HttpRequest, admin: "ModelAdmin[Review]", object_id: str) -> HttpResponse:
    review = admin.get_object(request, object_id.upper().removeprefix("REV-"))
    if review is None or (request.method == "POST" and request.POST.get("act") not in ACTS):
        raise Http404
    assert isinstance(request.user, User)
    status = 200
    if request.method == "POST":
        what = ACTS[str(request.POST["act"])]
        try:
            act(review, request.user, what, read_form(request.POST, what.form))
            return redirect(request.path)
        except BadInput as refusal:  # shown on the page as it now is, with what was typed
            messages.error(request, f"{refusal.cause} {refusal.fix}")
            status, review = status_for(refusal), Review.objects.get(pk=review.pk)

    facts = Facts()
    report, case = report_on(review, facts, request.path), facts.load(review.case, Case)
    labels = {name: admin.opts.get_field(name).verbose_name for name in Axes.__struct_fields__}  # type: ignore[union-attr]
    context = {
        "title": str(review),
        "opts": admin.opts,
        "original": review,
        "review": review,
        "report": report,
        "axes": [
            (label, getattr(review, f"get_{name}_display")()) for name, label in labels.items()
        ],
        "rules": by_rule(report.findings),
        "scenario": case.scenario,
        "holders": sorted(case.scenario.resources.items()),
        "difference": list(report.difference.items()),
        "timeline": timeline_of(review, review.events - LATEST_EVENTS, LATEST_EVENTS),
        "shown": SHOWN,
        "posted": request.POST,
        "posted_covers": request.POST.getlist("covers"),
        **_offers(request.user.username, review, report, case, facts.load(case.context, Context)),
        **admin.admin_site.each_context(request),
    }
    return TemplateResponse(request, "console/review.html", context, status=status)


def _offers(
    person: str, review: Review, report: ReviewReport, case: Case, context: Context
) -> dict[str, Any]:
    """Which forms are worth showing. Each act makes its own checks again."""
    approval, scope = report.approval, scope_stream(review.target, review.environment)
    seats = approval.seats if approval and not review.is_final else []
    emergency = group_of(current_releases().profile.emergency.role, context.owner)
    return {
        "records": approval.records if approval else records_of(Scope(scope)),
        "is_board": person in members(BOARD),
        "may_vote": any(person in [*each.may_vote, *each.approved_by] for each in seats),
        "is_blocked": case.evaluation in ("violated", "held"),
        "coverable": list(coverable(case)) if seats else [],
        "may_open_emergency": review.kind == "change" and person in members(emergency),
    }
