import msgspec
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from evidence.ledger.models import Event
from glitnir.api.access import may_reach, within_reach
from glitnir.api.parameters import Moment, Parameters
from glitnir.api.reviews import find_review
from glitnir.api.schema import replies
from governance.authority.export import MAX_STREAMS, export_streams
from governance.authority.gate import GateAnswered
from governance.judgment.export import Export
from governance.reviews.models import Review


class PeriodParameters(Parameters):
    since = Moment()
    until = Moment(required=False, help_text=_("Not included; left out, now."))


class ReviewExport(APIView):
    @extend_schema(summary="Export one review for an auditor", responses=replies(Export))
    def get(self, request: Request, id: int) -> Response:
        return Response(
            export_streams(Review.objects.filter(pk=find_review(request, id).pk), set())
        )


class PeriodExport(APIView):
    @extend_schema(
        summary="Export every review and gate that was active in a period",
        parameters=[PeriodParameters],
        responses=replies(Export),
    )
    def get(self, request: Request) -> Response:
        given = PeriodParameters.of(request)
        events = Event.objects.filter(
            at__gte=given["since"], at__lt=given.get("until") or timezone.now()
        )
        streams = (
            events.filter(stream__startswith="review/").values_list("stream", flat=True).distinct()
        )
        ids = [int(stream.removeprefix("review/")) for stream in streams[: MAX_STREAMS + 1]]
        # A gate that only ever refused has no review to be found by.
        asked = dict(
            events.filter(topic=GateAnswered.topic).values_list("stream", "data").iterator()
        )
        answers = {
            name: msgspec.json.decode(data, type=GateAnswered) for name, data in asked.items()
        }
        gates = {
            name
            for name, each in answers.items()
            if may_reach(request, each.target, each.environment)
        }
        if len(ids) > MAX_STREAMS:
            raise serializers.ValidationError({"since": [_("That period holds too many reviews.")]})
        return Response(export_streams(within_reach(request).filter(pk__in=ids), gates))
