"""What a lineup is for, and the search for its fillers."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from uuid import UUID

from accounts.acts import Act
from ledger.refusals import Conflict, Invalid
from mugshots.models import Offender
from mugshots.queries import same_people
from witnesses.events.viewings import Shown
from witnesses.models import Case, Lineup, Perpetrator, Suspect, Witness
from witnesses.queries.access import find
from witnesses.queries.filler_search import Brief, FillerSearch, words_of
from witnesses.queries.lineup_photos import cropped
from witnesses.queries.nearest_photos import nearest_photo, photo_of
from witnesses.queries.sessions import first_description


@dataclass(frozen=True)
class Plan:
    """Those of a new lineup's records that exist already."""

    case: Case | None
    witness: Witness | None
    perpetrator: Perpetrator | None
    suspect: Suspect | None
    # Someone from the gallery, who may be yet to be named as a suspect.
    offender: Offender | None
    # Another witness's lineup, whose photos this one is to have.
    like: Lineup | None

    @classmethod
    def of(
        cls,
        act: Act,
        *,
        case: UUID | None = None,
        witness: UUID | None = None,
        perpetrator: int | None = None,
        suspect: UUID | None = None,
        offender: UUID | None = None,
        like: UUID | None = None,
    ) -> "Plan":
        """Each record brings those that it implies."""
        original = find(act, Lineup, like) if like else None
        named = find(act, Suspect, suspect) if suspect else original.suspect if original else None
        viewer = find(act, Witness, witness) if witness else None
        person = act.find(Offender, offender) if offender else None
        cases = {each.case for each in (original, named, viewer) if each}
        cases.update([find(act, Case, case)] if case else [])
        if len(cases) > 1:
            raise Invalid("The suspect belongs to another case.", field="suspect")
        if (person and named) or (original and named != original.suspect):
            raise Invalid("Say in only one way who the suspect is.", field="suspect")
        row = cases.pop() if cases else None
        role = named.perpetrator if named else None
        if role and perpetrator not in (None, role.number):
            raise Invalid("They are suspected as another perpetrator.", field="perpetrator")
        if row and not role:
            role, named = _role_in(row, perpetrator, person)
        return cls(row, viewer, role, named, person, original)

    def photo(self, incident: date | None = None) -> Shown | None:
        """The suspect's photo nearest the incident. None if they have none that may be shown."""
        with suppress(Conflict):
            if self.suspect:
                return photo_of(self.suspect)
            if self.offender:
                day = self.case.occurred_on if self.case else incident
                return nearest_photo(self.offender.department, self.offender.id, day)
        return None

    @cached_property
    def description(self) -> Mapping[str, int]:
        if not (self.witness and self.perpetrator):
            return {}
        return first_description(self.witness.id, self.perpetrator.id)

    @cached_property
    def words(self) -> str:
        if not (self.witness and self.perpetrator):
            return ""
        return words_of(self.witness.id, self.perpetrator.id)

    @property
    def is_described(self) -> bool:
        return bool(self.words or self.description)

    @cached_property
    def draft(self) -> Lineup | None:
        """A lineup of this suspect that is waiting for this witness."""
        return (
            newest_draft(self.witness.id, self.suspect.id)
            if self.witness and self.suspect
            else None
        )


def _role_in(
    case: Case, number: int | None, person: Offender | None
) -> tuple[Perpetrator | None, Suspect | None]:
    """The perpetrator, if only one can be meant, and the person as a suspect for them."""
    roles = list(case.perpetrators.filter(**{} if number is None else {"number": number}))
    people = same_people(case.department_id, [person.id]) if person else ()
    named = list(case.suspects.filter(offender__in=people, perpetrator__in=roles, cleared=False))
    if len({each.perpetrator_id for each in named}) == 1:
        return named[0].perpetrator, named[0]
    return roles[0] if len(roles) == 1 else None, None


def newest_draft(witness: UUID, suspect: UUID) -> Lineup | None:
    drafts = Lineup.objects.filter(witness=witness, suspect=suspect, session=None, discarded=False)
    return drafts.order_by("position").last()


def search_for(lineup: Lineup) -> FillerSearch:
    """It also judges the lineup. Make one for each request, since it keeps what it has read."""
    brief = Brief(
        lineup.department,
        lineup.members[0],
        case=lineup.case,
        witness=lineup.witness_id,
        suspect=lineup.suspect,
        description=lineup.description,
        words=words_of(lineup.witness_id, lineup.suspect.perpetrator_id),
        grey=lineup.grey,
        covers=tuple(spot.box for spot in lineup.spots),
        image=cropped(lineup),
    )
    return FillerSearch(brief)
