from collections.abc import Collection
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.api.base import Adding, Changing, ReasonSerializer, by_id, details_of, valid
from accounts.roles import Right
from retrieval.filters import SearchFilters
from witnesses import queries
from witnesses.api import serializers
from witnesses.events import CaseDetails, WitnessDetails
from witnesses.models import Case, Witness, WitnessSession
from witnesses.operations import cases, credentials, drills, sessions


class CaseViewSet(Adding, Changing):
    read_right = write_right = Right.WORK_CASES
    queryset = Case.objects.all()
    serializer_class = serializers.CaseSerializer
    filterset_fields = ("number", "occurred_on")
    search_fields = ("number", "offence", "place")

    def streams(self, record: Case) -> Collection[UUID]:
        return queries.case_streams(record)

    def add(self, data: Any) -> UUID:
        return cases.log_case(self.act, details=details_of(CaseDetails, data))

    def change(self, record: Case, data: Any, expected_version: int) -> UUID:
        details = details_of(CaseDetails, data, record)
        return cases.correct_case(
            self.act, case=record.id, details=details, expected_version=expected_version
        )


class WitnessViewSet(Adding, Changing):
    read_right = write_right = Right.WORK_CASES
    queryset = Witness.objects.all()
    serializer_class = serializers.WitnessSerializer
    filterset_class = by_id(Witness, "case")
    fixed = ("case_id",)

    def add(self, data: Any) -> UUID:
        details = details_of(WitnessDetails, data)
        return cases.add_witness(self.act, case=data["case_id"], details=details)

    def change(self, record: Witness, data: Any, expected_version: int) -> UUID:
        details = details_of(WitnessDetails, data, record)
        return cases.correct_witness(
            self.act, witness=record.id, details=details, expected_version=expected_version
        )


class SessionViewSet(Adding):
    """Witness sessions and drills, as staff see them."""

    read_right = write_right = Right.WORK_CASES
    action_rights = {"drill": Right.RUN_DRILLS}
    queryset = WitnessSession.objects.all()
    filterset_class = by_id(WitnessSession, "witness", also=("stage",))

    def get_serializer_class(self) -> type[BaseSerializer]:
        listing = self.action == "list"
        return serializers.SessionSerializer if listing else serializers.SessionDetailSerializer

    def add(self, data: Any) -> UUID:
        return sessions.start_session(self.act, witness=data["witness_id"])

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
        code = credentials.issue_code(self.act, session=self.get_object().id)
        return Response(serializers.CodeSerializer(code).data, 201)

    @extend_schema(request=serializers.FiltersSerializer, responses=serializers.CoverageSerializer)
    @action(detail=True, methods=["post"])
    def coverage(self, request: Request, pk: UUID) -> Response:
        """How many people these filters would remove. Nothing is saved."""
        found = sessions.preview_filters(
            self.act, session=self.get_object().id, filters=self._filters()
        )
        return Response(found.model_dump())

    @extend_schema(request=serializers.FiltersSerializer)
    @action(detail=True, methods=["post"])
    def filters(self, request: Request, pk: UUID) -> Response:
        """Replace the filters. Possible only before the first photo."""
        session = self.get_object().id
        return self.show(sessions.set_filters(self.act, session=session, filters=self._filters()))

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def abandon(self, request: Request, pk: UUID) -> Response:
        data = valid(ReasonSerializer, request)
        return self.show(sessions.abandon_session(self.act, session=self.get_object().id, **data))

    @extend_schema(request=serializers.AdjudicationSerializer)
    @action(detail=True, methods=["post"])
    def adjudicate(self, request: Request, pk: UUID) -> Response:
        data = valid(serializers.AdjudicationSerializer, request)
        return self.show(sessions.adjudicate(self.act, session=self.get_object().id, **data))

    @extend_schema(responses=serializers.RankingReasonSerializer(many=True))
    @action(detail=True, url_path="why/<uuid:showing>", pagination_class=None, filter_backends=[])
    def why(self, request: Request, pk: UUID, showing: UUID) -> Response:
        """Why a person who was shown ranked where they did, feature by feature."""
        shown = get_object_or_404(self.get_object().showings.all(), id=showing)
        reasons = queries.why_ranked(self.act, shown)
        return Response(serializers.RankingReasonSerializer(reasons, many=True).data)

    def _filters(self) -> SearchFilters:
        return SearchFilters(**valid(serializers.FiltersSerializer, self.request))
