from typing import Any

from rest_framework import serializers

from mugshots.core import limits
from mugshots.search.filters import CHOICES, MARK_CHOICES, PeopleFilters, code_of
from web.api.base import Strict


class _Descriptor(serializers.ChoiceField):
    """It also takes what a roster may write, such as "brown" for BRO."""

    def __init__(self, field: str) -> None:
        super().__init__(list(CHOICES[field].items()), required=False, allow_blank=True)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(code_of(str(self.field_name), str(data)) or data)


def _mark(field: str) -> serializers.ChoiceField:
    return serializers.ChoiceField(list(MARK_CHOICES[field]), required=False, allow_blank=True)


def _end(least: int, most: int, unit: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=most, required=False, help_text=unit)


class PeopleSearchSerializer(Strict):
    """The text and the filters of a search. An unknown value never excludes anyone."""

    q = serializers.CharField(
        max_length=limits.SEARCH_LENGTH,
        required=False,
        allow_blank=True,
        help_text="Any of: names, aliases, a birth date, a number, words of marks and charges.",
    )
    sex = _Descriptor("sex")
    race = _Descriptor("race")
    age_from = _end(limits.YOUNGEST, limits.OLDEST, "Years, today.")
    age_to = _end(limits.YOUNGEST, limits.OLDEST, "Years, today.")
    height_from = _end(limits.SHORTEST_CM, limits.TALLEST_CM, "Centimetres.")
    height_to = _end(limits.SHORTEST_CM, limits.TALLEST_CM, "Centimetres.")
    weight_from = _end(limits.LIGHTEST_KG, limits.HEAVIEST_KG, "Kilograms.")
    weight_to = _end(limits.LIGHTEST_KG, limits.HEAVIEST_KG, "Kilograms.")
    hair = _Descriptor("hair")
    eyes = _Descriptor("eyes")
    build = _Descriptor("build")
    complexion = _Descriptor("complexion")
    facial_hair = _Descriptor("facial_hair")
    glasses = _Descriptor("glasses")
    mark_kind = _mark("mark_kind")
    mark_place = _mark("mark_place")
    booked_from = serializers.DateField(required=False)
    booked_to = serializers.DateField(required=False)

    @property
    def text(self) -> str:
        return self.validated_data.get("q", "")

    @property
    def filters(self) -> PeopleFilters:
        given = self.validated_data.keys() & PeopleFilters.model_fields.keys()
        return PeopleFilters(**{name: self.validated_data[name] for name in given}).checked()
