"""Who is calling, and whether they may."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from governance.accounts.models import Scope, Token
from governance.accounts.tokens import find_token


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Token] | None:
        scheme, __, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if token := find_token(secret.strip()):
            return AnonymousUser(), token
        message = _("The token is unknown, expired or revoked.")
        raise exceptions.AuthenticationFailed(message, code="bad_token")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasScope(BasePermission):
    """Reading takes the scope `read`, or a sign-in. Writing takes the view's `write_scope`."""

    def has_permission(self, request: Request, view: Any) -> bool:
        is_reading = request.method in SAFE_METHODS
        if not is_reading and not hasattr(view, str(request.method).lower()):
            raise exceptions.MethodNotAllowed(str(request.method))
        scope = Scope.READ if is_reading else view.write_scope
        if isinstance(request.auth, Token) and scope in request.auth.scopes:
            return True
        if is_reading and request.user.is_authenticated:
            return True
        if request.successful_authenticator is None:
            raise exceptions.NotAuthenticated
        message = _("This call needs a token with the scope `%(scope)s`.") % {"scope": scope.value}
        raise exceptions.PermissionDenied(message, code="missing_scope")


def sender_of(request: Request) -> str:
    assert isinstance(request.auth, Token), "only tokens are let through to write"
    return request.auth.principal
