"""A change sent together with its base and its evidence, as `multipart/form-data`."""

import io
from typing import NamedTuple

from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.utils.translation import gettext as _
from rest_framework.request import Request

from evidence.formats import limits
from evidence.formats.content import read_content
from evidence.formats.errors import BadInput
from evidence.formats.evidence_files import EvidenceFile
from glitnir.api.bodies import body_of

SCHEMA = {
    "type": "object",
    "required": ["change"],
    "properties": {
        "change": {"type": "string", "format": "binary"},
        "base": {"type": "string", "format": "binary"},
        "evidence": {"type": "array", "items": {"type": "string", "format": "binary"}},
    },
}


class Upload(NamedTuple):
    change: bytes
    base: bytes | None = None
    evidence: tuple[EvidenceFile, ...] = ()


class _AlwaysInMemory(MemoryFileUploadHandler):
    """Django would spool a large part to a temporary file, secrets and all."""

    def handle_raw_input(self, *_: object, **__: object) -> None:
        self.activated = True


def upload_of(request: Request) -> Upload:
    body = body_of(request)
    if not request.content_type.lower().startswith("multipart/form-data"):
        return Upload(body)
    meta = {"CONTENT_TYPE": request.content_type, "CONTENT_LENGTH": len(body)}
    try:
        fields, files = MultiPartParser(meta, io.BytesIO(body), [_AlwaysInMemory()]).parse()
    except (MultiPartParserError, SuspiciousOperation):
        raise _bad_upload() from None
    counts = {name: len(parts) for name, parts in files.lists() if name != "evidence"}
    # A part that was cut off or misnamed would otherwise be dropped, and its findings with it.
    is_whole = body.rstrip().endswith(b"--")
    if fields or not is_whole or counts not in ({"change": 1}, {"change": 1, "base": 1}):
        raise _bad_upload()

    size = 0
    parts: dict[str, list[EvidenceFile]] = {"change": [], "base": [], "evidence": []}
    for name, uploaded in files.lists():
        for part in uploaded:
            parts[name].append(file := EvidenceFile(read_content(part.read), part.name or ""))
            if (size := size + len(file.content)) > limits.MAX_BYTES:
                raise limits.too_many_bytes()
    base = parts["base"][0].content if parts["base"] else None
    return Upload(parts["change"][0].content, base, tuple(parts["evidence"]))


def _bad_upload() -> BadInput:
    return BadInput(
        "bad_upload",
        _("The form does not hold the expected files."),
        _("Send one file as `change`, at most one as `base`, and any number as `evidence`."),
    )
