from typing import Any

from django.contrib.auth.views import LoginView
from django.utils.translation import gettext as _
from unfold.forms import AuthenticationForm

from glitnir.console.site import site


class SignIn(LoginView):
    template_name = "admin/login.html"
    form_class = AuthenticationForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = {"title": _("Sign in"), "app_path": self.request.get_full_path()}
        return super().get_context_data(**kwargs) | site.each_context(self.request) | page
