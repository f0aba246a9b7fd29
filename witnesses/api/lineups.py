from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from mugshots.api.views import JPEG
from mugshots.events.photos import Framing
from mugshots.search.serializers import PeopleSearchSerializer
from mugshots.views import jpeg_response
from web.api.base import CreateViewSet, ReasonSerializer, by_id, details_of, valid
from witnesses.api import lineup_serializers as serializers
from witnesses.api.base import CaseworkViewSet, post_action
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.events.lineup_changes import Cover
from witnesses.models import Lineup, Override
from witnesses.operations import lineup_changes, lineups, overrides, paper_forms
from witnesses.operations.lineup_obstacles import Review, draft_obstacles
from witnesses.queries.lineup_photos import as_shown, photos_of
from witnesses.queries.obstacles import refuse


def _arguments(data: Any) -> dict[str, Any]:
    return {name.removesuffix("_id"): value for name, value in data.items()}


class LineupViewSet(CaseworkViewSet, CreateViewSet):
    """Creating one chooses its fillers. Starting it opens the witness session that presents it."""

    queryset = Lineup.objects.prefetch_related("session", "suspect")
    serializer_class = serializers.LineupSerializer
    filterset_class = by_id(Lineup, "case", "witness")

    @extend_schema(request=serializers.NewLineupSerializer)
    def create(self, request: Request) -> Response:
        return self.show(self.add(valid(serializers.NewLineupSerializer, request)), 201)

    def add(self, data: Any) -> UUID:
        case, witness, words = (data.pop(key, None) for key in ("new_case", "new_witness", "words"))
        new = lineups.NewRecords(
            case=case and details_of(CaseDetails, case),
            restricted=bool(case and case["restricted"]),
            witness=witness and WitnessDetails(**witness),
            words=words and lineups.Words(**words),
        )
        return lineups.build_lineup(self.act, new=new, **_arguments(data))

    @extend_schema(responses=serializers.LineupReviewSerializer)
    @action(detail=True)
    def review(self, request: Request, pk: UUID) -> Response:
        """What is flagged in a lineup that is yet to be presented, and what stands in its way."""
        refuse(draft_obstacles(self.get_object()))
        return Response(serializers.LineupReviewSerializer(Review(self.get_object())).data)

    @extend_schema(responses=JPEG)
    @action(detail=True, url_path="members/<int:number>")
    def member(self, request: Request, pk: UUID, number: int) -> HttpResponse:
        """A photo as the witness sees it. Member 0 is the suspect."""
        return jpeg_response(lambda: as_shown(self.get_object(), number))

    @extend_schema(
        parameters=[PeopleSearchSerializer],
        responses=serializers.FillerCandidateSerializer(many=True),
    )
    @action(detail=True, pagination_class=None, filter_backends=[])
    def alternatives(self, request: Request, pk: UUID) -> Response:
        """Who else could be a filler, best first. It takes the people search's parameters."""
        wanted = PeopleSearchSerializer(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        found = lineup_changes.alternatives(
            self.act, lineup=pk, text=wanted.text, filters=wanted.filters
        )
        return Response(serializers.FillerCandidateSerializer(found, many=True).data)

    @post_action(serializers.SwapSerializer)
    def swap(self, pk: UUID, data: Any) -> UUID:
        return lineup_changes.swap_filler(self.act, lineup=pk, **data)

    @extend_schema(responses=serializers.MemberSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def portraits(self, request: Request, pk: UUID) -> Response:
        """The suspect's photos that a witness may be shown, newest first."""
        found = [shown for shown, _ in photos_of(self.get_object().suspect)]
        return Response(serializers.MemberSerializer(found, many=True).data)

    @post_action(serializers.SuspectPhotoSerializer)
    def choose(self, pk: UUID, data: Any) -> UUID:
        """Use one of the suspect's `portraits`, cropped for this lineup alone if need be."""
        if data.get("framing") is not None:
            data["framing"] = Framing(**data["framing"])
        return lineup_changes.choose_suspect_photo(self.act, lineup=pk, **data)

    @post_action(serializers.PhotoChangesSerializer)
    def change(self, pk: UUID, data: Any) -> UUID:
        """Make all the photos grey, or cover the same spots on all."""
        if "covers" in data:
            data["covers"] = [Cover(**each) for each in data["covers"]]
        return lineup_changes.change_photos(self.act, lineup=pk, **data)

    @post_action(ReasonSerializer)
    def discard(self, pk: UUID, data: Any) -> UUID:
        return lineup_changes.discard_lineup(self.act, lineup=pk, **data)

    @post_action(serializers.StartLineupSerializer)
    def start(self, pk: UUID, data: Any) -> UUID:
        """Draw the order. Then ask for a code for the `session` that this returns."""
        return lineups.start_lineup(self.act, lineup=pk, **data)

    @post_action(serializers.PaperResultSerializer)
    def result(self, pk: UUID, data: Any) -> UUID:
        """Enter the result of a printed lineup."""
        return paper_forms.record_paper_result(self.act, lineup=pk, **data)


class OverrideViewSet(CaseworkViewSet, CreateViewSet):
    action_rights = {"decide": Right.OVERRIDE}
    queryset = Override.objects.all()
    serializer_class = serializers.OverrideSerializer
    filterset_class = by_id(Override, "case", also=("decision",))

    def add(self, data: Any) -> UUID:
        return overrides.request_override(self.act, **_arguments(data))

    @post_action(serializers.DecisionSerializer)
    def decide(self, pk: UUID, data: Any) -> UUID:
        return overrides.decide_override(self.act, override=pk, **data)
