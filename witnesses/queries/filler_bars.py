"""Who can be no filler because of who they are, however they look (rules 14 and 15)."""

from itertools import permutations
from uuid import UUID

from django.db.models import Q

from mugshots.core.keys import folded
from mugshots.models import Offender
from witnesses.models import Case, Showing, Suspect, WitnessSession
from witnesses.queries.identities import identities
from witnesses.queries.links import series_of
from witnesses.queries.sessions import people_in
from witnesses.terms import CLOSED, Kind

_MOST_NAMES = 5


def possible_records(suspect: Suspect) -> set[UUID]:
    """Every id that is the suspect's. Someone who was never booked may be any namesake."""
    if suspect.offender:
        return identities(suspect)
    words = list(filter(None, map(folded, suspect.name.replace(",", " ").split())))
    names = [" ".join(pair) for pair in permutations(words[:_MOST_NAMES], 2)]
    namesakes = Offender.objects.filter(department=suspect.department_id, name_key__in=names)
    return identities(suspect) | set(namesakes.values_list("id", flat=True))


def known_to(case: Case, suspect: Suspect | None) -> set[UUID]:
    """Its leads and other suspects, and its linked cases'. A picked filler is no lead."""
    series = series_of(case.id)
    sessions = WitnessSession.objects.filter(case__in=series)
    ended = sessions.filter(stage__in=CLOSED).exclude(kind=Kind.LINEUP)
    suspects = Suspect.objects.filter(case__in=series).select_related("case")
    return {
        *people_in(Showing.objects.filter(~Q(verdict=""), session__in=ended)),
        *(person for each in suspects if each != suspect for person in identities(each)),
        *filter(None, sessions.values_list("finding_about", flat=True)),
    }
