"""What a witness has said and seen."""

from uuid import UUID

from django.db.models import QuerySet

from mugshots.models import Photo
from retrieval.filters import SearchFilters
from retrieval.searches import Description
from witnesses.models import Page, Search, Showing, WitnessSession
from witnesses.terms import Kind, Waiver


def shown_to(witness: UUID) -> QuerySet[Showing]:
    return Showing.objects.filter(session__witness=witness)


def people_in(showings: QuerySet[Showing]) -> set[UUID]:
    """As recorded then and as filed now, since a merge gives the same face another id."""
    now = Photo.with_sealed.filter(id__in=showings.values("photo")).values_list("booking__offender")
    return {person for (person,) in showings.values_list("offender").union(now)}


def not_to_show(session: WitnessSession) -> set[UUID]:
    """Whoever this witness has seen, in any viewing or lineup, and a drill's absent target."""
    absent = {session.target} if session.target and session.target_absent else set()
    # A session trains only if the witness had seen nothing before it, which spares a query a step.
    if session.witness_id and not (session.trains or session.overrides.filter(kind=Waiver.REPEAT)):
        return people_in(shown_to(session.witness_id))
    return absent | (people_in(session.showings.all()) if session.photos_seen else set())


def photos_viewed(witness: UUID) -> int:
    """Across all of their viewings, so that starting another resets nothing."""
    return shown_to(witness).filter(session__kind=Kind.VIEWING).count()


def open_page(session: WitnessSession) -> Page | None:
    return session.pages.filter(verdict="").first()


def description_of(session: WitnessSession, search: Search) -> Description:
    return Description(
        catalogue=session.catalogue,
        incident=session.incident,
        answers=search.answers,
        certain=search.certain,
        filters=SearchFilters(**(session.filters if search.filters is None else search.filters)),
        excluded=not_to_show(session),
        seed=session.seed + search.number,
        by_filters=session.by_filters,
    )


def first_description(witness: UUID, perpetrator: UUID) -> dict[str, int]:
    """The first locked answer on each feature, up to the first that photos may have coloured."""
    searches = Search.objects.filter(
        session__witness=witness, session__perpetrator=perpetrator, session__closed_at__isnull=False
    )
    answers: dict[str, int] = {}
    for search in searches.defer("ranked").order_by("position"):
        answers = search.answers | answers
        if answers and search.model:
            break
    return answers


def pages_shown(session: WitnessSession) -> list[Page]:
    """Nothing until confidence is locked, so that no one can give feedback."""
    pages = session.pages.order_by("number").prefetch_related("showings")
    return list(pages) if session.is_closed else []
