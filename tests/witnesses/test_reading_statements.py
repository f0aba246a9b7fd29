"""Reading a witness's words. The statements here are model-written."""

import random
import time

import pytest

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.core.marks import KINDS, PLACES
from witnesses.core.statements.proposals import summary
from witnesses.core.statements.reader import read_statement
from witnesses.core.statements.vocabulary import Term, Vocabulary, default_terms, parts
from witnesses.limits import LONG_TEXT

VOCABULARY = Vocabulary(default_terms())


def read(statement, vocabulary=VOCABULARY):
    """Everything proposed but marks, in one flat dictionary."""
    found = summary(read_statement(statement, vocabulary))
    return found.pop("answers") | {fact: value for fact, value in found.items() if value}


def marks(statement):
    found = read_statement(statement, VOCABULARY)
    return [(each.key, each.value) for each in found if each.fact == "mark"]


def test_each_proposal_points_to_the_words_that_it_came_from():
    text = "white guy, late 20s, heavy set, shaved head, goatee, tattoo on the left of his neck"
    found = read_statement(text, VOCABULARY)
    assert [(each.key or each.fact, each.value, text[each.start : each.end]) for each in found] == [
        ("sex", "M", "guy"),
        ("age", (25, 29), "late 20s"),
        ("build", 4, "heavy set"),
        ("hair_length", 1, "shaved head"),
        ("beard", 3, "goatee"),
        ("tattoo", "neck", "tattoo on the left of his neck"),
        ("tattoos", 4, "tattoo on the left of his neck"),
    ]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (
            "short, stocky, long dark hair",
            {"height": 2, "build": 4, "hair_length": 4, "hair_shade": 4},
        ),
        ("hair brown eyes blue", {"hair_shade": 3, "eye_shade": 2}),
        ("brown hair blue eyes", {"hair_shade": 3, "eye_shade": 2}),
        ("Hair: short. Notes: thin", {"hair_length": 2, "build": 2}),
        ("black hair and eyes", {"hair_shade": 5, "eye_shade": 5}),
        ("the one with the gun was thin", {"build": 2}),
        ("eyebrows sat low", {"brow_height": 2}),
        ("thin in the face", {"face_fullness": 2}),
        ("a thick beard, very tall, a bit chubby", {"beard": 5, "height": 5, "build": 4}),
        ("a short beard and wire-rimmed glasses", {"beard": 4, "glasses": 3}),
        ("white, black, Hispanic", {}),
        (
            "brown hair cut short, clean shaven",
            {"hair_shade": 3, "hair_length": 2, "beard": 1, "moustache": 1},
        ),
        ("they were tall", {"height": 4}),
        ("El testigo dice que tenía bigote", {"moustache": 4}),
        ("white skin", {"skin_tone": 2}),
        ("el pelo lo tenía largo y lacio", {"hair_length": 4, "hair_curl": 1}),
        ("ojos chicos, nariz ancha", {"eye_size": 2, "nose_width": 4}),
        ("era alta y delgada", {"sex": "F", "height": 4, "build": 2}),
        ("una persona alta", {"height": 4}),
        ("un guy con el pelo curly y un goatee", {"sex": "M", "hair_curl": 4, "beard": 3}),
        ("talll, frekles, glases", {"height": 4, "freckles": 4, "glasses": 4}),
        ("tenia vigote y varva", {"moustache": 4, "beard": 4}),
    ],
)
def test_a_word_describes_what_it_is_said_of(statement, expected):
    assert read(statement) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("no beard, moustache or glasses", {"beard": 1, "moustache": 1, "glasses": 1}),
        ("no beard, glasses", {"beard": 1, "glasses": 4}),
        ("a moustache but no beard", {"moustache": 4, "beard": 1}),
        ("didn't see any tattoos", {"tattoos": 1}),
        ("no tattoos on the arms", {}),
        ("Facial hair: none. Glasses? No.", {"beard": 1, "moustache": 1, "glasses": 1}),
        ("not tall", {}),
        ("not bald", {"crown_baldness": 1}),
        ("no goatee, no long beard", {}),
        ("far from skinny", {}),
        ("never grew a beard", {}),
        ("not fat, not thin", {"build": 3}),
        ("sin barba ni bigote", {"beard": 1, "moustache": 1}),
        ("no tenía el pelo largo", {}),
        ("no tenía pelo", {"crown_baldness": 5}),
        ("cara redonda, ni gorda ni flaca", {"face_outline": 4, "build": 3, "sex": "F"}),
        ("not sure if there was a beard", {}),
        ("no sé si tenía bigote", {}),
        ("a fake beard", {}),
        ("brown hair, no wait, black hair", {"hair_shade": 5}),
        ("a beard, no wait, a moustache", {"moustache": 4}),
        ("long hair. Shaved head.", {}),
    ],
)
def test_what_is_denied_doubted_or_taken_back_is_not_proposed_as_said(statement, expected):
    assert read(statement) == expected


@pytest.mark.parametrize(
    ("statement", "low", "high"),
    [
        ("5'10\"", 178, 178),
        ("5’10 to 6’", 178, 183),
        ("five eight or nine", 173, 175),
        ("six-foot-one", 185, 185),
        ("5-10, 180", 178, 178),
        ("over six feet tall", 183, 191),
        ("between 170 and 175 cm", 170, 175),
        ("medía 1,75", 175, 175),
        ("un metro ochenta y cinco", 185, 185),
        ("metro y medio", 150, 150),
    ],
)
def test_heights_are_read_in_any_unit(statement, low, high):
    assert read(statement) == {"height_cm": (low, high)}


@pytest.mark.parametrize(
    ("statement", "low", "high"),
    [
        ("mid to late thirties", 34, 39),
        ("late 40s or early 50s", 45, 53),
        ("twenty-five, twenty-six years old", 25, 26),
        ("about 30, actually 40", 40, 40),
        ("not over 25", 17, 25),
        ("a teenager", 13, 19),
        ("de unos treinta y cinco años", 35, 35),
        ("entre 25 y 30 años", 25, 30),
        ("cuarenta y pocos", 40, 43),
    ],
)
def test_ages_are_read_as_ranges(statement, low, high):
    assert read(statement) == {"age": (low, high)}


def test_a_reports_shorthand_is_read():
    assert read("W/M 25-30 6'2 200 lbs BLK/BRO") == {
        "sex": "M",
        "age": (25, 30),
        "height_cm": (188, 188),
        "hair_shade": 5,
        "eye_shade": 4,
    }


@pytest.mark.parametrize(
    "statement",
    [
        "a long black coat, skinny jeans and dark sunglasses",
        "a big old truck, about 20 years old",
        "about six feet away, behind a six foot fence",
        "at 10:30, for 20 minutes, with $50, 15 or 20 people",
        "It was dark and the line was short.",
        "I have lived here 30 years.",
        "I'm 5'4, with long hair, and my glasses fell off.",
        "The cashier, a short blonde woman, screamed.",
        "My husband is bald and has a beard.",
        "The dog had long brown hair.",
        "older than my son",
        "una camioneta grande y vieja, a unos dos metros",
        "se bajó y hablaba bajo",
        "camisa de cuello ancho y lentes de sol",
        "Yo mido 1.60 y mi hermana es rubia.",
        "La barda mide 1.80.",
        "Saltó una barda de dos metros.",
        "The lady behind the counter was blonde.",
        "El policía que llegó era alto.",
    ],
)
def test_clothes_cars_distances_and_other_people_are_not_the_person(statement):
    assert read(statement) == {}


@pytest.mark.parametrize(
    "statement",
    [
        "He was tall. The other one was short and he had a beard.",
        "I'm short and he was tall.",
        "A tall man pushed an old lady. She had glasses.",
        "Él era alto. El otro era gordo.",
    ],
)
def test_only_one_person_is_described(statement):
    assert read(statement) == {"sex": "M", "height": 4}


def test_marks_have_places_and_only_those_in_a_photo_are_answers():
    assert marks("tattoos on both arms and his chest") == [("tattoo", "arm"), ("tattoo", "chest")]
    assert marks("en la mejilla tenía una cicatriz") == [("scar", "face")]
    assert marks("a scar, blue eyes") == [("scar", "")]
    assert read("a tattoo on the forearm") == {}
    assert read("neck tattoo") == {"tattoos": 4}


def test_a_departments_terms_add_to_the_vocabulary_and_override_it():
    own = [
        Term(feature="build", value=5, of=("person",), language="en", words=("husky", "a unit")),
        Term(feature="braces", value=4, of=(), language="es", words=("frenillos",)),
    ]
    vocabulary = Vocabulary([*default_terms(), *own])
    assert read("husky", vocabulary) == read("a unit", vocabulary) == {"build": 5}
    assert read("no tenía frenillos", vocabulary) == {"braces": 1}


def test_default_terms_name_only_default_features_and_known_parts():
    assert {term.feature for term in default_terms()} == {each.key for each in DEFAULT_CATALOGUE}
    known = {*parts(), *(f"{kind}:{place}" for kind in KINDS for place in PLACES)}
    assert {part for term in default_terms() for part in term.of} <= known


def test_any_text_is_read_quickly_and_every_proposal_lies_within_it():
    rng = random.Random(18)
    words = [word for term in default_terms() for word in term.words[:1]]
    glue = "he she I my no not or and with was the a de y era 5 6 10 30 1.80 20s ft years late"
    glue += " than hair face scar on other one clerk wait , . ? : - ( ' \" ² ٣ é \u0301 İ \0 🙂"
    texts = [
        rng.choice(["", " ", " "]).join(
            rng.choice(rng.choice([words, glue.split(), glue.split()]))
            for _ in range(rng.randrange(30))
        )
        for _ in range(1000)
    ]
    texts += [
        (each * LONG_TEXT)[:LONG_TEXT]
        for each in ("a", "9", "5 ", "no ", "tall ", "son tall ", "scar ")
    ]
    for text in texts:
        start = time.process_time()
        found = read_statement(text, VOCABULARY)
        assert time.process_time() - start < 2, text[:50]
        for each in found:
            assert 0 <= each.start < each.end <= len(text), text
            assert each.fact != "answer" or each.value in range(1, 6), text
