from typing import Any

from django import forms

from ledger.refusals import Invalid
from mugshots.core.limits import OLDEST, SEARCH_LENGTH, YOUNGEST
from mugshots.measure_fields import HeightField, WeightField
from mugshots.search.filters import CHOICES, MARK_CHOICES, PeopleFilters


def _choice(field: str, label: str | None = None) -> forms.ChoiceField:
    choices = [("", "–"), *(CHOICES | MARK_CHOICES)[field].items()]
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _age(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=YOUNGEST, max_value=OLDEST, required=False)


def _day(label: str) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, required=False)


class PeopleSearchForm(forms.Form):
    """The text and the filters of a search, in the department's units."""

    q = forms.CharField(
        label="Name, alias, birth date, number, mark or charge",
        required=False,
        max_length=SEARCH_LENGTH,
        widget=forms.SearchInput({"autocomplete": "off"}),
    )
    sex = _choice("sex")
    race = _choice("race", "Recorded race")
    age_from = _age("Age now, from")
    age_to = _age("Age now, to")
    height_from = HeightField(label="Height, from", end="from")
    height_to = HeightField(label="Height, to", end="to")
    weight_from = WeightField(label="Weight, from", end="from")
    weight_to = WeightField(label="Weight, to", end="to")
    hair = _choice("hair")
    eyes = _choice("eyes")
    build = _choice("build")
    complexion = _choice("complexion")
    facial_hair = _choice("facial_hair")
    glasses = _choice("glasses")
    mark_kind = _choice("mark_kind", "Scar, mark or tattoo")
    mark_place = _choice("mark_place", "Where it is")
    booked_from = _day("Booked, from")
    booked_to = _day("Booked, to")

    def clean(self) -> dict[str, Any]:
        try:
            self.filters.checked()
        except Invalid as refusal:
            self.add_error(refusal.field, str(refusal))
        return self.cleaned_data

    @property
    def text(self) -> str:
        return self.cleaned_data["q"]

    @property
    def filters(self) -> PeopleFilters:
        given = self.cleaned_data.keys() & PeopleFilters.model_fields.keys()
        return PeopleFilters(**{name: self.cleaned_data[name] for name in given})

    @property
    def filter_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in PeopleFilters.model_fields]

    @property
    def filters_in_use(self) -> list[str]:
        """Such as "Hair: Black"."""
        labels = CHOICES | MARK_CHOICES
        return [
            f"{field.label}: {labels.get(field.name, {}).get(field.value(), field.value())}"
            for field in self.filter_fields
            if field.value()
        ]
