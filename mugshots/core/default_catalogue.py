"""The 90 scales that a new department starts with.

Lee & Whalen do not list their features. This list is Mugbook's own, and model-authored.
"""

import csv
from importlib.resources import files

from mugshots.core.scale import Scale

_TABLE = files("mugshots.core").joinpath("default_catalogue.csv").read_text(encoding="utf-8")

DEFAULT_CATALOGUE: tuple[Scale, ...] = tuple(
    Scale.model_validate(row) for row in csv.DictReader(_TABLE.splitlines())
)
