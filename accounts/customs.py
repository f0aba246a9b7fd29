"""A department's units, date order and paper size, and how a value reads under them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from importlib.resources import files

from django.db import models
from django.utils import dateformat, translation

INCH, POUND = 2.54, 0.45359237


class Units(models.TextChoices):
    METRIC = "metric", "180 cm and 82 kg"
    IMPERIAL = "imperial", "5′11″ and 180 lb"


class DateOrder(models.TextChoices):
    DAY_FIRST = "dmy", "31 Dec 2026, typed as 31/12/2026"
    MONTH_FIRST = "mdy", "Dec 31, 2026, typed as 12/31/2026"
    YEAR_FIRST = "ymd", "2026-12-31"


class PaperSize(models.TextChoices):
    A4 = "a4", "A4"
    LETTER = "letter", "Letter"


# Months are spelt out or follow the year, so that no date in a record can be read two ways.
DATE_FORMATS = {"": "j M Y", "dmy": "j M Y", "mdy": "M j, Y", "ymd": "Y-m-d"}
# Django chooses date formats by language, so each order has a variant of English in web/formats.
_LANGUAGES = {"": "en", "dmy": "en-ie", "mdy": "en-us", "ymd": "en-ca"}

_UNITED_STATES = {"US", "AS", "GU", "MP", "PR", "UM", "VI"}
_IMPERIAL = {*_UNITED_STATES, "BS", "BZ", "LR"}
_MONTH_FIRST = {*_UNITED_STATES, "FM", "MH", "PH"}
# Canadians write both of the other orders.
_YEAR_FIRST = {"CA", "CN", "HU", "JP", "KR", "LT", "MN", "SE", "TW", "ZA"}
_LETTER = {*_UNITED_STATES, "BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "SV", "VE"}


@dataclass(frozen=True)
class Customs:
    units: str = Units.METRIC
    # Empty where it is not known. A date in figures is then taken only with its year first.
    date_order: str = ""
    paper_size: str = PaperSize.A4

    @property
    def imperial(self) -> bool:
        return self.units == Units.IMPERIAL

    @property
    def language(self) -> str:
        return _LANGUAGES[self.date_order]

    def height(self, cm: int | None) -> str:
        if not cm:
            return ""
        return feet_and_inches(cm) if self.imperial else f"{cm} cm"

    def heights(self, ends: tuple[int, int]) -> str:
        return " to ".join(dict.fromkeys(map(self.height, ends)))

    def weight(self, kg: int | None, lb: int | None = None) -> str:
        """`lb` is the weight as it was given, if that was in pounds."""
        if not kg:
            return ""
        if not self.imperial:
            return f"{kg} kg"
        # A whole kilogram covers two or three whole pounds. Jails mostly write a multiple of five.
        likely = (lb or 0, 5 * round(kg / POUND / 5), round(kg / POUND))
        return f"{next(each for each in likely if round(each * POUND) == kg)} lb"

    def day(self, day: date) -> str:
        with translation.override(None):
            return dateformat.format(day, DATE_FORMATS[self.date_order])

    def moment(self, local: datetime) -> str:
        return f"{self.day(local)}, {local:%H:%M:%S}"


def feet_and_inches(cm: int) -> str:
    return "{}′{}″".format(*divmod(round(cm / INCH), 12))


@cache
def usual_in(time_zone: str) -> Customs:
    country = _countries().get(time_zone)
    if country is None:
        return Customs()
    order = "mdy" if country in _MONTH_FIRST else "ymd" if country in _YEAR_FIRST else "dmy"
    return Customs(
        Units.IMPERIAL if country in _IMPERIAL else Units.METRIC,
        order,
        PaperSize.LETTER if country in _LETTER else PaperSize.A4,
    )


@cache
def _countries() -> dict[str, str]:
    """By time zone. An older name, such as US/Eastern, has the country of the zone it links to."""

    def rows(name: str) -> list[list[str]]:
        lines = files("tzdata.zoneinfo").joinpath(name).read_text("utf-8").splitlines()
        return [line.split() for line in lines if not line.startswith("#")]

    listed = {row[2]: row[0] for row in rows("zone.tab")}
    links = {row[2]: row[1] for row in rows("tzdata.zi") if row[0] == "L"}
    return {name: listed[zone] for name, zone in links.items() if zone in listed} | listed


_current = ContextVar("customs", default=Customs())  # noqa: B039  It is frozen.


def current() -> Customs:
    """Those of the department that the request or the operation in hand is for."""
    return _current.get()


def activate(customs: Customs) -> None:
    """Until the end of the enclosing `override`."""
    _current.set(customs)


@contextmanager
def override(customs: Customs) -> Iterator[None]:
    token = _current.set(customs)
    try:
        yield
    finally:
        _current.reset(token)
