"""The list of reviews. It is read-only, since a row is only a projection of the log."""

import re
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from evidence.formats.catalog import BOARD
from glitnir.console.read_only import ReadOnlyAdmin
from glitnir.console.review import review_page
from governance.accounts.roles import members
from governance.authority.reports import open_retrospectives
from governance.reviews.models import Review

_SIGNS = {"create": "+", "update": "~", "replace": "±", "delete": "\N{MINUS SIGN}", "forget": "."}


class ReviewAdmin(ReadOnlyAdmin):
    list_display = [
        "name",
        "verdict",
        "authority",
        "target",
        "environment",
        "change_key",
        "changes",
        "submitted_at",
    ]
    list_filter = ["evaluation", "authority", "evidence", "kind"]
    search_fields = ["target", "environment", "key", "unit", "actor"]
    search_help_text = _("Number, target, environment, key or actor")
    ordering = ["-submitted_at"]
    actions = None

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Review], search_term: str
    ) -> Any:
        if number := re.fullmatch(r"rev-([0-9]{1,15})", search_term.strip().lower()):
            return queryset.filter(pk=number[1]), False
        return super().get_search_results(request, queryset, search_term.replace("\0", ""))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """The board is told of every emergency here, until its retrospective is closed."""
        if request.user.get_username() in members(BOARD):
            for each in open_retrospectives()[:10]:
                link = reverse("admin:governance_review_change", args=[each.review])
                words = _("%(person)s went past the board, and the retrospective is open:") % {
                    "person": each.by
                }
                messages.warning(
                    request, format_html('{} <a href="{}">REV-{}</a>', words, link, each.review)
                )
        return super().changelist_view(request, extra_context)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        return review_page(request, self, object_id)

    @admin.display(description=_("review"), ordering="pk")
    def name(self, review: Review) -> str:
        return str(review)

    @admin.display(description=_("verdict"), ordering="evaluation")
    def verdict(self, review: Review) -> str:
        label = review.get_evaluation_display()
        return format_html('<span class="g-badge g-{}">{}</span>', review.evaluation, label)

    @admin.display(description=_("key"), ordering="key")
    def change_key(self, review: Review) -> str:
        return f"{review.key} ({review.unit})" if review.unit else review.key

    @admin.display(description=_("changes"))
    def changes(self, review: Review) -> str:
        counts = review.counts
        return " ".join(f"{sign}{counts[name]:,}" for name, sign in _SIGNS.items() if counts[name])
