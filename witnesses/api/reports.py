from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from web.api.base import RecordViewSet
from witnesses.operations import reports
from witnesses.views.reports import download

PDF = {(200, "application/pdf"): OpenApiTypes.BINARY}


class Reporting(RecordViewSet):
    @extend_schema(responses=PDF)
    @action(detail=True)
    def report(self, request: Request, pk: UUID) -> HttpResponse:
        """The two-page report of a lineup or a viewing that has ended. It names no one shown."""
        return download(reports.export_report(self.act, session=pk))

    @extend_schema(responses=PDF)
    @action(detail=True)
    def key(self, request: Request, pk: UUID) -> HttpResponse:
        """Who is in the report's photos. A blind administrator is refused it."""
        return download(reports.export_key(self.act, session=pk))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def sign(self, request: Request, pk: UUID) -> Response:
        """Sign the report as the session's administrator, having downloaded it."""
        return self.show(reports.sign_report(self.act, session=pk))
