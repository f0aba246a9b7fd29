"""What a witness was shown in their other cases, for this case's pack and reports."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime

from accounts.acts import Act
from mugshots.queries import same_people
from witnesses.models import Case, Showing, Suspect, Witness, WitnessSession
from witnesses.queries import session_wording
from witnesses.queries.access import every
from witnesses.queries.faces import Face, faces, named
from witnesses.queries.identities import identities
from witnesses.queries.links import records_of
from witnesses.queries.session_wording import When
from witnesses.queries.sessions import people_in, shown_to
from witnesses.terms import Kind, Verdict

MARKS = {Verdict.PICKED: ", and picked them", Verdict.SIMILAR: ", and found them similar"}


def exposure_rows(
    act: Act,
    witness: Witness,
    suspects: Mapping[Suspect, Face],
    when: When,
    *,
    before: datetime | None = None,
    unseal: bool = False,
    hide: Callable[[str], str] = str,
) -> list[tuple[str, str]]:
    """A time and some sentences for each viewing and lineup. `hide` redacts a case's number.

    Of a case that this user may not see, it gives the exposure and nothing that the witness said.
    """
    sessions = WitnessSession.objects.filter(
        witness__in=records_of(witness.id).exclude(id=witness.id),
        kind__in=(Kind.VIEWING, Kind.LINEUP),
    )
    if before:
        sessions = sessions.filter(created_at__lt=before)
    visible = every(act, Case).filter(id__in=sessions.values("case")).in_bulk()
    rows = []
    for session in sessions.select_related("lineup").order_by("position"):
        case = visible.get(session.case_id)
        where = f"Case {hide(case.number)}" if case else "another case"
        said = [f"{session.get_kind_display()} in {where}."]
        if not session.is_closed:
            said.append("It is still open, so its record cannot be given yet.")
        elif session.photos_seen:
            said += _shown(session, witness, suspects, unseal=unseal, answers=bool(case))
        else:
            continue
        rows.append((when(session.created_at), " ".join(said)))
    return rows


def _shown(
    session: WitnessSession,
    witness: Witness,
    suspects: Mapping[Suspect, Face],
    *,
    unseal: bool,
    answers: bool,
) -> Iterator[str]:
    department, showings = session.department_id, list(session.showings.all())
    known = faces(department, [each.photo for each in showings], unseal=unseal)
    # Saying that one of these was of the suspect would tell whose a sealed photo is.
    held = [each for each in showings if not known[each.photo].withheld]
    yield f"Photos shown: {session.photos_seen}."
    if withheld := len(showings) - len(held):
        yield f"Since sealed or expunged, and left out of what follows: {withheld}."
    matched = [
        (face, showing)
        for suspect, face in suspects.items()
        if (showing := _showing_of(suspect, held, known))
    ]
    for face, showing in matched:
        mark = MARKS.get(showing.verdict, "") * answers  # type: ignore[call-overload]
        yield f"The witness was shown {named(face)}, a suspect in this case{mark}."
    if suspects and not matched:
        yield "No suspect of this case was among them."
    there = people_in(session.showings.filter(id__in=[each.id for each in held]))
    here = shown_to(witness.id).filter(session__witness=witness, session__closed_at__isnull=False)
    if again := len(
        set(here.filter(offender__in=same_people(department, there)).values_list("offender"))
    ):
        yield f"People who were shown to the witness in both cases: {again}."
    if answers:
        sure = f", with confidence {session.confidence} of 100" * (session.confidence is not None)
        yield f"Outcome: {session_wording.outcome(session)}{sure}."
    else:
        yield "That case is restricted, and only its officers can disclose the witness’s answers."


def _showing_of(suspect: Suspect, showings: list[Showing], known: Mapping) -> Showing | None:
    """A marked one if there is one."""
    people = identities(suspect)
    own = [
        each
        for each in showings
        if each.offender in people
        or each.sha256 in suspect.files
        or ((filed := known[each.photo].offender) and filed.id in people)
    ]
    return min(own, key=lambda each: (not each.verdict, each.verdict), default=None)
