from collections.abc import Collection
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from mugshots.api.serializers import CatalogueSerializer
from mugshots.events.catalogue import CatalogueEntry
from mugshots.models import Catalogue
from mugshots.queries import catalogue_stream, current_catalogue
from staff.catalogue_offer import offer_to
from staff.catalogue_trials import read_sentence
from staff.operations import catalogue
from web.api.base import CreateViewSet, Strict, valid
from witnesses.limits import LONG_TEXT


class CatalogueOfferSerializer(serializers.Serializer):
    added = serializers.ListField(child=serializers.CharField(), help_text="New features' keys.")
    filled = serializers.ListField(
        child=serializers.CharField(), help_text="Features that would gain points and phrases."
    )


class SentenceSerializer(Strict):
    sentence = serializers.CharField(max_length=LONG_TEXT)


class SentenceReadingSerializer(serializers.Serializer):
    words = serializers.CharField()
    meaning = serializers.CharField()
    fact = serializers.CharField(source="proposal.fact")
    key = serializers.CharField(source="proposal.key")
    value = serializers.JSONField(source="proposal.value")


class CatalogueViewSet(CreateViewSet):
    """Versions of the catalogue, newest first. Posting adds or rewords the features given."""

    read_right, write_right = Right.READ_CATALOGUE, Right.MANAGE_DEPARTMENT
    queryset = Catalogue.objects.all()
    serializer_class = CatalogueSerializer

    def streams(self, record: Catalogue) -> Collection[UUID]:
        return [catalogue_stream(record.department_id)]

    def add(self, data: Any) -> UUID:
        features = [CatalogueEntry(**feature) for feature in data["features"]]
        version = data.get("expected_version")
        catalogue.revise_features(self.act, features=features, expected_version=version)
        return current_catalogue(self.act.department.id).id

    @extend_schema(responses=CatalogueOfferSerializer)
    @action(detail=False)
    def offer(self, request: Request) -> Response:
        """What today's default catalogue would add. Reworded features are left alone."""
        offer = offer_to(self.act.department)
        return Response({name: [each.key for each in got] for name, got in vars(offer).items()})

    @extend_schema(request=None, responses=CatalogueSerializer)
    @offer.mapping.post
    def accept_offer(self, request: Request) -> Response:
        """Publish all that is offered."""
        catalogue.accept_offer(self.act)
        return self.show(current_catalogue(self.act.department.id).id)

    @extend_schema(request=SentenceSerializer, responses=SentenceReadingSerializer(many=True))
    @action(
        detail=False, methods=["post"], url_path="try", pagination_class=None, filter_backends=[]
    )
    def try_sentence(self, request: Request) -> Response:
        """What the department's vocabulary reads in a sentence, which is not kept."""
        sentence = valid(SentenceSerializer, request)["sentence"]
        readings = read_sentence(current_catalogue(self.act.department.id), sentence)
        return Response(SentenceReadingSerializer(readings, many=True).data)
