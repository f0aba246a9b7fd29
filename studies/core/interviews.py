"""A study's witnesses in the live interview: each answers as in their full description."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from analytics.core.evidence import Searches
from analytics.core.fitting.holdout import query_of
from mugshots.core.scale import Scale
from retrieval.core.gallery import Gallery
from retrieval.core.records import Query, SexCode
from retrieval.core.roster import level_of
from witnesses.core.interview import Plan, Turn, choose

Length = int | Literal["auto"]
# Each counts as a question, whether or not the witness can say.
OPENING_FACTS = ("sex", "age", "height", "build")


@dataclass(frozen=True)
class Heard:
    query: Query
    questions: int
    # Before each question that followed the opening facts, how many were said to be left.
    promised: list[int]


def interview(
    gallery: Gallery, plan: Plan, witness: Query, length: Length, stated: Sequence[str] = ()
) -> Heard:
    """What is known at the offer to stop, or after `length` questions with the opening facts.

    A witness who gives sex, age or height was asked the opening facts. The `stated` features were
    confirmed from their statement, and are no questions.
    """
    slots = {scale.key: slot for slot, scale in plan.scales.items()}
    # Marks are not among the opening facts, so they count only through a question about them.
    said = replace(witness.said, marks=())
    known = replace(witness, answers=np.zeros_like(witness.answers), said=said)
    told = {key: int(witness.answers[slots[key]]) for key in stated}
    if said:
        plan = replace(plan, facts=len(OPENING_FACTS), woman=said.sex == SexCode.FEMALE)
        told |= _opening_answers(witness, slots)
    turns = [Turn(key, "volunteered", value or None) for key, value in told.items()]
    known.answers[[slots[key] for key in told]] = list(told.values())
    promised: list[int] = []
    while length == "auto" or plan.facts + len(promised) < length:
        choice = choose(plan, turns, partial(gallery.outlook, known))
        if choice is None or (choice.enough and length == "auto"):
            break
        slot = slots[choice.feature]
        known.answers[slot] = value = int(witness.answers[slot])
        turns.append(Turn(choice.feature, choice.why, value or None))
        promised.append(choice.left)
    return Heard(known, plan.facts + len(promised), promised)


def _opening_answers(witness: Query, slots: dict[str, int]) -> dict[str, int]:
    """Years and centimetres stand for their scales' answers, as they do in a session."""
    answers = {key: int(witness.answers[slots[key]]) for key in OPENING_FACTS if key in slots}
    for key, span in (("age", witness.said.age), ("height", witness.said.height_cm)):
        if span and key in slots:
            answers[key] = level_of(key, span)
    return answers


def plan_for(scales: Sequence[Scale], selected: Sequence[int]) -> Plan:
    return Plan(dict(enumerate(scales)), [scales[slot].key for slot in selected])


def hold_interviews(
    gallery: Gallery, plan: Plan, searches: Searches, length: Length
) -> tuple[Searches, dict[str, float]]:
    """The searches with only what was heard, and how many questions that took."""
    heard = [
        interview(gallery, replace(plan, seed=row), query_of(searches, row), length)
        for row in range(len(searches))
    ]
    counts = [each.questions for each in heard]
    lengths = {"median_questions": float(np.median(counts)), "most_questions": max(counts)}
    answers = np.array([each.query.answers for each in heard])
    said = np.array([each.query.said for each in heard], dtype=np.object_)
    return replace(searches, answers=answers, said=said), lengths if length == "auto" else {}
