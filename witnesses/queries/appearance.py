"""Which of a catalogue's features are seen at a glance."""

from mugshots.models import Catalogue
from witnesses.core.fillers.features import salient_keys


def salient_features(catalogue: Catalogue) -> dict[str, str]:
    """Labels by key."""
    in_use = [catalogue.entries[key] for key in catalogue.in_use]
    return {key: catalogue.entries[key].label for key in salient_keys(in_use)}
