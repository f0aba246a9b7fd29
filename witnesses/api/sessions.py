from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.roles import Right
from retrieval.filters import SearchFilters
from web.api.base import CreateViewSet, ReasonSerializer, by_id, valid
from witnesses.api import session_serializers as serializers
from witnesses.api.base import CaseworkViewSet, post_action
from witnesses.api.opening_serializers import ProposalSerializer
from witnesses.api.redactions import Redacting
from witnesses.api.reports import Reporting
from witnesses.api.showing_serializers import RankingReasonSerializer
from witnesses.api.witness_serializers import StatementSerializer
from witnesses.models import WitnessSession
from witnesses.operations import adjudications, credentials, drills, paper_forms, sessions
from witnesses.queries import leads, opening


class SessionViewSet(CaseworkViewSet, CreateViewSet, Redacting, Reporting):
    """Witness sessions and drills, as staff see them."""

    action_rights = {"drill": Right.RUN_DRILLS, **Redacting.rights}
    queryset = WitnessSession.objects.prefetch_related("perpetrator", "department", "lineup")
    filterset_class = by_id(WitnessSession, "witness", "case", also=("stage", "kind"))

    def get_serializer_class(self) -> type[BaseSerializer]:
        listing = self.action == "list"
        return serializers.SessionSerializer if listing else serializers.SessionDetailSerializer

    def add(self, data: Any) -> UUID:
        return sessions.start_session(self.act, witness=data.pop("witness_id"), **data)

    @post_action(serializers.ConditionsSerializer)
    def conditions(self, pk: UUID, data: Any) -> UUID:
        """Record or correct the conditions, before the first photo."""
        return sessions.record_conditions(self.act, session=pk, conditions=data)

    @extend_schema(request=StatementSerializer, responses=ProposalSerializer(many=True))
    @action(detail=True, methods=["post"], pagination_class=None, filter_backends=[])
    def read(self, request: Request, pk: UUID) -> Response:
        """What would be proposed from a statement taken on paper. Nothing is saved."""
        catalogue, text = self.get_object().catalogue, valid(StatementSerializer, request)["text"]
        return Response(ProposalSerializer(opening.read_unsaved(catalogue, text), many=True).data)

    @post_action(serializers.PaperDescriptionSerializer)
    def paper(self, pk: UUID, data: Any) -> UUID:
        """Enter a description that was taken on paper."""
        return paper_forms.record_paper_description(self.act, session=pk, **data)

    @extend_schema(
        request=serializers.DrillSerializer, responses={201: serializers.SessionDetailSerializer}
    )
    @action(detail=False, methods=["post"])
    def drill(self, request: Request) -> Response:
        """Start a drill."""
        return self.show(
            drills.start_drill(self.act, **valid(serializers.DrillSerializer, request)), 201
        )

    @extend_schema(request=None, responses={201: serializers.CodeSerializer})
    @action(detail=True, methods=["post"])
    def code(self, request: Request, pk: UUID) -> Response:
        """A one-time code for the witness. It ends any access that they had before."""
        code = credentials.issue_code(self.act, session=pk)
        return Response(serializers.CodeSerializer(code).data, 201)

    @extend_schema(request=serializers.FiltersSerializer, responses=serializers.CoverageSerializer)
    @action(detail=True, methods=["post"])
    def coverage(self, request: Request, pk: UUID) -> Response:
        """How many people these filters would remove. Nothing is saved."""
        filters = SearchFilters(**valid(serializers.FiltersSerializer, request))
        found = sessions.preview_filters(self.act, session=pk, filters=filters)
        return Response(found.model_dump())

    @post_action(serializers.FiltersSerializer)
    def filters(self, pk: UUID, data: Any) -> UUID:
        """Replace the filters. Possible only before the first photo."""
        return sessions.set_filters(self.act, session=pk, filters=SearchFilters(**data))

    @post_action(ReasonSerializer)
    def abandon(self, pk: UUID, data: Any) -> UUID:
        return sessions.abandon_session(self.act, session=pk, **data)

    @post_action(serializers.AdjudicationSerializer)
    def adjudicate(self, pk: UUID, data: Any) -> UUID:
        return adjudications.adjudicate(self.act, session=pk, **data)

    @extend_schema(responses=RankingReasonSerializer(many=True))
    @action(detail=True, url_path="why/<uuid:showing>", pagination_class=None, filter_backends=[])
    def why(self, request: Request, pk: UUID, showing: UUID) -> Response:
        """Why a person who was shown ranked where they did, feature by feature."""
        shown = get_object_or_404(self.get_object().showings.all(), id=showing)
        reasons = leads.why_ranked(self.act, shown)
        return Response(RankingReasonSerializer(reasons, many=True).data)
