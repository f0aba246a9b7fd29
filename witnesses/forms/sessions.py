from collections.abc import Mapping
from typing import Any

from django import forms

from mugshots.core.marks import KINDS, PLACES
from mugshots.events.records import Mark
from mugshots.measure_fields import HeightField
from retrieval.filters import SearchFilters
from web.forms import OperationForm
from witnesses.events.sessions import Conditions
from witnesses.forms.fields import PerpetratorForm, date_input, paragraph, yes_or_no
from witnesses.limits import AGE, LONG_TEXT, PARAGRAPH, SHORT_TEXT
from witnesses.operations.drills import ABSENT_EVERY, MAX_DELAY_SECONDS
from witnesses.terms import Familiarity


class ConditionsForm(OperationForm):
    view = paragraph(
        label="How did the witness see the person?",
        help_text="Light, angle, anything in the way, any disguise or weapon, and their own state.",
    )
    distance_m = forms.IntegerField(
        label="Distance in metres, if known", min_value=0, required=False
    )
    duration_seconds = forms.IntegerField(
        label="Seconds in view, if known", min_value=0, required=False
    )
    familiarity = forms.ChoiceField(
        label="Who was the person to the witness?", choices=Familiarity, widget=forms.RadioSelect
    )
    present = forms.CharField(label="Who is present?", max_length=PARAGRAPH)
    interpreter = forms.CharField(label="Interpreter, if any", max_length=PARAGRAPH, required=False)
    why_not_blind = forms.CharField(
        label="Why is no blind officer running it?",
        max_length=PARAGRAPH,
        required=False,
        help_text="You have opened the case, so the record will not say blind.",
    )
    sees_screen = forms.BooleanField(
        label="I will be able to see the witness’s screen", required=False
    )
    recording = forms.CharField(
        label="Reference of the recording", max_length=PARAGRAPH, required=False
    )
    why_no_recording = forms.CharField(
        label="If there is none, why not?", max_length=PARAGRAPH, required=False
    )

    # Kept from an earlier session, and not shown.
    on_record: Mapping[str, Any] = {}

    def fit_to_presenter(self, on_record: Mapping[str, Any]) -> None:
        """An assigned officer is not shown what others typed, which may describe the suspect."""
        self.on_record = on_record
        for name in on_record:
            del self.fields[name]
        order = list(self.fields)
        order.insert(order.index("why_not_blind"), "knows_suspect")
        self.fields["knows_suspect"] = forms.BooleanField(
            label="I know who the suspect is",
            required=False,
            help_text="The record will then not say blind.",
        )
        self.fields["why_not_blind"].label = "If so, how?"
        self.fields["why_not_blind"].help_text = ""
        self.order_fields(order)

    @property
    def arguments(self) -> dict[str, Any]:
        given = {**super().arguments, **self.on_record}
        noted = {name: given.pop(name) for name in Conditions.model_fields if name in given}
        return given | {"conditions": Conditions(**noted)}


class ViewingForm(PerpetratorForm, ConditionsForm):
    by_filters = forms.BooleanField(
        label="View by filters alone",
        required=False,
        help_text="No questions and no ranking: newest bookings first.",
    )


class DescriptionForm(PerpetratorForm):
    on_paper = yes_or_no("Was it already taken on paper?")


class PaperDescriptionForm(OperationForm):
    text = forms.CharField(
        label="The witness’s own words",
        max_length=LONG_TEXT,
        widget=forms.Textarea({"rows": 5}),
    )
    taken_by = forms.CharField(max_length=SHORT_TEXT)
    taken_at = forms.DateTimeField(widget=forms.DateTimeInput({"type": "datetime-local"}))
    after_photos = yes_or_no("Had the witness already seen any photo, here or elsewhere?")


class FiltersForm(OperationForm):
    sex = forms.ChoiceField(choices=[("", "Any"), ("M", "Male"), ("F", "Female")], required=False)
    age_from = forms.IntegerField(label="Age at the incident, from", required=False, **AGE)
    age_to = forms.IntegerField(label="Age, to", required=False, **AGE)
    height_from = HeightField(label="Height, from", end="from")
    height_to = HeightField(label="Height, to", end="to")
    booked_from = forms.DateField(widget=date_input(), required=False)
    booked_to = forms.DateField(widget=date_input(), required=False)
    marks = forms.MultipleChoiceField(
        label="Must have",
        choices=[
            (
                kind.capitalize(),
                [(f"{kind}:{place}", place or "anywhere") for place in ("", *PLACES)],
            )
            for kind in KINDS
        ],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="Leaves out only people whose marks were checked and who lack these.",
    )

    @classmethod
    def showing(cls, filters: SearchFilters) -> "FiltersForm":
        marks = [f"{mark.kind}:{mark.place}" for mark in filters.marks]
        return cls(initial=dict(filters) | {"marks": marks})

    def clean_marks(self) -> list[Mark]:
        pairs = (choice.split(":") for choice in self.cleaned_data["marks"])
        return [Mark(kind=kind, place=place) for kind, place in pairs]


class DrillForm(OperationForm):
    delay_seconds = forms.IntegerField(
        label="Delay before the description, in seconds",
        min_value=0,
        max_value=MAX_DELAY_SECONDS,
        initial=0,
    )
    target_absent = forms.TypedChoiceField(
        label="Is the target among the photos?",
        choices=[
            ("", f"Leave it to chance: left out one time in {ABSENT_EVERY}"),
            ("no", "Yes"),
            ("yes", "No, to measure false alarms"),
        ],
        coerce=lambda choice: choice == "yes",
        empty_value=None,
        required=False,
        initial="",
        widget=forms.RadioSelect,
    )
