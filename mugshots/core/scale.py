"""The five-point scale that coders and witnesses share."""

from ledger.registry import Value

LOWEST = 1
HIGHEST = 5
LEVELS = range(LOWEST, HIGHEST + 1)

# In arrays and packed codings: a coder's "not visible" or a witness's "don't know". Never a 3.
BLANK = 0

MAX_FEATURES = 500


class Scale(Value):
    """One feature's wording. `low` and `high` say what 1 and 5 mean."""

    key: str
    label: str
    low: str
    high: str
    question: str = ""
    group: str = ""
    # Easily changed (hair, beard), so that an old photo says less about it.
    changeable: bool = False
    # Seen at a glance (age, build), so that a lineup's fillers must match the suspect on it.
    salient: bool = False
