"""What later proved true of a person, over all the sessions about one perpetrator."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from mugshots.queries import holders
from witnesses.models import Case, Perpetrator, Suspect, WitnessSession
from witnesses.queries.faces import Face, named, suspect_faces
from witnesses.queries.identities import identities
from witnesses.terms import Finding

DECIDED = (Finding.EXCLUDED, Finding.CONFIRMED)


@dataclass(frozen=True)
class LatestFinding:
    # Empty if there is none. Where sessions disagree, an exclusion prevails.
    finding: str
    # Independently of any pick, since nothing else counts as truth.
    another_confirmed: bool

    @property
    def ruled_out(self) -> bool:
        return self.finding == Finding.EXCLUDED or (self.another_confirmed and not self.finding)

    def __str__(self) -> str:
        if self.finding:
            return Finding(self.finding).label
        return "Someone else was confirmed" * self.another_confirmed

    def in_words(self, person: Face, role: str) -> str:
        """Empty if nothing is known."""
        if self.finding:
            return finding_in_words(self.finding, person, role)
        return f"someone else was confirmed as {role}" * self.another_confirmed


class Findings:
    """About some perpetrators, in two queries. `people` are the ids that will be asked about."""

    def __init__(self, department: UUID, roles: Collection[UUID], people: Collection[UUID]) -> None:
        decided = WitnessSession.objects.filter(perpetrator__in=roles, finding__in=DECIDED)
        self._decided = list(decided.only("perpetrator", "finding", "finding_about", "independent"))
        about = [each.finding_about for each in self._decided if each.finding_about]
        self._holders = holders(department, [*people, *about])

    def of(
        self, role: UUID, people: Collection[UUID], besides: WitnessSession | None = None
    ) -> LatestFinding:
        """`people` are ids of the one person. With `besides`, only what that session omits."""
        ids = {self._holders.get(id, id) for id in people}
        said = besides and self._gist(besides)
        found = [
            (*self._gist(each), each.independent)
            for each in self._decided
            if each.perpetrator_id == role and self._gist(each) != said
        ]
        own = {finding for finding, about, _ in found if about in ids}
        return LatestFinding(
            finding=next((each.value for each in DECIDED if each in own), ""),
            another_confirmed=any(
                finding == Finding.CONFIRMED and independent and about not in ids
                for finding, about, independent in found
            ),
        )

    def _gist(self, session: WitnessSession) -> tuple[str, UUID | None]:
        about = session.finding_about
        return session.finding, about and self._holders.get(about, about)


def latest_finding(role: Perpetrator, people: Collection[UUID]) -> LatestFinding:
    """`people` are ids of the one person. Those merged with them are found here."""
    return Findings(role.department_id, [role.id], people).of(role.id, people)


def is_excluded(suspect: Suspect) -> bool:
    return latest_finding(suspect.perpetrator, identities(suspect)).finding == Finding.EXCLUDED


def suspects_of(case: Case) -> list[tuple[Suspect, Face, LatestFinding]]:
    suspects = suspect_faces(case)
    roles, people = [s.perpetrator_id for s, _ in suspects], [s.person for s, _ in suspects]
    findings = Findings(case.department_id, roles, people)
    return [(s, face, findings.of(s.perpetrator_id, [s.person])) for s, face in suspects]


def finding_in_words(finding: str, person: Face | None, role: str) -> str:
    if finding != Finding.UNRESOLVED and person:
        return f"{named(person)} was {finding} as {role}"
    return f"it is unresolved {f'whether {named(person)} is' if person else 'who is'} {role}"
