"""Background work that failed every attempt, for an administrator to look at and retry."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from evidence.ledger import jobs
from evidence.ledger.models import Job
from glitnir.console.read_only import ReadOnlyAdmin


class DeadLetterAdmin(ReadOnlyAdmin):
    list_display = ["kind", "key", "error", "attempts"]
    list_display_links = None
    actions = ["retry"]

    def may_read(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return jobs.dead_letters()

    @admin.action(description=_("Try again"), permissions=["view"])
    def retry(self, request: HttpRequest, chosen: QuerySet[Job]) -> None:
        self.message_user(
            request, _("Jobs to be tried again: %(count)d.") % {"count": jobs.revive(chosen)}
        )
