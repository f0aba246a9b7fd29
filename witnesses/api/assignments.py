"""An assigned officer's whole job, by answers that never name or place the suspect."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from ledger.refusals import Conflict, NotFound
from mugshots.api.views import JPEG
from mugshots.views import image_response
from web.api.base import CreateViewSet, ReasonSerializer, Strict, by_id, valid
from witnesses.api.base import RECORD, Unversioned, post_action
from witnesses.api.lineup_serializers import PaperResultSerializer, StartLineupSerializer
from witnesses.api.reports import PDF
from witnesses.api.session_serializers import (
    CodeSerializer,
    ConditionsSerializer,
    OfficerSerializer,
)
from witnesses.models import Assignment, Lineup
from witnesses.operations import assignments, credentials, paper_forms, reports, sessions
from witnesses.queries import assignments as queries
from witnesses.queries.access import PresenterAct, find
from witnesses.queries.faces import image_of
from witnesses.queries.script import script_for
from witnesses.views.reports import report_or_warning
from witnesses.views.sightings import shows_no_suspect


class AssignmentSerializer(Unversioned):
    lineup = serializers.UUIDField(source="lineup_id")
    officer = serializers.UUIDField(source="officer_id", help_text="One from `officers/`.")
    reference = serializers.CharField(source="lineup.reference", read_only=True)
    witness_name = serializers.CharField(source="lineup.witness.name", read_only=True)
    on_paper = serializers.BooleanField(source="lineup.on_paper", read_only=True)
    void = serializers.BooleanField(source="lineup.is_void", read_only=True)
    state = serializers.ChoiceField(Assignment.State.choices, read_only=True)

    class Meta:
        model = Assignment
        read_only_fields = ("assigned_by",)
        fields = (
            *RECORD,
            *("lineup", "officer", "assigned_by", "reference", "witness_name"),
            *("on_paper", "void", "state"),
        )


class AssignmentDetailSerializer(AssignmentSerializer):
    script = serializers.SerializerMethodField()
    about = serializers.SerializerMethodField()
    photos = serializers.SerializerMethodField()

    class Meta(AssignmentSerializer.Meta):
        fields = (*AssignmentSerializer.Meta.fields, "script", "about", "photos")  # type: ignore[assignment]

    def get_script(self, assignment: Assignment) -> list[str]:
        """The instructions to read out, in the witness's language."""
        return list(script_for(assignment.lineup))

    def get_about(self, assignment: Assignment) -> str:
        """Which perpetrator, if the case has several."""
        return queries.whom_it_is_about(assignment.lineup)

    def get_photos(self, assignment: Assignment) -> int:
        """How many the lineup has."""
        return len(assignment.lineup.members)


class LineupNamedSerializer(serializers.Serializer):
    lineup = serializers.UUIDField()


class PlaceSerializer(serializers.Serializer):
    place = serializers.IntegerField(min_value=1)


class WarningSerializer(Strict):
    open_case = serializers.BooleanField(
        default=False, help_text="True also lets you open the case, which ends your blindness."
    )


class AssignmentViewSet(CreateViewSet):
    """Creating one takes the lineup back from whoever had it. Its steps are the officer's alone."""

    read_right = write_right = Right.WORK_CASES
    queryset = Assignment.objects.all()
    filterset_class = by_id(Assignment, "lineup", "officer")

    def get_serializer_class(self) -> type[serializers.BaseSerializer]:
        return AssignmentSerializer if self.action == "list" else AssignmentDetailSerializer

    def scope(self, records: QuerySet) -> QuerySet:
        return queries.visible(self.act)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if self.action not in ("officers", "create"):
            shows_no_suspect(request)
        super().initial(request, *args, **kwargs)

    def add(self, data: Any) -> UUID:
        ids = {"lineup": data["lineup_id"], "officer": data["officer_id"]}
        return assignments.assign_lineup(self.act, **ids)

    def _started(self, pk: UUID) -> tuple[PresenterAct, UUID]:
        """The officer's act, and the witness session."""
        act = assignments.own_assignment(self.act, pk)
        if (session := act.assignment.lineup.session_id) is None:
            raise Conflict("Start the lineup first.")
        return act, session

    @extend_schema(parameters=[LineupNamedSerializer], responses=OfficerSerializer(many=True))
    @action(detail=False, pagination_class=None, filter_backends=[])
    def officers(self, request: Request) -> Response:
        """Who could present a lineup, the blind first. Asking counts as opening it."""
        named = LineupNamedSerializer(data=request.query_params)
        named.is_valid(raise_exception=True)
        found = queries.officers_for(find(self.act, Lineup, named.validated_data["lineup"]))
        return Response(OfficerSerializer(found, many=True).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="take-back")
    def take_back(self, request: Request, pk: UUID) -> Response:
        return self.show(assignments.take_back(self.act, assignment=pk))

    @extend_schema(request=WarningSerializer)
    @action(detail=True, methods=["post"], url_path="accept-warning")
    def accept_warning(self, request: Request, pk: UUID) -> Response:
        """Stop holding back the requests that could end your blindness."""
        data = valid(WarningSerializer, request)
        return self.show(assignments.accept_warning(self.act, assignment=pk, **data))

    @post_action(StartLineupSerializer)
    def start(self, pk: UUID, data: Any) -> UUID:
        """Record the conditions and draw the order."""
        act = assignments.own_assignment(self.act, pk)
        return assignments.start_lineup(act, lineup=act.assignment.lineup_id, **data)

    @post_action(ConditionsSerializer)
    def conditions(self, pk: UUID, data: Any) -> UUID:
        """Correct the conditions, before the first photo."""
        act, session = self._started(pk)
        return sessions.record_conditions(act, session=session, conditions=data)

    @extend_schema(request=None, responses={201: CodeSerializer})
    @action(detail=True, methods=["post"])
    def code(self, request: Request, pk: UUID) -> Response:
        """A one-time code for the witness. It ends any access that they had before."""
        act, session = self._started(pk)
        return Response(CodeSerializer(credentials.issue_code(act, session=session)).data, 201)

    @extend_schema(parameters=[PlaceSerializer], responses=JPEG)
    @action(detail=True, filter_backends=[])
    def photo(self, request: Request, pk: UUID) -> HttpResponse:
        """The photo to print in one place of a lineup that was started on paper."""
        act, _ = self._started(pk)
        wanted = PlaceSerializer(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        for showing in paper_forms.printout(act, lineup=act.assignment.lineup_id):
            if showing.place == wanted.validated_data["place"]:
                return image_response(act.department.id, image_of(act.department.id, showing))
        raise NotFound("The lineup has no such photo.")

    @post_action(PaperResultSerializer)
    def result(self, pk: UUID, data: Any) -> UUID:
        """Enter the result of a printed lineup."""
        act, _ = self._started(pk)
        return paper_forms.record_paper_result(act, lineup=act.assignment.lineup_id, **data)

    @post_action(ReasonSerializer)
    def abandon(self, pk: UUID, data: Any) -> UUID:
        act, session = self._started(pk)
        return sessions.abandon_session(act, session=session, **data)

    @extend_schema(responses=PDF)
    @action(detail=True)
    def report(self, request: Request, pk: UUID) -> HttpResponse:
        """The two-page report, once the session has ended."""
        return report_or_warning(request, *self._started(pk))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def sign(self, request: Request, pk: UUID) -> Response:
        """Sign the report, having downloaded it."""
        act, session = self._started(pk)
        reports.sign_report(act, session=session)
        return self.show(pk)
