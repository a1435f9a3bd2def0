"""Calls the server named by GLITNIR_URL, as the holder of GLITNIR_TOKEN."""

import gzip
import os
import time
import urllib.error
import urllib.request
from collections.abc import Mapping
from http.client import HTTPException
from typing import TypeVar
from urllib.parse import urlencode, urlsplit

import msgspec

from evidence.formats.errors import BadInput
from evidence.formats.language import gettext as _
from glitnir.cli.output import ServerFailure

T = TypeVar("T")

_TIMEOUT_SECONDS = 300
_PAUSES = (0.5, 1.5)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Problem(msgspec.Struct):
    """An RFC 9457 problem document."""

    title: str
    status: int
    code: str
    detail: str
    fix: str
    place: str
    type: str = "about:blank"


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the token to wherever it points."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def post(path: str, query: Mapping[str, object], body: bytes, shape: type[T], about: str = "") -> T:
    """`about` names the file that the body came from, for errors in it."""
    base, token = _setting("GLITNIR_URL").rstrip("/"), _setting("GLITNIR_TOKEN")
    if not base.startswith(("http://", "https://")):
        fix = _("Start it with http:// or https://.")
        raise BadInput("bad_setting", _("This is not a web address."), fix, "GLITNIR_URL")
    # The key makes our own retries harmless.
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/octet-stream",
        "Idempotency-Key": os.urandom(16).hex(),
    }
    if urlsplit(base).hostname not in _LOOPBACK:  # where compressing costs more than it saves
        body, headers["Content-Encoding"] = gzip.compress(body, compresslevel=1), "gzip"
    url = f"{base}/api/v1/{path}?{urlencode(query, doseq=True, errors='replace')}"
    request = urllib.request.Request(url, body, headers)
    for pause in _PAUSES:
        try:
            return _send(request, shape, about)
        except ServerFailure:
            time.sleep(pause)
    return _send(request, shape, about)


def _send(request: urllib.request.Request, shape: type[T], about: str) -> T:
    check_it = _("Check GLITNIR_URL, and that `glitnir serve` is running.")
    try:
        try:
            with urllib.request.build_opener(_NoRedirects).open(
                request, timeout=_TIMEOUT_SECONDS
            ) as reply:
                return msgspec.json.decode(reply.read(), type=shape)
        except urllib.error.HTTPError as refusal:
            raise _refused(refusal.code, refusal.read(), about) from None
    except (OSError, HTTPException) as error:
        reason = getattr(error, "reason", error)
        cause = _("The server cannot be reached: %(reason)s.") % {"reason": reason}
        raise ServerFailure(cause, check_it) from None
    except msgspec.DecodeError:
        raise ServerFailure(_("The answer did not come from Glitnir."), check_it) from None


def _refused(status: int, body: bytes, about: str) -> Exception:
    try:
        problem = msgspec.json.decode(body, type=Problem)
    except msgspec.DecodeError:
        cause = _("Something other than Glitnir answered, with status %(status)d.")
        return ServerFailure(cause % {"status": status}, _("Check GLITNIR_URL and any proxy."))
    if status >= 500 or status == 429:
        return ServerFailure(problem.detail, problem.fix)
    error = BadInput(problem.code, problem.detail, problem.fix, problem.place)
    return error.within(about) if about and status in (413, 422) else error


def _setting(name: str) -> str:
    value = os.environ.get(name, "").strip()
    if value and value.isascii() and value.isprintable():
        return value
    raise BadInput(
        "bad_setting",
        _("%(name)s is not set, or holds more than one line of ASCII.") % {"name": name},
        _("Set GLITNIR_URL to the server's address, and GLITNIR_TOKEN to a token for it."),
    )
