"""The fixed vocabularies of casework. Events store these values."""

from django.db import models


class Stage(models.TextChoices):
    STATEMENT = "statement", "Waiting for the description"
    INSTRUCTIONS = "instructions", "Reading the instructions"
    QUESTIONS = "questions", "Answering questions"
    VIEWING = "viewing", "Looking at photos"
    CONFIDENCE = "confidence", "Stating confidence"
    FINISHED = "finished", "Finished"
    ABANDONED = "abandoned", "Abandoned"


CLOSED = (Stage.FINISHED, Stage.ABANDONED)


class Why(models.TextChoices):
    """Why a question was asked. Only FIXED and RANDOM ones give unbiased skip rates."""

    FIXED = "fixed", "in fixed order"
    RANDOM = "random", "at random"
    ADAPTIVE = "adaptive", "because of earlier answers"
    VOLUNTEERED = "volunteered", "by the witness's choice"
    STOOD_OUT = "stood_out", "because that part stood out"
    STATEMENT = "statement", "confirmed from their own words"
    OPENING = "opening", "given along with what was read in their words"
    DERIVED = "derived", "worked out from the age or height that they gave"


# These were never put as questions.
IN_OPENING = (Why.STATEMENT, Why.OPENING, Why.DERIVED)


class Opening(models.TextChoices):
    """The steps between the instructions and the first question."""

    CONFIRM = "confirm"
    STOOD_OUT = "stood_out"


class Verdict(models.TextChoices):
    """A witness's answer to one page of photos."""

    PICKED = "picked", "This is the person"
    SIMILAR = "similar", "Looks similar"
    NONE = "none", "None of these"
    CANNOT_SAY = "cannot_say", "Cannot say"
    UNANSWERED = "unanswered", "Left unanswered"


class Then(models.TextChoices):
    CONTINUE = "continue"
    STOP = "stop"
    REVISE = "revise"


class Outcome(models.TextChoices):
    PICKED = "picked", "Picked someone: a lead, not an identification"
    SIMILAR = "similar", "Picked no one, but found someone similar"
    NO_PICK = "no_pick", "Picked no one"
    CANNOT_SAY = "cannot_say", "Could not say"
    UNANSWERED = "unanswered", "Stopped before answering"


class Ending(models.TextChoices):
    PICK = "pick", "the witness picked someone"
    STOPPED = "stopped", "the witness chose to stop"
    CAP = "cap", "the limit on photos was reached"
    EXHAUSTED = "exhausted", "there was no one left to show"


class Finding(models.TextChoices):
    CONFIRMED = "confirmed", "Confirmed as the perpetrator"
    EXCLUDED = "excluded", "Excluded"
    UNRESOLVED = "unresolved", "Unresolved"


class Kind(models.TextChoices):
    VIEWING = "viewing", "Mug-book viewing"
    DESCRIPTION = "description", "Description only"
    LINEUP = "lineup", "Lineup"
    DRILL = "drill", "Drill"


class Status(models.TextChoices):
    OPEN = "open"
    CLOSED = "closed"


class Familiarity(models.TextChoices):
    STRANGER = "stranger", "A stranger"
    SEEN_BEFORE = "seen_before", "Seen before, but not known"
    KNOWN = "known", "Known to the witness"


class Waiver(models.TextChoices):
    """What an override allows, once."""

    VIEWING = "viewing", "A mug-book viewing although the perpetrator has a suspect"
    REPEAT = "repeat", "Showing the witness someone whom they have been shown before"
    UNLIKE = "unlike", "Fillers who differ plainly from the suspect, because too few match"


class Decision(models.TextChoices):
    PENDING = "pending", "Waiting for a supervisor"
    GRANTED = "granted"
    REFUSED = "refused"
    LAPSED = "lapsed", "Lapsed, because its lineup changed"


class Choice(models.TextChoices):
    """A lineup's outcome."""

    SUSPECT = "suspect", "Picked the suspect"
    FILLER = "filler", "Picked a filler, who is not a lead"
    REJECTION = "rejection", "Picked no one"
    CANNOT_SAY = "cannot_say", "Could not say"
    VOID = "void", "Void"


class Cause(models.TextChoices):
    """How a lineup lost one of its photos."""

    SEALED = "sealed", "was sealed"
    EXPUNGED = "expunged", "was expunged"
    WITHDRAWN = "withdrawn", "was withdrawn"
    RELABELLED = "relabelled", "was relabelled as no front view of a face"
    JUVENILE = "juvenile", "was barred by the rule on juveniles"
    DAMAGED = "damaged", "could not be shown, as its file was missing or altered"
    MOVED = "moved", "was filed under another person"
    SAME_PERSON = "same_person", "proved to show the same person as another"
