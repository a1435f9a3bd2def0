from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from glitnir.api.access import check_reach, sender_of
from glitnir.api.bodies import body_of
from glitnir.api.parameters import Line, PlaceParameters
from glitnir.api.reviews import page_url
from glitnir.api.schema import replies
from governance.accounts.models import Scope
from governance.authority.gate import ask_gate
from governance.judgment.answers import GateAnswer
from governance.reviews.models import Review, ReviewName


class GateParameters(PlaceParameters):
    unit = Line(default="", allow_blank=True)


class Gate(APIView):
    write_scope = Scope.EXECUTE

    @extend_schema(
        summary="Ask whether this file may be applied now",
        description="200 means authorised, and nothing else does: 409 is refused or waiting.",
        parameters=[GateParameters],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=replies(GateAnswer, 200, 409),
    )
    def post(self, request: Request) -> Response:
        name = ReviewName(key="", **GateParameters.of(request))
        check_reach(request, name.target, name.environment)
        answer = ask_gate(body_of(request), name, sender_of(request))
        if answer.review:
            answer.url = page_url(request, Review(pk=answer.review.removeprefix("REV-")))
        # So that `curl --fail` in a pipeline stops at a shut gate.
        return Response(answer, status=200 if answer.outcome == "authorised" else 409)
