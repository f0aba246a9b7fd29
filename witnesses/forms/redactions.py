from collections.abc import Sequence
from typing import Any

from django import forms

from web.forms import OperationForm
from witnesses.forms.fields import LinesField, paragraph
from witnesses.limits import SHORT_TEXT
from witnesses.queries.redactions import Mention

BLACK_OUT, KEEP = "black_out", "keep"


class RedactionForm(OperationForm):
    """No choice is made in advance: a namesake or a plain word may be among the mentions."""

    reference = forms.CharField(label="The expungement order’s reference", max_length=SHORT_TEXT)
    words = LinesField(
        label="Other words that name the person",
        help_text="A nickname or a misspelling, one on each line. They are not stored.",
    )
    reason = paragraph(
        label="If you keep any, why?",
        required=False,
        help_text="It appears in the disclosure pack. Leave the name out.",
    )

    def __init__(self, *args: Any, mentions: Sequence[Mention], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._mentions = mentions
        for mention in mentions:
            self.fields[mention.id] = forms.ChoiceField(
                label=mention.passage.where,
                choices=[(BLACK_OUT, "Black it out"), (KEEP, "Keep it")],
                widget=forms.RadioSelect,
            )

    @property
    def choices(self) -> list[tuple[Mention, forms.BoundField]]:
        return [(mention, self[mention.id]) for mention in self._mentions]

    @property
    def arguments(self) -> dict[str, Any]:
        data = self.cleaned_data
        decided = {
            choice: [mention.id for mention in self._mentions if data[mention.id] == choice]
            for choice in (BLACK_OUT, KEEP)
        }
        return {
            "reference": data["reference"],
            "reason": data["reason"],
            "words": data["words"],
            **decided,
        }
