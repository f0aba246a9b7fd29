from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from web.api.base import CreateViewSet, ReasonSerializer, by_id
from witnesses.api import lineup_serializers as serializers
from witnesses.api.base import CaseworkViewSet, post_action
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

    @post_action(serializers.SwapSerializer)
    def swap(self, pk: UUID, data: Any) -> UUID:
        return lineups.swap_filler(self.act, lineup=pk, **data)

    @post_action(ReasonSerializer)
    def discard(self, pk: UUID, data: Any) -> UUID:
        return lineups.discard_lineup(self.act, lineup=pk, **data)

    @post_action(serializers.StartLineupSerializer)
    def start(self, pk: UUID, data: Any) -> UUID:
        """Draw the order. Then ask for a code for the `session` that this returns."""
        return lineups.start_lineup(self.act, lineup=pk, **data)

    @post_action(serializers.PaperResultSerializer)
    def result(self, pk: UUID, data: Any) -> UUID:
        """Enter the result of a printed lineup."""
        return paper_forms.record_paper_result(self.act, lineup=pk, **data)


class OverrideViewSet(CaseworkViewSet, CreateViewSet):
    action_rights = {"decide": Right.OVERRIDE}
    queryset = Override.objects.all()
    serializer_class = serializers.OverrideSerializer
    filterset_class = by_id(Override, "case", also=("decision",))

    def add(self, data: Any) -> UUID:
        ids = {"witness": data.pop("witness_id"), "suspect": data.pop("suspect_id", None)}
        return overrides.request_override(self.act, **ids, **data)

    @post_action(serializers.DecisionSerializer)
    def decide(self, pk: UUID, data: Any) -> UUID:
        return overrides.decide_override(self.act, override=pk, **data)
