from typing import Any
from uuid import UUID

from accounts.roles import Right
from web.api.base import CreateViewSet, RecordSerializer, details_of
from witnesses.events.wording import WordingText
from witnesses.models import Wording
from witnesses.operations.wording import publish_wording


class WordingSerializer(RecordSerializer):
    version = expected_version = None  # type: ignore[assignment]

    class Meta:
        model = Wording
        fields = ("id", "created_at", "number", *WordingText.model_fields)
        read_only_fields = ("number",)


class WordingViewSet(CreateViewSet):
    """What the department adds to a witness's instructions. The latest is in use."""

    read_right, write_right = Right.WORK_CASES, Right.MANAGE_DEPARTMENT
    queryset = Wording.objects.all()
    serializer_class = WordingSerializer

    def add(self, data: Any) -> UUID:
        return publish_wording(self.act, text=details_of(WordingText, data))
