"""A model's parameters as JSON data, and back."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np

FORMAT = 2
_RENAMED_SINCE_FORMAT_1 = {
    "reader": "coding_model",
    "response": "answer_model",
    "sight": "predictions",
}
_DECIMALS = 5

T = TypeVar("T")


def rounded(value: T) -> T:
    """Without the last digits, in which one machine's linear algebra differs from another's."""
    return revive(type(value), flatten(value, _DECIMALS))


def flatten(value: Any, decimals: int | None = None) -> Any:
    """Nested dataclasses of arrays and numbers, as JSON data."""
    if is_dataclass(value):
        return {each.name: flatten(getattr(value, each.name), decimals) for each in fields(value)}
    array = np.asarray(value)
    if decimals is not None and array.dtype.kind == "f":
        # Adding zero turns -0.0, which PostgreSQL's JSON cannot hold, into 0.0.
        array = array.astype(np.float64).round(decimals) + 0.0
    return (
        {"shape": list(array.shape), "values": array.ravel().tolist()}
        if array.ndim
        else array.item()
    )


def revive(kind: Any, data: Any) -> Any:
    """The inverse of `flatten`, guided by the type annotations. Other keys are ignored."""
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(
            **{name: revive(hint, data[name]) for name, hint in get_type_hints(kind).items()}
        )
    if kind in (int, float):
        return kind(data)
    (dtype,) = get_args(get_args(kind)[1])
    return np.array(data["values"], dtype=dtype).reshape(data["shape"])


def from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    """A stored model of format 1 under today's names. `revive` ignores its further parameters."""
    data = _renamed(data)
    if "learned" in data and data["learned"]["shared"]["values"]:
        # A model that allowed for a witness's lean never took a description for a poor view.
        signs = data["learned"]["poor_view"]["signs"]
        signs["values"] = [0.0] * len(signs["values"])
    return data


def _renamed(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {_RENAMED_SINCE_FORMAT_1.get(key, key): _renamed(each) for key, each in value.items()}
