"""Checking what was read in a statement, for a witness and for an officer with a paper one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from accounts import customs
from mugshots.core.marks import KINDS, PLACES
from retrieval.particulars import AGES, Particulars, SeenMark
from web.forms import OperationForm
from witnesses.forms.fields import ScaleSelect
from witnesses.instructions import Question
from witnesses.queries.opening import Quoted

# From 4 ft 6 in to 7 ft, by the inch.
HEIGHTS = [round(inches * customs.INCH) for inches in range(54, 85)]
SEXES = {"M": _("Male"), "F": _("Female")}
_NO_ANSWER = ("", _("Leave this out"))
_KINDS = {"scar": _("Scar"), "mark": _("Birthmark or other mark"), "tattoo": _("Tattoo")}
_PLACES = {
    "": _("not sure where"),
    "face": _("face"),
    "head": _("head"),
    "neck": _("neck"),
    "chest": _("chest"),
    "abdomen": _("abdomen"),
    "back": _("back"),
    "arm": _("arm"),
    "hand": _("hand"),
    "leg": _("leg"),
    "foot": _("foot"),
}


def height_in_words(ends: tuple[int, int]) -> str:
    """In both systems, with the department's first."""
    feet = " – ".join(dict.fromkeys(map(customs.feet_and_inches, ends)))
    metres = " – ".join(f"{cm / 100:.2f}" for cm in dict.fromkeys(ends)) + " m"
    return f"{feet} ({metres})" if customs.current().imperial else f"{metres} ({feet})"


def mark_in_words(mark: SeenMark) -> str:
    return f"{_KINDS[mark.kind]}: {_PLACES[mark.place]}"


def particulars_in_words(said: Particulars) -> list[tuple[Any, Any]]:
    """Labels and values, in the witness's language."""
    rows = [
        (_("Sex"), SEXES.get(said.sex)),
        (_("Age in years"), " – ".join(map(str, dict.fromkeys(said.age or ())))),
        (_("Height"), said.height_cm and height_in_words(said.height_cm)),
        *((_("Scar, mark or tattoo"), mark_in_words(mark)) for mark in said.marks),
    ]
    return [row for row in rows if row[1]]


@dataclass(frozen=True)
class Row:
    field: forms.BoundField
    # The words that it was proposed from.
    quotes: list[str]
    # The other end of a range.
    to: forms.BoundField | None


class ConfirmForm(OperationForm):
    """One field for each fact. It starts from what stands, with new proposals laid over that."""

    proposals_shown = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        *,
        proposals: Sequence[Quoted],
        questions: Sequence[Question],
        said: Particulars,
    ) -> None:
        super().__init__(data, initial={"proposals_shown": len(proposals)})
        self._quotes: dict[str, list[str]] = {}
        marks = list(said.marks)
        values: dict[str, Any] = dict(said) | {f"feature:{q.feature}": q.value for q in questions}
        for each in proposals:
            if each.fact == "mark":
                mark = SeenMark(kind=each.key, place=str(each.value))
                if not (each.decision or mark in marks):
                    marks.append(mark)
                name = f"mark:{marks.index(mark)}" if mark in marks else ""
            else:
                name = f"feature:{each.key}" if each.fact == "answer" else each.fact
                if not each.decision:
                    values[name] = each.value
            self._quotes.setdefault(name, []).append(each.words)
        self._add_particulars(values)
        for question in questions:
            name = f"feature:{question.feature}"
            points = [(n, capfirst(words)) for n, words in enumerate(question.choices, start=1)]
            self._add_choice(name, question.label, points, values[name])
        every = [SeenMark(kind=kind, place=place) for kind in KINDS for place in (*PLACES, "")]
        choices = [(_mark_key(mark), mark_in_words(mark)) for mark in every]
        for number, key in enumerate([*map(_mark_key, marks), ""]):
            self._add_choice(f"mark:{number}", _("Scar, mark or tattoo"), choices, key)

    def _add_particulars(self, values: Mapping[str, Any]) -> None:
        self._add_choice("sex", _("Sex"), list(SEXES.items()), values["sex"])
        low, high = values["age"] or (None, None)
        ends = ("age", _("Age in years"), low), ("age_to", _("to"), None if high == low else high)
        for name, label, initial in ends:
            self.fields[name] = forms.IntegerField(
                label=label,
                initial=initial,
                required=False,
                min_value=AGES[0],
                max_value=AGES[1],
                widget=forms.NumberInput({"inputmode": "numeric", "autocomplete": "off"}),
            )
        height = values["height_cm"]
        heights = sorted({(cm, cm) for cm in HEIGHTS} | ({height} if height else set()), key=sum)
        choices = [("{}:{}".format(*each), height_in_words(each)) for each in heights]
        self._add_choice("height_cm", _("Height"), choices, height and "{}:{}".format(*height))

    def _add_choice(self, name: str, label: Any, choices: list[Any], initial: object) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label,
            choices=[_NO_ANSWER if initial else ("", "–"), *choices],
            initial=initial or "",
            required=False,
            widget=ScaleSelect,
        )

    @property
    def proposed(self) -> list[Row]:
        return [row for row in self._rows() if row.quotes]

    @property
    def unsaid(self) -> list[Row]:
        return [row for row in self._rows() if not row.quotes]

    def _rows(self) -> Iterator[Row]:
        for field in self.visible_fields():
            if field.name != "age_to":
                quotes = list(dict.fromkeys(self._quotes.get(field.name, ())))
                yield Row(field, quotes, self["age_to"] if field.name == "age" else None)

    @property
    def arguments(self) -> dict[str, Any]:
        data = self.cleaned_data
        ages = [age for age in (data["age"], data["age_to"]) if age]
        marks = [value.split(":") for value in self._under("mark:").values() if value]
        particulars = Particulars(
            sex=data["sex"],
            age=(min(ages), max(ages)) if ages else None,
            height_cm=data["height_cm"].split(":") if data["height_cm"] else None,
            marks=tuple(SeenMark(kind=kind, place=place) for kind, place in marks),
        )
        answers = {key: int(value) for key, value in self._under("feature:").items() if value}
        return {"answers": answers, "particulars": particulars}

    def _under(self, prefix: str) -> dict[str, str]:
        named = self.cleaned_data.items()
        return {name.removeprefix(prefix): v for name, v in named if name.startswith(prefix)}


def _mark_key(mark: SeenMark) -> str:
    return f"{mark.kind}:{mark.place}"


class PartsForm(OperationForm):
    parts = forms.MultipleChoiceField(required=False)

    def __init__(self, data: Mapping[str, Any] | None, *, offered: Sequence[str]) -> None:
        super().__init__(data)
        self.fields["parts"].choices = [(part, part) for part in offered]  # type: ignore[attr-defined]
