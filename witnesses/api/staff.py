from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.api.base import (
    Adding,
    Changing,
    ReasonSerializer,
    RecordViewSet,
    by_id,
    details_of,
    valid,
)
from accounts.roles import Right
from retrieval.filters import SearchFilters
from witnesses.api import serializers
from witnesses.api.redactions import Redacting
from witnesses.events import CaseDetails, WitnessDetails
from witnesses.models import Case, Witness, WitnessSession
from witnesses.operations import cases, credentials, drills, packs, paper, sessions
from witnesses.queries import access, leads
from witnesses.views.packs import download


class Casework(RecordViewSet):
    read_right = write_right = Right.WORK_CASES

    def scope(self, records: QuerySet) -> QuerySet:
        return access.open_to(self.act, records)


class CaseViewSet(Casework, Adding, Changing, Redacting):
    action_rights = Redacting.rights
    queryset = Case.objects.prefetch_related("perpetrators")
    serializer_class = serializers.CaseSerializer
    filterset_fields = ("number", "occurred_on", "status")
    search_fields = ("number", "offence", "place")

    def streams(self, record: Case) -> Collection[UUID]:
        return access.case_streams(record)

    def add(self, data: Any) -> UUID:
        return cases.log_case(self.act, details=details_of(CaseDetails, data), **_staffing(data))

    def change(self, record: Case, data: Any, expected_version: int) -> UUID:
        details = details_of(CaseDetails, data, record)
        return cases.correct_case(
            self.act,
            case=record.id,
            details=details,
            expected_version=expected_version,
            **_staffing(data),
        )

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def close(self, request: Request, pk: UUID) -> Response:
        return self.show(cases.close_case(self.act, case=pk, **valid(ReasonSerializer, request)))

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, pk: UUID) -> Response:
        return self.show(cases.reopen_case(self.act, case=pk, **valid(ReasonSerializer, request)))

    @extend_schema(request=serializers.PerpetratorSerializer)
    @action(detail=True, methods=["post"])
    def perpetrators(self, request: Request, pk: UUID) -> Response:
        """Add a perpetrator, or relabel one. Every case has number 1 from the start."""
        data = valid(serializers.PerpetratorSerializer, request)
        return self.show(cases.label_perpetrator(self.act, case=pk, **data))

    @extend_schema(responses=serializers.LeadSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def leads(self, request: Request, pk: UUID) -> Response:
        """Everyone picked or found similar in a viewing. A lead is not an identification."""
        found = leads.leads(self.get_object().sessions.all())
        return Response(serializers.LeadSerializer(found, many=True).data)

    @extend_schema(
        request=serializers.PackSerializer,
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    @action(detail=True, methods=["post"])
    def pack(self, request: Request, pk: UUID) -> HttpResponse:
        """The disclosure pack: a signed ZIP that holds the PDF, or the PDF alone."""
        data = valid(serializers.PackSerializer, request)
        pdf_only = data.pop("pdf_only")
        return download(packs.export_pack(self.act, case=pk, **data), pdf_only=pdf_only)


def _staffing(data: Any) -> dict[str, Any]:
    return {name: data[name] for name in ("officers", "restricted") if name in data}


class WitnessViewSet(Casework, Adding, Changing):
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


class SessionViewSet(Casework, Adding, Redacting):
    """Witness sessions and drills, as staff see them."""

    action_rights = {"drill": Right.RUN_DRILLS, **Redacting.rights}
    queryset = WitnessSession.objects.prefetch_related("perpetrator")
    filterset_class = by_id(WitnessSession, "witness", "case", also=("stage", "kind"))

    def get_serializer_class(self) -> type[BaseSerializer]:
        listing = self.action == "list"
        return serializers.SessionSerializer if listing else serializers.SessionDetailSerializer

    def add(self, data: Any) -> UUID:
        return sessions.start_session(self.act, witness=data.pop("witness_id"), **data)

    @extend_schema(request=serializers.ConditionsSerializer)
    @action(detail=True, methods=["post"])
    def conditions(self, request: Request, pk: UUID) -> Response:
        """Record or correct the conditions, before the first photo."""
        noted = valid(serializers.ConditionsSerializer, request)
        return self.show(sessions.record_conditions(self.act, session=pk, conditions=noted))

    @extend_schema(request=serializers.PaperDescriptionSerializer)
    @action(detail=True, methods=["post"])
    def paper(self, request: Request, pk: UUID) -> Response:
        """Enter a description that was taken on paper."""
        data = valid(serializers.PaperDescriptionSerializer, request)
        return self.show(paper.record_paper_description(self.act, session=pk, **data))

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
        reasons = leads.why_ranked(self.act, shown)
        return Response(serializers.RankingReasonSerializer(reasons, many=True).data)

    def _filters(self) -> SearchFilters:
        return SearchFilters(**valid(serializers.FiltersSerializer, self.request))
