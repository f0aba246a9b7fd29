"""What a witness has said and seen."""

from typing import Any
from uuid import UUID

from django.db.models import F, Max, QuerySet

from accounts.acts import Act
from ledger.queries import history
from mugshots.models import Photo
from retrieval.filters import SearchFilters
from retrieval.searches import Description
from witnesses.events.sessions import ConditionsRecorded
from witnesses.models import Page, Perpetrator, Search, Showing, Suspect, Witness, WitnessSession
from witnesses.queries.identities import identities
from witnesses.queries.links import records_of
from witnesses.terms import Kind, Verdict, Waiver


def shown_to(witness: UUID) -> QuerySet[Showing]:
    """In every case into which, or from which, they were carried."""
    return Showing.objects.filter(session__witness__in=records_of(witness))


def people_in(showings: QuerySet[Showing]) -> set[UUID]:
    """As recorded then and as filed now, since a merge gives the same face another id."""
    now = Photo.with_sealed.filter(id__in=showings.values("photo")).values_list("booking__offender")
    return {person for (person,) in showings.values_list("offender").union(now)}


def people_seen(witness: UUID) -> set[UUID]:
    """With the gallery's record of anyone whom they saw as a suspect who was never booked."""
    seen = people_in(shown_to(witness))
    return seen.union(*map(identities, Suspect.objects.filter(id__in=seen)))


def has_seen(witness: UUID, suspect: Suspect, sha256: str) -> bool:
    """In any photo of theirs, or in the image `sha256` under anyone's name."""
    seen, people = shown_to(witness), identities(suspect)
    return (
        not people.isdisjoint(people_in(seen))
        or seen.filter(sha256__in=[sha256, *suspect.files]).exists()
    )


def already_seen(session: WitnessSession) -> set[UUID]:
    """Whoever this witness has seen in any viewing or lineup: under an override, in this one."""
    # A session trains only if the witness had seen nothing before it, which spares a query a step.
    if session.witness_id and not (session.trains or session.overrides.filter(kind=Waiver.REPEAT)):
        return people_seen(session.witness_id)
    return people_in(session.showings.all()) if session.photos_seen else set()


def absent_target(session: WitnessSession) -> set[UUID]:
    return {session.target} if session.target and session.target_absent else set()


def ranks_passed(session: WitnessSession) -> int:
    """How far down the current search's order the witness has looked."""
    if not session.photos_seen:
        return 0
    shown = session.showings.filter(page__search=session.search.id)
    return int(shown.aggregate(rank=Max("rank"))["rank"] or 0)


def photos_viewed(witness: UUID) -> int:
    """Across all of their viewings, so that starting another resets nothing."""
    return shown_to(witness).filter(session__kind=Kind.VIEWING).count()


def page_left_unanswered(session: WitnessSession) -> Page | None:
    """The last page, if the witness left it to change their answers or to stop."""
    last = session.pages.order_by("number").last() if session.photos_seen else None
    return last if last and last.verdict == Verdict.UNANSWERED else None


def earlier_conditions(
    witness: Witness, perpetrator: Perpetrator, besides: WitnessSession | None = None
) -> dict[str, Any]:
    """How they saw one person does not change from one session to the next."""
    noted = witness.sessions.filter(perpetrator=perpetrator, conditions__isnull=False)
    last = noted.exclude(id__in=[besides.id] if besides else []).order_by("position").last()
    kept = ("view", "distance_m", "duration_seconds", "familiarity")
    return {name: last.conditions[name] for name in kept} if last and last.conditions else {}


def noted_by_others(act: Act, session: WitnessSession) -> bool:
    """Whether anyone but this user has recorded its conditions."""
    noted = history(act.department.id, [session.id]).filter(type=ConditionsRecorded.event_type)
    return noted.exclude(actor=act.stamp.actor).exists()


def description_of(session: WitnessSession, search: Search) -> Description:
    return Description(
        catalogue=session.catalogue,
        incident=session.incident,
        answers=search.answers,
        certain=search.certain,
        filters=SearchFilters(**(session.filters if search.filters is None else search.filters)),
        excluded=absent_target(session),
        seen=already_seen(session),
        seed=session.seed + search.number,
        by_filters=session.by_filters,
        particulars=search.said,
    )


def first_description(witness: UUID, perpetrator: UUID) -> dict[str, int]:
    own = WitnessSession.objects.filter(witness=witness, perpetrator=perpetrator)
    return first_descriptions(own).get((witness, perpetrator), {})


def first_descriptions(
    sessions: QuerySet[WitnessSession],
) -> dict[tuple[UUID, UUID], dict[str, int]]:
    """The first locked answer on each feature, up to the first that photos may have coloured.

    They are by witness and perpetrator.
    """
    searches = Search.objects.filter(session__in=sessions.exclude(closed_at=None))
    searches = searches.annotate(by=F("session__witness"), of=F("session__perpetrator"))
    found: dict[tuple[UUID, UUID], dict[str, int]] = {}
    coloured = set()
    for search in searches.defer("ranked").order_by("position"):
        if (key := (search.by, search.of)) not in coloured:
            found[key] = search.answers | found.get(key, {})
            if found[key] and search.model:
                coloured.add(key)
    return found


def pages_shown(session: WitnessSession) -> list[Page]:
    """Nothing until confidence is locked, so that no one can give feedback."""
    pages = session.pages.order_by("number").prefetch_related("showings")
    return list(pages) if session.is_closed else []
