"""The forms in which people give a height or an age. Whose it is, is decided elsewhere."""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace

from witnesses.core.statements.tokens import Token

# What a witness can mean. Outside these, a number is about something else.
_AGES, _HEIGHTS_CM = range(10, 100), range(130, 221)
_FEET, _INCHES = range(4, 8), range(12)
_CM_AN_INCH = 2.54
_YOUNGEST_TEEN = 13
# Two values further apart than this, in years or centimetres, are not the ends of one range.
_WIDEST = 25


@dataclass(frozen=True)
class Quantity:
    low: int
    high: int
    # "certain" for 5'10 and "30 years old", "unit" for "6 feet" and "30 years", else "bare".
    form: str
    last: Token


class _Cursor:
    def __init__(self, token: Token) -> None:
        self.token, self.last = token, token.previous

    def take(self, *roles: str) -> Token | None:
        """The next token, if it has one of these roles."""
        if not self.token.has(*roles):
            return None
        self.token, self.last = self.token.next, self.token
        return self.last

    def number(self, among: Container[int]) -> int | None:
        """A whole number, which may be several words: "treinta y cinco"."""
        last, value = self.token, _whole(self.token)
        if last.has("tens"):
            ones = last.after("and") if last.language == "es" else last.next
            if ones.text.isalpha() and 0 < _whole(ones) < 10 and not ones.next.has("feet"):
                last, value = ones, value + _whole(ones)
        if value not in among:
            return None
        self.token, self.last = last.next, last
        return value

    def decimal(self) -> tuple[int, str] | None:
        """What is before the point, and the digits after it."""
        whole, _, digits = self.token.roles.get("number", "").partition(".")
        return (int(whole), digits) if digits and self.take("number") else None

    def joint(self) -> bool:
        """What joins the ends of a range: "to", "or maybe", a dash."""
        start = self.token
        for role in ("comma", "dash", "or", "to", "and", "about", "about", "owner"):
            self.take(role)
        return self.token is not start

    def found(self, low: int, high: int, form: str) -> Quantity:
        return Quantity(low, high, form, self.last)


Form = Callable[[_Cursor], Quantity | None]


def height_at(token: Token) -> Quantity | None:
    forms = (_feet_and_inches, _with_a_point, _metres_in_words, _one_number)
    if not (first := _first_of(forms, token, _HEIGHTS_CM)):
        return None
    return _as_range(first, (*forms, lambda cursor: _inches_alone(cursor, first)), _HEIGHTS_CM)


def age_at(token: Token) -> Quantity | None:
    forms = (_decade, _years)
    first = _first_of(forms, token, _AGES)
    return first and _as_range(first, forms, _AGES)


def is_hundreds(token: Token) -> bool:
    """With no unit, such a number is as likely a weight as a height."""
    return 100 <= _whole(token) < 400


def _first_of(forms: tuple[Form, ...], token: Token, possible: range) -> Quantity | None:
    found = (form(_Cursor(token)) for form in forms)
    return next((each for each in found if each and each.low in possible), None)


def _as_range(first: Quantity, forms: tuple[Form, ...], possible: range) -> Quantity:
    cursor = _Cursor(first.last.next)
    joined = cursor.joint() or first.form == "bare" or cursor.token.has("decade", "third")
    second = _first_of(forms, cursor.token, possible) if joined else None
    if not second or abs(second.low - first.low) > _WIDEST:
        return first
    if is_hundreds(second.last) and not is_hundreds(first.last):
        return first  # The weight in "5-10, 180".
    # Both numbers count people in "15 or 20 people", but only one is a weight in "40, 60 kilos".
    if second.last.next.has("unit") and (first.form != "bare" or first.last.next.has("comma")):
        return first
    form = second.form if first.form == "bare" else first.form
    low, high = min(first.low, second.low), max(first.high, second.high)
    return replace(second, low=low, high=high, form=form)


def _feet_and_inches(cursor: _Cursor) -> Quantity | None:
    """5'10", six feet, five foot ten, 5-10, six and a half feet."""
    if (feet := cursor.number(_FEET)) is None:
        return None
    half = cursor.take("half")
    unit = cursor.take("feet", "inches")
    if half or cursor.take("half"):
        return _imperial(cursor, feet, 6, "unit") if unit else None
    rest = _Cursor(cursor.token)
    rest.take("dash", "and", "have", "comma")
    inches = rest.number(_INCHES)
    if inches is None or rest.token.has("feet", "unit"):
        return _imperial(cursor, feet, 0, "unit") if unit and unit.has("feet") else None
    rest.take("inches")
    return _imperial(rest, feet, inches, "certain" if unit else "bare")


def _inches_alone(cursor: _Cursor, first: Quantity) -> Quantity | None:
    """The end of "five eight or nine"."""
    if (inches := cursor.number(_INCHES)) is None or cursor.token.has("feet"):
        return None
    cursor.take("inches")
    feet, at_least = divmod(round(first.low / _CM_AN_INCH), 12)
    return _imperial(cursor, feet, inches, "bare") if inches > at_least else None


def _with_a_point(cursor: _Cursor) -> Quantity | None:
    """1.80 m, 1,75, and 5.10 for five feet ten."""
    if not (decimal := cursor.decimal()):
        return None
    whole, digits = decimal
    if whole in _FEET:
        form = "unit" if cursor.take("feet") else "bare"
        return _imperial(cursor, whole, int(digits), form) if int(digits) in _INCHES else None
    cursor.take("metres", "centimetres")
    return _metric(cursor, 100 * whole + int(digits.ljust(2, "0")), "unit")


def _metres_in_words(cursor: _Cursor) -> Quantity | None:
    """Un metro ochenta, uno setenta y cinco, 1m80, metro y medio, two metres."""
    metres, unit = cursor.number((1, 2)), cursor.take("metres")
    if metres == 2:
        return _metric(cursor, 200, "unit") if unit else None
    if unit and cursor.take("half"):
        return _metric(cursor, 150, "unit")
    # In English, "one eighty" is a weight.
    if not (unit or (metres and cursor.token.language == "es")):
        return None
    cursor.take("and", "have")
    if (rest := cursor.number(range(30, 100))) is None or (
        not metres and unit and unit.text == "m"
    ):
        return None
    cursor.take("centimetres")
    return _metric(cursor, 100 + rest, "unit")


def _one_number(cursor: _Cursor) -> Quantity | None:
    """180 cm, 70 inches, and a report's 510 for five feet ten."""
    if (value := cursor.number(range(50, 712))) is None:
        return None
    if cursor.take("inches"):
        return _imperial(cursor, 0, value, "unit")
    feet, inches = divmod(value, 100)
    if feet in _FEET and inches in _INCHES:
        return _imperial(cursor, feet, inches, "bare")
    return _metric(cursor, value, "certain" if cursor.take("centimetres") else "bare")


def _imperial(cursor: _Cursor, feet: int, inches: int, form: str) -> Quantity:
    centimetres = round((12 * feet + inches) * _CM_AN_INCH)
    return cursor.found(centimetres, centimetres, form)


def _metric(cursor: _Cursor, centimetres: int, form: str) -> Quantity:
    more = 9 if centimetres % 10 == 0 and cursor.take("something") else 0
    return cursor.found(centimetres, centimetres + more, form)


def _decade(cursor: _Cursor) -> Quantity | None:
    """Thirties, mid to late 20s, forty-something, treinta y pocos, finales de los veinte."""
    thirds = []
    while third := cursor.take("third"):
        thirds.append(third)
        cursor.joint()
    if named := cursor.take("decade"):
        decade = int(named.roles["decade"])
        thirds += [named] if named.has("ending") else []
    elif (number := cursor.number(range(20, 90, 10))) and (thirds or cursor.token.has("something")):
        decade = number
    else:
        return None
    if ending := cursor.take("something"):
        thirds += [ending] if ending.has("ending") else []
    cursor.take("years", "years_old")
    spans = [(each.roles.get("third") or each.roles["ending"]).split("-") for each in thirds]
    years = [decade + int(year) for span in spans or [["0", "9"]] for year in span]
    return cursor.found(max(min(years), _YOUNGEST_TEEN), max(*years, _YOUNGEST_TEEN + 2), "certain")


def _years(cursor: _Cursor) -> Quantity | None:
    """30, thirty years, 30 y/o."""
    if (years := cursor.number(_AGES)) is None:
        return None
    if cursor.take("years_old"):
        return cursor.found(years, years, "certain")
    return cursor.found(years, years, "unit" if cursor.take("years") else "bare")


def _whole(token: Token) -> int:
    """-1 for what is no whole number."""
    digits = token.roles.get("number") or token.roles.get("tens", "")
    return int(digits) if digits.isdecimal() else -1
