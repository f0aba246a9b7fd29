"""What a witness was shown, and the leads that came of it."""

from typing import Any

from rest_framework import serializers

from witnesses.models import Page, Showing
from witnesses.queries.faces import faces_shown


class ShowingListSerializer(serializers.ListSerializer):
    def to_representation(self, data: Any) -> list[Any]:
        """A sealed or expunged photo keeps its place, and says nothing of whose it was."""
        showings = sorted(data.all(), key=lambda s: s.place) if hasattr(data, "all") else data
        known = faces_shown(showings[0].department_id, showings) if showings else []
        rows = super().to_representation(showings)
        for row, face in zip(rows, known, strict=True):
            if face.withheld:
                row.update(offender=None, photo=None, sha256="", withheld=face.withheld)
        return rows


class ShowingSerializer(serializers.ModelSerializer):
    offender = serializers.UUIDField(allow_null=True)
    photo = serializers.UUIDField(allow_null=True)
    withheld = serializers.CharField(default="", help_text="Why, if it is sealed or expunged.")

    class Meta:
        model = Showing
        list_serializer_class = ShowingListSerializer
        fields = (
            "id",
            "session",
            "place",
            "rank",
            "offender",
            "photo",
            "sha256",
            "verdict",
            "withheld",
        )


class LeadSerializer(serializers.Serializer):
    perpetrator = serializers.IntegerField(source="perpetrator.number")
    offender = serializers.UUIDField(source="face.offender.id", allow_null=True)
    picked = serializers.BooleanField()
    witnesses = serializers.IntegerField(help_text="How many picked them.")
    finding = serializers.CharField(
        source="standing.finding",
        help_text="What proved true of them as this perpetrator: confirmed, excluded or empty.",
    )
    another_confirmed = serializers.BooleanField(
        source="standing.another_confirmed",
        help_text="Someone else was confirmed as this perpetrator.",
    )
    showings = ShowingSerializer(many=True)


class PageSerializer(serializers.ModelSerializer):
    """On paper, the times are those on the form, or null: `shown_at` is the instructions'."""

    shown_at = serializers.DateTimeField(allow_null=True)
    answered_at = serializers.DateTimeField(source="answer_time", allow_null=True)
    showings = ShowingSerializer(many=True)

    class Meta:
        model = Page
        fields = ("number", "shown_at", "reopened_at", "answered_at", "verdict", "showings")


class RankingReasonSerializer(serializers.Serializer):
    feature = serializers.CharField(source="feature.key")
    answer = serializers.IntegerField()
    coded = serializers.ListField(child=serializers.IntegerField())
    recorded = serializers.CharField(help_text="What the roster said, if it was used.")
    said = serializers.CharField(
        help_text="For sex, age, height or a mark: the witness's word. The answer is then 0."
    )
    predicted = serializers.FloatField(allow_null=True, help_text="From the photo, if it was used.")
    expected = serializers.FloatField(allow_null=True)
    advantage = serializers.FloatField(help_text="Above zero, this answer moved the person up.")
    exact = serializers.BooleanField(
        help_text="False if an earlier version ranked it: expected and advantage are estimates."
    )
