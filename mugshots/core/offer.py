"""What today's default catalogue can add to a department that started with an earlier one."""

from collections.abc import Mapping
from typing import Any

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.core.scale import Scale

_WORDING = ("label", "question", "low", "high")


def missing_scales(own: Mapping[str, Scale]) -> list[Scale]:
    """None for a catalogue of the department's own making, such as a study's."""
    missing = [scale for scale in DEFAULT_CATALOGUE if scale.key not in own]
    return missing if 2 * len(missing) < len(DEFAULT_CATALOGUE) else []


def missing_words(own: Mapping[str, Scale]) -> dict[str, dict[str, Any]]:
    """By key, the fields to fill. A reworded scale may mean something else, so it gets none."""
    unchanged = [
        default
        for default in DEFAULT_CATALOGUE
        if (scale := own.get(default.key))
        and all(getattr(scale, name) == getattr(default, name) for name in _WORDING)
    ]
    keys = {default.key for default in unchanged}
    return {
        default.key: _gaps(own[default.key], default, keys)
        for default in unchanged
        # With points it has had the offer, and whatever it lacks was taken out on purpose.
        if not own[default.key].points
    }


def _gaps(scale: Scale, default: Scale, unchanged: set[str]) -> dict[str, Any]:
    shipped = {
        "points": default.points,
        "low_phrases": default.low_phrases,
        "high_phrases": default.high_phrases,
        "usual_level": default.usual_level,
        "senseless_when": tuple(c for c in default.senseless_when if c.feature in unchanged),
    }
    return {name: value for name, value in shipped.items() if not getattr(scale, name)}
