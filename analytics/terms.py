"""How a viewing is judged, twice over: by what the witness did, and by what the search did."""

from django.db import models


class Identification(models.TextChoices):
    HIT = "hit", "Hits"
    MISS = "miss", "Misses"
    FALSE_ALARM = "false_alarm", "False alarms"
    CORRECT_REJECTION = "correct_rejection", "Correct rejections"
    UNDECIDED = "undecided", "Neither picked nor rejected"
    OPEN_PICK = "open_pick", "Unresolved picks"
    OPEN_NO_PICK = "open_no_pick", "Unresolved, no pick"


KNOWN = (
    Identification.HIT,
    Identification.MISS,
    Identification.FALSE_ALARM,
    Identification.CORRECT_REJECTION,
    Identification.UNDECIDED,
)


class Undecided(models.TextChoices):
    """How a witness came to pick no one without rejecting anyone. Each is a session's outcome."""

    CANNOT_SAY = "cannot_say", "Could not say"
    UNANSWERED = "unanswered", "Stopped before answering"
    SIMILAR = "similar", "Only found someone similar"


class RetrievalOutcome(models.TextChoices):
    """All but the first are non-retrievals."""

    SHOWN = "shown", "Shown"
    ABSENT = "absent", "Not in the gallery"
    LEFT_OUT = "left_out", "Uncoded or filtered out"
    NOT_REACHED = "not_reached", "Not reached"
    UNEXPLAINED = "unexplained", "Cause not known yet"
