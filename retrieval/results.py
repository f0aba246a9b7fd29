"""What a search returns, in the form that events keep."""

from uuid import UUID

from ledger.registry import Value

# Stands where a ranker's name would, in a viewing by filters alone.
BY_FILTERS = "filters"


class Coverage(Value):
    """Counts of people. `removed` says how many each filter would remove on its own."""

    people: int
    uncoded: int
    remaining: int
    removed: dict[str, int]


class Candidate(Value):
    offender: UUID
    photo: UUID


class Result(Value):
    position: int
    model: str
    coverage: Coverage
    order: tuple[Candidate, ...]
    # How the gallery's codes were spread on each answered feature, packed by `shares.pack`.
    shares: str = ""
    target_rank: float | None
    by_worker: bool
    # The model whose predictions from photos took part, if any did.
    predictions: str = ""
