from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_serializer
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse
from rest_framework.utils.urls import replace_query_param

from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots.operations.aliases import set_aliases
from mugshots.queries import current_catalogue
from mugshots.search.finding import MOST
from mugshots.search.people import person_in_full
from mugshots.search.serializers import PeopleSearchSerializer
from people import results
from people.descriptions import PARAMETERS, Looks
from web.api.base import Strict, valid
from web.requests import act_of, case_named
from witnesses.limits import PARAGRAPH
from witnesses.queries.opening import read_unsaved


def _text(help_text: str, longest: int = 20_000) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=longest, help_text=help_text
    )


class QuestionSerializer(PeopleSearchSerializer):
    words = _text("A description in words. The reply says what was read in them.", PARAGRAPH)
    like = serializers.UUIDField(required=False, help_text="Rank by this offender's looks.")
    case = serializers.UUIDField(required=False, help_text="For the access log.")
    limit = serializers.IntegerField(min_value=1, max_value=MOST, default=results.PAGE_SIZE)
    offset = serializers.IntegerField(min_value=0, max_value=MOST, default=0)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {name: _text(text) for name, text in PARAMETERS.items()}


class FoundPersonSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="person.id")
    name = serializers.CharField(source="person.record.name")
    person_id = serializers.CharField(source="person.record.person_id")
    birth_date = serializers.DateField(source="person.record.birth_date", allow_null=True)
    sex = serializers.CharField(source="person.record.sex")
    aliases = serializers.ListField(child=serializers.CharField(), source="person.aliases")
    photo = serializers.UUIDField(allow_null=True, help_text="Their latest face.")
    image = serializers.SerializerMethodField()
    why = serializers.ListField(child=serializers.CharField(), source="reasons")

    @extend_schema_field(serializers.URLField(allow_null=True))
    def get_image(self, result: results.Result) -> str | None:
        if not result.photo:
            return None
        return reverse("api-photo-image", args=[result.photo], request=self.context["request"])


@extend_schema_serializer(many=False)
class FoundPeopleSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    incomplete = serializers.BooleanField(
        help_text=f"On the last page: more may match than the {MOST} that a search lists."
    )
    description = serializers.DictField(
        child=serializers.CharField(), help_text="What the people were ranked by, as parameters."
    )
    results = FoundPersonSerializer(many=True)


class AliasesSerializer(Strict):
    aliases = serializers.ListField(child=serializers.CharField(), max_length=1000)


class PeopleViewSet(viewsets.ViewSet):
    read_right, write_right = Right.READ_OFFENDERS, Right.EDIT_OFFENDERS
    lookup_value_converter = "uuid"

    @extend_schema(parameters=[QuestionSerializer], responses=FoundPeopleSerializer)
    def list(self, request: Request) -> Response:
        """Find people, best first. It shows names, so it is never a witness's viewing."""
        act, asked = act_of(request), QuestionSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        given, looks = asked.validated_data, Looks()
        if given.keys() & {*PARAMETERS, "words"}:
            catalogue = current_catalogue(act.department.id)
            read = Looks.proposed(read_unsaved(catalogue, given.get("words", "")))
            looks = Looks.from_parameters(catalogue, given).over(read)
            if given.get("words") and not looks:
                raise Invalid("No description could be read in these words.", field="words")
        question = results.Question(asked.text, asked.filters, looks, given.get("like"))
        start, count = given["offset"], given["limit"]
        page = results.find(act, question, start=start, count=count, case=given.get("case"))

        def at(offset: int) -> str:
            return replace_query_param(request.build_absolute_uri(), "offset", offset)

        found = {
            "next": at(start + count) if page.has_next else None,
            "previous": at(max(start - count, 0)) if start else None,
            "incomplete": page.incomplete,
            "description": page.looks.parameters(),
            "results": page.results,
        }
        return Response(FoundPeopleSerializer(found, context={"request": request}).data)

    @extend_schema(request=AliasesSerializer, responses=AliasesSerializer)
    @action(detail=True, methods=["get", "post"])
    def aliases(self, request: Request, pk: UUID) -> Response:
        """Those of all the person's unsealed bookings. A POST replaces the whole list."""
        act = act_of(request)
        person = person_in_full(act, pk)
        if request.method == "POST":
            set_aliases(act, offender=pk, **valid(AliasesSerializer, request))
            person = person_in_full(act, pk)
        else:
            log_access(act, what=Access.What.READ, subject=person.id, case=case_named(request))
        return Response({"aliases": person.aliases})
