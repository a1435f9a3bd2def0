"""Sign-in, by django-allauth. Nobody signs themselves up."""

from typing import Any

from allauth.account import forms, views
from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest
from django.utils.translation import gettext as _
from unfold.widgets import INPUT_CLASSES


class Accounts(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False


class SignInForm(forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs["class"] = " ".join(INPUT_CLASSES)
            field.help_text = ""


class SignIn(views.LoginView):
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        from glitnir.console.site import site

        context: dict[str, Any] = super().get_context_data(**kwargs)
        return context | site.each_context(self.request) | {"title": _("Sign in")}
