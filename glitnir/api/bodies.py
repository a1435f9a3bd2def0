"""Reads a request's body as the file that it is, whatever its declared type."""

from rest_framework.request import Request

from evidence.formats import limits
from evidence.formats.content import read_content


def body_of(request: Request) -> bytes:
    if length := request.META.get("CONTENT_LENGTH"):
        if int(length) > limits.MAX_BYTES:
            raise limits.too_many_bytes()
        return read_content(request._request.read)
    # Django takes a chunked body, which has no length, for an empty one.
    return read_content(request.META["wsgi.input"].read)
