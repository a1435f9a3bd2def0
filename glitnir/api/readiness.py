from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from glitnir.api.access import actor_of, check_reach, sender_of
from glitnir.api.parameters import Line, PlaceParameters
from glitnir.api.reviews import page_url
from glitnir.api.schema import replies
from governance.accounts.models import Scope
from governance.authority.readiness import readiness_of, request_readiness
from governance.authority.reports import report_on
from governance.judgment import answers
from governance.judgment.report import ReviewReport


class RequestParameters(PlaceParameters):
    actor = Line(default="", allow_blank=True)


class Readiness(APIView):
    write_scope = Scope.SUBMIT

    @extend_schema(
        summary="Ask whether a service is ready for an environment",
        parameters=[PlaceParameters],
        responses=replies(answers.Readiness),
    )
    def get(self, request: Request) -> Response:
        place = PlaceParameters.of(request)
        check_reach(request, **place)
        return Response(readiness_of(**place))

    @extend_schema(
        summary="Open a readiness review, or get the one that is open",
        parameters=[RequestParameters],
        request=None,
        responses=replies(ReviewReport),
    )
    def post(self, request: Request) -> Response:
        place = RequestParameters.of(request)
        actor = actor_of(request, place.pop("actor"))
        check_reach(request, **place)
        review, facts = request_readiness(**place, sender=sender_of(request), actor=actor)
        return Response(report_on(review, facts, page_url(request, review)))
