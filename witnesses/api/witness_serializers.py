"""What a witness sends and receives."""

from django.conf import settings
from rest_framework import serializers

from mugshots.api.serializers import ScaleValues
from web.api.base import Strict
from witnesses.api.opening_serializers import (
    ParticularsSerializer,
    PartSerializer,
    ProposalSerializer,
)
from witnesses.limits import CODE_LENGTH, LONG_TEXT, PARAGRAPH, PERCENT
from witnesses.terms import Then, Verdict


class AdmissionSerializer(Strict):
    code = serializers.CharField(write_only=True, max_length=CODE_LENGTH)
    token = serializers.CharField(read_only=True, source="text")
    expires_at = serializers.DateTimeField(read_only=True)


class QuestionSerializer(serializers.Serializer):
    feature = serializers.CharField()
    text = serializers.CharField()
    low = serializers.CharField(help_text="What 1 means.")
    high = serializers.CharField(help_text="What 5 means.")
    points = serializers.ListField(
        child=serializers.CharField(), help_text="What each of 1 to 5 means. Some may be empty."
    )


class AskedSerializer(QuestionSerializer):
    answered = serializers.BooleanField()
    value = serializers.IntegerField(allow_null=True)
    certain = serializers.BooleanField()


class PlaceSerializer(serializers.Serializer):
    place = serializers.IntegerField()
    image = serializers.URLField()
    available = serializers.BooleanField()
    similar = serializers.BooleanField(help_text="Ticked as looking similar.")


class StepSerializer(serializers.Serializer):
    kind = serializers.CharField(
        help_text="statement, instructions, questions, viewing, confidence or finished. "
        "A drill begins with ready, target and wait."
    )
    session = serializers.UUIDField()
    procedure = serializers.CharField(help_text="viewing, description, lineup or drill.")
    language = serializers.CharField()
    by_filters = serializers.BooleanField(help_text="No questions are asked.")
    expected_questions = serializers.IntegerField(allow_null=True, help_text="For a progress bar.")
    statements = serializers.ListField(child=serializers.CharField())
    instructions = serializers.ListField(child=serializers.CharField())
    instructions_version = serializers.IntegerField(allow_null=True)
    opening = serializers.CharField(
        allow_null=True,
        help_text="confirm or stood_out: the step to take before `question`. "
        "Answering a question or asking for photos passes over both.",
    )
    proposals = ProposalSerializer(many=True)
    particulars = ParticularsSerializer(help_text="As confirmed.")
    opening_questions = AskedSerializer(many=True, help_text="The scales to show with proposals.")
    parts = PartSerializer(many=True, help_text="The choices for what stood out.")
    question = QuestionSerializer(allow_null=True, help_text="The one to put now.")
    questions = AskedSerializer(many=True)
    enough = serializers.BooleanField(help_text="Offer to stop asking.")
    page = serializers.IntegerField(allow_null=True)
    photos = PlaceSerializer(many=True)
    may_revise = serializers.BooleanField()
    may_resume = serializers.BooleanField()
    picked_someone = serializers.BooleanField(allow_null=True)
    seconds = serializers.IntegerField(allow_null=True)
    drill_result = serializers.DictField(allow_null=True)


class LanguageSerializer(Strict):
    language = serializers.ChoiceField(settings.LANGUAGES)


class StatementSerializer(Strict):
    text = serializers.CharField(max_length=LONG_TEXT)


class AcknowledgementSerializer(Strict):
    version = serializers.IntegerField()


class AnswersSerializer(Strict):
    answers = ScaleValues(help_text='By feature key, 1 to 5. Null is "I don\'t know".')
    certain = serializers.ListField(child=serializers.CharField(), default=list)


class MarksSerializer(Strict):
    number = serializers.IntegerField()
    similar = serializers.ListField(child=serializers.IntegerField(), help_text="Places.")


class PageAnswerSerializer(Strict):
    number = serializers.IntegerField()
    verdict = serializers.ChoiceField(Verdict.choices)
    picked = serializers.IntegerField(required=False, allow_null=True, help_text="A place.")
    similar = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="Left out, the saved ticks stand.",
    )
    then = serializers.ChoiceField(Then.choices, default=Then.CONTINUE)


class ConfidenceSerializer(Strict):
    percent = serializers.IntegerField(**PERCENT)
    words = serializers.CharField(max_length=PARAGRAPH)
