"""What must be put right, outside a form, before its operation can succeed.

One function yields an operation's obstacles. The operation gives them to `refuse`, and its page
to `form_page`, so that the two cannot disagree.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from django.urls import reverse

from ledger.refusals import Conflict
from witnesses.models import Case, Suspect, Witness, WitnessSession
from witnesses.queries.adjudications import is_excluded
from witnesses.queries.links import records_of
from witnesses.terms import CLOSED


@dataclass(frozen=True)
class Obstacle:
    problem: str
    # Addresses, by the words of their links.
    remedies: Mapping[str, str] = field(default_factory=dict)
    refusal: type[Conflict] = Conflict
    # False if it stands in the way of a later step only, or of only some of a form's choices.
    stops: bool = True
    # The choice that it concerns, such as one suspect of several.
    about: str = ""


def refuse(obstacles: Iterable[Obstacle]) -> None:
    """With all of them at once. The refusal has a special code only if they all have it."""
    if found := [each for each in obstacles if each.stops]:
        kinds = {each.refusal for each in found}
        kind = kinds.pop() if len(kinds) == 1 else Conflict
        raise kind(" ".join(each.problem for each in found))


def for_choices(choices: Iterable[tuple[str, Iterable[Obstacle]]]) -> Iterator[Obstacle]:
    """For a form that offers these labelled choices. It is stopped only if each of them is."""
    found = [(label, list(obstacles)) for label, obstacles in choices]
    stopped = all(any(each.stops for each in own) for _, own in found)
    shared = [each for each in found[0][1] if all(each in own for _, own in found)] if found else []
    yield from shared
    for label, own in found:
        for each in own:
            if each not in shared:
                yield replace(each, about=label, stops=each.stops and stopped)


def if_closed(case: Case) -> Iterator[Obstacle]:
    if not case.is_open:
        reopen = {"Reopen the case": reverse("reopen-case", args=[case.id])}
        yield Obstacle("This case is closed. Reopen it first.", reopen)


def if_in_lineup(suspect: Suspect) -> Iterator[Obstacle]:
    for lineup in suspect.lineups.filter(session__isnull=False, session__closed_at=None):
        yield Obstacle(
            "A lineup with this suspect is under way. Finish it or abandon it first.",
            {f"Open {lineup.witness.name}’s lineup": reverse("session", args=[lineup.session_id])},
        )


def about_session(problem: str, session: WitnessSession) -> Obstacle:
    return Obstacle(problem, {"Open the session": session.get_absolute_url()})


def if_cleared(suspect: Suspect) -> Iterator[Obstacle]:
    """By an officer, or by an adjudication."""
    if suspect.cleared:
        name = {"Name a suspect": reverse("name-suspect", args=[suspect.case_id])}
        yield Obstacle("This person is no longer a suspect.", name)
    elif is_excluded(suspect):
        yield Obstacle(
            f"This person was excluded as {suspect.perpetrator}, so they cannot be in a lineup. "
            "If that no longer holds, revise the finding.",
            {"Open the case": suspect.case.get_absolute_url()},
        )


def if_busy_elsewhere(witness: Witness) -> Iterator[Obstacle]:
    """Two open sessions could each show the same face. The other case may be a restricted one."""
    others = records_of(witness.id).exclude(id=witness.id)
    if WitnessSession.objects.filter(witness__in=others).exclude(stage__in=CLOSED).exists():
        yield Obstacle("This witness has an open session in another case. It must end first.")


def resume_or_abandon(problem: str, session: WitnessSession) -> Obstacle:
    abandon = reverse("abandon", args=[session.id])
    return Obstacle(problem, {"Resume it": session.get_absolute_url(), "Abandon it": abandon})
