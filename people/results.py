"""One page of a staff search, for the desk and the API alike. It is no witness's viewing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from ledger.refusals import NotFound
from mugshots.models import Catalogue, Offender
from mugshots.queries import current_catalogue
from mugshots.search.filters import PeopleFilters
from mugshots.search.finding import MOST, Reason, Search
from mugshots.search.people import Person
from people import recorded_looks
from people.descriptions import Looks
from retrieval import queries, searches
from retrieval.filters import SearchFilters

PAGE_SIZE = 24
# How far down the gallery's order a description is followed for people who match the text too.
_DEEPEST = 600


@dataclass(frozen=True)
class Question:
    text: str = ""
    filters: PeopleFilters = field(default_factory=PeopleFilters)
    looks: Looks = field(default_factory=Looks)
    # An offender whose looks stand for a description.
    like: UUID | None = None

    def __bool__(self) -> bool:
        return bool(self.text or self.filters or self.looks or self.like)


@dataclass(frozen=True)
class Result:
    person: Person
    photo: UUID | None
    reasons: Sequence[Reason]


@dataclass(frozen=True)
class Page:
    results: Sequence[Result]
    has_next: bool
    # On the last page: more people may match than a search lists.
    incomplete: bool
    # What the people were ranked by, and whose looks those are.
    looks: Looks
    like: Result | None


def find(act: Act, question: Question, *, start: int, count: int, case: UUID | None) -> Page:
    """It is logged, without what was typed: that could name someone who is later expunged."""
    search, department = Search(act, question.text, question.filters), act.department
    described = bool(question.looks or question.like)
    catalogue = current_catalogue(department.id) if described else None
    looks, like = question.looks, None
    if catalogue and question.like:
        like, theirs = _example(act, search, catalogue, question.like)
        looks = looks.over(theirs)
    note = "people who look like one person" if like else "people, by description" * described
    subject = like.person.id if like else None
    log_access(act, what=Access.What.SEARCHED, subject=subject, case=case, note=note)

    end = min(start + count, MOST)
    if catalogue:
        ids = _ranked(act, search, question, catalogue, looks, subject, end + 1)
    else:
        ids = search.first(end + 1)
    people = search.people(ids[start:end])
    faces = recorded_looks.faces_of(department, people)
    reasons = [search.reasons(person) for person in people]
    if catalogue:
        recorded = recorded_looks.looks_of(catalogue, department, people, faces, act.today)
        for each, own in zip(reasons, recorded, strict=True):
            each += recorded_looks.reasons(catalogue, looks, own)
    results = [_result(*each, faces) for each in zip(people, reasons, strict=True)]
    has_next = len(ids) > end and end < MOST
    return Page(
        results, has_next, not has_next and (search.incomplete or len(ids) > end), looks, like
    )


def _result(
    person: Person, reasons: Sequence[Reason], faces: dict[UUID, list[recorded_looks.Face]]
) -> Result:
    return Result(person, next((face.photo for face in faces[person.id]), None), reasons)


def _example(act: Act, search: Search, catalogue: Catalogue, id: UUID) -> tuple[Result, Looks]:
    if not (people := search.people([act.find(Offender, id).holder_id])):
        raise NotFound("This person has only juvenile bookings, which are not searched.")
    faces = recorded_looks.faces_of(act.department, people)
    (looks,) = recorded_looks.looks_of(catalogue, act.department, people, faces, act.today)
    return _result(people[0], [], faces), looks


def _ranked(
    act: Act,
    search: Search,
    question: Question,
    catalogue: Catalogue,
    looks: Looks,
    but: UUID | None,
    count: int,
) -> list[UUID]:
    """By the ranker that witnesses' searches use, so recorded race plays no part in the order."""
    if not looks:
        return []
    filters = question.filters
    description = searches.Description(
        catalogue,
        act.today,
        looks.answers,
        filters=SearchFilters(
            **filters.model_dump(include=set(SearchFilters.model_fields) - {"marks"})
        ),
        excluded=[but] if but else [],
        particulars=looks.particulars,
    )
    matches = [id for id in search.candidates() if id != but] if question.text or filters else None
    found: list[UUID] = []
    if matches is None or search.overflowed:
        # The index gave only some of those who match, so the best may not be among them.
        ranking = searches.rank(description, count=_DEEPEST if matches else count)
        best = [each.offender for each in queries.candidates(act.department, ranking.photos)]
        found = search.among(best, count)
    if matches and len(found) < count:
        rest = [*dict.fromkeys([*searches.order(description, matches), *matches])]
        found += search.among([id for id in rest if id not in found], count - len(found))
    return found
