"""Casework's events as sentences that say whom they are about.

Events hold people as ids. Names are looked up here, when read, so a seal or an expungement holds.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Q

from accounts.acts import Act
from accounts.queries import HistoryEntry, history_entries
from ledger.models import Envelope
from ledger.queries import history
from ledger.registry import Event, Record
from witnesses.events.adjudications import Adjudicated
from witnesses.events.opening import DescriptionConfirmed, PartsChosen, StatementRead
from witnesses.events.sessions import (
    AnswersGiven,
    CodeIssued,
    ConditionsRecorded,
    QuestionAsked,
    SessionStarted,
    WitnessAdmitted,
)
from witnesses.events.viewings import (
    MarksChanged,
    OutcomeRecorded,
    PageAnswered,
    PageReopened,
    PageShown,
)
from witnesses.models import Case, Lineup, Override, Perpetrator, Suspect, WitnessSession
from witnesses.queries.access import STREAMED, case_streams, without_hidden
from witnesses.queries.adjudications import finding_in_words
from witnesses.queries.faces import Face, named, suspect_faces
from witnesses.queries.links import links_of
from witnesses.queries.picks import Picks
from witnesses.terms import Kind

# A case's timeline leaves these to each witness session's own.
DETAIL = [
    kind.event_type
    for kind in (
        *(QuestionAsked, AnswersGiven, PageShown, PageAnswered),
        *(CodeIssued, WitnessAdmitted, ConditionsRecorded),
        *(MarksChanged, PageReopened),
        *(StatementRead, DescriptionConfirmed, PartsChosen),
    )
]


@dataclass
class Narrator:
    """For one case. A pack gives it the names and labels in the form in which they may go out."""

    case: Case
    witnesses: Mapping[UUID, str]
    perpetrators: Collection[Perpetrator]
    suspects: Mapping[Suspect, Face]
    unseal: bool = False

    @classmethod
    def of(cls, case: Case) -> "Narrator":
        witnesses = dict(case.witnesses.values_list("id", "name"))
        return cls(case, witnesses, list(case.perpetrators.all()), dict(suspect_faces(case)))

    def who(self, envelope: Envelope, otherwise: str) -> str:
        session = self._sessions.get(envelope.actor) if envelope.actor else None
        return self._witness(session.witness_id) if session else otherwise

    def sentence(self, record: Record[Event], *, brief: bool = False) -> str:
        """`brief` leaves out whose session it is, where the reader can see that already."""
        event, stream = record.event, record.stream
        session = self._sessions.get(stream)
        if isinstance(event, SessionStarted):
            return f"{self._subjects[stream]}: Started."
        said = event.sentence()
        if session and isinstance(event, Adjudicated):
            revised = record.position > min(
                r.position for r in self._findings if r.stream == stream
            )
            said = "The finding was revised. " * revised + self._finding(session, event)
        elif session and isinstance(event, OutcomeRecorded) and event.picked:
            said += f" The photo picked is of {named(self._picks.face(session))}."
        subject = None if brief else self._subjects.get(stream)
        return f"{subject}: {said}" if subject else said

    def override_for(self, override: Override) -> str:
        witness = self._witness(override.witness_id)
        if override.suspect_id:
            return f"{witness}’s lineup of {self._suspect(override.suspect_id)}"
        used = self._sessions.get(override.session_id) if override.session_id else None
        return self._session(used) if used else f"{witness}’s next viewing"

    @cached_property
    def _sessions(self) -> dict[UUID, WitnessSession]:
        return self.case.sessions.select_related("lineup").in_bulk()

    @cached_property
    def _findings(self) -> list[Record[Any]]:
        found = history(self.case.department_id, self._sessions.keys())
        return [r for each in found.filter(type=Adjudicated.event_type) if (r := each.record())]

    @cached_property
    def _picks(self) -> Picks:
        people = [each.event.offender for each in self._findings if each.event.offender]
        return Picks(self.case.department_id, self._sessions.values(), people, unseal=self.unseal)

    @cached_property
    def _subjects(self) -> dict[UUID, str]:
        """By stream, what its events are about."""
        return {
            **{each.id: f"Suspect {self._suspect(each.id)}" for each in self.suspects},
            **{each.id: self._lineup(each) for each in self.case.lineups.all()},
            **{id: self._session(each) for id, each in self._sessions.items()},
            **{o.id: f"Override for {self.override_for(o)}" for o in self.case.overrides.all()},
        }

    def _session(self, session: WitnessSession) -> str:
        if session.kind == Kind.LINEUP:
            return self._lineup(session.lineup)
        role = self._role(session.perpetrator_id)
        link = "of" if session.kind == Kind.DESCRIPTION else "for"
        return f"{self._witness(session.witness_id)}’s {session.kind} {link} {role}"

    def _lineup(self, lineup: Lineup) -> str:
        return f"{self._witness(lineup.witness_id)}’s lineup of {self._suspect(lineup.suspect_id)}"

    def _suspect(self, id: UUID) -> str:
        suspect, face = next(each for each in self.suspects.items() if each[0].id == id)
        return f"{named(face)}, as {self._role(suspect.perpetrator_id)}"

    def _finding(self, session: WitnessSession, event: Adjudicated) -> str:
        face = None
        if event.offender:
            unbooked = (face for each, face in self.suspects.items() if each.id == event.offender)
            face = next(unbooked, None) or self._picks.face_in(session, event.offender)
        role = self._role(session.perpetrator_id)
        return event.sentence_for(finding_in_words(event.finding, face, role))

    def _witness(self, id: UUID | None) -> str:
        assert id
        return self.witnesses[id]

    def _role(self, id: UUID | None) -> str:
        return next(role.title for role in self.perpetrators if role.id == id)


def history_in_words(
    act: Act, envelopes: Iterable[Envelope], *, brief: bool = False
) -> list[HistoryEntry]:
    """The events are of one case, or else of a drill, which names no one."""
    envelopes = list(envelopes)
    plain = history_entries(act.department, envelopes)
    case = _case_of(envelopes[0].stream) if envelopes else None
    if case is None:
        return plain
    narrator = Narrator.of(case)

    def retold(envelope: Envelope, each: HistoryEntry) -> HistoryEntry:
        record = envelope.record()
        sentence = narrator.sentence(record, brief=brief) if record else each.sentence
        return replace(each, who=narrator.who(envelope, each.who), sentence=sentence)

    return list(map(retold, envelopes, plain))


def _case_of(stream: UUID) -> Case | None:
    below = (Q(id__in=model.objects.filter(id=stream).values("case")) for model in STREAMED)
    return Case.objects.filter(Q(Q(id=stream), *below, _connector=Q.OR)).first()


def session_timeline(act: Act, session: WitnessSession) -> list[HistoryEntry]:
    return history_in_words(
        act, without_hidden(act, history(act.department.id, [session.id])), brief=True
    )


def case_timeline(act: Act, case: Case) -> list[HistoryEntry]:
    envelopes = history(act.department.id, case_streams(case)).exclude(type__in=DETAIL)
    told = [*history_in_words(act, without_hidden(act, envelopes)), *_links_in_words(act, case)]
    return sorted(told, key=lambda each: each.position)


def _links_in_words(act: Act, case: Case) -> list[HistoryEntry]:
    links = links_of(act, case.id).select_related("first", "second")
    others = {link.id: link.second if link.first == case else link.first for link in links}
    envelopes = list(history(act.department.id, others.keys()))
    return [
        replace(each, sentence=f"{others[envelope.stream]}: {each.sentence}")
        for envelope, each in zip(
            envelopes, history_entries(act.department, envelopes), strict=True
        )
    ]
