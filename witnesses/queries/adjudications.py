"""What later proved true of a person, over all the sessions about one perpetrator."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from mugshots.queries import same_people
from witnesses.models import Case, Perpetrator, Suspect
from witnesses.queries.faces import Face, named, suspect_faces
from witnesses.terms import Finding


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


def latest_finding(role: Perpetrator, people: Collection[UUID]) -> LatestFinding:
    """`people` are ids of the one person. Those merged with them are found here."""
    decided, rows = (Finding.EXCLUDED, Finding.CONFIRMED), role.findings
    ids = same_people(role.department_id, people) if rows else set()
    own = {finding for finding, about, _ in rows if about in ids}
    return LatestFinding(
        finding=next((each.value for each in decided if each in own), ""),
        another_confirmed=any(
            finding == Finding.CONFIRMED and independent and about not in ids
            for finding, about, independent in rows
        ),
    )


def suspects_of(case: Case) -> list[tuple[Suspect, Face, LatestFinding]]:
    return [
        (suspect, face, latest_finding(suspect.perpetrator, [suspect.person]))
        for suspect, face in suspect_faces(case)
    ]


def finding_in_words(finding: str, person: Face | None, role: str) -> str:
    if finding != Finding.UNRESOLVED and person:
        return f"{named(person)} was {finding} as {role}"
    return f"it is unresolved {f'whether {named(person)} is' if person else 'who is'} {role}"
