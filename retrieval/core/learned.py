"""The parameters of a learned ranker. `analytics.core.fitting` estimates them."""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import HIGHEST, LEVELS, LOWEST
from retrieval.core.encoding import Raters, Reader, Response

MIDDLE = (LOWEST + HIGHEST) / 2
_DECIMALS = 5
# Few witnesses are of that kind, and an unusual face also draws answers from the scales' ends.
_POOR_VIEW_NATS = 3.0

T = TypeVar("T")


@dataclass(frozen=True)
class Curves:
    """An answer costs min(weight * (value - centre) ** 2, cap) against a photo's value.

    All have shape (F, 5). Adding `floor` makes the cost a negative log probability: it changes
    no order, but says which answers to expect.
    """

    centre: NDArray[np.float64]
    weight: NDArray[np.float64]
    cap: NDArray[np.float64]
    floor: NDArray[np.float64]

    @classmethod
    def plain(cls, features: int, *, weight: float, cap: float) -> "Curves":
        """Curves centred on the answers themselves."""
        ones = np.ones((features, len(LEVELS)))
        return cls(centre=ones * LEVELS, weight=ones * weight, cap=ones * cap, floor=ones * 0)

    def widened(self, added: int) -> "Curves":
        weight, cap = float(np.median(self.weight)), float(np.median(self.cap))
        plain = vars(Curves.plain(added, weight=weight, cap=cap))
        return Curves(**{name: np.vstack([each, plain[name]]) for name, each in vars(self).items()})


@dataclass(frozen=True)
class PoorView:
    """Witnesses whose answers scatter far more than most, and so pile up at the scales' ends."""

    curves: Curves
    # (F, 5) the log odds that each answer adds for its coming from such a witness.
    signs: NDArray[np.float64]


@dataclass(frozen=True)
class Ageing:
    """How the weight of changeable features falls as a photo gets older."""

    changeable: NDArray[np.bool_]  # (F,)
    rate: float  # 0 where the evidence shows no effect
    typical: float  # the mean of log(1 + years) in the evidence, where the weight is 1

    def weight(self, years: NDArray[np.floating]) -> NDArray[np.floating]:
        return (1 - self.rate * (np.log1p(years) - self.typical)).clip(0, 2)


@dataclass(frozen=True)
class Learned:
    reader: Reader
    response: Response
    curves: Curves
    poor_view: PoorView
    # (F, K) errors that one witness makes on many answers at once, in scale points.
    shared: NDArray[np.float64]
    ageing: Ageing
    certainty: float  # the weight of an answer marked certain, at least 1
    skip_rate: NDArray[np.float64]  # (F,)
    # It was fitted on this many of the evidence's first rows.
    searches: int
    codings: int

    def had_poor_view(self, answers: NDArray[np.uint8]) -> bool:
        """Judged from the description alone, shape (F,).

        Never where witnesses have shared errors, since a lean also drives answers to the ends.
        """
        features = np.flatnonzero(answers)
        signs = self.poor_view.signs[features, answers[features] - LOWEST]
        return not self.shared.size and bool(signs.sum() > _POOR_VIEW_NATS)

    def widened(self, added: int) -> "Learned":
        """Appended features count as the median one does, with no ties to the others."""

        def extend(values: NDArray, fill: float | None = None, axes: tuple = (0,)) -> NDArray:
            widths = [(0, added * (axis in axes)) for axis in range(values.ndim)]
            return np.pad(
                values, widths, constant_values=np.median(values) if fill is None else fill
            )

        raters, response = self.reader.raters, self.response
        return replace(
            self,
            reader=Reader(
                Raters(raters.keys, extend(raters.bias, 0, (1,)), extend(raters.weight, 1, (1,))),
                mean=extend(self.reader.mean, MIDDLE),
                regression=extend(self.reader.regression, 0, (0, 1)),
                spacing=extend(self.reader.spacing, 0),
            ),
            response=Response(
                mean=extend(response.mean, MIDDLE),
                slope=extend(response.slope),
                gain=extend(response.gain),
                variance=extend(response.variance),
                halo=extend(response.halo, 0, (0, 1)),
            ),
            curves=self.curves.widened(added),
            poor_view=PoorView(
                self.poor_view.curves.widened(added), extend(self.poor_view.signs, 0)
            ),
            shared=extend(self.shared, 0),
            ageing=replace(self.ageing, changeable=extend(self.ageing.changeable, 0)),
            skip_rate=extend(self.skip_rate),
        )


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
    """The inverse of `flatten`, guided by the type annotations."""
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(
            **{name: revive(hint, data[name]) for name, hint in get_type_hints(kind).items()}
        )
    if kind in (int, float):
        return kind(data)
    (dtype,) = get_args(get_args(kind)[1])
    return np.array(data["values"], dtype=dtype).reshape(data["shape"])
