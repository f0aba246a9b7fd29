from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from retrieval import operations, queries
from retrieval.feature_sets import Conflicts
from retrieval.models import FeatureSet, ModelVersion, RankingState
from web.api.base import ReasonSerializer, RecordViewSet, Strict, valid
from web.requests import act_of


class StateSerializer(serializers.ModelSerializer):
    selected = serializers.SerializerMethodField()
    version = serializers.SerializerMethodField()

    class Meta:
        model = RankingState
        fields = ("model", "model_held", "selected", "set_held", "pinned", "excluded", "version")

    def get_selected(self, state: RankingState) -> list[str]:
        return queries.selected_features(self.context["department"])

    def get_version(self, state: RankingState) -> int:
        return self.context["version"]


class TuningSerializer(Strict):
    expected_version = serializers.IntegerField(
        required=False, help_text="Refuse if anything in force has changed since this `version`."
    )


class RankerSerializer(TuningSerializer, ReasonSerializer):
    name = serializers.CharField(help_text="euclidean, matches, or the name of a learned model.")


class ConstraintsSerializer(TuningSerializer):
    pinned = serializers.ListField(child=serializers.CharField())
    excluded = serializers.ListField(child=serializers.CharField())


class RestoreSerializer(TuningSerializer, ReasonSerializer):
    conflicts = serializers.ChoiceField(
        Conflicts.choices, required=False, help_text="Needed only if the set no longer fits."
    )


class RankingViewSet(viewsets.ViewSet):
    """The ranker and the selected set that are in force."""

    read_right, write_right = Right.ANALYSE, Right.TUNE
    serializer_class = StateSerializer

    @action(detail=False)
    def state(self, request: Request) -> Response:
        return self._state()

    @extend_schema(request=RankerSerializer)
    @action(detail=False, methods=["post"])
    def ranker(self, request: Request) -> Response:
        """Put a ranker in force, and hold it against the nightly run."""
        operations.choose_ranker(act_of(request), **valid(RankerSerializer, request))
        return self._state()

    @extend_schema(request=ConstraintsSerializer)
    @action(detail=False, methods=["post"])
    def constraints(self, request: Request) -> Response:
        """Replace the lists of pinned and excluded features."""
        operations.constrain_features(act_of(request), **valid(ConstraintsSerializer, request))
        return self._state()

    @extend_schema(request=TuningSerializer)
    @action(detail=False, methods=["post"])
    def release(self, request: Request) -> Response:
        """Hand the ranker and the set back to the nightly run."""
        operations.release_holds(act_of(request), **valid(TuningSerializer, request))
        return self._state()

    def _state(self) -> Response:
        act = act_of(self.request)
        department = act.department
        # Read first, so that it is never newer than the state that goes with it.
        version = act.version_of(queries.ranking_stream(department.id))
        state = queries.ranking_state(department.id)
        context = {"department": department, "version": version}
        return Response(StateSerializer(state, context=context).data)


class ModelSerializer(serializers.ModelSerializer):
    class Meta:
        model = ModelVersion
        fields = ("id", "name", "created_at", "evidence")


class ModelViewSet(RecordViewSet):
    read_right, write_right = Right.ANALYSE, Right.TUNE
    queryset = ModelVersion.objects.defer("data")
    serializer_class = ModelSerializer


class FeatureSetSerializer(serializers.ModelSerializer):
    targets = serializers.IntegerField(source="known_targets", read_only=True)

    class Meta:
        model = FeatureSet
        exclude = ("department", "position")


class FeatureSetViewSet(RecordViewSet):
    """Selected sets, newest first. The newest is in force."""

    read_right, write_right = Right.ANALYSE, Right.TUNE
    queryset = FeatureSet.objects.all()
    serializer_class = FeatureSetSerializer

    def streams(self, record: Any) -> list[UUID]:
        return [queries.ranking_stream(record.department_id)]

    @extend_schema(request=RestoreSerializer)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, pk: UUID) -> Response:
        """Go back to this set, and hold it against the nightly run."""
        operations.restore_set(self.act, feature_set=pk, **valid(RestoreSerializer, request))
        return self.show(self.get_queryset().latest("position").id)
