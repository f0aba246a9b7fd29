"""Lineups and overrides, as staff send and receive them."""

from functools import cached_property
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from mugshots.api.serializers import FramingSerializer
from web.api.base import Strict
from witnesses.api.base import RECORD, Unversioned
from witnesses.api.session_serializers import ConditionsSerializer
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.events.lineup_changes import Cover
from witnesses.limits import LONG_TEXT, PARAGRAPH, PERCENT, SECONDS_TO_DECIDE, SHORT_TEXT
from witnesses.models import Case, Lineup, Override, Witness
from witnesses.operations.lineup_obstacles import Review
from witnesses.queries.faces import Face, faces
from witnesses.queries.filler_search import Flag
from witnesses.terms import Choice, Verdict


def _labels(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class MemberSerializer(serializers.Serializer):
    offender = serializers.UUIDField(allow_null=True)
    photo = serializers.UUIDField(allow_null=True)
    withheld = serializers.CharField(default="")


class FillerCandidateSerializer(MemberSerializer):
    offender = serializers.UUIDField(source="shown.offender")
    photo = serializers.UUIDField(source="shown.photo")
    differs = _labels(help_text="What they differ plainly from the suspect in.")
    replaces = serializers.IntegerField(help_text="The filler whom they best replace.")
    effects = serializers.ListField(
        child=serializers.FloatField(),
        help_text="The change in effective size, were they to replace filler 1, 2 and so on.",
    )


class CoverSerializer(Strict):
    """In shares of a photo's width and height, from its top left."""

    left, top, right, bottom = (serializers.FloatField(min_value=0, max_value=1) for _ in range(4))


class NewCaseSerializer(Strict, serializers.ModelSerializer):
    restricted = serializers.BooleanField(default=False)

    class Meta:
        model = Case
        fields = (*CaseDetails.model_fields, "restricted")


class NewWitnessSerializer(Strict, serializers.ModelSerializer):
    class Meta:
        model = Witness
        fields = tuple(WitnessDetails.model_fields)


class LineupWordsSerializer(Strict):
    text = serializers.CharField(max_length=LONG_TEXT)
    after_photos = serializers.BooleanField(help_text="The witness had already seen a photo.")
    taken_by = serializers.CharField(max_length=SHORT_TEXT, required=False)
    taken_at = serializers.DateTimeField(required=False)


class FairnessSerializer(serializers.Serializer):
    """An estimate, from simulated mock witnesses."""

    suspect_share = serializers.FloatField()
    effective_size = serializers.FloatField()
    size_low = serializers.FloatField(default=None)
    size_high = serializers.FloatField(default=None)
    stands_out = _labels()
    matched_on = _labels(default=list)
    unlike_on = _labels(default=list)
    not_assessed = _labels(default=list)
    basis = _labels(default=list)


class LineupSerializer(Unversioned):
    """Until the session has ended, `seconds` is null, and so is any outcome but `void`."""

    witness = serializers.UUIDField(source="witness_id")
    suspect = serializers.UUIDField(source="suspect_id")
    framing = FramingSerializer(read_only=True, allow_null=True)
    covers = CoverSerializer(many=True, read_only=True)
    members = serializers.SerializerMethodField()
    fairness = serializers.SerializerMethodField()
    void_reason = serializers.CharField(read_only=True, help_text="Empty unless it is void.")

    class Meta:
        model = Lineup
        read_only_fields = (
            *("case", "mode", "description", "discarded", "session", "on_paper", "grey"),
            *("outcome", "seconds", "confidence", "guilty"),
            *("voided_at", "instructed_at", "answered_at"),
        )
        fields = (
            *RECORD,
            *("witness", "suspect", "grounds"),
            *("members", "framing", "covers", "fairness", "void_reason"),
            *read_only_fields,
        )
        extra_kwargs = {"outcome": {"allow_null": True}}

    def to_representation(self, instance: Lineup) -> dict[str, Any]:
        row = super().to_representation(instance)
        hidden = {"outcome": Choice.VOID if instance.is_void else None, "seconds": None}
        return row if instance.session and instance.session.is_closed else row | hidden

    @cached_property
    def _faces(self) -> dict[UUID, Face]:
        """Looked up once for a whole page of lineups."""
        lineups: Any = self.parent.instance if self.parent else [self.instance]
        photos = {member.photo for lineup in lineups for member in lineup.members}
        return faces(lineups[0].department_id, photos)

    @extend_schema_field(MemberSerializer(many=True))
    def get_members(self, lineup: Lineup) -> Any:
        """The suspect, then fillers 1 and up. This is not the order shown."""
        known = ((each, self._faces[each.photo].as_shown(each.sha256)) for each in lineup.members)
        rows = [{"withheld": face.withheld} if face.withheld else each for each, face in known]
        return MemberSerializer(rows, many=True).data

    @extend_schema_field(FairnessSerializer(allow_null=True))
    def get_fairness(self, lineup: Lineup) -> Any:
        assessment = Review(lineup).assessment if lineup.is_draft else None
        estimate = assessment.fairness if assessment else lineup.fairness
        return estimate and FairnessSerializer(estimate).data


class NewLineupSerializer(LineupSerializer):
    """Its records are named by id, or made along with it."""

    witness = serializers.UUIDField(source="witness_id", required=False)
    suspect = serializers.UUIDField(source="suspect_id", required=False)
    case = serializers.UUIDField(source="case_id", required=False)
    offender = serializers.UUIDField(
        write_only=True, required=False, help_text="In place of `suspect`. They become one."
    )
    perpetrator = serializers.IntegerField(
        write_only=True, required=False, help_text="With `offender`, if the case has several."
    )
    like = serializers.UUIDField(
        write_only=True, required=False, help_text="Another witness's lineup, to use its photos."
    )
    new_case = NewCaseSerializer(write_only=True, required=False)
    new_witness = NewWitnessSerializer(write_only=True, required=False)
    words = LineupWordsSerializer(
        write_only=True, required=False, help_text="A description to record."
    )
    independent = serializers.BooleanField(
        write_only=True, required=False, help_text="The grounds do not rest on any witness's pick."
    )

    class Meta(LineupSerializer.Meta):
        fields = (  # type: ignore[assignment]
            *LineupSerializer.Meta.fields,
            *("offender", "perpetrator", "like", "new_case", "new_witness", "words", "independent"),
        )
        extra_kwargs = {"grounds": {"required": False}}


class LineupFlagSerializer(serializers.Serializer):
    """Something that the suspect alone has."""

    label = serializers.CharField()  # type: ignore[assignment]
    sentence = serializers.CharField()
    remedy = serializers.CharField(help_text="`cover`, `grey` or empty.")
    cover = serializers.SerializerMethodField()
    answered = serializers.BooleanField(help_text="A change to the photos has dealt with it.")

    @extend_schema_field(CoverSerializer(allow_null=True))
    def get_cover(self, flag: Flag) -> Any:
        return flag.box and Cover.at(flag.box).model_dump()


class LineupReviewSerializer(serializers.Serializer):
    words = serializers.CharField(help_text="The witness's own.")
    obstacles = serializers.SerializerMethodField(help_text="Empty if it is ready to present.")
    departures = serializers.DictField(
        child=serializers.CharField(), help_text="By kind, why it needs an override."
    )
    unfit = serializers.DictField(
        child=serializers.CharField(), help_text="By number, why a filler must be swapped."
    )
    differs = serializers.DictField(child=_labels(), source="assessment.differs", default=dict)
    flags = LineupFlagSerializer(many=True, source="assessment.flags", default=list)

    def get_obstacles(self, review: Review) -> list[str]:
        return [each.problem for each in review.obstacles() if each.stops]


class ChangeSerializer(Strict):
    expected_version = serializers.IntegerField(
        required=False, help_text="Refuse the change unless the lineup is at this version."
    )


class SwapSerializer(ChangeSerializer):
    number = serializers.IntegerField(help_text="Of the filler, from 1.")
    photo = serializers.UUIDField(required=False, help_text="By default, the best alternative's.")


class SuspectPhotoSerializer(ChangeSerializer):
    photo = serializers.UUIDField(required=False, help_text="By default, the present one.")
    framing = FramingSerializer(required=False, allow_null=True, help_text="By default, no crop.")


class PhotoChangesSerializer(ChangeSerializer):
    grey = serializers.BooleanField(required=False, allow_null=True)
    covers = CoverSerializer(many=True, required=False, help_text="In place of any earlier ones.")


class StartLineupSerializer(Strict):
    conditions = ConditionsSerializer()
    on_paper = serializers.BooleanField(default=False)


class PaperResultSerializer(Strict):
    instructed = serializers.BooleanField(help_text="The witness signed the instructions first.")
    instructed_at = serializers.DateTimeField(
        required=False, allow_null=True, help_text="As written under the instructions."
    )
    answered_at = serializers.DateTimeField(
        required=False, allow_null=True, help_text="As written under the answer."
    )
    verdict = serializers.ChoiceField(Verdict.choices)
    picked = serializers.IntegerField(required=False, allow_null=True)
    percent = serializers.IntegerField(**PERCENT)
    words = serializers.CharField(max_length=PARAGRAPH)
    seconds = serializers.IntegerField(required=False, allow_null=True, **SECONDS_TO_DECIDE)


class OverrideSerializer(Unversioned):
    witness = serializers.UUIDField(source="witness_id")
    suspect = serializers.UUIDField(
        source="suspect_id",
        required=False,
        allow_null=True,
        help_text="It is for the witness's newest lineup of this suspect.",
    )
    lineup = serializers.UUIDField(
        source="lineup_id",
        required=False,
        allow_null=True,
        help_text="It is for this lineup as it now stands, and lapses if that changes.",
    )

    class Meta:
        model = Override
        read_only_fields = (
            *("case", "requested_by", "decision", "decided_by", "decided_at"),
            *("decision_reason", "session"),
        )
        fields = (*RECORD, "witness", "kind", "suspect", "lineup", "reason", *read_only_fields)


class DecisionSerializer(Strict):
    granted = serializers.BooleanField()
    reason = serializers.CharField(max_length=PARAGRAPH)
