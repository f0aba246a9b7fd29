"""What a witness says of a person beside the scales, in the form that events keep."""

from typing import Literal, Self

from accounts import customs
from ledger.refusals import Invalid
from ledger.registry import Value
from mugshots.core import marks
from retrieval.core.records import AGES, HEIGHTS_CM, SEX_CODES, Said
from retrieval.core.roster_entries import SEX_LETTERS


class SeenMark(Value):
    kind: str
    # Empty if the witness cannot say where.
    place: str = ""

    def __str__(self) -> str:
        return f"a {self.kind} on the {self.place}" if self.place else f"a {self.kind}"


class Particulars(Value):
    """Evidence for the ranker, which excludes no one. Ranges include both ends."""

    sex: Literal["", "M", "F"] = ""
    age: tuple[int, int] | None = None
    height_cm: tuple[int, int] | None = None
    marks: tuple[SeenMark, ...] = ()

    @classmethod
    def of(cls, said: Said) -> Self:
        seen = tuple(SeenMark(kind=kind, place=place) for kind, place in said.marks)
        return cls.model_validate(vars(said) | {"sex": SEX_LETTERS[said.sex], "marks": seen})

    def __bool__(self) -> bool:
        return bool(self.sex or self.age or self.height_cm or self.marks)

    def checked(self) -> Self:
        for name, (least, most) in (("age", AGES), ("height_cm", HEIGHTS_CM)):
            low, high = getattr(self, name) or (least, most)
            if low > high:
                raise Invalid("This range ends before it starts.", field=name)
            if low < least or high > most:
                raise Invalid(f"Give a number from {least} to {most}.", field=name)
        if any(m.kind not in marks.KINDS or m.place not in ("", *marks.PLACES) for m in self.marks):
            raise Invalid("Choose each mark's kind and place from the lists.", field="marks")
        return self.model_copy(update={"marks": tuple(dict.fromkeys(self.marks))})

    def said(self) -> Said:
        seen = dict.fromkeys((mark.kind, mark.place) for mark in self.marks)
        return Said(SEX_CODES[self.sex], self.age, self.height_cm, tuple(seen))

    def in_words(self) -> str:
        parts = [
            {"M": "male", "F": "female"}.get(self.sex, ""),
            self.age and f"aged {span(self.age)}",
            self.height_cm and f"{customs.current().heights(self.height_cm)} tall",
            *map(str, self.marks),
        ]
        return "; ".join(filter(None, parts))


def span(ends: tuple[int, int]) -> str:
    return " to ".join(map(str, dict.fromkeys(ends)))
