from typing import Any

from django import forms

from mugshots.core.scale import LEVELS
from mugshots.events.catalogue import CatalogueEntry
from web.admin.forms import LedgerForm
from web.forms import OperationForm
from witnesses.core.statements.vocabulary import parts
from witnesses.limits import LONG_TEXT

_PHRASE_HELP = (
    "One a line, such as “a person with long hair”. Give several, in English, since one wording "
    "can be unlucky. Describe appearance only, and say what is there: the model cannot read “no”."
)


class Lines(forms.CharField):
    """A list, typed with one entry on each line."""

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        widget = forms.Textarea({"rows": 5, "cols": 60})
        super().__init__(required=required, widget=widget, **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(self.line, value)) if isinstance(value, list | tuple) else value

    def line(self, entry: Any) -> str:
        return entry

    def clean(self, value: Any) -> list[Any]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class Conditions(Lines):
    def line(self, entry: Any) -> str:
        return f"{entry['feature']}: {', '.join(map(str, entry['levels']))}"

    def clean(self, value: Any) -> list[Any]:
        conditions = []
        for line in super().clean(value):
            feature, _, listed = line.rpartition(":")
            levels = listed.replace(",", " ").split()
            if not (feature and levels and set(levels) <= set(map(str, LEVELS))):
                raise forms.ValidationError(
                    "Write a key and levels from 1 to 5, as in “beard: 4, 5”."
                )
            conditions.append({"feature": feature.strip(), "levels": list(map(int, levels))})
        return conditions


class PhrasesForm(OperationForm):
    low_phrases = Lines(label="Photo phrases for 1", help_text=_PHRASE_HELP)
    high_phrases = Lines(label="Photo phrases for 5")
    phrases_off = forms.BooleanField(
        label="Switch this feature off for the photo model", required=False
    )


class FeatureForm(LedgerForm, PhrasesForm):
    points = Lines(
        label="Words for the five points",
        help_text="One a line, from 1 to 5. Coders and witnesses choose among them.",
    )
    senseless_when = Conditions(
        label="Not asked after",
        help_text="Answers that make this senseless. One a line, such as “hair_length: 1”.",
    )


class TermForm(OperationForm):
    words = Lines(
        required=True,
        help_text="One word or phrase a line. In Spanish, * stands for -o, -a, -os and -as.",
    )
    language = forms.ChoiceField(choices=[("en", "English"), ("es", "Spanish")])
    value = forms.TypedChoiceField(label="They mean", coerce=int)
    of = forms.MultipleChoiceField(
        label="Only when said of",
        choices=lambda: [(part, part.replace("_", " ")) for part in parts()],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick these for an adjective. Leave them for a thing, such as “goatee”.",
    )

    def __init__(self, *args: Any, entry: CatalogueEntry, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        levels = [(level, entry.point_label(level)) for level in LEVELS]
        self.fields["value"].choices = [("", "–"), *levels]  # type: ignore[attr-defined]


class SentenceForm(forms.Form):
    sentence = forms.CharField(
        label="Try a sentence",
        label_suffix="",
        max_length=LONG_TEXT,
        widget=forms.Textarea({"rows": 2}),
        help_text="In English or Spanish. It is not kept.",
    )
