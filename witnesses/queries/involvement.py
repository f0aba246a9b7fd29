"""The cases in which a person was a suspect or was picked. A filler is never involved."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act
from mugshots.models import Offender, Photo
from witnesses.models import Case, Perpetrator, Showing, Suspect, WitnessSession
from witnesses.queries import session_wording
from witnesses.queries.access import every
from witnesses.queries.adjudications import Findings, LatestFinding
from witnesses.queries.faces import Face
from witnesses.terms import CLOSED, Kind, Verdict


@dataclass
class Involvement:
    """Of one person, as one perpetrator of one case."""

    perpetrator: Perpetrator
    standing: LatestFinding
    # Each time that they were named.
    suspects: list[Suspect] = field(default_factory=list)
    # The viewings that picked them, and the lineups of them whatever the outcome. All have ended.
    sessions: list[WitnessSession] = field(default_factory=list)

    @property
    def case(self) -> Case:
        return self.perpetrator.case

    @property
    def suspected(self) -> bool:
        return any(not each.cleared for each in self.suspects)

    @property
    def cleared(self) -> bool:
        return bool(self.suspects) and not self.suspected

    @property
    def picked(self) -> bool:
        """From the mug book, which makes them a lead."""
        return any(not each.is_lineup for each in self.sessions)

    @property
    def part(self) -> str:
        return "Suspect" if self.suspected else "No longer a suspect" if self.cleared else "Lead"

    @property
    def results(self) -> list[tuple[WitnessSession, str]]:
        return [(each, session_wording.outcome(each)) for each in self.sessions]


def involvements(act: Act, people: Collection[UUID]) -> dict[UUID, list[Involvement]]:
    """By offender, latest incident first. None of `people` may have been merged into another."""
    records = Offender.with_sealed.filter(Q(id__in=people) | Q(merged_into__in=people))
    holder = {id: merged or id for id, merged in records.values_list("id", "merged_into")}
    suspects = every(act, Suspect).filter(offender__in=holder)
    named = [(holder[each.person], each) for each in _with_cases(suspects)]
    return _gathered(act, named, list(_picks(act, people)))


def elsewhere(
    act: Act, case: Case, suspects: Collection[tuple[Suspect, Face]]
) -> dict[UUID, list[Involvement]]:
    """By suspect of this case, the other cases that they are in.

    Someone never booked is known only by a file of their photo, because many share a name.
    """
    booked = {each.id: face.offender.id for each, face in suspects if face.offender}
    unbooked = [each for each, face in suspects if not (each.offender or face.withheld)]
    files = [file for each in unbooked for file in each.files]
    twins = _with_cases(every(act, Suspect).filter(files__overlap=files)) if files else []
    named = [(one.id, twin) for one in unbooked for twin in twins if {*one.files} & {*twin.files}]
    found = involvements(act, set(booked.values())) | _gathered(act, named, [])
    return {
        suspect.id: [e for e in found.get(booked.get(suspect.id, suspect.id), []) if e.case != case]
        for suspect, _ in suspects
    }


def _with_cases(suspects: QuerySet[Suspect]) -> list[Suspect]:
    return list(suspects.select_related("perpetrator__case").order_by("position"))


def _picks(act: Act, people: Collection[UUID]) -> Iterator[tuple[UUID, WitnessSession]]:
    """By the photo, which may have been filed under someone else since, or sealed."""
    photos = Photo.objects.filter(booking__offender__in=people)
    if not act.department.include_juveniles:
        photos = photos.exclude(matrix_row__juvenile=True)
    owners = dict(photos.values_list("id", "booking__offender"))
    picked = every(act, Showing).filter(
        photo__in=owners,
        verdict=Verdict.PICKED,
        session__kind=Kind.VIEWING,
        session__stage__in=CLOSED,
    )
    for showing in picked.select_related("session__perpetrator__case"):
        yield owners[showing.photo], showing.session


def _gathered(
    act: Act, named: list[tuple[UUID, Suspect]], picks: list[tuple[UUID, WitnessSession]]
) -> dict[UUID, list[Involvement]]:
    roles = {each.perpetrator_id for _, each in named}
    roles |= {each.perpetrator_id for _, each in picks if each.perpetrator_id}
    findings = Findings(act.department.id, roles, ())
    shown = WitnessSession.objects.filter(
        lineup__suspect__in=[s for _, s in named], stage__in=CLOSED
    )
    lineups = defaultdict(list)
    for session in shown.select_related("lineup"):
        lineups[session.lineup.suspect_id].append(session)
    found: dict[tuple[UUID, UUID], Involvement] = {}

    def entry(person: UUID, role: Perpetrator | None, known_as: UUID) -> Involvement:
        assert role
        standing = findings.of(role.id, [person, known_as])
        return found.setdefault((person, role.id), Involvement(role, standing))

    for person, suspect in named:
        each = entry(person, suspect.perpetrator, suspect.person)
        each.suspects.append(suspect)
        each.sessions += lineups[suspect.id]
    for person, session in picks:
        entry(person, session.perpetrator, person).sessions.append(session)
    by_person = defaultdict(list)
    for (person, _), each in sorted(found.items(), key=lambda item: _order(item[1])):
        each.sessions.sort(key=lambda session: session.position)
        by_person[person].append(each)
    return dict(by_person)


def _order(each: Involvement) -> tuple[int, int, int]:
    return -each.case.occurred_on.toordinal(), -each.case.position, each.perpetrator.number
