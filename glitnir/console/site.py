"""The admin site itself."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from unfold.sites import UnfoldAdminSite


class Console(UnfoldAdminSite):
    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("admin:governance_review_changelist")

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return self.index(request)

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect(
            f"{reverse('account_login')}?{urlencode({'next': request.GET.get('next', '')})}"
        )


site = Console()


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    pages = [(_("Reviews"), "fact_check", "governance_review")]
    if request.user.is_superuser:
        pages.append((_("Dead letters"), "report", "evidence_job"))
    items = [
        {"title": title, "icon": icon, "link": reverse(f"admin:{model}_changelist")}
        for title, icon, model in pages
    ]
    return [{"items": items}]
