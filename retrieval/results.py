"""What a search returns, in the form that events keep."""

from ledger.registry import Value

# Stands where a ranker's name would, in a viewing by filters alone.
BY_FILTERS = "filters"
# Stands where a filter's name would, for those who pass the filters but were shown before.
SEEN = "already_seen"


class SearchCoverage(Value):
    """Counts of people. `removed` says how many each filter would remove on its own."""

    people: int
    uncoded: int
    remaining: int
    removed: dict[str, int]

    @property
    def seen(self) -> int:
        return self.removed.get(SEEN, 0)


class Result(Value):
    position: int
    model: str
    coverage: SearchCoverage
    # The order, best first: each person and their photo, by the position of the event that
    # created the record.
    people: tuple[int, ...]
    photos: tuple[int, ...]
    # As `Norms.packed` writes them.
    norms: str = ""
    target_rank: float | None
    by_worker: bool
    # The model whose predictions from photos took part, if any did.
    predictions: str = ""
