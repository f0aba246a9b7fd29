"""Ages and heights as people say them, told apart from distances, times and weights."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mugshots.core.names import plain

# What a witness can mean. Outside these, a number is about something else.
AGES, HEIGHTS_CM = range(10, 100), range(130, 221)
_CM_AN_INCH = 2.54


def _counted(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_ONES = _counted("one two three four five six seven eight nine", 1)
_ONES |= _counted("uno dos tres cuatro cinco seis siete ocho nueve", 1)
_TEENS = _counted(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10
)
_TEENS |= _counted(
    "diez once doce trece catorce quince dieciseis diecisiete dieciocho diecinueve", 10
)
_TEENS |= {f"veinti{word}": 20 + value for word, value in list(_ONES.items())[9:]}
_TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10) | {"fourty": 40}
_TENS |= _counted("veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa", 20, 10)
_DECADES = _counted("teens twenties thirties forties fifties sixties seventies eighties", 10, 10)
_DECADES |= _counted("veintes treintas cuarentas cincuentas sesentas setentas ochentas", 20, 10)
_DECADES |= _counted("veintena treintena cuarentena cincuentena sesentena", 20, 10)
# Words that are a decade by themselves, or with a sex's ending.
_DECADE_STEMS = _counted("veinteaner treintaner cuarenton cincuenton sesenton setenton", 20, 10)
# The years of a decade that each word covers.
_THIRDS = {
    (0, 3): "early|principios de|inicios de|comienzos de|y pocos|pocos",
    (4, 6): "mid|middle|mediados de",
    (5, 9): "late|finales de|y muchos|largos",
}

_ONE = rf"(?:{'|'.join(_ONES)})"
_TEN = rf"(?:{'|'.join(_TENS)})"
_N = rf"(?:\d{{1,3}}|{_TEN}(?:(?:[ -]| y ){_ONE})?|{'|'.join(_TEENS)}|{_ONE})(?![a-z]{{4}}|\d)"
_ABOUT = r"(?:about|around|approx\.?|approximately|roughly|maybe|probably|like|perhaps|possibly|"
_ABOUT += r"say|guess|~|unos|como|quizas?|tal vez|aprox\.?|alrededor de|mas o menos)"
_TO = rf"\s*(?:-|/|,? ?(?:to|or|and|a|o|u|y|maybe|tal vez|quizas?)\b)\s*(?:{_ABOUT} )?(?:los )?"
_YEARS = r"(?:[ -]?(?:years?|yrs?)(?:[ -]old| of age)?|[ -]?(?:y/o|y\.?o\.?a?)| anos(?: de edad)?| anios)\b"
_THIRD = "|".join(_THIRDS.values())
_DECADE = rf"(?:[1-8]0'?s|{'|'.join(_DECADES)})\b"
_FEET = r"(?:'|[ -]?(?:feet|foot|ft|pies)\b\.?|ft)"
_INCHES = r"(?:\"|''|[ -]?(?:inches|inch|ins?|pulgadas)\b)"
_FOOT = r"(?:[4-7]|four|five|six|seven|cuatro|cinco|seis)"
_INCH = rf"(?:1[01]|0?\d|ten|eleven|diez|once|{_ONE})(?![a-z\d])"
_METRES = r"(?: ?(?:m|mts?|metros?|meters?|metres?|cm)\b)"
_HEIGHT = re.compile(
    rf"(?P<feet>{_FOOT})(?:(?P<half> and a half{_FEET}| pies y medio)"
    rf"|(?:{_FEET}|\")(?:[ ,-]*(?:y |con |and )?(?P<inches>{_INCH})(?!'[^']|[ -]?(?:feet|foot|ft)){_INCHES}?)?"
    rf"|(?P<bare>[ -](?P<bare_inches>{_INCH}){_INCHES}?))"
    rf"|(?:1[.,'](?P<point>\d\d?)(?!\d){_METRES}?)"
    rf"|(?:1 ?m ?|(?:un |1 )?metro (?:con |y )?|one met(?:er|re) |uno (?:con |punto )?)(?P<spoken>{_N}|medio)(?: cm| centimetros)?"
    rf"|(?P<cm>[12]\d\d)(?P<cm_unit> ?(?:cms?|centimet\w+)\b)?"
    rf"|(?P<two>(?:2|two|dos)(?:[.,]00?)?{_METRES})"
    rf"|(?P<all_inches>[5-8]\d){_INCHES}"
)
_TO_PATTERN = re.compile(_TO)
_AGE = re.compile(
    rf"(?:(?P<first>{_THIRD})(?:{_TO}|[ -]))?(?:(?P<third>{_THIRD})[ -]?(?:los |sus |la )?)?"
    rf"(?P<decade>{_DECADE}|(?<=de los )(?:{_TEN}|[2-8]0)|(?<=de sus )(?:{_TEN}|[2-8]0))"
    rf"|(?:(?P<vague>{_TEN}|[2-8]0)[ -]?(?:something|y tantos|y pico|y algo|(?P<after>y pocos|y muchos|largos))"
    rf"|veinti(?P<twenties>tantos|pico|pocos|muchos|algo))(?:{_YEARS})?"
    rf"|(?P<stem>{'|'.join(_DECADE_STEMS)})[oa]?\b"
    rf"|(?P<teen>teenager|teenaged?|teen|adolescente)\b"
    rf"|(?P<years>{_N})(?P<ish>[ -]?ish\b)?(?P<unit>{_YEARS})?"
)
_START = re.compile(r"(?<![\w.$#:/'])\w")
_AGE_CUE = re.compile(
    r"\b(?:aged?|age of|age is|age was|edad(?: de)?|(?:he|she)(?: was| is|'s| looked| seemed| could be)|"
    r"looked(?: to be)?|been|rondaba los|rondando los|tendria|aparentaba|pushing|edad:|age:)"
    rf"(?:[ ,]+(?:{_ABOUT}|between|entre|de|i think|only))*[ ,]*$"
)
_LOOSE_CUE = re.compile(
    rf"(?:^|[,.;(] ?|\b(?:man|guy|male|woman|female|lady|girl|dude|kid|was|and|de) )(?:(?:{_ABOUT}|between|entre|i'd|id) ?)*$"
)
_HEIGHT_CUE = re.compile(
    r"\b(?:media|mide|medir|mediria|midiendo|tall|height|stood|estatura|altura|alt[oa]|baj[oa])\b[^.;]{0,25}$"
)
_CLAUSE_ENDS = re.compile(
    r"\s*(?:$|[,.;:!?)]|- |(?:or so|maybe|and|but|with|tall|i think|i guess|i'd|tops|at most|max|"
    r"in height|y|pero|con|mas o menos|aprox\w*|creo|de alt\w+|de estatura)\b)"
)
_NOT_AN_AGE_BEFORE = re.compile(
    r"\b(?:hace|for|durante|por|after|desde|lived here|the|llevo|last|past|known \w+|route|highway|(?:at|las) (?:about |around |like )?)\s*(?:about |unos |como )?$"
)
_NOT_AN_AGE_AFTER = re.compile(
    r"\s*(?:ago|older|younger|mayor|menor|mas (?!o )|trabajando|viviendo|atras|model|style)"
)
_DISTANCE_BEFORE = re.compile(
    rf"\b(?:within|a|distance of|distancia de)(?: (?:{_ABOUT}|solo|menos de|un))* $"
)
_DISTANCE_AFTER = re.compile(
    r"\s*(?:away|from|apart|behind|ahead|in front|off|back|long|wide|high|deep|across|of|to (?:my|the)|fence|wall|"
    r"de (?!alt|estatura)|del |detras|delante|lejos|lbs?|pounds?|libras|kilos?|kg|[ap]\.?m\b|o'?clock|min|sec|seg|"
    r"hours?|horas?|dollars?|dolares|pesos|euros|times|veces|people|guys|yards?|blocks?|steps?)"
)


@dataclass(frozen=True)
class Measure:
    kind: Literal["age", "height_cm"]
    low: int
    high: int
    start: int
    end: int


def measures_in(statement: str) -> Iterator[Measure]:
    text, done = _simplified(statement), 0
    for start in (word.start() for word in _START.finditer(text)):
        if start >= done and (found := _height(text, start) or _age(text, start)):
            done = found.end
            if found.low <= found.high and _is_about_a_person(text, found):
                yield found


def _simplified(statement: str) -> str:
    """In small letters, without accents, with plain quotes and dashes, and as long as it was."""
    marks = dict.fromkeys("’‘′´`", "'") | dict.fromkeys("”“″", '"') | dict.fromkeys("–—‑", "-")
    return "".join(marks.get(each) or plain(each)[:1] or each for each in statement)


def _is_about_a_person(text: str, found: Measure) -> bool:
    before = text[max(0, found.start - 40) : found.start]
    if found.kind == "age":
        return not (_NOT_AN_AGE_BEFORE.search(before) or _NOT_AN_AGE_AFTER.match(text, found.end))
    tall = re.compile(r"\s*(?:tall|de alt|de estatura|in height|guy|man|dude|woman|male)").match(
        text, found.end
    )
    return bool(tall) or not (
        _DISTANCE_BEFORE.search(before) or _DISTANCE_AFTER.match(text, found.end)
    )


def _height(text: str, start: int) -> Measure | None:
    if not (first := _HEIGHT.match(text, start)):
        # In "five or six feet away", neither number is a height or an age.
        return None
    low = high = _centimetres(first)
    end, sure = first.end(), not (first["bare"] or (first["cm"] and not first["cm_unit"]))
    if joint := _TO_PATTERN.match(text, end):
        inches = re.compile(rf"({_INCH}){_INCHES}?").match(text, joint.end())
        if (second := _HEIGHT.match(text, joint.end())) and _centimetres(second) in HEIGHTS_CM:
            high, end, sure = _centimetres(second), second.end(), sure or bool(second["cm_unit"])
        elif inches and (first["inches"] or first["bare"]):
            high, end = _from_feet(_number(first["feet"]), _number(inches[1])), inches.end()
    cued = _HEIGHT_CUE.search(text[max(0, start - 40) : start])
    spoken = first["bare"] and _CLAUSE_ENDS.match(text, end)
    if low not in HEIGHTS_CM or not (sure or spoken or (cued and _CLAUSE_ENDS.match(text, end))):
        return None
    return Measure("height_cm", min(low, high), max(low, high), start, end)


def _centimetres(found: re.Match[str]) -> int:
    if found["feet"]:
        inches = found["inches"] or found["bare_inches"] or "0"
        return _from_feet(_number(found["feet"]), 6 if found["half"] else _number(inches))
    if found["point"]:
        return 100 + int(found["point"].ljust(2, "0"))
    if found["spoken"]:
        return 100 + (50 if found["spoken"] == "medio" else _number(found["spoken"]))
    return 200 if found["two"] else int(found["cm"] or _from_feet(0, int(found["all_inches"])))


def _from_feet(feet: int, inches: int) -> int:
    return round((12 * feet + inches) * _CM_AN_INCH)


def _age(text: str, start: int) -> Measure | None:
    if not (first := _AGE.match(text, start)):
        return None
    last, (low, high) = first, _years(first)
    joint = _TO_PATTERN.match(text, first.end()) or re.compile(", ?").match(text, first.end())
    if joint and (second := _AGE.match(text, joint.end())) and not _height(text, joint.end()):
        if _years(second)[1] in range(high, high + 26):
            last, high = second, _years(second)[1]
    if first["years"] and last["years"] and not (last["unit"] or first["unit"]):
        before = text[max(0, start - 40) : start]
        alone = _CLAUSE_ENDS.match(text, last.end()) and low > 12
        if not (alone and (_AGE_CUE.search(before) or _LOOSE_CUE.search(before) or last["ish"])):
            return None
    return Measure("age", low, high, start, last.end()) if low in AGES and high in AGES else None


def _years(found: re.Match[str]) -> tuple[int, int]:
    if found["years"]:
        return (years := _number(found["years"])), years
    if found["teen"]:
        return 13, 19
    named = found["decade"] or found["vague"] or found["stem"] or "20"
    decade = (_DECADES | _DECADE_STEMS).get(named) or _number(
        named.rstrip("'s") if named[0].isdigit() else named
    )
    thirds = [
        years
        for word in found.group("first", "third", "after", "twenties")
        for years, words in _THIRDS.items()
        if word and re.fullmatch(words, word if word != "muchos" else "y muchos")
    ] or [(0, 9)]
    return max(13, decade + thirds[0][0]), decade + thirds[-1][1]


def _number(text: str) -> int:
    known = _ONES | _TEENS | _TENS
    return int(text) if text.isdigit() else sum(known.get(w, 0) for w in re.split(r"[ -]", text))
