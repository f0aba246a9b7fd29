"""What a case's viewings point to. Lineups and drills never produce a lead."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from ledger.refusals import Conflict, NotFound
from mugshots.events.catalogue import CatalogueEntry
from mugshots.models import Photo
from mugshots.queries import current_catalogue, holders
from retrieval import explanations
from witnesses.models import Case, Perpetrator, Showing, Suspect, Witness, WitnessSession
from witnesses.queries.access import staff_session
from witnesses.queries.adjudications import Findings, LatestFinding
from witnesses.queries.faces import Face, faces
from witnesses.queries.sessions import description_of, first_descriptions
from witnesses.terms import CLOSED, Kind, Verdict


@dataclass(frozen=True)
class Lead:
    """One person, and every time that a witness picked them or found them similar."""

    face: Face
    perpetrator: Perpetrator
    # Picks first.
    showings: list[Showing]
    standing: LatestFinding
    suspected: bool

    @property
    def picked(self) -> bool:
        return self.showings[0].verdict == Verdict.PICKED

    @property
    def witnesses(self) -> int:
        """How many picked them. A resemblance is no agreement."""
        return len({s.session.witness_id for s in self.showings if s.verdict == Verdict.PICKED})


@dataclass(frozen=True)
class Comparison:
    feature: CatalogueEntry
    # One for each witness compared.
    answers: list[int | None]

    @property
    def spread(self) -> int:
        given = [answer for answer in self.answers if answer]
        return max(given) - min(given)


@dataclass(frozen=True)
class WitnessAgreement:
    perpetrator: Perpetrator
    witnesses: list[Witness]
    comparisons: list[Comparison]

    @property
    def agreed(self) -> int:
        return sum(comparison.spread <= 1 for comparison in self.comparisons)


def leads(sessions: QuerySet[WitnessSession]) -> list[Lead]:
    """Picks first, and last whoever is ruled out. Nothing until confidence is locked."""
    ended = sessions.filter(kind=Kind.VIEWING, stage__in=CLOSED)
    marked = list(
        Showing.objects.filter(session__in=ended)
        .exclude(verdict="")
        .select_related("page", "session__witness", "session__perpetrator")
        .order_by("verdict", "position", "place")
    )
    if not marked:
        return []
    department = marked[0].department_id
    known = faces(department, [showing.photo for showing in marked])
    roles = {id for each in marked if (id := each.session.perpetrator_id)}
    findings = Findings(department, roles, [showing.offender for showing in marked])
    named = list(Suspect.objects.filter(perpetrator__in=roles, cleared=False))
    merged = holders(department, [each.person for each in named])
    suspected = {(each.perpetrator_id, merged.get(each.person, each.person)) for each in named}
    found: dict[tuple[UUID, UUID], Lead] = {}
    for showing in marked:
        face, role = known[showing.photo], showing.session.perpetrator
        assert role
        key = role.id, face.offender.id if face.offender else showing.photo
        if key not in found:
            standing = findings.of(role.id, [key[1] if face.offender else showing.offender])
            found[key] = Lead(face, role, [], standing, key in suspected)
        found[key].showings.append(showing)
    return sorted(found.values(), key=lambda lead: (lead.standing.ruled_out, -lead.witnesses))


def leads_of(session: WitnessSession) -> list[Lead]:
    return leads(WitnessSession.objects.filter(id=session.id))


def agreements(case: Case) -> list[WitnessAgreement]:
    """For each perpetrator, the features that at least two witnesses described, closest first."""
    described: dict[Perpetrator, dict[Witness, dict[str, int]]] = defaultdict(dict)
    first = first_descriptions(case.sessions.all())
    for session in case.sessions.select_related("witness", "perpetrator").order_by("position"):
        role, witness = session.perpetrator, session.witness
        assert role and witness
        if answers := first.get((witness.id, role.id)):
            described[role][witness] = answers
    found, entries = [], current_catalogue(case.department_id).entries
    for role, by_witness in described.items():
        comparisons = [
            Comparison(entry, [answers.get(key) for answers in by_witness.values()])
            for key, entry in entries.items()
            if sum(key in answers for answers in by_witness.values()) > 1
        ]
        if comparisons:
            comparisons.sort(key=lambda comparison: comparison.spread)
            found.append(WitnessAgreement(role, list(by_witness), comparisons))
    return found


def why_ranked(act: Act, showing: Showing) -> list[explanations.Reason]:
    """It shows the person's codings, so it is logged as a reading of their record."""
    session, search = staff_session(act, showing.session_id), showing.page.search
    if not session.is_closed:
        raise Conflict("The ranking stays hidden until the witness session has ended.")
    if search is None or search.result is None or session.by_filters:
        raise Conflict("These photos were not ranked.")
    photo = Photo.objects.filter(id=showing.photo).first()
    if photo is None:
        raise NotFound("This person's record is no longer held.")
    log_access(act, what=Access.What.READ, subject=showing.offender, case=session.case_id)
    return explanations.explain(description_of(session, search), search.result, photo)
