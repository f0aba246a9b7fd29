"""What a pack's report says. It reads what was recorded, and never a coding or a model."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import translation

from accounts.acts import Act
from accounts.queries import tell
from ledger.models import Envelope
from retrieval.filters import SearchFilters
from witnesses import conditions, events
from witnesses.disclosure.redaction import Redactor
from witnesses.models import Case, Lineup, Override, Page, Search, Showing, Witness, WitnessSession
from witnesses.queries.faces import faces, suspect_faces
from witnesses.steps import worded
from witnesses.terms import Verdict

Facts = list[tuple[str, str]]


class Contents:
    def __init__(
        self, act: Act, case: Case, envelopes: Sequence[Envelope], *, redacted: bool, order: str
    ) -> None:
        self.act, self.case, self.envelopes = act, case, envelopes
        self.redacted, self.order = redacted, order
        self.records = [record for envelope in envelopes if (record := envelope.record())]
        named = (events.WitnessAdded, events.WitnessCorrected)
        self.typed = Redactor(
            r.event.details for r in self.records if redacted and isinstance(r.event, named)
        )
        self.witnesses = list(case.witnesses.order_by("position"))
        self.sessions = list(case.sessions.order_by("position"))
        self.showings = list(
            Showing.objects.filter(session__case=case).order_by("position", "place")
        )
        shown = [showing.photo for showing in self.showings]
        self.faces = faces(case.department_id, shown, unseal=bool(order))
        self.suspects = dict(suspect_faces(case, unseal=bool(order)))

    @property
    def images(self) -> set[str]:
        return {s.sha256 for s in self.showings if s.sha256 and not self.faces[s.photo].withheld}

    def report(self) -> dict[str, Any]:
        case, roles = self.case, self.case.perpetrators.order_by("number")
        clock = f", {case.occurred_time:%H:%M}" if case.occurred_time else ""
        about = {
            "Offence": case.offence,
            "Incident": f"{case.occurred_on.day} {case.occurred_on:%b %Y}{clock}",
            "Place": case.place,
            "Summary": case.summary,
            "Status": case.get_status_display(),
            "Perpetrators": "; ".join(role.title for role in roles),
        }
        export = {
            "Exported": f"{self._when(self.act.at)} by {self.act.user or 'Mugbook'}",
            "Times": f"All times are in the zone {self.act.department.time_zone}.",
            "Redaction": "Witnesses’ names and contact details are hidden." * self.redacted,
            "Sealed photos": self.order and f"Disclosed under the order “{self.order}”.",
        }
        return {
            "title": str(case),
            "department": self.act.department.name,
            "demonstration": self.act.department.demo,
            "facts": self._facts(about | export) + self._redactions(),
            "witnesses": [
                [self._name(w), "Hidden" if self.redacted else w.contact, _language(w.language)]
                for w in self.witnesses
            ],
            "suspects": [
                [
                    (face.name or face.withheld) + " (since cleared)" * suspect.cleared,
                    str(suspect.perpetrator),
                    self._when(suspect.created_at),
                    self.typed(suspect.grounds),
                ]
                for suspect, face in self.suspects.items()
            ],
            "overrides": [self._override(each) for each in case.overrides.order_by("position")],
            "sessions": [self._session(session) for session in self.sessions],
            "timeline": self._timeline(),
        }

    def _redactions(self) -> Facts:
        return [
            ("Expunged name", self.typed(f"{self._when(r.at)}. {r.event.sentence()}"))
            for r in self.records
            if isinstance(r.event, events.TextRedacted)
        ]

    def _timeline(self) -> list[list[str]]:
        numbers = {session.id: str(n) for n, session in enumerate(self.sessions, start=1)}
        return [
            [
                str(e.position),
                self._when(told.at),
                numbers.get(e.stream, ""),
                self.typed(told.who),
                self.typed(told.sentence),
            ]
            for e, told in zip(
                self.envelopes, tell(self.act.department, self.envelopes), strict=True
            )
        ]

    def _override(self, override: Override) -> Facts:
        decided = override.decided_at and (
            f"{override.get_decision_display()} by {override.decided_by or 'Mugbook'}, "
            f"{self._when(override.decided_at)}: “{override.decision_reason}”"
        )
        used = override.session and f"In session {self.sessions.index(override.session) + 1}"
        asked = f"By {override.requested_by or 'Mugbook'}, {self._when(override.created_at)}"
        return self._facts(
            {
                "To allow": override.get_kind_display(),
                "Witness": self._name(override.witness),
                "Requested": f"{asked}: “{override.reason}”",
                "Decision": decided or "None",
                "Used": used or "No",
            }
        )

    def _session(self, session: WitnessSession) -> dict[str, Any]:
        assert session.witness and session.perpetrator
        lineup = session.lineup if session.is_lineup else None
        paper = session.paper and (
            f"By {session.paper['taken_by']}, "
            f"{self._when(datetime.fromisoformat(session.paper['taken_at']))}, "
            f"{'after' if session.paper['after_photos'] else 'before'} the witness had seen photos"
        )
        facts = {
            "About": session.perpetrator.title,
            "Started": self._when(session.created_at),
            "Ended": self._when(session.closed_at),
            "Language": _language(session.language),
            "Taken on paper": paper or "",
            **dict(conditions.in_words(session)),
            "Overrides": "; ".join(each.get_kind_display() for each in session.overrides.all()),
        }
        outcome = self._outcome(session, lineup)
        return {
            "kind": session.get_kind_display(),
            "witness": self._name(session.witness),
            "started": self._when(session.created_at),
            "outcome": outcome,
            "facts": self._facts(facts) + (self._lineup(lineup) if lineup else []),
            "statements": [
                [self._when(each["at"]), self.typed(each["text"])]
                for each in session.dated_statements
            ],
            "instructions": [
                {
                    "note": f"Version {r.event.version}, in {_language(r.event.language)}. "
                    f"Acknowledgement recorded {self._when(r.at)}.",
                    "lines": r.event.text,
                }
                for r in self._own(session, events.InstructionsAcknowledged)
            ],
            "searches": [
                self._search(session, each) for each in session.searches.order_by("number")
            ],
            "pages": [self._page(page, lineup) for page in session.pages.order_by("number")],
            "result": [("Outcome", outcome), *self._result(session)],
        }

    def _outcome(self, session: WitnessSession, lineup: Lineup | None) -> str:
        outcome = lineup.get_outcome_display() if lineup else session.get_outcome_display()
        for record in self._own(session, events.SessionAbandoned):
            abandoned = f"Abandoned: “{self.typed(record.event.reason)}”"
            return f"{outcome}. {abandoned}" if outcome else abandoned
        return outcome or ("No photo was shown" if session.is_closed else "Still open")

    def _result(self, session: WitnessSession) -> Facts:
        facts = [("Photos shown", str(session.photos_seen))]
        for stated in self._own(session, events.ConfidenceStated):
            words, when = self.typed(stated.event.words), self._when(stated.at)
            facts.append(("Confidence", f"{stated.event.percent} of 100, {when}: “{words}”"))
        for found in self._own(session, events.Adjudicated):
            about, said = self._about(found.event.offender), self.typed(found.event.sentence())
            facts.append(("Found later", f"{self._when(found.at)}. {about}{said}"))
        return facts

    def _about(self, person: UUID | None) -> str:
        known = {s.offender: self.faces[s.photo] for s in self.showings}
        known |= {suspect.person: face for suspect, face in self.suspects.items()}
        if person is None:
            return ""
        face = known.get(person)
        return f"About {(face and face.name) or f'person {person.hex[:8].upper()}'}. "

    def _lineup(self, lineup: Lineup) -> Facts:
        face, fair = self.suspects[lineup.suspect], lineup.fairness
        medium = "on paper" if lineup.on_paper else "self-administered on a screen"
        estimate = fair and (
            f"Simulated mock witnesses pick the suspect {fair['suspect_share']:.0%} of the time, "
            f"against {1 / len(lineup.order):.0%} by chance. Effective size: "
            f"{fair['effective_size']:.1f} of {len(lineup.order)}."
        )
        return [
            ("Suspect", face.name or face.withheld),
            *self._facts(
                {
                    "Grounds": lineup.grounds,
                    "Presentation": f"{lineup.get_mode_display()}, {medium}, in random order",
                    "Fairness (estimate)": estimate or "None: the suspect’s photo was not rated",
                    "Fillers matched on": ", ".join(fair["matched_on"]) if fair else "",
                    "Stands out on": ", ".join(fair["stands_out"]) if fair else "",
                    "Time to decide": "" if lineup.seconds is None else f"{lineup.seconds:.0f} s",
                }
            ),
        ]

    def _search(self, session: WitnessSession, search: Search) -> dict[str, Any]:
        facts = {"Catalogue": f"Version {session.catalogue.number}"}
        if result := search.result:
            covered = result.coverage
            facts |= {
                "Ranker": "None: by filters alone, newest first"
                if session.by_filters
                else result.model,
                "Photo predictions": f"Used, from {result.predictions}"
                if result.predictions
                else "Not used",
                "Feature set": str(session.feature_set or "The catalogue’s order"),
                "Filters": SearchFilters(**search.filters or {}).in_words().capitalize(),
                "People searched": f"{covered.remaining:,} of {covered.people:,}. "
                f"{covered.uncoded:,} had no coding and could not be covered.",
                "Gallery as at": f"Ledger position {result.position:,}",
            }
        with translation.override(session.language):
            asked = [(worded(session, q["feature"]), q) for q in search.questions if q["answered"]]
        return {
            "title": "Answers" if search.number == 1 else "Answers revised after seeing photos",
            "facts": list(facts.items()),
            "answers": [
                [
                    put.text,
                    put.low,
                    put.high,
                    f"{q['value'] or 'Don’t know'}{' (certain)' * q['certain']}",
                ]
                for put, q in asked
            ],
        }

    def _page(self, page: Page, lineup: Lineup | None) -> dict[str, Any]:
        answer = f"Answered {self._when(page.answered_at)}: “{page.get_verdict_display()}”."
        return {
            "number": page.number,
            "note": f"Shown {self._when(page.created_at)}. "
            + (answer if page.answered_at else "Not answered."),
            "photos": [self._photo(s, lineup) for s in self.showings if s.page_id == page.id],
        }

    def _photo(self, showing: Showing, lineup: Lineup | None) -> dict[str, Any]:
        """Only a suspect or a lead is named: the others are no part of the case."""
        face = self.faces[showing.photo]
        if lineup:
            is_suspect = showing.photo == lineup.members[0].photo
            role, name = ("Suspect", face.name) if is_suspect else ("Filler", "")
        else:
            role, name = f"Rank {showing.rank}", face.name if showing.verdict else ""
        return {
            "place": showing.place,
            "image": "placeholder" if face.withheld or not showing.sha256 else showing.sha256,
            "mark": Verdict(showing.verdict).label if showing.verdict else "",
            "picked": showing.verdict == Verdict.PICKED,
            "role": role,
            "name": face.withheld or name,
            "hash": "" if face.withheld else showing.sha256[:10],
        }

    def _own(self, session: WitnessSession, kind: type) -> list[Any]:
        return [r for r in self.records if r.stream == session.id and isinstance(r.event, kind)]

    def _facts(self, facts: dict[str, str]) -> Facts:
        return [(label, self.typed(value)) for label, value in facts.items() if value]

    def _name(self, witness: Witness) -> str:
        return f"Witness {self.witnesses.index(witness) + 1}" if self.redacted else witness.name

    def _when(self, moment: datetime | None) -> str:
        if moment is None:
            return ""
        local = moment.astimezone(self.act.department.zone)
        return f"{local.day} {local:%b %Y, %H:%M:%S}"


def _language(code: str) -> str:
    return str(translation.get_language_info(code)["name"])
