from witnesses.models.cases import Case, CaseLink, Perpetrator, Witness
from witnesses.models.lineups import Lineup
from witnesses.models.overrides import Override
from witnesses.models.presenting import Assignment, Sighting
from witnesses.models.sessions import EXPOSURE, Credential, Page, Search, Showing, WitnessSession
from witnesses.models.suspects import Suspect
from witnesses.models.wording import Wording

__all__ = [
    "EXPOSURE",
    "Assignment",
    "Case",
    "CaseLink",
    "Credential",
    "Lineup",
    "Override",
    "Page",
    "Perpetrator",
    "Search",
    "Showing",
    "Sighting",
    "Suspect",
    "Witness",
    "WitnessSession",
    "Wording",
]
