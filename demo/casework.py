"""A year of simulated cases and drills, and some unfinished work for whoever signs in."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from uuid import UUID

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Role
from demo.gallery import CHARGES
from demo.witnesses import Crowd, SimulatedWitness
from ledger.refusals import Conflict, Invalid
from retrieval.filters import SearchFilters
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.events.sessions import Conditions
from witnesses.models import Lineup, WitnessSession
from witnesses.operations import (
    adjudications,
    cases,
    drills,
    lineup_changes,
    lineups,
    overrides,
    sessions,
    suspects,
)
from witnesses.operations.lineup_obstacles import Review
from witnesses.terms import Familiarity, Finding, Kind, Waiver

CONDITIONS = Conditions(
    view="Simulated: no one saw anything",
    familiarity=Familiarity.STRANGER,
    present="Simulated: no one",
    why_not_blind="No other officer was on duty",
    why_no_recording="This session is simulated.",
)
GROUNDS = "Simulated: a fingerprint at the scene."
ENDED = "Simulated: the enquiry has ended."
# The person whom witnesses keep picking by mistake.
DOUBLE = 0
ENOUGH_LOOKALIKES = 10
PLACES = ("Mill Lane", "Station Square", "Harbour Road", "The Old Market", "Northgate Park")
HOURS_OF_DELAY = (2, 4, 10, 20, 40, 60, 120, 300, 800)
SECONDS_OF_DELAY = (0, 0, 120, 600, 1200, 2700)


class SimulatedCasework:
    def __init__(self, crowd: Crowd, staff: Mapping[str, User]) -> None:
        self.crowd, self.random, self.staff, self._numbers = crowd, crowd.random, staff, count(1)
        # Cases whose perpetrator has yet to be booked.
        self._unsolved: list[tuple[int, list[WitnessSession]]] = []

    def quarter(
        self, start: datetime, length: timedelta, *, cases: int, mistaken: int, drills: int
    ) -> None:
        act = Act(self.crowd.department, self.staff[Role.INVESTIGATOR], start)
        waiting, self._unsolved = self._unsolved, []
        for person, ended in waiting:
            self._confirm(act, person, ended)
        work = [self._case] * cases + [self._mistaken_case] * mistaken + [self._drill] * drills
        for turn, index in enumerate(self.random.permutation(len(work))):
            work[index](replace(act, at=start + length * (turn + 0.3) / len(work)))

    def leave_work_on_the_desk(self, at: datetime) -> None:
        """A lead to follow, a witness yet to begin, two draft lineups and an override to decide."""
        act = Act(self.crowd.department, self.staff[Role.INVESTIGATOR], at)
        case = self._log(act, hours_ago=4)
        self._view(act, case, SimulatedWitness(self.crowd, self.crowd.anyone_coded(), 1))
        witness = self._witness(act, case, 2, language="es")
        sessions.start_session(act, witness=witness, conditions=CONDITIONS)

        case, person = self._log(act, hours_ago=30), self.crowd.ordinary(1)[0]
        offender = self.crowd.id_of("offender", person)
        suspect = suspects.name_suspect(act, case=case, grounds=GROUNDS, offender=offender)
        # A very small gallery has too few fillers.
        with suppress(Conflict):
            witness_one = SimulatedWitness(self.crowd, person, 1)
            self._show_another(act, self._build_lineup(act, case, suspect, witness_one, 1))
        self._ask_to_view(act, self._witness(act, case, 2))

    def _drill(self, act: Act) -> None:
        person, delay = self.crowd.anyone_coded(), int(self.random.choice(SECONDS_OF_DELAY))
        session = drills.start_drill(
            act,
            photo=self.crowd.id_of("photo", person),
            delay_seconds=delay,
            target_absent=self.crowd.chance(0.25),
        )
        questions = int(self.random.choice([8, 15, 25, 40, *[90] * 6]))
        SimulatedWitness(self.crowd, person, 1 - delay / 5000).take_part(
            act, session, questions=questions
        )

    def _case(self, act: Act) -> None:
        crowd, hours = self.crowd, int(self.random.choice(HOURS_OF_DELAY))
        # Some perpetrators have never been booked.
        person = int(self.random.integers(min(crowd.size, round(crowd.enrolled * 1.2))))
        witness = SimulatedWitness(crowd, person, 1 - math.log(hours) / 9)
        case = self._log(act, hours_ago=hours)
        viewed = self._view(act, case, witness)
        later = replace(act, at=act.at + timedelta(hours=3))
        lineup = self._lineup(later, case, witness)
        later = replace(act, at=act.at + timedelta(hours=9))
        if crowd.chance(0.88 if lineup else 0.65):
            self._confirm(later, person, [viewed, lineup] if lineup else [viewed])
        cases.close_case(later, case=case, reason=ENDED)

    def _mistaken_case(self, act: Act) -> None:
        """Someone who is never caught looks just like one innocent person in the gallery."""
        case = self._log(act, hours_ago=4)
        viewed = self._view(act, case, SimulatedWitness(self.crowd, DOUBLE, 1))
        later = replace(act, at=act.at + timedelta(hours=9))
        if later.find(WitnessSession, viewed.id).picked:
            basis = "Simulated: an alibi on camera."
            adjudications.adjudicate(
                later, session=viewed.id, finding=Finding.EXCLUDED, basis=basis, independent=True
            )
        cases.close_case(later, case=case, reason=ENDED)

    def _view(self, act: Act, case: UUID, witness: SimulatedWitness) -> WitnessSession:
        crowd = self.crowd
        session = sessions.start_session(
            act, witness=self._witness(act, case, 1), conditions=CONDITIONS
        )
        if crowd.enrolled > 100 and crowd.chance(0.3):
            # An age is easily misjudged, and then the filter hides the very person.
            age = round(21 + (crowd.look(witness.person, "age") - 1) * 10)
            guess = max(age + int(self.random.normal(2, 7)), 20)
            filters = SearchFilters(age_from=guess - 8, age_to=guess + 8)
            with suppress(Invalid):
                sessions.set_filters(act, session=session, filters=filters)
        questions = int(self.random.choice([9, 15, 22, 28, 36, 50]))
        return witness.take_part(act, session, questions=questions)

    def _lineup(self, act: Act, case: UUID, witness: SimulatedWitness) -> WitnessSession | None:
        """For a second witness. The suspect is the perpetrator or, now and then, someone innocent.

        An unusual face has too few fillers in a gallery this small, so few such are tried.
        """
        crowd, person = self.crowd, witness.person
        if not (crowd.is_coded(person) and crowd.lookalikes(person) >= ENOUGH_LOOKALIKES):
            others = [other for other in crowd.ordinary(5) if other != person]
            if not (others and crowd.chance(0.35)):
                return None
            person = min(zip(crowd.unlikeness(person, others), others, strict=True))[1]
        offender = crowd.id_of("offender", person)
        suspect = suspects.name_suspect(act, case=case, grounds=GROUNDS, offender=offender)
        try:
            lineup = self._build_lineup(act, case, suspect, witness, 2)
        except Conflict:
            return None
        act = replace(act, at=act.at + timedelta(hours=1))
        if crowd.chance(0.2):
            request = self._ask_to_view(act, act.find(Lineup, lineup).witness_id)
            overrides.decide_override(
                replace(act, user=self.staff[Role.SUPERVISOR]),
                override=request,
                granted=crowd.chance(0.5),
                reason="Simulated decision.",
            )
        self._allow_departures(act, act.find(Lineup, lineup))
        session = lineups.start_lineup(act, lineup=lineup, conditions=CONDITIONS)
        return witness.take_part(act, session, questions=0)

    def _allow_departures(self, act: Act, lineup: Lineup) -> None:
        supervisor = replace(act, user=self.staff[Role.SUPERVISOR])
        for kind in Review(lineup).departures:
            reason = "Simulated: the gallery has no closer fillers."
            request = overrides.request_override(
                act, witness=lineup.witness_id, kind=kind, lineup=lineup.id, reason=reason
            )
            overrides.decide_override(
                supervisor, override=request, granted=True, reason="Simulated decision."
            )

    def _show_another(self, act: Act, lineup: UUID) -> None:
        """The same photos in grey, for a witness who gave a description in words alone."""
        words = lineups.Words("Simulated: I saw them only for a moment.", after_photos=False)
        new = lineups.NewRecords(witness=WitnessDetails(name="Simulated witness 3"), words=words)
        later = replace(act, at=act.at + timedelta(minutes=30))
        second = lineups.build_lineup(later, like=lineup, new=new)
        lineup_changes.change_photos(later, lineup=second, grey=True)

    def _build_lineup(
        self, act: Act, case: UUID, suspect: UUID, witness: SimulatedWitness, number: int
    ) -> UUID:
        who = self._witness(act, case, number)
        described = sessions.start_session(act, witness=who, kind=Kind.DESCRIPTION)
        witness.take_part(act, described, questions=10)
        act = replace(act, at=act.at + timedelta(minutes=20))
        return lineups.build_lineup(
            act, witness=who, suspect=suspect, grounds=GROUNDS, independent=True
        )

    def _confirm(self, act: Act, person: int, ended: list[WitnessSession]) -> None:
        if person >= self.crowd.enrolled:
            self._unsolved.append((person, ended))
            return
        for session in ended:
            adjudications.adjudicate(
                act,
                session=session.id,
                finding=Finding.CONFIRMED,
                basis="Simulated: DNA from the scene.",
                independent=True,
                offender=self.crowd.id_of("offender", person),
            )

    def _log(self, act: Act, *, hours_ago: int) -> UUID:
        occurred = (act.at - timedelta(hours=hours_ago)).astimezone(act.department.zone)
        details = CaseDetails(
            number=f"SIM-{next(self._numbers):04}",
            offence=str(self.random.choice(CHARGES)),
            occurred_on=occurred.date(),
            occurred_time=occurred.time().replace(second=0, microsecond=0),
            place=f"{self.random.choice(PLACES)} (invented)",
            summary="A simulated case. Nothing in it happened.",
        )
        return cases.log_case(act, details=details)

    def _witness(self, act: Act, case: UUID, number: int, language: str = "en") -> UUID:
        details = WitnessDetails(name=f"Simulated witness {number}", language=language)
        return cases.add_witness(act, case=case, details=details)

    def _ask_to_view(self, act: Act, witness: UUID) -> UUID:
        reason = "Simulated: the witness thinks that a second person took part."
        return overrides.request_override(act, witness=witness, kind=Waiver.VIEWING, reason=reason)
