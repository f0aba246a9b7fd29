"""SQL that lets PostgreSQL hand over many rows' worth of numbers in a few."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import Aggregate, BinaryField, Count, Expression, Func, IntegerField, QuerySet
from django.db.models.expressions import Combinable
from numpy.typing import NDArray


class _Packed(Aggregate):
    template = "string_agg(float8send(coalesce((%(expressions)s)::float8, 'NaN')), '')"
    output_field = BinaryField()


def packed_columns(rows: QuerySet, *columns: str | Expression | Combinable) -> NDArray[np.float64]:
    """Shape (columns, rows), in no particular order of rows. NULL becomes NaN."""
    found = rows.aggregate(**{f"packed{i}": _Packed(each) for i, each in enumerate(columns)})
    return np.array([np.frombuffer(each or b"", ">f8") for each in found.values()], np.float64)


def band(column: str | Combinable, starts: Sequence[int]) -> Func:
    """The index of the last of `starts` that the column reaches, or -1 if it reaches none."""
    listed = ", ".join(f"{start:d}" for start in starts)
    template = f"width_bucket((%(expressions)s)::int8, ARRAY[{listed}]::int8[]) - 1"
    return Func(column, template=f"({template})", output_field=IntegerField())


def counts(facts: QuerySet, *keys: Any) -> list[tuple[Any, ...]]:
    """A row for each combination of the keys, with its count last."""
    return list(facts.values_list(*keys).annotate(count=Count("*")).order_by())
