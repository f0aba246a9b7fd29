from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from web.api.base import CreateViewSet, ReasonSerializer, by_id, valid
from witnesses.api import lineup_serializers as serializers
from witnesses.api.base import CaseworkViewSet
from witnesses.models import Lineup, Override
from witnesses.operations import lineups, overrides, paper_forms


class LineupViewSet(CaseworkViewSet, CreateViewSet):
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
        paper_forms.record_paper_result(self.act, lineup=pk, **data)
        return self.show(pk)


class OverrideViewSet(CaseworkViewSet, CreateViewSet):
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
