from collections.abc import Collection
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from web.api.base import (
    RECORD_FIELDS,
    CreateViewSet,
    ReasonSerializer,
    RecordSerializer,
    Strict,
    UpdateViewSet,
    by_id,
    details_of,
    valid,
)
from witnesses.api.base import CaseworkViewSet, post_action
from witnesses.api.link_serializers import (
    BriefCaseSerializer,
    CarrySerializer,
    LinkSerializer,
    SuspectElsewhereSerializer,
)
from witnesses.api.packs import Exporting
from witnesses.api.redactions import Redacting
from witnesses.api.showing_serializers import LeadSerializer
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.models import Case, Perpetrator, Witness
from witnesses.operations import cases, links
from witnesses.queries import access, involvement, leads
from witnesses.queries.faces import suspect_faces
from witnesses.queries.links import linked_cases, records_of


class PerpetratorSerializer(Strict, serializers.ModelSerializer):
    number = serializers.IntegerField(required=False, help_text="Leave it out to add one.")

    class Meta:
        model = Perpetrator
        fields = ("number", "label")


class CaseSerializer(RecordSerializer):
    officers = serializers.ListField(
        child=serializers.UUIDField(), required=False, max_length=200, help_text="By default, you."
    )
    restricted = serializers.BooleanField(required=False)
    perpetrators = PerpetratorSerializer(many=True, read_only=True)

    class Meta:
        model = Case
        read_only_fields = ("status",)
        fields = (
            *RECORD_FIELDS,
            *CaseDetails.model_fields,
            "status",
            "officers",
            "restricted",
            "perpetrators",
        )


class WitnessSerializer(RecordSerializer):
    case = serializers.UUIDField(source="case_id")

    class Meta:
        model = Witness
        fields = (*RECORD_FIELDS, "case", *WitnessDetails.model_fields)


class CaseViewSet(CaseworkViewSet, CreateViewSet, UpdateViewSet, Exporting, Redacting):
    action_rights = Redacting.rights
    queryset = Case.objects.prefetch_related("perpetrators")
    serializer_class = CaseSerializer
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

    @post_action(ReasonSerializer)
    def close(self, pk: UUID, data: Any) -> UUID:
        return cases.close_case(self.act, case=pk, **data)

    @post_action(ReasonSerializer)
    def reopen(self, pk: UUID, data: Any) -> UUID:
        return cases.reopen_case(self.act, case=pk, **data)

    @post_action(PerpetratorSerializer)
    def perpetrators(self, pk: UUID, data: Any) -> UUID:
        """Add a perpetrator, or relabel one. Every case has number 1 from the start."""
        return cases.label_perpetrator(self.act, case=pk, **data)

    @extend_schema(responses=LeadSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def leads(self, request: Request, pk: UUID) -> Response:
        """Everyone picked or found similar in a viewing. A lead is not an identification."""
        found = leads.leads(self.get_object().sessions.all())
        return Response(LeadSerializer(found, many=True).data)

    @post_action(LinkSerializer)
    def link(self, pk: UUID, data: Any) -> UUID:
        return links.link_cases(self.act, case=pk, **data)

    @post_action(LinkSerializer)
    def unlink(self, pk: UUID, data: Any) -> UUID:
        return links.unlink_cases(self.act, case=pk, **data)

    @extend_schema(responses=BriefCaseSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def linked(self, request: Request, pk: UUID) -> Response:
        return Response(BriefCaseSerializer(linked_cases(self.act, pk), many=True).data)

    @extend_schema(responses=SuspectElsewhereSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def elsewhere(self, request: Request, pk: UUID) -> Response:
        """Those of its suspects who are a suspect or a lead in another case."""
        case = self.get_object()
        found = involvement.elsewhere(self.act, case, suspect_faces(case))
        rows = [{"suspect": id, "cases": each} for id, each in found.items() if each]
        return Response(SuspectElsewhereSerializer(rows, many=True).data)


def _staffing(data: Any) -> dict[str, Any]:
    return {name: data[name] for name in ("officers", "restricted") if name in data}


class WitnessViewSet(CaseworkViewSet, CreateViewSet, UpdateViewSet):
    queryset = Witness.objects.all()
    serializer_class = WitnessSerializer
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

    @extend_schema(request=CarrySerializer, responses={201: WitnessSerializer})
    @action(detail=True, methods=["post"])
    def carry(self, request: Request, pk: UUID) -> Response:
        """Into a linked case. It answers with their record there."""
        data = valid(CarrySerializer, request)
        return self.show(links.carry_witness(self.act, witness=pk, **data), 201)

    @extend_schema(responses=WitnessSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def records(self, request: Request, pk: UUID) -> Response:
        """The same person's record in each of their cases, this one included."""
        own = self.get_queryset().filter(id__in=records_of(pk)).order_by("position")
        return Response(self.get_serializer(own, many=True).data)
