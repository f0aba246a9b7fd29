"""One matcher finds names and numbers, for expungement and for redacted packs."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mugshots.core.names import NameMatcher


def found(matcher, text, **options):
    return [text[start:end] for start, end in matcher.find(text, **options)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("WILSON JR", "Wilson's car, Wilsons dog, Jr, Wilsonian", ["Wilson", "Wilsons"]),
        ("Garcia Lopez", "Mr Garcia, aka GarciaLopez", ["Garcia", "GarciaLopez"]),
        ("O'Brien", "O’Brien or OBrien or O Brien", ["O’Brien", "OBrien", "O Brien"]),
        ("OBRIEN", "It was O’Brien.", ["O’Brien"]),
        ("Smith-Jones", "Smith Jones, smithjones, Jones", ["Smith Jones", "smithjones", "Jones"]),
        ("Muñoz", "Mun\u0303oz and MUNOZ", ["Mun\u0303oz", "MUNOZ"]),
        ("Rene\u0301", "René, rene\u0301.", ["René", "rene\u0301"]),
        ("Łęcki", "Lecki, ŁĘCKI, Łę\u00adcki", ["Lecki", "ŁĘCKI", "Łę\u00adcki"]),
        ("Strauß", "STRAUSS", ["STRAUSS"]),
        ("Işık", "ISIK and İŞİK", ["ISIK", "İŞİK"]),
        ("Kaʻai", "Ka'ai", ["Ka'ai"]),
        ("欧阳", "我看见欧阳在门口", ["欧阳"]),
        ("王小明", "王先生叫小明", ["王", "小明"]),
        ("김민수", "김민수가 왔다", ["김민수"]),
        ("शर्मा", "श्री शर्मा आए", ["शर्मा"]),
        ("De La Cruz", "cerca de la casa, Delacruz y Cruz", ["Delacruz", "Cruz"]),
        ("DELACRUZ", "de la Cruz", ["de la Cruz"]),
        ("Ng", "Mr Ng was running", ["Ng"]),
        ("La", "Mr La", ["La"]),
        ("Ana B", "an a b, banana, Ana", ["Ana"]),
        ("Wilson", "wilson84@example.org JohnWilson", ["wilson", "Wilson"]),
    ],
)
def test_a_name_is_found_however_it_is_written(name, text, expected):
    assert found(NameMatcher(names=[name]), text) == expected


@pytest.mark.parametrize(
    ("number", "text", "expected"),
    [
        ("24-0311", "240311, 24 0311, 24-03112, 24", ["240311", "24 0311"]),
        ("00412", "412, #0412, 4:12, 1412", ["412", "0412"]),
        ("B2", "b-2 and B22", ["b-2"]),
        ("17", "17 men", []),
        ("90210", "９０２１０", ["９０２１０"]),
    ],
)
def test_a_number_is_found_whole_in_any_format(number, text, expected):
    assert found(NameMatcher(phrases=[number]), text) == expected


@pytest.mark.parametrize("recorded", ["555 010 0142", "+1 (555) 010-0142", "5550100142"])
def test_a_phone_number_is_found_with_or_without_its_codes(recorded):
    written = ["(555) 010-0142", "+1 555.010.0142", "15550100142", "010–0142"]
    text = " or ".join([*written, "555 010 0199"])
    assert found(NameMatcher(phones=[recorded]), text) == written


def test_an_everyday_word_is_spared_only_in_small_letters_and_on_its_own():
    matcher, text = (
        NameMatcher(names=["Will Long"]),
        "will long saw a long nose, said mr long. Long",
    )
    assert found(matcher, text, spare_ordinary=True) == ["will long", "long", "Long"]
    assert len(found(matcher, text)) == 4


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    name=st.text(st.characters(categories=["Lu", "Ll"], max_codepoint=0x24F), min_size=3),
    around=st.text(),
    form=st.sampled_from(["NFC", "NFD", "NFKC"]),
    case=st.sampled_from([str.upper, str.lower, str.title]),
)
def test_a_name_is_covered_whatever_stands_around_it(name, around, form, case):
    written = unicodedata.normalize(form, case(name))
    spans = NameMatcher(names=[name]).find(f"{around} {written} {around}")
    start = len(around) + 1
    inner = range(start + 1, start + len(written) - 1)
    assert all(any(a <= place < b for a, b in spans) for place in inner)
