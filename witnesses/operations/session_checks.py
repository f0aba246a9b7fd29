"""What stands in the way of an officer's work on a witness session that has started."""

from collections.abc import Iterator

from witnesses.models import Lineup, WitnessSession
from witnesses.queries.obstacles import Obstacle
from witnesses.terms import Kind, Stage


def conditions_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.is_drill or session.is_closed or session.photos_seen:
        problem = "Conditions are recorded in a case's session, before the first photo."
        yield _too_late(problem, session)


def filter_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.kind not in (Kind.VIEWING, Kind.DRILL):
        yield _too_late("Only a viewing has filters.", session)
    elif session.is_closed or session.searches.filter(ranked__isnull=False).exists():
        yield _too_late("Filters can be set only before the witness sees any photo.", session)


def paper_description_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.is_drill or session.stage != Stage.STATEMENT:
        problem = "A paper description can only be the first thing in a witness session."
        yield _too_late(problem, session)


def paper_result_obstacles(lineup: Lineup) -> Iterator[Obstacle]:
    if lineup.session is None or lineup.session.is_closed or not lineup.on_paper:
        yield Obstacle(
            "This is not a printed lineup that is waiting for its result.",
            {"Open the lineup": lineup.get_absolute_url()},
        )
    elif lineup.is_void:
        yield Obstacle(
            f"This lineup is void, because {lineup.void_reason}. If the witness was shown it, "
            "still copy their form: it will be disclosed, but counts as no result.",
            stops=False,
        )


def abandoning_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.is_closed:
        yield _too_late("This witness session has already ended.", session)


def _too_late(problem: str, session: WitnessSession) -> Obstacle:
    return Obstacle(problem, {"Open the session": session.get_absolute_url()})
