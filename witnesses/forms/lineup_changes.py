"""The builder's controls. Each form makes one change to a lineup."""

from typing import Any
from uuid import UUID

from django import forms

from accounts.acts import Act
from mugshots.admin.photos import FramingForm
from mugshots.events.photos import Framing
from web.forms import OperationForm
from witnesses.events.lineup_changes import Cover
from witnesses.forms.overrides import LineupOverrideForm
from witnesses.models import Lineup
from witnesses.operations import lineup_changes, overrides
from witnesses.operations.lineup_obstacles import Review


class ChangeForm(OperationForm):
    def change(self, act: Act, lineup: Lineup) -> UUID:
        raise NotImplementedError

    def of(self, lineup: Lineup) -> dict[str, Any]:
        return {"lineup": lineup.id, "expected_version": self.seen_version}


class SwapForm(ChangeForm):
    photo = forms.UUIDField()
    # The filler whom the candidate best replaces, unless another was chosen.
    replaces = forms.IntegerField()
    number = forms.IntegerField(required=False)

    def __init__(self, data: Any) -> None:
        """A button has one value, so a candidate's holds both their photo and `replaces`."""
        photo, _, replaces = data.get("candidate", "").partition(" ")
        super().__init__(data.dict() | {"photo": photo, "replaces": replaces})

    def change(self, act: Act, lineup: Lineup) -> UUID:
        data = self.cleaned_data
        number = data["number"] or data["replaces"]
        return lineup_changes.swap_filler(
            act, number=number, photo=data["photo"], **self.of(lineup)
        )


class PhotoForm(ChangeForm):
    photo = forms.UUIDField()

    def change(self, act: Act, lineup: Lineup) -> UUID:
        return lineup_changes.choose_suspect_photo(act, **self.arguments, **self.of(lineup))


class CropForm(ChangeForm, FramingForm):
    def change(self, act: Act, lineup: Lineup) -> UUID:
        framing = self.details(Framing)
        return lineup_changes.choose_suspect_photo(act, framing=framing, **self.of(lineup))


class GreyForm(ChangeForm):
    grey = forms.BooleanField(required=False)

    def change(self, act: Act, lineup: Lineup) -> UUID:
        return lineup_changes.change_photos(act, **self.arguments, **self.of(lineup))


class CoverForm(ChangeForm):
    """For a spot that is known already, such as a flag's."""

    left, top, right, bottom = (forms.FloatField() for _ in range(4))

    def covers(self, lineup: Lineup) -> list[Cover]:
        return [*lineup.spots, self.details(Cover)]

    def change(self, act: Act, lineup: Lineup) -> UUID:
        return lineup_changes.change_photos(act, covers=self.covers(lineup), **self.of(lineup))


class UncoverForm(CoverForm):
    def covers(self, lineup: Lineup) -> list[Cover]:
        return [each for each in lineup.spots if each != self.details(Cover)]


def _percent(label: str, least: int, initial: int) -> forms.IntegerField:
    slider = forms.NumberInput({"type": "range"})
    return forms.IntegerField(
        label=label, min_value=least, max_value=100, initial=initial, widget=slider
    )


class PlacedCoverForm(ChangeForm):
    """By its middle and its size, which are easier to set by keyboard than its edges."""

    x, y = _percent("Left or right", 0, 64), _percent("Up or down", 0, 56)
    width, height = _percent("Width", 4, 16), _percent("Height", 4, 12)

    def change(self, act: Act, lineup: Lineup) -> UUID:
        x, y, width, height = (self.cleaned_data[name] for name in ("x", "y", "width", "height"))
        edges = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        cover = Cover.at([min(max(edge, 0), 100) / 100 for edge in edges])
        return lineup_changes.change_photos(act, covers=[*lineup.spots, cover], **self.of(lineup))


class AskForm(ChangeForm, LineupOverrideForm):
    def change(self, act: Act, lineup: Lineup) -> UUID:
        kinds = list(Review(lineup).departures)
        return overrides.request_for_lineup(act, kinds=kinds, **self.arguments, **self.of(lineup))


CHANGES: dict[str, type[ChangeForm]] = {
    "swap": SwapForm,
    "photo": PhotoForm,
    "crop": CropForm,
    "grey": GreyForm,
    "cover": CoverForm,
    "uncover": UncoverForm,
    "place": PlacedCoverForm,
    "ask": AskForm,
}
