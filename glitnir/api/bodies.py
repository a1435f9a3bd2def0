"""Reads a request's body as the file that it is, whatever its declared type."""

from collections.abc import Callable
from contextlib import suppress

from rest_framework.request import Request

from evidence.formats import limits
from evidence.formats.content import read_content


def body_of(request: Request) -> bytes:
    if _is_too_long(request):
        raise limits.too_many_bytes()
    return read_content(_reader(request))


def discard_body(request: Request) -> None:
    """A client that is still sending would see a broken pipe, and never our refusal."""
    read = _reader(request)
    with suppress(OSError):
        for _ in range(0 if _is_too_long(request) else limits.MAX_BYTES // limits.MEGABYTE):
            if not read(limits.MEGABYTE):
                break


def _is_too_long(request: Request) -> bool:
    return int(request.META.get("CONTENT_LENGTH") or 0) > limits.MAX_BYTES


def _reader(request: Request) -> Callable[[int], bytes]:
    # Django takes a chunked body, which has no length, for an empty one.
    is_chunked = "Transfer-Encoding" in request.headers
    read: Callable[[int], bytes] = (
        request.META["wsgi.input"] if is_chunked else request._request
    ).read
    return read
