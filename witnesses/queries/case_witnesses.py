"""A case's witnesses, with what each has done and seen, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Prefetch

from accounts.acts import Act
from witnesses.models import Assignment, Case, Lineup, Witness, WitnessSession
from witnesses.queries import session_wording
from witnesses.queries.access import every
from witnesses.queries.adjudications import Findings
from witnesses.queries.faces import Face, person_faces
from witnesses.queries.links import records_in
from witnesses.queries.picks import Picks


@dataclass(frozen=True)
class SessionSummary:
    session: WitnessSession
    # The lineup's suspect, or the person picked once the viewing has ended.
    face: Face | None
    outcome: str
    # The session's own finding.
    finding: str
    # What another session's finding says of the person whom this one put forward.
    found_elsewhere: str


@dataclass(frozen=True)
class Seen:
    """Over every case that the witness is in."""

    total: int
    in_lineups: int
    in_other_cases: int
    lineup_open: bool


@dataclass(frozen=True)
class WitnessSummary:
    witness: Witness
    seen: Seen
    sessions: list[SessionSummary]
    # Those of their other cases that this user may see.
    other_cases: list[Case]


def witnesses_of(act: Act, case: Case) -> list[WitnessSummary]:
    assigned = Assignment.objects.filter(taken_back=False).select_related("officer")
    drafts = Lineup.objects.filter(session=None, discarded=False).order_by("position")
    drafts = drafts.prefetch_related(Prefetch("assignments", assigned, to_attr="assigned"))
    own = WitnessSession.objects.select_related("lineup__suspect", "perpetrator")
    witnesses = list(
        case.witnesses.order_by("position").prefetch_related(
            Prefetch("sessions", own.order_by("position")),
            Prefetch("lineups", drafts, to_attr="drafts"),
        )
    )
    summaries = defaultdict(list)
    for each in summarised(case.department_id, [s for w in witnesses for s in w.sessions.all()]):
        summaries[each.session.witness_id].append(each)
    others = records_in(case.id).exclude(case=case)
    elsewhere, cases = defaultdict(list), defaultdict(list)
    for session in WitnessSession.objects.filter(witness__in=others).select_related("witness"):
        assert session.witness
        elsewhere[session.witness.individual].append(session)
    visible = every(act, Witness).filter(id__in=others).select_related("case")
    for record in visible.order_by("position"):
        cases[record.individual].append(record.case)
    return [
        WitnessSummary(
            witness,
            _seen(list(witness.sessions.all()), elsewhere[witness.individual]),
            summaries[witness.id],
            cases[witness.individual],
        )
        for witness in witnesses
    ]


def summarised(
    department: UUID, sessions: Collection[WitnessSession], *, unseal: bool = False
) -> Iterator[SessionSummary]:
    """For sessions of cases. Nothing is said of a choice until its session has ended."""
    picks = Picks(department, sessions, unseal=unseal)
    put_forward = {
        each.id: each.lineup.suspect.person if each.is_lineup else picks.person(each)
        for each in sessions
        if each.is_lineup or each.is_closed
    }
    suspects = person_faces(department, {s.lineup.suspect.person for s in sessions if s.is_lineup})
    roles = {each.perpetrator_id for each in sessions if each.perpetrator_id}
    findings = Findings(department, roles, [id for id in put_forward.values() if id])
    for each in sessions:
        assert each.perpetrator
        face, elsewhere, role = None, "", str(each.perpetrator)
        if person := put_forward.get(each.id):
            face = suspects[person] if each.is_lineup else picks.face(each)
            # Beside a sealed photo, a finding would tell whose it is.
            if each.is_lineup or not face.withheld:
                latest = findings.of(each.perpetrator.id, [person], besides=each)
                elsewhere = latest.in_words(face, role)
        finding = session_wording.finding(each, picks)
        yield SessionSummary(each, face, session_wording.outcome(each), finding, elsewhere)


def found_elsewhere(session: WitnessSession, *, unseal: bool = False) -> str:
    if session.is_drill:
        return ""
    return next(summarised(session.department_id, [session], unseal=unseal)).found_elsewhere


def _seen(here: Sequence[WitnessSession], elsewhere: Sequence[WitnessSession]) -> Seen:
    sessions = [*here, *elsewhere]
    return Seen(
        total=sum(each.photos_disclosed for each in sessions),
        in_lineups=sum(each.photos_disclosed for each in sessions if each.is_lineup),
        in_other_cases=sum(each.photos_disclosed for each in elsewhere),
        lineup_open=any(each.is_lineup and not each.is_closed for each in here),
    )
