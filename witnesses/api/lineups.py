from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import Adding, ReasonSerializer, by_id, valid
from accounts.api.parsing import BoundedJSONParser
from accounts.roles import Right
from mugshots.api.views import JPEG
from mugshots.images import read_image
from mugshots.views import image_response
from witnesses.api import lineup_serializers as serializers
from witnesses.api.base import Casework
from witnesses.models import Lineup, Override, Suspect
from witnesses.operations import lineups, overrides, paper_lineups, suspects
from witnesses.queries.fillers import portrait_of


class SuspectViewSet(Casework, Adding):
    queryset = Suspect.objects.prefetch_related("perpetrator")
    serializer_class = serializers.SuspectSerializer
    filterset_class = by_id(Suspect, "case")
    parser_classes = [BoundedJSONParser, MultiPartParser]

    def add(self, data: Any) -> UUID:
        image = read_image(data.pop("file")) if "file" in data else None
        return suspects.name_suspect(self.act, case=data.pop("case_id"), image=image, **data)

    @extend_schema(responses=JPEG)
    @action(detail=True)
    def image(self, request: Request, pk: UUID) -> HttpResponse:
        return image_response(self.act.department.id, portrait_of(self.get_object()))

    @extend_schema(request=serializers.LooksSerializer)
    @action(detail=True, methods=["post"])
    def rate(self, request: Request, pk: UUID) -> Response:
        """Rate a photo that has no coding, so that fillers can resemble it."""
        data = valid(serializers.LooksSerializer, request)
        return self.show(suspects.rate_suspect(self.act, suspect=pk, **data))

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def clear(self, request: Request, pk: UUID) -> Response:
        data = valid(ReasonSerializer, request)
        return self.show(suspects.clear_suspect(self.act, suspect=pk, **data))


class LineupViewSet(Casework, Adding):
    """Creating one chooses its fillers. Starting it opens the witness session that presents it."""

    queryset = Lineup.objects.prefetch_related("session", "suspect")
    serializer_class = serializers.LineupSerializer
    filterset_class = by_id(Lineup, "case", "witness")

    def add(self, data: Any) -> UUID:
        ids = {"witness": data.pop("witness_id"), "suspect": data.pop("suspect_id")}
        return lineups.build_lineup(self.act, **ids, **data)

    @extend_schema(responses=serializers.MemberSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def alternatives(self, request: Request, pk: UUID) -> Response:
        """Who else could be a filler, best first."""
        found = lineups.alternatives(self.act, lineup=pk)
        return Response(serializers.MemberSerializer(found, many=True).data)

    @extend_schema(request=serializers.SwapSerializer)
    @action(detail=True, methods=["post"])
    def swap(self, request: Request, pk: UUID) -> Response:
        data = valid(serializers.SwapSerializer, request)
        return self.show(lineups.swap_filler(self.act, lineup=pk, **data))

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def discard(self, request: Request, pk: UUID) -> Response:
        data = valid(ReasonSerializer, request)
        return self.show(lineups.discard_lineup(self.act, lineup=pk, **data))

    @extend_schema(request=serializers.StartLineupSerializer)
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: UUID) -> Response:
        """Draw the order. Then ask for a code for the `session` that this returns."""
        lineups.start_lineup(
            self.act, lineup=pk, **valid(serializers.StartLineupSerializer, request)
        )
        return self.show(pk)

    @extend_schema(request=serializers.PaperResultSerializer)
    @action(detail=True, methods=["post"])
    def result(self, request: Request, pk: UUID) -> Response:
        """Enter the result of a printed lineup."""
        data = valid(serializers.PaperResultSerializer, request)
        paper_lineups.record_paper_result(self.act, lineup=pk, **data)
        return self.show(pk)


class OverrideViewSet(Casework, Adding):
    action_rights = {"decide": Right.OVERRIDE}
    queryset = Override.objects.all()
    serializer_class = serializers.OverrideSerializer
    filterset_class = by_id(Override, "case", also=("decision",))

    def add(self, data: Any) -> UUID:
        ids = {"witness": data.pop("witness_id"), "suspect": data.pop("suspect_id", None)}
        return overrides.request_override(self.act, **ids, **data)

    @extend_schema(request=serializers.DecisionSerializer)
    @action(detail=True, methods=["post"])
    def decide(self, request: Request, pk: UUID) -> Response:
        data = valid(serializers.DecisionSerializer, request)
        return self.show(overrides.decide_override(self.act, override=pk, **data))
