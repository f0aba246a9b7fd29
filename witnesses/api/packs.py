from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from web.api.base import RecordViewSet, Strict, valid
from witnesses.limits import SHORT_TEXT
from witnesses.operations import packs
from witnesses.views.packs import download


class HideSerializer(Strict):
    hide = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="More words or phrases to hide. If left out, those of the last redacted pack.",
    )


class PackSerializer(HideSerializer):
    redacted = serializers.BooleanField(default=False)
    order = serializers.CharField(
        max_length=SHORT_TEXT,
        default="",
        help_text="The reference of an order to disclose sealed photos.",
    )
    pdf_only = serializers.BooleanField(default=False)
    reviewed = serializers.CharField(
        required=False, help_text="A preview's digest. The pack is refused if its text differs."
    )


class PackPreviewSerializer(serializers.Serializer):
    texts = serializers.ListField(child=serializers.CharField())
    spared = serializers.ListField(
        child=serializers.CharField(), help_text="Parts of details left in as everyday words."
    )
    hide = serializers.ListField(child=serializers.CharField(), source="words")
    digest = serializers.CharField()


class Exporting(RecordViewSet):
    @extend_schema(
        request=PackSerializer, responses={(200, "application/zip"): OpenApiTypes.BINARY}
    )
    @action(detail=True, methods=["post"])
    def pack(self, request: Request, pk: UUID) -> HttpResponse:
        """The disclosure pack: a signed ZIP that holds the PDF, or the PDF alone."""
        data = valid(PackSerializer, request)
        pdf_only = data.pop("pdf_only")
        return download(packs.export_pack(self.act, case=pk, **data), pdf_only=pdf_only)

    @extend_schema(request=HideSerializer, responses=PackPreviewSerializer)
    @action(detail=True, methods=["post"], url_path="pack-preview")
    def pack_preview(self, request: Request, pk: UUID) -> Response:
        """The typed text as a redacted pack would give it. Changes nothing."""
        found = packs.preview_redaction(self.act, case=pk, **valid(HideSerializer, request))
        return Response(PackPreviewSerializer(found).data)
