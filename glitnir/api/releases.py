import msgspec
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from evidence.formats.content import as_text
from evidence.formats.dsse import Envelope
from evidence.formats.errors import BadInput
from evidence.formats.yaml_documents import Source
from evidence.ledger.facts import Facts
from evidence.ontology.published import Published, Upload
from evidence.ontology.receipts import Release
from evidence.ontology.releases import current_releases
from evidence.ontology.steward import publish
from glitnir.api.access import sender_of
from glitnir.api.bodies import body_of
from glitnir.api.schema import replies
from governance.accounts.models import Scope


class SignedRelease(msgspec.Struct):
    release: Release
    receipt: Envelope


class InForce(msgspec.Struct):
    graph: SignedRelease | None
    catalog: SignedRelease | None


class Releases(APIView):
    write_scope = Scope.PUBLISH

    @extend_schema(summary="Get the releases in force, with receipts", responses=replies(InForce))
    def get(self, request: Request) -> Response:
        return Response(InForce(*map(_signed, current_releases())))

    @extend_schema(
        summary="Publish the graph, the catalog or both",
        request={"application/json": Upload},
        responses=replies(Published, 201),
    )
    def post(self, request: Request) -> Response:
        try:
            upload = msgspec.json.decode(as_text(body_of(request)), type=Upload)
        except msgspec.DecodeError as error:
            fix = _('Send {"files": [{"path": "...", "text": "..."}]}, or use `glitnir publish`.')
            raise BadInput("bad_upload", f"{error}.", fix) from None
        sources = [Source(file.path, file.text) for file in upload.files]
        return Response(publish(sources, sender_of(request)), status=201)


def _signed(digest: str) -> SignedRelease | None:
    if not digest:
        return None
    receipt = Facts().load(digest, Envelope)
    return SignedRelease(receipt.statement(Release), receipt)
