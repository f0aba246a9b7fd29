"""The Django-free rules, on people of whom each test says what is known."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from retrieval.core.photo_measures import MEASURES, measure
from retrieval.core.probes import COMPARED, PROBES, Sighting
from retrieval.core.records import Codings
from retrieval.core.roster_entries import RosterEntry, photos_of
from tests.support.drivers import picture
from witnesses.core.fillers import choice
from witnesses.core.fillers.assessment import ANY_MARK, Findings
from witnesses.core.fillers.comparison import Comparison, Terms
from witnesses.core.fillers.covers import Changes
from witnesses.core.fillers.fairness import MockWitnesses
from witnesses.core.fillers.features import Description, Features
from witnesses.core.fillers.portraits import Mark, portraits_of
from witnesses.core.statements.vocabulary import Vocabulary, default_terms

FEATURES = Features(DEFAULT_CATALOGUE)
USUAL = {scale.key: round(scale.usual_level or 3) for scale in DEFAULT_CATALOGUE if scale.salient}
NECK, FOREHEAD, CHEEK = (0.3, 0.75, 0.7, 0.95), (0.3, 0.2, 0.7, 0.35), (0.25, 0.55, 0.4, 0.68)


def person(coded=None, *, roster=None, **fields):
    """A man, coded as usual but for `coded`. With None he is not coded at all."""
    rows = [] if coded is None else [[(USUAL | coded).get(s.key, 0) for s in DEFAULT_CATALOGUE]]
    first = np.zeros(len(rows), dtype=np.int64)
    codings = Codings(first, first, np.array(rows, np.uint8).reshape(-1, len(DEFAULT_CATALOGUE)))
    photos = photos_of([RosterEntry(sex="M", looks=roster or {})])
    return replace(portraits_of(FEATURES, photos, codings, None, 0)[0], **fields)


def judged(suspect, fillers=None, words="", answers=None, **changes):
    described = Description(answers or {}).with_words(words, Vocabulary(default_terms()))
    return Findings(
        Terms(FEATURES, suspect, described, Changes(**changes)), fillers or [person({})] * 5
    )


def estimate(findings):
    return MockWitnesses(findings.comparison, len(findings.rows)).estimate(findings.rows)


def photo(seed, *, backdrop=(170, 175, 185), skin=(205, 160, 135), glasses=False, grey=False):
    image = Image.new("RGB", (180, 225), backdrop)
    image.paste(Image.open(BytesIO(picture(seed, (180, 45)))), (0, 180))
    draw = ImageDraw.Draw(image)
    draw.ellipse((40, 25, 140, 175), fill=skin)
    for left in (58, 98):
        draw.ellipse((left + 6, 96, left + 18, 102), fill="#332222")
        if glasses:
            draw.rectangle((left - 2, 88, left + 26, 110), outline="black", width=4)
            draw.line((84, 92, 96, 92), fill="black", width=4)
    (image.convert("L") if grey else image).save(file := BytesIO(), "JPEG")
    return file.getvalue()


def pictured(coded=None, count=5, **style):
    return [person(coded, measures=measure(photo(seed, **style))) for seed in range(1, count + 1)]


def sighted(seed, glasses):
    levels = np.array([glasses if each.key == "glasses" else 1.0 for each in PROBES])
    patches = np.random.default_rng(seed).normal(size=50).astype(np.float32)
    sighting = Sighting(levels, np.zeros(len(COMPARED)), patches / np.linalg.norm(patches))
    return person(sighting=sighting)


@pytest.mark.parametrize(
    ("suspect", "fillers"),
    [
        (lambda: person({"glasses": 5}), lambda: [person({})] * 5),
        (lambda: person(roster={"glasses": "yes"}), lambda: [person(roster={"glasses": "no"})] * 5),
        (lambda: sighted(0, 4.5), lambda: [sighted(seed, 1) for seed in range(1, 6)]),
        (
            lambda: person({"glasses": 0}, measures=measure(photo(0, glasses=True))),
            lambda: pictured({"glasses": 0}),
        ),
    ],
    ids=["coded", "on the roster", "seen by the model", "seen in the picture"],
)
def test_a_suspect_alone_in_glasses_is_flagged_and_is_not_rated_fair(suspect, fillers):
    findings = judged(suspect(), fillers())
    assert "Glasses" in findings.stands_out and "Glasses" not in findings.matched_on
    assert estimate(findings).effective_size < 4.5


def test_glasses_on_the_suspect_alone_need_an_override_and_glasses_on_all_do_not():
    alone, alike = (judged(person({"glasses": 5}), [person({"glasses": g})] * 5) for g in (1, 5))
    assert alone.reasons == ("Most fillers differ from the suspect in glasses.",)
    assert not (alike.reasons or alike.flags) and "Glasses" in alike.matched_on
    assert estimate(alone).effective_size < 3.5 < 5 < estimate(alike).effective_size


def test_glasses_in_the_witnesss_words_alone_are_flagged_but_bind_no_one():
    findings = judged(person(), words="He wore heavy glasses.")
    assert "Glasses" in findings.stands_out and not findings.reasons
    assert "an unconfirmed reading of the witness's words" in findings.basis
    assert judged(person(), answers={"glasses": 5}).reasons


def test_rule_15_a_plain_difference_is_flagged_and_only_a_gross_one_needs_an_override():
    def with_first(age):
        return judged(person({"age": 2}), [person({"age": age}), *[person({"age": 2})] * 4])

    assert not with_first(3).differs
    assert with_first(4).differs == {1: ("Apparent age",)} and not with_first(4).reasons
    assert with_first(5).reasons == ("Filler 1 is far from the suspect in apparent age.",)


def test_rule_15_a_filler_must_fit_the_description_unless_the_suspect_does_not_either():
    answers, opposite = {"nose_width": 5, "ear_size": 5}, {"nose_width": 1, "ear_size": 2}
    fillers = [person(opposite), *[person(answers)] * 4]
    findings = judged(person(answers), fillers, answers=answers)
    assert findings.differs == {1: ("Fit to the description",)} and findings.reasons
    assert choice.choose(findings.comparison, 5)[-1] == 1
    assert not judged(person(opposite), fillers, answers=answers).reasons


def test_rule_26_a_cover_answers_a_mark_only_where_the_mark_is():
    suspect = person({}, marks=(Mark("tattoo", "neck"), Mark("scar", "face", "left cheek")))

    def answered(**changes):
        return [flag.answered for flag in judged(suspect, **changes).flags]

    assert answered() == answered(grey=True) == answered(covers=(FOREHEAD,)) == [False, False]
    assert answered(covers=((0.5, 0.8, 0.51, 0.81),)) == [False, False]
    assert (answered(covers=(NECK,)), answered(covers=(CHEEK,))) == ([True, False], [False, True])
    bare = judged(suspect)
    covered = judged(suspect, covers=(bare.flags[0].box, CHEEK))
    assert bare.reasons and bare.stands_out == (ANY_MARK,)
    assert not (covered.reasons or covered.stands_out)
    assert estimate(bare).effective_size < estimate(covered).effective_size - 1


def test_a_mark_in_the_witnesss_words_is_flagged_whether_or_not_it_is_on_record():
    words = "He had a scar on his cheek and a tattoo on his arm."
    scar, tattoo = judged(person({}), words=words).flags
    assert (scar.label, scar.answered, scar.blocks) == ("Scar on the face", False, False)
    assert tattoo.answered and "outside a photo of the face" in tattoo.sentence
    assert judged(person({}, marks=(Mark("scar"),)), words=words).reasons


def test_a_mark_that_fillers_share_is_no_flag_and_they_are_chosen_for_it():
    inked = person({}, marks=(Mark("tattoo", "neck"),))
    pool = [*[person({})] * 5, inked, inked]
    assert choice.choose(Comparison(Terms(FEATURES, inked), pool), 5)[:2] == [6, 7]
    assert not judged(inked, pool[2:]).flags
    assert judged(person({}), pool[2:]).differs[5] == ("Tattoo on the neck",)


def test_rule_26_grey_answers_colour_and_not_lightness():
    def open_flags(greyed, **style):
        suspect = person({}, measures=measure(photo(0, **style)))
        return judged(suspect, pictured({}), grey=greyed).stands_out

    assert open_flags(False, backdrop=(250, 150, 60)) == ("Colour of the background",)
    assert "Black and white or colour" in open_flags(False, grey=True)
    assert open_flags(True, grey=True) == ()
    assert open_flags(True, backdrop=(250, 150, 60)) == ()
    assert open_flags(True, backdrop=(30, 30, 30)) == ("Lightness of the background",)
    assert open_flags(True, skin=(95, 60, 45)) == ("Lightness of the face",)


def test_with_nothing_else_known_fillers_are_chosen_by_skin_backdrop_and_glasses():
    styles = [{"skin": (95, 60, 45)}, {"backdrop": (20, 40, 140)}, {"glasses": False}, {}, {}]
    pool = [
        person(measures=measure(photo(seed, **{"glasses": True} | style)))
        for seed, style in enumerate(styles, start=1)
    ]
    terms = Terms(FEATURES, person(measures=measure(photo(0, glasses=True))))
    assert set(choice.choose(Comparison(terms, pool), 2)) == {4, 5}


def test_where_some_must_differ_they_are_chosen_to_differ_in_different_ways():
    pool = [
        *[person({"beard": 4})] * 5,
        *[person({"beard": 2, "build": 5})] * 2,
        person({"age": 4}),
    ]
    terms = Terms(FEATURES, person({"beard": 2, "age": 2}))
    chosen = choice.choose(Comparison(terms, pool), 5)
    assert not Findings(terms, [pool[row - 1] for row in chosen]).reasons


def test_no_filler_is_a_twin_a_copy_or_another_record_of_anyone_in_the_lineup():
    fine = {"nose_width": 4, "chin_shape": 2, "ear_size": 5}
    file, smaller = photo(0), BytesIO()
    brighter = ImageEnhance.Brightness(Image.open(BytesIO(file)).resize((120, 150))).enhance(1.05)
    brighter.save(smaller, "JPEG", quality=60)
    suspect = person(fine, measures=measure(file), identities=frozenset({"pair 1"}))
    pool = [
        person(fine),
        person({}, measures=measure(smaller.getvalue())),
        person({}, identities=frozenset({"pair 1"})),
        *[person({}, identities=frozenset({"pair 2"}))] * 2,
        person({}),
    ]
    assert choice.choose(Comparison(Terms(FEATURES, suspect), pool), 5) == [4, 6]
    assert list(judged(suspect, pool).unfit) == [1, 2, 3, 5]


def test_someone_whom_the_model_sees_as_the_suspect_or_who_shares_their_birthday_is_passed_over():
    suspect = replace(sighted(0, 1), birthday=5)
    pool = [sighted(0, 1), replace(sighted(1, 1), birthday=5), sighted(2, 1), sighted(3, 1)]
    order = choice.in_order(Comparison(Terms(FEATURES, suspect), pool))
    assert (set(order[:2]), order[2:]) == ({3, 4}, [2])


def test_a_perfect_match_on_one_coding_is_rated_below_one_on_many():
    answers = {key: USUAL[key] for key in ("age", "build", "skin_tone", "beard")}

    def size(member):
        return estimate(judged(member, [member] * 5, answers=answers))

    once = person({})
    unknown, single, many = map(size, (person(), once, replace(once, codings=once.codings * 30)))
    assert unknown.effective_size < single.effective_size < 5.7 < many.effective_size <= 6
    assert single.size_low < single.effective_size < single.size_high


def test_the_estimate_says_what_it_could_not_assess():
    findings = judged(person({}), [person({})] * 4 + [person()], answers={"nose_width": 5})
    unknown = {"Nose width", "Beard", "Background and lighting", "Whether every filler is an adult"}
    assert unknown <= set(findings.not_assessed) and "ratings (for 5 of 6)" in findings.basis
    assert "Beard" not in judged(person({})).not_assessed


@pytest.mark.parametrize(("grey", "expected"), [(0, 0), (119, 50), (255, 100)])
def test_lightness_is_cie_l_of_the_middle_whatever_the_background(grey, expected):
    (found,) = np.frombuffer(measure(photo(0, skin=(grey,) * 3)), MEASURES)
    assert found["face"].tolist() == pytest.approx([expected, 0, 0], abs=1)
