"""The dashboards' tables as JSON."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from analytics.dashboards.filters import DashboardFilterForm
from analytics.dashboards.tabs import EVERY_FILTER, Dashboard
from ledger.refusals import Invalid
from web.requests import act_of

_HELP = {
    "source": "`field` (the default) or `drill`. They are never pooled.",
    "since": "The first day, as YYYY-MM-DD.",
    "until": "The last day, as YYYY-MM-DD.",
    "procedure": "`simultaneous` or `sequential`.",
    "model": "The ranker that ran the search, such as `euclidean` or `learned-2`.",
    "run": "The id of a completed nightly run. It takes the place of `until`.",
}


class PanelSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    about = serializers.CharField(help_text="Its definitions or, with no rows, why it has none.")
    columns = serializers.DictField(child=serializers.CharField(), help_text="Labels by key.")
    rows = serializers.ListField(
        child=serializers.DictField(),
        help_text="By column key. A figure is `value`, `low`, `high` and `n`, with a `reason` "
        "when its value is null.",
    )


class DashboardSerializer(serializers.Serializer):
    simulated = serializers.BooleanField(help_text="True in the demonstration department.")
    filters = serializers.DictField(help_text="Those that were applied.")
    panels = PanelSerializer(many=True)


def view_set_of(board: Dashboard) -> type[viewsets.ViewSet]:
    class DashboardViewSet(viewsets.ViewSet):
        read_right = write_right = Right.ANALYSE

        @extend_schema(
            operation_id=f"dashboards_{board.key}",
            description=board.question,
            parameters=[OpenApiParameter(name, description=_HELP[name]) for name in board.filters],
            responses=DashboardSerializer,
        )
        def show(self, request: Request) -> Response:
            for name in request.query_params:
                if name not in EVERY_FILTER:
                    raise Invalid(f"The filters are {', '.join(EVERY_FILTER)}.", field=name)
            scope = DashboardFilterForm(act_of(request), request.query_params).scope()
            return Response(
                {
                    "simulated": scope.department.demo,
                    "filters": {name: getattr(scope, name) or None for name in board.filters},
                    "panels": [panel.data() for panel in board.panels(scope)],
                }
            )

    return DashboardViewSet
