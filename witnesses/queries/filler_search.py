"""Finding a lineup's fillers in the gallery, and judging the lineup that they make.

It gathers the records, and `witnesses.core.fillers` decides. Nothing here writes or logs.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Protocol
from uuid import UUID

from django.utils import timezone

from accounts.models import Department
from mugshots import storage
from mugshots.queries import current_catalogue, same_people
from retrieval import measuring, searches
from retrieval.core.photo_measures import Box, measure
from retrieval.core.roster_entries import SEX_LETTERS
from retrieval.filters import SearchFilters
from retrieval.models import MatrixRow
from retrieval.particulars import Particulars
from witnesses.core.fillers import choice
from witnesses.core.fillers.assessment import Findings, Flag
from witnesses.core.fillers.comparison import Comparison, Terms
from witnesses.core.fillers.covers import Changes
from witnesses.core.fillers.fairness import MockWitnesses
from witnesses.core.fillers.features import AT_A_GLANCE, Description
from witnesses.core.fillers.portraits import Portrait
from witnesses.events.fairness import FairnessEstimate
from witnesses.events.viewings import Shown
from witnesses.models import Case, Search, Suspect, WitnessSession
from witnesses.queries.filler_bars import known_to, possible_records
from witnesses.queries.nearest_photos import nearest_rows, showable_rows, shown_of
from witnesses.queries.portraits import PortraitReader, doubts_about
from witnesses.queries.sessions import people_seen
from witnesses.queries.vocabulary import vocabulary_of

# Of the best candidates that the background work has not yet measured, so many are read at once.
MOST_READ = 16
# People taken from a staff search, beside those of the pool who match it.
_FOUND = 100


@dataclass(frozen=True)
class Brief:
    """What fillers are chosen for. It needs no case, witness or suspect on record."""

    department: Department
    photo: Shown
    case: Case | None = None
    witness: UUID | None = None
    suspect: Suspect | None = None
    # The witness's confirmed answers, and their own words.
    description: Mapping[str, int] = field(default_factory=dict)
    words: str = ""
    # The sex, age and marks that they confirmed. By default, as first recorded.
    particulars: Particulars | None = None
    grey: bool = False
    covers: tuple[Box, ...] = ()
    # The suspect's photo as it will be shown, if that is not the stored file.
    image: bytes | None = None


class PeopleSearch(Protocol):
    def first(self, count: int) -> list[UUID]: ...
    def among(self, offenders: Sequence[UUID], /) -> list[UUID]: ...


@dataclass(frozen=True)
class Candidate:
    shown: Shown
    differs: tuple[str, ...]
    # The change in effective size, were they to take the place of filler 1, 2 and so on.
    effects: tuple[float, ...]
    # The number of the filler whom they would best replace.
    replaces: int

    @property
    def effect(self) -> float:
        return self.effects[self.replaces - 1] if self.effects else 0.0


@dataclass(frozen=True)
class Assessment:
    # By filler number, the labels of all in which they differ plainly from the suspect.
    differs: dict[int, tuple[str, ...]]
    flags: tuple[Flag, ...]
    # Why it needs an override, if it does.
    reasons: tuple[str, ...]
    fairness: FairnessEstimate

    @property
    def needs_override(self) -> bool:
        return bool(self.reasons)


def words_of(witness: UUID, perpetrator: UUID) -> str:
    """Their statements, from the sessions that have ended."""
    sessions = WitnessSession.objects.filter(
        witness=witness, perpetrator=perpetrator, closed_at__isnull=False
    )
    statements = sessions.order_by("position").values_list("statements", flat=True)
    return "\n".join(dict.fromkeys(each["text"] for own in statements for each in own))


class FillerSearch:
    """It keeps what it has read, so make one for each request."""

    def __init__(self, brief: Brief) -> None:
        self.brief, self._department = brief, brief.department
        self._case = brief.case or (brief.suspect.case if brief.suspect else None)
        today = self._department.day_of(timezone.now())
        self._day = self._case.occurred_on if self._case else today
        self._catalogue = current_catalogue(self._department.id)
        self._reader = PortraitReader(self._department, self._catalogue, self._day)
        self._portraits: dict[Shown, Portrait] = {}
        # Photos whose files are missing or altered.
        self._damaged: set[Shown] = set()
        self._checked: set[Shown] = set()
        self._reads_left = MOST_READ

    def suggested(self, count: int, keep: Sequence[Shown] = ()) -> list[Shown]:
        """Those in `keep`, and then the best others. Fewer only if the gallery has no more."""
        while True:
            people, comparison = self._compared(keep, self._pool)
            chosen = [people[row - 1] for row in choice.choose(comparison, count, _rows(keep))]
            self._check(chosen)
            if self._damaged.isdisjoint(chosen[len(keep) :]):
                return chosen

    def further(
        self, chosen: Sequence[Shown], count: int = 18, among: PeopleSearch | None = None
    ) -> list[Candidate]:
        """Who could take a filler's place, best first."""
        pool = self._pool
        if among is not None:
            matching = set(among.among([each.offender for each in pool]))
            found = nearest_rows(self._department, set(among.first(_FOUND)) - matching, self._day)
            pool = [*(each for each in pool if each.offender in matching), *self._usable(found)]
        (people, comparison), fillers = self._compared(chosen, pool), _rows(chosen)
        mock = MockWitnesses(comparison, len(chosen))
        others, candidates = choice.strangers(comparison, choice.in_order(comparison), fillers), []
        for row in islice(others, count):
            effects = mock.effects(fillers, row)
            best = effects.index(max(effects)) + 1 if effects else 1
            rounded = tuple(round(each, 2) for each in effects)
            candidates.append(
                Candidate(people[row - 1], comparison.differences(row), rounded, best)
            )
        return candidates

    def unfit(self, chosen: Sequence[Shown]) -> dict[int, str]:
        """By number, the fillers that no override admits, and why."""
        found = Findings(self._terms, self._members(chosen)).unfit
        now = showable_rows(self._department).filter(photo__in=[each.photo for each in chosen])
        owners = dict(now.values_list("photo", "offender"))
        for number, filler in enumerate(chosen, start=1):
            if filler.photo not in owners or not filler.sha256:
                found[number] = "may no longer be shown"
            elif filler in self._damaged:
                found[number] = "has a photo whose file is missing or altered"
            elif owners[filler.photo] in self._barred:
                found[number] = "is known to the witness or to the case"
        return dict(sorted(found.items()))

    def assess(self, chosen: Sequence[Shown]) -> Assessment:
        findings = Findings(self._terms, self._members(chosen))
        estimate = MockWitnesses(findings.comparison, len(chosen)).estimate(findings.rows)
        fairness = FairnessEstimate(
            **{name: round(value, 3) for name, value in vars(estimate).items()},
            members=len(chosen) + 1,
            stands_out=findings.stands_out,
            matched_on=findings.matched_on,
            unlike_on=findings.unlike_on,
            not_assessed=findings.not_assessed,
            basis=findings.basis,
        )
        return Assessment(findings.differs, findings.flags, findings.reasons, fairness)

    @cached_property
    def _terms(self) -> Terms:
        brief = self.brief
        particulars = brief.particulars or self._particulars()
        description = Description(brief.description, particulars.said())
        if brief.words:
            vocabulary = vocabulary_of(self._catalogue, also=AT_A_GLANCE)
            description = description.with_words(brief.words, vocabulary)
        changes = Changes(brief.grey, tuple(brief.covers))
        return Terms(self._reader.features, self._suspect(), description, changes)

    def _suspect(self) -> Portrait:
        brief, reader, department = self.brief, self._reader, self._department
        if rows := list(showable_rows(department).filter(photo=brief.photo.photo)):
            portrait = replace(reader.read(rows)[0], marks=reader.marks_of(rows[0].offender))
        else:
            portrait = reader.blank(brief.suspect.sex if brief.suspect else "")
        if brief.suspect:
            portrait = portrait.rated(reader.features.row(brief.suspect.looks))
        others = self._own_records - portrait.identities
        doubts = doubts_about(others).values() if others else ()
        sha256 = brief.photo.sha256
        measures = measure(brief.image) if brief.image else measuring.read(department.id, sha256)
        identities = portrait.identities.union(self._own_records, [sha256], *doubts)
        return replace(portrait, identities=identities, measures=measures)

    def _particulars(self) -> Particulars:
        """The sex, age and marks that the witness first confirmed of this perpetrator."""
        brief = self.brief
        if brief.witness is None:
            return Particulars()
        own = Search.objects.filter(session__witness=brief.witness).exclude(session__closed_at=None)
        if brief.suspect:
            own = own.filter(session__perpetrator=brief.suspect.perpetrator_id)
        elif not self._case or self._case.perpetrators.count() > 1:
            return Particulars()
        said = own.order_by("position").values_list("particulars", flat=True)
        return next(filter(None, (Particulars(**each) for each in said)), Particulars())

    @cached_property
    def _own_records(self) -> set[UUID]:
        if self.brief.suspect:
            return possible_records(self.brief.suspect)
        return same_people(self._department.id, [self.brief.photo.offender])

    @cached_property
    def _barred(self) -> set[UUID]:
        """A filler is unknown to the witness, and neither a suspect nor a lead in the case."""
        known = people_seen(self.brief.witness) if self.brief.witness else set()
        if self._case:
            known |= known_to(self._case, self.brief.suspect)
        return same_people(self._department.id, known)

    @cached_property
    def _pool(self) -> list[Shown]:
        """The ranker finds them in the whole gallery, coded or not."""
        keys: set[int] = set()
        for seed, ranking in enumerate(choice.rankings(self._terms)):
            wanted = searches.Description(
                self._catalogue,
                self._day,
                answers=ranking.answers,
                filters=SearchFilters(sex=SEX_LETTERS[ranking.sex]),
                excluded=self._barred | self._own_records,
                # So that the same people are not everyone's fillers.
                seed=self.brief.photo.photo.int % 2**48 + seed,
                particulars=Particulars.of(ranking.said),
            )
            keys.update(searches.rank(wanted, count=choice.POOL).photos)
        rows = showable_rows(self._department).filter(key__in=keys)
        return self._usable(list(rows.order_by("key")))

    def _usable(self, rows: Sequence[MatrixRow]) -> list[Shown]:
        faceless = self._reader.faceless(rows)
        rows = [r for r in rows if r.offender not in self._barred and r.photo_id not in faceless]
        new = [row for row in rows if shown_of(row) not in self._portraits]
        self._portraits.update(zip(map(shown_of, new), self._reader.read(new), strict=True))
        return [shown_of(row) for row in rows]

    def _members(self, chosen: Sequence[Shown]) -> list[Portrait]:
        """Nothing is read of one who may no longer be shown."""
        if new := [each for each in chosen if each not in self._portraits]:
            rows = list(showable_rows(self._department).filter(photo__in=[e.photo for e in new]))
            read = dict(zip((row.photo_id for row in rows), self._reader.read(rows), strict=True))
            for each in new:
                self._portraits[each] = read.get(each.photo) or self._reader.blank()
            self._checked.update(each for each in new if each.photo not in read)
        self._check(chosen)
        return [self._portraits[each] for each in chosen]

    def _compared(
        self, chosen: Sequence[Shown], pool: Sequence[Shown]
    ) -> tuple[list[Shown], Comparison]:
        """Row 1 is the first of those chosen. The best few are measured, if they were not."""
        self._members(chosen)

        def compare() -> tuple[list[Shown], Comparison]:
            people = [*chosen, *(each for each in pool if each not in self._damaged)]
            return people, Comparison(self._terms, [self._portraits[each] for each in people])

        people, comparison = compare()
        if not self._reads_left or all(each.measures for each in comparison.people[1:]):
            return people, comparison
        best = (people[row - 1] for row in choice.in_order(comparison))
        unread = [each for each in best if not self._portraits[each].measures][: self._reads_left]
        self._reads_left -= len(unread)
        for each in unread:
            self._measure(each)
        return compare()

    def _check(self, chosen: Iterable[Shown]) -> None:
        """A measure, stored or remembered, does not show that the file is still whole."""
        for each in set(chosen) - self._checked:
            self._checked.add(each)
            if not storage.is_sound(self._department.id, each.sha256):
                self._damaged.add(each)
            elif not self._portraits[each].measures:
                self._measure(each)

    def _measure(self, photo: Shown) -> None:
        measures = measuring.read(self._department.id, photo.sha256)
        self._portraits[photo] = replace(self._portraits[photo], measures=measures)
        if not measures:
            self._damaged.add(photo)


def _rows(chosen: Sequence[Shown]) -> list[int]:
    return list(range(1, len(chosen) + 1))
