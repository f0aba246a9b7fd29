from accounts.models import DepartmentRecord
from witnesses.models.cases import Case, Perpetrator, Witness
from witnesses.models.lineups import Lineup
from witnesses.models.overrides import Override
from witnesses.models.sessions import EXPOSURE, Credential, Page, Search, Showing, WitnessSession
from witnesses.models.suspects import Suspect

# Those that hold what someone typed, which a redaction must reach.
COLUMNS_OF_TEXT: dict[type[DepartmentRecord], tuple[str, ...]] = {
    Case: ("number", "offence", "place", "summary"),
    Perpetrator: ("label",),
    Witness: ("name", "contact"),
    WitnessSession: ("statements", "conditions", "paper", "confidence_words", "basis"),
    Suspect: ("grounds", "name"),
    Lineup: ("grounds",),
    Override: ("reason", "decision_reason"),
}

__all__ = [
    "COLUMNS_OF_TEXT",
    "EXPOSURE",
    "Case",
    "Credential",
    "Lineup",
    "Override",
    "Page",
    "Perpetrator",
    "Search",
    "Showing",
    "Suspect",
    "Witness",
    "WitnessSession",
]
