"""The page of one review."""

from django.contrib.admin import ModelAdmin
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.views.decorators.http import require_safe

from evidence.ledger.facts import Facts
from governance.judgment.case import Case
from governance.judgment.report import Axes, by_rule
from governance.reviews.models import Review
from governance.reviews.reports import report_on, timeline_of

# A page shows the start of each long list, and links to the API for the whole.
SHOWN = 15
LATEST_EVENTS = 50


@require_safe
def review_page(request: HttpRequest, admin: "ModelAdmin[Review]", object_id: str) -> HttpResponse:
    review = admin.get_object(request, object_id.upper().removeprefix("REV-"))
    if review is None:
        raise Http404
    facts = Facts()
    report = report_on(review, facts, request.path)
    scenario = facts.load(review.case, Case).scenario
    context = {
        "title": str(review),
        "opts": admin.opts,
        "original": review,
        "review": review,
        "report": report,
        "axes": [
            (admin.opts.get_field(name).verbose_name, getattr(review, f"get_{name}_display")())  # type: ignore[union-attr]
            for name in Axes.__struct_fields__
        ],
        "rules": by_rule(report.findings),
        "scenario": scenario,
        "holders": sorted(scenario.resources.items()),
        "timeline": timeline_of(review, review.events - LATEST_EVENTS, LATEST_EVENTS),
        "shown": SHOWN,
    }
    return TemplateResponse(
        request, "console/review.html", admin.admin_site.each_context(request) | context
    )
