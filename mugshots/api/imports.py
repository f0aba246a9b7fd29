from typing import Any
from uuid import UUID

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic_core import to_jsonable_python
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from mugshots import downloads, exports
from mugshots.importing.rosters import Options
from mugshots.importing.staging import REPORTS, Folder
from mugshots.models import Import
from mugshots.operations.imports import jobs, previews
from web.api.base import CreateViewSet, RecordSerializer, Strict, details_of, valid
from web.api.parsing import BoundedJSONParser
from web.requests import act_of

FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class ImportSerializer(RecordSerializer):
    kind = serializers.ChoiceField(Import.Kind.choices, default=Import.Kind.ROSTER)
    file = serializers.FileField(write_only=True, default=None)
    photos = serializers.FileField(write_only=True, default=None, help_text="A ZIP.")
    from_feed = serializers.BooleanField(read_only=True)
    problem = serializers.SerializerMethodField()
    reports = serializers.SerializerMethodField()

    class Meta:
        model = Import
        read_only_fields = ("state", "stage", "done", "total", "counts")
        fields = (
            "id",
            "created_at",
            "kind",
            "file",
            "photos",
            *read_only_fields,
            "from_feed",
            "problem",
            "reports",
        )

    def get_problem(self, job: Import) -> str:
        return previews.why_stopped(job)

    def get_reports(self, job: Import) -> list[str]:
        return Folder.of(job.department_id, job.id).reports


class ImportOptionsSerializer(Strict):
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text='By header: a field, or "" to ignore the column.',
    )
    date_order = serializers.ChoiceField(["dmy", "mdy"], required=False)
    weight_unit = serializers.ChoiceField(["kg", "lb"], required=False)
    encoding = serializers.CharField(max_length=30, required=False)


class ImportConfirmationSerializer(ImportOptionsSerializer):
    remember = serializers.BooleanField(default=False, help_text="For files with these headers.")


class ImportViewSet(CreateViewSet):
    """Upload as multipart form data, preview, confirm, then poll the import for its progress."""

    read_right = write_right = Right.EDIT_OFFENDERS
    queryset = Import.objects.all()
    serializer_class = ImportSerializer
    parser_classes = (MultiPartParser, BoundedJSONParser)

    def add(self, data: Any) -> UUID:
        return jobs.upload(self.act, **data)

    @extend_schema(request=ImportOptionsSerializer, responses=OpenApiTypes.OBJECT)
    @action(detail=True, methods=["post"])
    def preview(self, request: Request, pk: UUID) -> Response:
        """What the first rows would do under these options."""
        options = details_of(Options, valid(ImportOptionsSerializer, request))
        found = previews.preview(self.act, job=pk, options=options)
        bookings = [
            {
                "outcome": outcome,
                "rows": [number for number, _ in reading.rows],
                "problem": reading.problem,
            }
            | ({} if reading.problem else reading.facts)
            for outcome, reading in found.readings
        ]
        return Response(
            {
                "problem": found.problem and str(found.problem),
                "columns": dict(zip(found.headers, found.fields, strict=True)),
                **{
                    name: getattr(found, name)
                    for name in ("rows", "partial", "counts", "photos", "features", "ignored")
                },
                "bookings": bookings,
                "replacements": to_jsonable_python(found.replacements),
                "more_may_be_replaced": found.more_may_be_replaced,
            }
        )

    @extend_schema(request=ImportConfirmationSerializer)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, pk: UUID) -> Response:
        data = valid(ImportConfirmationSerializer, request)
        options = details_of(Options, data)
        return self.show(jobs.confirm(self.act, job=pk, options=options, save=data["remember"]))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def discard(self, request: Request, pk: UUID) -> Response:
        return self.show(jobs.discard(self.act, job=pk))

    @extend_schema(responses=FILE, parameters=[OpenApiParameter("of", enum=REPORTS)])
    @action(detail=True)
    def rejected(self, request: Request, pk: UUID) -> StreamingHttpResponse:
        """The rejected rows or photos as CSV, each with its number and reason."""
        return downloads.rejections(self.act, self.get_object(), request.GET.get("of", "rows"))


class ExportViewSet(viewsets.ViewSet):
    read_right = write_right = Right.EDIT_OFFENDERS

    @extend_schema(
        responses=FILE,
        parameters=[OpenApiParameter("of", enum=list(exports.EXPORTS), required=True)],
    )
    def list(self, request: Request) -> StreamingHttpResponse:
        """The whole gallery but for sealed records, in a form that imports again."""
        return downloads.export(act_of(request), request.GET.get("of", ""))
