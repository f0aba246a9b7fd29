"""Simulated witnesses. They forget with delay and tire with photos because they are written to."""

from dataclasses import replace
from datetime import timedelta
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from accounts.acts import Act
from accounts.models import Department
from analytics.core.simulator import Simulation, describe, with_errors
from analytics.core.simulator.rosters import tell
from demo.portraits import DRAWN_FEATURES
from mugshots.operations.enrolment import enrolled_id
from retrieval.particulars import Particulars
from witnesses import instructions
from witnesses.models import Showing, WitnessSession
from witnesses.operations import descriptions, drills, opening, picks, viewing
from witnesses.operations.session_guards import as_witness
from witnesses.terms import Then, Verdict

_WORDS = ("I really am not sure", "It could be", "I think so", "Fairly sure", "I am certain")


class Crowd:
    """The invented people, by number, of whom the first `enrolled` are in the gallery."""

    def __init__(
        self, department: Department, simulation: Simulation, random: np.random.Generator
    ) -> None:
        self.department, self.simulation, self.random = department, simulation, random
        self.size, self.enrolled = len(simulation.faces), 0
        self.numbers = {self.id_of("offender", person): person for person in range(self.size)}

    def id_of(self, kind: str, person: int) -> UUID:
        return enrolled_id(self.department.id, kind, self.simulation.study.photo_names[person])

    def is_coded(self, person: int) -> bool:
        return person < self.enrolled and person in self.simulation.study.codings.photo

    def anyone_coded(self) -> int:
        while not self.is_coded(person := int(self.random.integers(self.enrolled))):
            pass
        return person

    def lookalikes(self, person: int) -> int:
        """How many are coded like this coded person at a glance, as a lineup's fillers must be."""
        study, female = self.simulation.study, self.simulation.female
        photo = study.codings.photo
        salient = study.codings.values[:, [scale.salient for scale in study.scales]].astype(int)
        near = (np.abs(salient - salient[photo == person][0]) <= 1).all(axis=1)
        return len(set(photo[near & (female[photo] == female[person]) & (photo < self.enrolled)]))

    def ordinary(self, count: int) -> list[int]:
        """Of thirty people drawn at random, those with most lookalikes."""
        drawn = sorted({self.anyone_coded() for _ in range(30)})
        return sorted(drawn, key=self.lookalikes, reverse=True)[:count]

    def look(self, person: int, key: str) -> float:
        keys = [scale.key for scale in self.simulation.study.scales]
        return float(self.simulation.faces[person, keys.index(key)])

    def unlikeness(self, person: int, others: list[int]) -> list[float]:
        faces = self.simulation.faces
        return list(np.abs(faces[others] - faces[person]).mean(axis=1))

    def chance(self, probability: float) -> bool:
        return bool(self.random.random() < probability)


class SimulatedWitness:
    """Someone who saw `person`. `memory` runs from 0, for next to nothing, to 1."""

    def __init__(self, crowd: Crowd, person: int, memory: float) -> None:
        self.crowd, self.person, self.memory = crowd, person, memory

    def take_part(self, staff: Act, session: UUID, *, questions: int) -> WitnessSession:
        """From the first screen to the last."""
        row = staff.find(WitnessSession, session)
        self._act = as_witness(staff, row)
        if row.is_drill:
            drills.show_target(self._act)
            self._after(row.delay_seconds)
        if not row.is_lineup:
            who = "A woman" if self.crowd.simulation.female[self.person] else "A man"
            descriptions.give_statement(self._after(60), text=f"{who}. (A simulated description.)")
        act = self._after(40)
        version = instructions.current_version(act.department.id)
        descriptions.acknowledge_instructions(act, version=version)
        if not row.is_lineup:
            recalled, bodies = self._recall(), self.crowd.simulation.bodies
            said = tell(bodies, self.person, recalled, np.random.default_rng(self.person))
            opening.confirm_description(self._act, answers={}, particulars=Particulars.of(said))
            descriptions.give_answers(
                self._after(8 * questions), answers=self._answers(row, recalled, questions)
            )
            viewing.start_viewing(self._after(5))
        self._look(row)
        return row

    def _after(self, seconds: float) -> Act:
        self._act = replace(self._act, at=self._act.at + timedelta(seconds=seconds))
        return self._act

    def _recall(self) -> NDArray[np.uint8]:
        simulation, random = self.crowd.simulation, self.crowd.random
        recalled = describe(simulation.faces[[self.person]], random)
        return with_errors(recalled, 0.12 * (1 - self.memory), random)[0]

    def _answers(
        self, session: WitnessSession, recalled: NDArray[np.uint8], count: int
    ) -> dict[str, int | None]:
        random = self.crowd.random
        answers = dict(zip(session.catalogue.keys, recalled.tolist(), strict=True))
        rest = sorted(answers, key=lambda key: (key not in DRAWN_FEATURES, random.random()))
        asked = list(dict.fromkeys([*session.selected, *rest]))[:count]
        given = {key: answers[key] or None for key in asked}
        return given if any(given.values()) else {key: answers[key] or None for key in answers}

    def _look(self, session: WitnessSession) -> None:
        random = self.crowd.random
        patience, number, sureness = random.choice([2, 3, 4, 6, 10]), 0, None
        while page := list(session.showings.filter(page__verdict="").order_by("place")):
            number += 1
            place, sureness = self._choose(page, number, lineup=session.is_lineup)
            tired = number >= patience and not session.is_lineup
            picks.answer_page(
                self._after(random.uniform(8, 45)),
                number=number,
                verdict=Verdict.PICKED if place else Verdict.NONE,
                picked=place,
                then=Then.STOP if tired else Then.CONTINUE,
            )
        if sureness:
            percent = int(np.clip(round(random.normal(sureness, 17), -1), 0, 100))
            words = f"{_WORDS[min(percent // 20, 4)]}. (Simulated.)"
            picks.state_confidence(self._after(20), percent=percent, words=words)

    def _choose(
        self, page: list[Showing], number: int, *, lineup: bool
    ) -> tuple[int | None, float]:
        """The place picked, if any, and about how sure the witness feels."""
        crowd = self.crowd
        people = [crowd.numbers[showing.offender] for showing in page]
        recognises = (0.45 + 0.4 * self.memory) * 0.9 ** (number - 1)
        if self.person in people and crowd.chance(recognises):
            return page[people.index(self.person)].place, 60 + 28 * self.memory
        if crowd.chance((0.9 if lineup else 0.07 + 0.04 * number) * (1.3 - self.memory)):
            doubt = crowd.unlikeness(self.person, people) + crowd.random.normal(0, 0.05, len(page))
            return page[int(np.argmin(doubt))].place, 55
        return None, 60
